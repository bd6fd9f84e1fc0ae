"""One block's fields, read as a character."""

import re

from exchange.formats.parsed import WrittenCharacter
from exchange.formats.statblocks import gear, skills, vocabulary
from exchange.formats.statblocks.blocks import STATS
from exchange.formats.statblocks.builder import Builder
from exchange.formats.statblocks.force import ForceReader
from exchange.formats.statblocks.labels import MEANINGS, RATED, STATED, Field, Kind
from exchange.formats.statblocks.phrases import PUNCTUATION, masked, tidy
from exchange.formats.words import quoted

CREATURE_ATTRIBUTES = {"dexterity", "perception", "strength"}
# What a blank form prints where a picture or a note would go.
_UNFILLED = re.compile(r"^ *+(?:(?:character )?(?:picture|portrait|image) here$|notes?:\s*+\Z)", re.I | re.M)
_FORCE = (Kind.FORCE, Kind.FORCE_SKILL, Kind.POWERS)

LONGEST_SUBTITLE = 6  # words
_NUMBERING = re.compile(r"(?:[A-Z]?[0-9.]{1,8} [—–-]|[0-9]{1,3}[.)]) ")
_SUBTITLE = re.compile(r"([^(]+?)(?: [—–|-] (.+)| \((.+)\))")
_NUMBER = re.compile(r"[\s:=|–—]*(?:- )?(-?[0-9]{1,3}(?:[,. ][0-9]{3}){1,6}|-?[0-9]{1,19})(?![0-9dD]|[.,][0-9])")
_UNIT = re.compile(r" ?(?:m|met(?:er|re)s|cr|credits?)?", re.I)
_ANSWERS = {"yes": True, "y": True, "true": True, "x": True, "no": False, "n": False, "false": False}
_GENDER = re.compile(r"male|female|m|f|man|woman|n/a|none", re.I)


def title_of(fields: list[Field]) -> Field | None:
    """The heading nearest above the stats, unless a label gives the name."""
    title = None
    if any(field.key == "name" and tidy(field.text) for field in fields):
        return None
    for field in fields:
        if field.kind in STATS or (title and field.kind in (Kind.NAMING, Kind.NUMBER)):
            break
        if field.kind is Kind.TITLE:
            title = field
    return title


def read(fields: list[Field]) -> WrittenCharacter:
    builder, title = Builder(), title_of(fields)
    force = ForceReader(builder)
    skills.read(fields, builder)
    for field, following in zip(fields, [*fields[1:], None], strict=True):
        builder.skip(field.remark)
        builder.in_abilities = (field.kind, field.key) == (Kind.STORY, "abilities") or (
            builder.in_abilities and field.kind in _FORCE
        )
        if field.kind in _FORCE:
            force.read(field)
        elif field.kind is Kind.NAMING:
            _read_naming(field, builder, before_stats=following is not None and following.kind in STATS)
        elif field is not title and field.kind not in RATED:
            _read_field(field, builder)
    if title:
        _read_title(title, builder)
    _recognise_creature(builder)
    return builder.finish()


def _read_field(field: Field, builder: Builder) -> None:
    match field.kind:
        case Kind.STORY:
            if tidy(text := _UNFILLED.sub("", field.text)).lower() != "none":
                builder.add_story(field.key, text.lstrip(" |"), gap="\n\n")
        case Kind.DETAIL:
            value, rest = first_line(field.text)
            if tidy(value):
                builder.add_story(field.key, f"{tidy(field.label)}: {value}")
            _read_remainder(rest, builder)
        case Kind.GEAR:
            gear.read(field.text, builder, field.key)
        case Kind.NUMBER:
            _read_number(field, builder)
        case Kind.ANSWER:
            _read_answer(field, builder)
        case Kind.STATEMENT:
            _read_statement(field, builder)
        case _ if tidy(field.text):
            builder.skip(field.written)


def _recognise_creature(builder: Builder) -> None:
    character = builder.character
    if "is_creature" not in builder.stated and set(character.attributes) == CREATURE_ATTRIBUTES:
        character.is_creature = True
        builder.assume("With only Dexterity, Perception and Strength, this was read as a creature.")


def first_line(text: str) -> tuple[str, str]:
    line, _, rest = text.lstrip(" \n|").partition("\n")
    return line.strip(" ,;|•·"), rest


