"""Powers are rows under each Force skill, or free text in one box."""

import re

from d6.powers import FORCE_SKILLS
from exchange.formats import limits
from exchange.formats.parsed import WrittenCharacter
from exchange.formats.readers.roll20.fields import Fields

_SKILL = "|".join(FORCE_SKILLS)
_HEADING = re.compile(rf"((?:{_SKILL})(?:(?:[ ,&/+]|and){{1,6}}(?:{_SKILL})){{0,2}})(?: powers)? ?(?::|$)", re.I)
_PIECE = re.compile(r"(?:[^,;(]|\([^()]{0,200}+\)|\()++")
_EXPLAINED = re.compile(r": | [-–—] ")
_MOST_WORDS = 7


def read_powers(character: WrittenCharacter, fields: Fields) -> None:
    for skill in FORCE_SKILLS:
        for row in fields.rows(f"{skill}powers"):
            if name := row[f"{skill}powername"].line():
                character.powers.append(name)
                character.list_under(name, (skill,))
                character.power_notes[name] = row.rest()
    skills: tuple[str, ...] = ()
    for line in fields["forcepowers"].text().splitlines():
        line = line.strip(" \t-*•")
        if heading := _HEADING.match(line):
            skills, line = tuple(re.findall(_SKILL, heading[1].lower())), line[heading.end() :]
        _read_line(character, line, skills)
        limits.require_at_most(
            limits.MOST_ENTRIES, len(character.powers) + len(character.unread), "powers", "This sheet"
        )


def _read_line(character: WrittenCharacter, line: str, skills: tuple[str, ...]) -> None:
    names, *notes = [line] if "life web" in line.lower() else _EXPLAINED.split(line, maxsplit=1)
    for name in filter(None, (piece.strip(" .") for piece in _PIECE.findall(names))):
        if len(name.partition("(")[0].split()) > _MOST_WORDS:
            character.unread.append(name)
        else:
            character.powers.append(name)
            character.list_under(name, skills)
            character.power_notes[name] = "".join(notes)
    # What follows a name may be its description, or more names after a heading of the player's own.
    character.unread += [line.strip()] if notes else []
