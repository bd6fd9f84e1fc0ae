"""Reads and writes the skills under an attribute as people list them: `blaster 4D+1, dodge 3D+2`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from d6.dice import code, parse_rating
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.skill_aliases import SKILL_ALIASES
from d6.skills import Skill, skill_name
from d6.stats import Kind, Stat, parent_skill

LONGEST_SKILL = 50
LONGEST_SPECIALIZATION = 120

_LINE = re.compile(r"(?P<name>.*?)[\s:]*(?<![^\s:)])(?P<code>[0-9]{1,9} ?d(?![a-z]{2}).{0,12})", re.IGNORECASE)
_CODE = re.compile(r"\s[0-9]+ ?d6?\b", re.IGNORECASE)
_MARK = re.compile(r"\((a|new)\)")
_BRACKETED = re.compile(r"([^():]+)\(([^()]+)\)")


@dataclass(frozen=True)
class SkillLine:
    skill: Skill  # for a specialization, the skill that it narrows
    stat: Stat
    rating: int


def read_lines(text: str, attribute: str, book: Rulebook, held: Iterable[Stat] = ()) -> Iterator[SkillLine]:
    """Raises ValueError, in words fit to show, at the first line that can't be read.

    A specialization that is `held` is known by its name, even one with a comma or a code in it.
    """
    known = {str(stat): stat for stat in held if stat.kind == Kind.SPECIALIZATION}
    for line in text.splitlines():
        name, _, rating = line.strip().rpartition(" ")
        if (stat := known.get(name)) and (skill := book.skills.get(parent_skill(stat.name))):
            yield SkillLine(skill, stat, parse_rating(rating.rstrip(".,;")))
        else:
            yield from _read_list(line, attribute, book)


def _read_list(text: str, attribute: str, book: Rulebook) -> Iterator[SkillLine]:
    for line in filter(None, (" ".join(part.split()) for part in re.split("[;,]", text))):
        if len(line) > LONGEST_SPECIALIZATION or len(_CODE.findall(line)) > 1:
            raise ValueError(f"“{line[:40]}” is more than one skill. Put each skill on its own line.")
        if not (match := _LINE.fullmatch(line.rstrip("."))) or not match["name"]:
            raise ValueError(f"“{line}” needs a name and its whole code, like “blaster 4D+1”.")
        yield _skill_line(match["name"].lower(), parse_rating(match["code"]), attribute, book)


def _skill_line(typed: str, rating: int, attribute: str, book: Rulebook) -> SkillLine:
    marks = _MARK.findall(typed)
    typed = _MARK.sub("", typed).strip()
    if bracketed := _BRACKETED.fullmatch(typed):
        typed = f"{bracketed[1]}: {bracketed[2]}"
    name = skill_name(typed)
    parent = parent_skill(name)
    if not parent or len(parent) > LONGEST_SKILL:
        raise ValueError(f"A skill's name has 1 to {LONGEST_SKILL} letters.")
    if parent in book.force_skills:
        raise ValueError(f"“{parent}” is a Force skill. Enter it under The Force.")
    if parent not in book.skills and "new" not in marks and (near := _likely_meant(parent, book)):
        raise ValueError(f"Is “{parent}” meant to be “{near}”? If it is a skill of its own, write “(new) {parent}”.")
    skill = book.skills.get(parent) or Skill(parent, attribute, advanced="a" in marks)
    return SkillLine(skill, skill.stat if name == parent else Stat(Kind.SPECIALIZATION, name), rating)


def _likely_meant(name: str, book: Rulebook) -> str | None:
    if (usual := SKILL_ALIASES.get(name)) in book.skills:
        return usual
    return next(iter(get_close_matches(name, book.skills, 1, 0.85)), None)


def write_lines(sheet: Sheet, attribute: str, book: Rulebook, own: tuple[Skill, ...] = ()) -> str:
    new = {skill.name for skill in own}
    return "\n".join(
        f"{'(new) ' if parent_skill(stat.name) in new else ''}{stat} {code(rating)}"
        for stat, rating in book.skills_under(sheet, attribute).items()
    )
