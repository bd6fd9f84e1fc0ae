"""A block's heading, and its one-line fields: type, species, points and the like."""

import re

from exchange.formats.statblocks import gear, vocabulary
from exchange.formats.statblocks.draft import Draft
from exchange.formats.statblocks.fields import Field
from exchange.formats.statblocks.labels import MEANINGS, STATED
from exchange.formats.statblocks.phrases import PUNCTUATION, masked, tidy
from exchange.formats.words import quoted

LONGEST_SUBTITLE = 6  # words

_NUMBERING = re.compile(r"(?:[A-Z]?[0-9.]{1,8} [—–-]|[0-9]{1,3}[.)]) ")
_SUBTITLE = re.compile(r"([^(]+?)(?: [—–|-] (.+)| \((.+)\))")
_NUMBER = re.compile(r"[\s:=|–—]*(?:- )?(-?[0-9]{1,3}(?:[,. ][0-9]{3}){1,6}|-?[0-9]{1,19})(?![0-9dD]|[.,][0-9])")
_UNIT = re.compile(r" ?(?:m|met(?:er|re)s|cr|credits?)?", re.I)
_ANSWERS = {"yes": True, "y": True, "true": True, "x": True, "no": False, "n": False, "false": False}
_GENDER = re.compile(r"male|female|m|f|man|woman|n/a|none", re.I)


def first_line(text: str) -> tuple[str, str]:
    line, _, rest = text.lstrip(" \n|").partition("\n")
    return line.strip(" ,;|•·"), rest


def read_title(title: Field, draft: Draft) -> None:
    """Read it last: what a heading says beside the name only fills gaps."""
    heading, rest = first_line(title.text)
    if title.key == "line" and rest.strip() and (title.text.isupper() or rest.lstrip()[0].islower()):
        heading, rest = tidy(title.text), ""
        draft.assume(f"The name was joined from more than one line: “{heading}”.")
    elif title.key == "last of a list" or (title.key == "line" and rest.strip()):
        draft.assume(f"The line {quoted(heading)} was taken for the name.")
    below, further = first_line(rest)
    if vocabulary.leading_species(below) and len(below.split()) <= LONGEST_SUBTITLE:
        _read_subtitle(below, draft)
        rest = further
    draft.skip(rest)
    heading = heading.strip(PUNCTUATION) if title.key == "run-in" else heading.rstrip(":")
    name = heading[numbering.end() :] if (numbering := _NUMBERING.match(heading)) else heading
    parts = _SUBTITLE.fullmatch(name) if len(name) < 200 and title.key != "run-in" else None
    draft.character.name = name = parts[1] if parts else name
    if parts:
        _read_subtitle(parts[2] or parts[3], draft)
    if name != heading:
        draft.assume(f"The name {quoted(name)} was taken from the heading {quoted(heading, 120)}.")


def _read_subtitle(subtitle: str, draft: Draft) -> None:
    character = draft.character
    species = vocabulary.leading_species(subtitle)
    character.species = character.species or species
    if not character.template:
        character.template = tidy(subtitle.removeprefix(species))
    elif subtitle.casefold() not in character.template.casefold():
        draft.tell("description", subtitle)


def read_naming(field: Field, draft: Draft, *, before_stats: bool) -> None:
    value, rest = first_line(field.text)
    if value and field.key == "template" and before_stats and 0 < len(tidy(rest).split()) <= 4 and ":" not in rest:
        value, rest = f"{value} {tidy(rest)}", ""
        draft.assume(f"The type was joined from more than one line: {quoted(value)}.")
    draft.skip(rest)
    value = value.removesuffix(".") if not field.text.rstrip(" ").endswith("\n") else value
    if field.key == "gender and species":
        _read_gender_and_species(field, value, draft)
    elif tidy(value):
        draft.state(field.key, value)


def _read_gender_and_species(field: Field, value: str, draft: Draft) -> None:
    parts = [tidy(part) for part in re.split("[/,]" if re.search("[/,]", value) else " ", value, maxsplit=1)]
    if len(parts) == 2 and "/" not in value and not any(map(_GENDER.fullmatch, parts)):
        parts = [tidy(value)]
    gender, species = parts if len(parts) == 2 else ("", parts[0])
    if _GENDER.fullmatch(species) or (
        gender and field.label.lower().startswith(("sp", "r")) and not _GENDER.fullmatch(gender)
    ):
        gender, species = species, gender
    if gender:
        draft.tell("description", f"Gender: {gender}")
    if species:
        draft.state("species", species)


def read_number(field: Field, draft: Draft) -> None:
    text = field.text
    keys = [MEANINGS[label][1] for label in field.key.split("/")] if "/" in field.key else [field.key]
    for key in keys:
        if not (number := _NUMBER.match(text if key == keys[0] else (text := text.lstrip(" /")))):
            _skip_number(field, text, draft)
            return
        draft.state(key, value := int(re.sub("[,. ]", "", number[1])))
        text = text[number.end() :]
    stop = re.search(r"\.(?:\s|$)|\n|$", masked(text))
    assert stop
    if not _UNIT.fullmatch(tidy(more := text[: stop.start()])):
        read = field.written[: len(field.written) - len(text)]
        if field.key == "move":
            draft.tell("abilities", line := tidy(read + more))
            draft.assume(f"Move is {value}. {quoted(line)} was kept under special abilities.")
        else:
            draft.skip_after(read, more)
    read_remainder(text[stop.end() :], draft, same_line=stop[0] == ". ")


def _skip_number(field: Field, text: str, draft: Draft) -> None:
    """The books have "Character Points: Varies, typically 0-5. Blaster pistol (4D)"."""
    rest = text.partition(". ")[2]
    if not gear.has_weapon(rest):
        rest = ""
    if tidy(text.removesuffix(rest)).lower() not in ("", "none", "n/a"):
        draft.skip(field.written.removesuffix(rest))
    gear.read(rest, draft)


def read_answer(field: Field, draft: Draft) -> None:
    word = re.match(r"[\s|=–—-]*(\w*)\.?", field.text)
    assert word
    if (answer := _ANSWERS.get(word[1].lower())) is not None:
        draft.state(field.key, answer)
        read_remainder(field.text[word.end() :], draft)
    elif not field.label.rstrip().endswith((":", "?", "|")):
        draft.state(field.key, True)
        read_remainder(field.text, draft)
    elif tidy(field.text):
        draft.skip(field.written)


def read_statement(field: Field, draft: Draft) -> None:
    draft.state(*STATED[field.key])
    read_remainder(field.text, draft)


def read_remainder(text: str, draft: Draft, *, same_line: bool = False) -> None:
    """A block in one paragraph ends with its equipment, under no label."""
    if same_line or gear.has_weapon(text):
        gear.read(text, draft)
    else:
        draft.skip(text)