def _read_title(title: Field, builder: Builder) -> None:
    """Read it last: what a heading says beside the name only fills gaps."""
    heading, rest = first_line(title.text)
    if title.key == "line" and rest.strip() and (title.text.isupper() or rest.lstrip()[0].islower()):
        heading, rest = tidy(title.text), ""
        builder.assume(f"The name was joined from more than one line: “{heading}”.")
    elif title.key == "last of a list" or (title.key == "line" and rest.strip()):
        builder.assume(f"The line {quoted(heading)} was taken for the name.")
    below, further = first_line(rest)
    if vocabulary.leading_species(below) and len(below.split()) <= LONGEST_SUBTITLE:
        _read_subtitle(below, builder)
        rest = further
    builder.skip(rest)
    heading = heading.strip(PUNCTUATION) if title.key == "run-in" else heading.rstrip(":")
    name = heading[numbering.end() :] if (numbering := _NUMBERING.match(heading)) else heading
    parts = _SUBTITLE.fullmatch(name) if len(name) < 200 and title.key != "run-in" else None
    builder.character.name = name = parts[1] if parts else name
    if parts:
        _read_subtitle(parts[2] or parts[3], builder)
    if name != heading:
        builder.assume(f"The name {quoted(name)} was taken from the heading {quoted(heading, 120)}.")


def _read_subtitle(subtitle: str, builder: Builder) -> None:
    character = builder.character
    species = vocabulary.leading_species(subtitle)
    character.species = character.species or species
    if not character.template:
        character.template = tidy(subtitle.removeprefix(species))
    elif subtitle.casefold() not in character.template.casefold():
        builder.add_story("description", subtitle)


def _read_naming(field: Field, builder: Builder, *, before_stats: bool) -> None:
    value, rest = first_line(field.text)
    if value and field.key == "template" and before_stats and 0 < len(tidy(rest).split()) <= 4 and ":" not in rest:
        value, rest = f"{value} {tidy(rest)}", ""
        builder.assume(f"The type was joined from more than one line: {quoted(value)}.")
    builder.skip(rest)
    value = value.removesuffix(".") if not field.text.rstrip(" ").endswith("\n") else value
    if field.key == "gender and species":
        _read_gender_and_species(field, value, builder)
    elif tidy(value):
        builder.state(field.key, value)


def _read_gender_and_species(field: Field, value: str, builder: Builder) -> None:
    parts = [tidy(part) for part in re.split("[/,]" if re.search("[/,]", value) else " ", value, maxsplit=1)]
    if len(parts) == 2 and "/" not in value and not any(map(_GENDER.fullmatch, parts)):
        parts = [tidy(value)]
    gender, species = parts if len(parts) == 2 else ("", parts[0])
    if _GENDER.fullmatch(species) or (
        gender and field.label.lower().startswith(("sp", "r")) and not _GENDER.fullmatch(gender)
    ):
        gender, species = species, gender
    if gender:
        builder.add_story("description", f"Gender: {gender}")
    if species:
        builder.state("species", species)


def _read_number(field: Field, builder: Builder) -> None:
    text = field.text
    keys = [MEANINGS[label][1] for label in field.key.split("/")] if "/" in field.key else [field.key]
    for key in keys:
        if not (number := _NUMBER.match(text if key == keys[0] else (text := text.lstrip(" /")))):
            _skip_number(field, text, builder)
            return
        builder.state(key, value := int(re.sub("[,. ]", "", number[1])))
        text = text[number.end() :]
    stop = re.search(r"\.(?:\s|$)|\n|$", masked(text))
    assert stop
    if not _UNIT.fullmatch(tidy(more := text[: stop.start()])):
        read = field.written[: len(field.written) - len(text)]
        if field.key == "move":
            builder.add_story("abilities", line := tidy(read + more))
            builder.assume(f"Move is {value}. {quoted(line)} was kept under special abilities.")
        else:
            builder.skip_after(read, more)
    _read_remainder(text[stop.end() :], builder, same_line=stop[0] == ". ")


def _skip_number(field: Field, text: str, builder: Builder) -> None:
    """The books have "Character Points: Varies, typically 0-5. Blaster pistol (4D)"."""
    rest = text.partition(". ")[2]
    if not gear.has_weapon(rest):
        rest = ""
    if tidy(text.removesuffix(rest)).lower() not in ("", "none", "n/a"):
        builder.skip(field.written.removesuffix(rest))
    gear.read(rest, builder)


def _read_answer(field: Field, builder: Builder) -> None:
    word = re.match(r"[\s|=–—-]*(\w*)\.?", field.text)
    assert word
    if (answer := _ANSWERS.get(word[1].lower())) is not None:
        builder.state(field.key, answer)
        _read_remainder(field.text[word.end() :], builder)
    elif not field.label.rstrip().endswith((":", "?", "|")):
        builder.state(field.key, True)
        _read_remainder(field.text, builder)
    elif tidy(field.text):
        builder.skip(field.written)


def _read_statement(field: Field, builder: Builder) -> None:
    builder.state(*STATED[field.key])
    _read_remainder(field.text, builder)


def _read_remainder(text: str, builder: Builder, *, same_line: bool = False) -> None:
    """A block in one paragraph ends with its equipment, under no label."""
    if same_line or gear.has_weapon(text):
        gear.read(text, builder)
    else:
        builder.skip(text)
