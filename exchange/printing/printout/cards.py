"""A card says what a power's page says, in the same words."""

from collections.abc import Iterable, Iterator

from d6 import circumstances
from d6.difficulty import Level
from d6.powers import Power, UsableBy
from d6.words import counted, listed, sentence
from exchange.printing.printout.parts import Card, Difficulty, Grid, Passage, Row
from powers import wording
from powers.catalogue import shared_modifiers
from powers.own import SOURCE

USABLE_BY = {
    UsableBy.FALLEN_ONLY: "Only those who have fallen to the dark side",
    UsableBy.NOT_THE_FALLEN: "Only those who have not fallen to the dark side",
}


def card(power: Power, *, changed: bool) -> Card:
    marks = {
        "always up": power.always_up,
        "kept up": power.kept_up and not power.always_up,
        "our own": power.source == SOURCE,
        "changed": changed,
    }
    rolls = [*wording.explain(power.rolls), *wording.explain(power.further_rolls)]
    return Card(
        name=power.name,
        skills=power.skills,
        marks=[mark for mark, applies in marks.items() if applies],
        summary=power.summary,
        facts=_facts(power),
        warnings=list(_warnings(power)),
        difficulties=[_difficulty(roll) for roll in rolls],
        description=power.description,
        tables=list(_results(power)),
    )


def common_tables(powers: Iterable[Power]) -> list[Grid]:
    """What the cards' difficulties refer to: the levels and, where they count, proximity and relationship."""
    levels = [
        Row(level.label, [f"{level.lowest}–{level.highest}" if level.highest else f"{level.lowest}+"])
        for level in Level
    ]
    used = {table for power in powers for table in wording.shared_tables(power)}
    shared = [table for table in shared_modifiers().values() if table in used and not _is_abridged(table)]
    return [Grid(["Difficulty", "Number"], levels), *map(_amounts, shared)]


def _is_abridged(table: circumstances.OneOf) -> bool:
    """Proximity for a power that only reaches as far as sight is the power's own limit, and so goes on its card."""
    return any(table.ask == other.ask and len(table.rows) < len(other.rows) for other in shared_modifiers().values())


def _facts(power: Power) -> list[Passage]:
    kept_up = f"If you wish. {power.kept_up_terms}".strip() if power.kept_up else "No"
    facts = {
        "Requires": listed(power.requires) or "No other power",
        **{
            table.ask: f"Only {listed((f'{label.lower()} ({amount})' for label, amount in table.rows), 'or')}"
            for table in filter(_is_abridged, wording.shared_tables(power))
        },
        "Time to use": power.time_to_use,
        "Kept up": "Always, and it costs no dice" if power.always_up else kept_up,
        "Costs": counted(power.force_points, "Force Point") if power.force_points else "",
        "On the sheet": "\n".join(sentence(str(effect)) for effect in power.effects),
        "Usable by": USABLE_BY.get(power.usable_by, ""),
    }
    return [Passage(label, text) for label, text in facts.items() if text]


def _warnings(power: Power) -> Iterator[str]:
    if power.dark_side_points:
        yield f"Every use gives {counted(power.dark_side_points, 'Dark Side Point')}."
    for risk in power.dark_side_risks:
        yield f"{risk.condition}: +{counted(risk.points, 'Dark Side Point')}."


def _difficulty(roll: wording.Explained) -> Difficulty:
    alone = len(roll.skills) == 1
    label = sentence(listed(roll.skills)) + ("" if alone else ", each")
    tables = [_amounts(table) for table in roll.tables]
    return Difficulty(label, roll.headline, roll.skills[0] if alone else "", roll.purpose, tables, roll.notes)


def _amounts(table: circumstances.OneOf) -> Grid:
    rows = [Row(*row) for row in wording.amounts(table)]
    caption = f"{table.when.ask}: {table.when.answer.lower()}" if table.when else ""
    return Grid([table.ask, "Level" if table.is_start else "Add"], rows, caption)


def _results(power: Power) -> Iterator[Grid]:
    for result in power.results:
        rows = [Row(*band) for band in wording.bands(result)]
        yield Grid([sentence(f"{result.skill} roll"), *result.columns], rows, result.purpose)
    for lookup in power.lookups:
        yield Grid([lookup.ask, *lookup.columns], [Row(*row) for row in lookup.rows])
