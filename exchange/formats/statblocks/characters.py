"""One block's fields, read as a character."""

import re

from exchange.formats.parsed import WrittenCharacter
from exchange.formats.statblocks import attributes, gear, particulars
from exchange.formats.statblocks.blocks import STATS
from exchange.formats.statblocks.draft import Draft
from exchange.formats.statblocks.fields import RATED, Field
from exchange.formats.statblocks.force import Force
from exchange.formats.statblocks.labels import Kind
from exchange.formats.statblocks.phrases import tidy

CREATURE_ATTRIBUTES = {"dexterity", "perception", "strength"}
# What a blank form prints where a picture or a note would go.
_UNFILLED = re.compile(r"^ *+(?:(?:character )?(?:picture|portrait|image) here$|notes?:\s*+\Z)", re.I | re.M)
_FORCE = (Kind.FORCE, Kind.FORCE_SKILL, Kind.POWERS)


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
    draft, title = Draft(), title_of(fields)
    force = Force(draft)
    attributes.read(fields, draft)
    for field, following in zip(fields, [*fields[1:], None], strict=True):
        draft.skip(field.remark)
        draft.in_abilities = (field.kind, field.key) == (Kind.STORY, "abilities") or (
            draft.in_abilities and field.kind in _FORCE
        )
        if field.kind in _FORCE:
            force.read(field)
        elif field.kind is Kind.NAMING:
            particulars.read_naming(field, draft, before_stats=following is not None and following.kind in STATS)
        elif field is not title and field.kind not in RATED:
            _read_field(field, draft)
    if title:
        particulars.read_title(title, draft)
    _recognise_creature(draft)
    return draft.finish()


def _read_field(field: Field, draft: Draft) -> None:
    match field.kind:
        case Kind.STORY:
            if tidy(text := _UNFILLED.sub("", field.text)).lower() != "none":
                draft.tell(field.key, text.lstrip(" |"), gap="\n\n")
        case Kind.DETAIL:
            value, rest = particulars.first_line(field.text)
            if tidy(value):
                draft.tell(field.key, f"{tidy(field.label)}: {value}")
            particulars.read_remainder(rest, draft)
        case Kind.GEAR:
            gear.read(field.text, draft, field.key)
        case Kind.NUMBER:
            particulars.read_number(field, draft)
        case Kind.ANSWER:
            particulars.read_answer(field, draft)
        case Kind.STATEMENT:
            particulars.read_statement(field, draft)
        case _ if tidy(field.text):
            draft.skip(field.written)


def _recognise_creature(draft: Draft) -> None:
    character = draft.character
    if "is_creature" not in draft.stated and set(character.attributes) == CREATURE_ATTRIBUTES:
        character.is_creature = True
        draft.assume("With only Dexterity, Perception and Strength, this was read as a creature.")
