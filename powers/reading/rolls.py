"""From the TOML for one roll to a `Roll`."""

from collections.abc import Mapping
from dataclasses import replace

from d6.circumstances import Count, Counts, Extra, OneOf, Opposed, Ruling, When
from d6.difficulty import Base, Change, parse_amount
from d6.power_rolls import Roll
from powers.reading.fields import Fields

_ROLL_KEYS = ("base", "tables", "modified_by", "counts", "extras", "rulings", "opposed")


def read_roll(fields: Fields, skill: str, modifiers: Mapping[str, OneOf]) -> Roll:
    fields.allow(*_ROLL_KEYS)
    return _roll(fields, skill, "", modifiers)


def read_further_roll(fields: Fields, modifiers: Mapping[str, OneOf]) -> Roll:
    fields.allow("skill", "purpose", "actions", "wakes", "sustains", "while_up", "dark_side_if", *_ROLL_KEYS)
    roll = _roll(fields, fields.text("skill"), fields.text("purpose"), modifiers)
    return replace(
        roll,
        actions=fields.number("actions", 1),
        wakes=fields.flag("wakes"),
        sustains=fields.flag("sustains"),
        while_up=fields.flag("while_up"),
    )


def read_table(fields: Fields) -> OneOf:
    fields.allow("ask", "when", "rows")
    rows = fields.table("rows")
    return OneOf(
        ask=fields.text("ask"),
        when=_when(fields),
        rows=tuple((label, rows.parsed(label, parse_amount)) for label in rows),
    )


def _roll(fields: Fields, skill: str, purpose: str, modifiers: Mapping[str, OneOf]) -> Roll:
    for name in fields.texts("modified_by"):
        if name not in modifiers:
            raise fields.fault("modified_by", f"names “{name}”, which is not one of: {'; '.join(modifiers)}")
    extras = fields.table("extras")
    return Roll(
        skill=skill,
        purpose=purpose,
        base=fields.parsed("base", _base) if "base" in fields else None,
        circumstances=(
            *map(read_table, fields.tables("tables")),
            *(modifiers[name] for name in fields.texts("modified_by")),
            *map(_count, fields.tables("counts")),
            *(Extra(ask=ask, add=extras.parsed(ask, _change)) for ask in extras),
            *(Ruling(ask=ask) for ask in fields.texts("rulings")),
        ),
        opposed=_opposed(fields.table("opposed")) if "opposed" in fields else None,
    )


def _count(fields: Fields) -> Count:
    fields.allow("ask", "when", "add", "every", "beyond", "most", "round_down")
    return Count(
        ask=fields.text("ask"),
        when=_when(fields),
        add=fields.parsed("add", _change),
        every=fields.number("every", 1),
        beyond=fields.number("beyond", 0),
        most=fields.number("most") if "most" in fields else None,
        round_down=fields.flag("round_down"),
    )


def _opposed(fields: Fields) -> Opposed:
    fields.allow("ask", "when", "only_if", "rolls", "counts")
    if not fields.texts("rolls"):
        raise fields.fault("rolls", "is missing")
    return Opposed(
        ask=fields.text("ask", "The target's roll"),
        when=_when(fields),
        only_if=fields.text("only_if", ""),
        rolls=fields.texts("rolls"),
        counts=fields.choice("counts", Counts),
    )


def _when(fields: Fields) -> When | None:
    when = fields.table("when")
    conditions = [When(ask, when.text(ask)) for ask in when]
    if len(conditions) > 1:
        raise fields.fault("when", "takes only one condition")
    return conditions[0] if conditions else None


def _base(text: str) -> Base:
    amount = parse_amount(text)
    if not isinstance(amount, Base):
        raise ValueError(f"“{text}” is not a level, such as Easy")
    return amount


def _change(text: str) -> Change:
    amount = parse_amount(text)
    if not isinstance(amount, Change):
        raise ValueError(f"“{text}” is not a modifier, such as +5 or +1 level")
    return amount
