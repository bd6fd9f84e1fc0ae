"""From the TOML for one power to a `Power` that is complete enough to roll."""

import re
from collections.abc import Mapping

from d6.circumstances import OneOf
from d6.effects import Does, Effect, Starts, parse_size
from d6.power_results import Band, Lookup, Measure, ResultTable
from d6.power_rolls import check, questions_of
from d6.powers import FORCE_SKILLS, DarkSideRisk, DroppedBy, Power, UsableBy
from d6.skills import skill_name
from powers.reading.fields import Fields
from powers.reading.rolls import read_further_roll, read_roll

_KEYS = (
    *("name", "aliases", "skills", "requires", "per_species", "summary", "description"),
    *("time_to_use", "shares_round", "usable_by"),
    *("kept_up", "kept_up_terms", "always_up", "dropped_by", "force_points", "dark_side_points", "dark_side_if"),
    *(*FORCE_SKILLS, "further_rolls", "results", "lookups", "effects"),
)


def read_power(values: Mapping[str, object], source: str, modifiers: Mapping[str, OneOf]) -> Power:
    """Raises ValueError, with the cause."""
    fields = Fields(values)
    fields.allow(*_KEYS)
    skills = _skills(fields)
    power = Power(
        name=fields.text("name"),
        skills=skills,
        requires=fields.texts("requires"),
        aliases=fields.texts("aliases"),
        source=source,
        per_species=fields.flag("per_species"),
        summary=fields.text("summary"),
        description=_paragraphs(fields.text("description")),
        time_to_use=fields.text("time_to_use", Power.time_to_use),
        shares_round=fields.flag("shares_round"),
        usable_by=fields.choice("usable_by", UsableBy, Power.usable_by),
        kept_up=fields.flag("kept_up"),
        kept_up_terms=fields.text("kept_up_terms", ""),
        always_up=fields.flag("always_up"),
        dropped_by=fields.choice("dropped_by", DroppedBy, Power.dropped_by),
        force_points=fields.number("force_points", 0),
        dark_side_points=fields.number("dark_side_points", 0),
        dark_side_risks=_risks(fields),
        rolls=tuple(read_roll(fields.table(skill), skill, modifiers) for skill in skills),
        further_rolls=tuple(read_further_roll(roll, modifiers) for roll in fields.tables("further_rolls")),
        results=tuple(map(_result_table, fields.tables("results"))),
        lookups=tuple(map(_lookup, fields.tables("lookups"))),
        effects=tuple(map(_effect, fields.tables("effects"))),
    )
    for key in ("kept_up_terms", "always_up", "dropped_by"):
        if key in fields and not power.kept_up:
            raise fields.fault(key, "needs `kept_up = true`")
    check(power.rolls + power.further_rolls)
    _check_results(power)
    return power


def _skills(fields: Fields) -> tuple[str, ...]:
    named = fields.texts("skills")
    skills = tuple(skill for skill in FORCE_SKILLS if skill in named)
    if not skills or len(skills) != len(named):
        raise fields.fault("skills", f"must list one or more of {', '.join(FORCE_SKILLS)}, once each")
    for skill in FORCE_SKILLS:
        if skill in fields and skill not in skills:
            raise fields.fault(skill, "has a difficulty, but is not in `skills`")
    return skills


def _risks(fields: Fields) -> tuple[DarkSideRisk, ...]:
    """A condition that several rolls state is one risk."""
    purposes: dict[tuple[str, int], list[str]] = {}
    for purpose, holder in [("", fields), *((roll.text("purpose"), roll) for roll in fields.tables("further_rolls"))]:
        risks = holder.table("dark_side_if")
        for condition in risks:
            purposes.setdefault((condition, risks.number(condition)), []).append(purpose)
    return tuple(DarkSideRisk(*risk, tuple(rolls)) for risk, rolls in purposes.items())


def _paragraphs(text: str) -> tuple[str, ...]:
    return tuple(" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text.strip()))


def _result_table(fields: Fields) -> ResultTable:
    """A file gives only where each band starts, so bands can neither overlap nor leave a gap."""
    fields.allow("skill", "purpose", "by", "columns", "rows", "otherwise", "damage")
    rows = fields.table("rows")
    for key in rows:
        if not re.fullmatch("-?[0-9]+", key):
            raise rows.fault(key, "must be the whole number at which the row starts")
    cells = {int(key): rows.texts(key) for key in rows}
    lows = sorted(cells)
    highs = [*(low - 1 for low in lows), None]
    bands = [Band(low, high, cells[low]) for low, high in zip(lows, highs[1:], strict=True)]
    if "otherwise" in fields:
        bands.insert(0, Band(None, highs[0], fields.texts("otherwise")))
    return ResultTable(
        skill=fields.text("skill"),
        purpose=fields.text("purpose", ""),
        by=fields.choice("by", Measure),
        columns=fields.texts("columns"),
        bands=tuple(bands),
        damage=fields.text("damage", ""),
    )


def _lookup(fields: Fields) -> Lookup:
    fields.allow("ask", "purpose", "columns", "rows", "damage")
    rows = fields.table("rows")
    return Lookup(
        ask=fields.text("ask"),
        purpose=fields.text("purpose", ""),
        columns=fields.texts("columns"),
        rows=tuple((label, rows.texts(label)) for label in rows),
        damage=fields.text("damage", ""),
    )


def _effect(fields: Fields) -> Effect:
    fields.allow("does", "amount", "skill", "rounds", "margin", "starts")
    return Effect(
        does=fields.choice("does", Does),
        amount=fields.parsed("amount", parse_size) if "amount" in fields else None,
        skill=skill_name(fields.text("skill", "")),
        rounds=fields.number("rounds", 0),
        margin=fields.number("margin", 0),
        starts=fields.choice("starts", Starts, Starts.AT_ONCE),
    )


def _check_results(power: Power) -> None:
    rolls = power.rolls + power.further_rolls
    for table in power.results:
        if not any((roll.skill, roll.purpose) == (table.skill, table.purpose) for roll in rolls):
            raise ValueError(f"a result table reads a {table.skill} roll that the power does not have")
    choices = {question.ask: question.choices for question in questions_of(rolls) if isinstance(question, OneOf)}
    for lookup in power.lookups:
        if not any(roll.purpose == lookup.purpose for roll in rolls):
            raise ValueError(f"a lookup is for “{lookup.purpose}”, which is no roll of the power's")
        for label, _ in lookup.rows:
            if label not in choices.get(lookup.ask, ()):
                raise ValueError(f"a lookup has a row for “{lookup.ask}: {label}”, which no table offers")
