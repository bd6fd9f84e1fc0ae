"""Attributes, with the lists of skills that follow them."""

import re

from d6.stats import ATTRIBUTES
from d6.words import listed
from exchange.formats.statblocks import gear
from exchange.formats.statblocks.codes import CODE, DICE, leading_code, rating
from exchange.formats.statblocks.draft import Draft
from exchange.formats.statblocks.fields import RATED, Field
from exchange.formats.statblocks.labels import Kind
from exchange.formats.statblocks.phrases import masked, tidy
from exchange.formats.statblocks.skills import Skills

_FULL_STOP = re.compile(rf"{DICE}\.\s")


def read(fields: list[Field], draft: Draft) -> None:
    rated = [field for field in fields if field.kind in RATED]
    lists = [_read_attribute(field, draft) for field in rated]
    _fill_in(rated, draft)
    reader = Skills(draft, coded=any(CODE.search(text) for text in lists))
    some_left_out = any(field.key == "all" for field in rated)
    for place, (field, text) in enumerate(zip(rated, lists, strict=True)):
        side_by_side = not field.starts_line and place > 0 and not tidy(lists[place - 1])
        under = field.key if field.kind is Kind.ATTRIBUTE else ""
        reader.read(_without_gear(text, draft), under, loosely=some_left_out or side_by_side)
    reader.report()


def _read_attribute(field: Field, draft: Draft) -> str:
    """Returns the rest of the field."""
    written, rest = leading_code(field.text)
    if field.kind is Kind.ALL_STATS:
        return re.sub(r"^[\s,]*(?:except(?: for)?|but)\b", "", rest, flags=re.I)
    if field.kind is Kind.SKILLS or not written:
        return field.text
    if (pips := rating(written, field.key.title(), draft.assumed)) is not None:
        draft.rate(draft.character.attributes, field.key, pips)
    if remark := re.match(r" ?(?:\([^()]{2,80}\)|/ ?[0-9][^\s,]*)", rest):
        draft.skip_after(f"{field.label} {written}", remark[0])
        return rest[remark.end() :]
    return rest


def _fill_in(rated: list[Field], draft: Draft) -> None:
    attributes = draft.character.attributes
    labels = {tidy(field.label): field.key for field in rated if field.kind is Kind.ATTRIBUTE}
    if odd := {label: name for label, name in labels.items() if not _spells(label.lower(), name)}:
        were = "was" if len(odd) == 1 else "were"
        draft.assume(f"{listed(odd)} {were} read as {listed(name.title() for name in odd.values())}.")
    for field in rated:
        if field.key == "all" and (pips := rating(leading_code(field.text)[0], "all stats", draft.assumed)) is not None:
            attributes |= {name: pips for name in ATTRIBUTES if name not in attributes}
    draft.character.attributes = {name: attributes[name] for name in ATTRIBUTES if name in attributes}


def _spells(label: str, attribute: str) -> bool:
    """In full or cut short, with no slip."""
    return label.startswith(attribute) or attribute.startswith(label)


def _without_gear(text: str, draft: Draft) -> str:
    """In a paragraph, equipment may follow the last skill's full stop with no label."""
    stop = _FULL_STOP.search(masked(text))
    if stop and gear.has_weapon(rest := text[stop.end() :]):
        gear.read(rest, draft)
        return text[: stop.end()]
    return text
