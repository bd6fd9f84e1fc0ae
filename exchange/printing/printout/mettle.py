"""The body of a Mettle sheet."""

from collections.abc import Mapping

from characters.models import Character, Currency
from exchange.printing.printout.parts import Block, Body, Figure, Line, Passage
from mettle.dice import IN_A_CONTEST, MULTIPLIERS
from mettle.sheet import Ability, Sheet

HOW_TO_ROLL = Passage(
    "Tests and contests",
    f"Roll one die: a 1 passes and a 6 fails. Otherwise multiply it by {MULTIPLIERS['trait']} for a trait or a Skill, "
    f"or by {MULTIPLIERS['talent']} for a Talent or an unskilled try. It passes if that is no more than the trait and "
    f"its bonus. In a contest, each side adds die × {IN_A_CONTEST} to its trait and bonus, and the higher wins. "
    "A tie goes to the higher die, or is rolled again.",
)


def body(character: Character, in_full: bool) -> Body:
    """Nothing on a Mettle sheet is secret from someone who may read it."""
    sheet = Sheet.of(character)
    traits = [Figure(name, str(score)) for name, score in sheet.traits.items()]
    return Body(
        figures=[*traits, Figure("XP", f"{character.balances()[Currency.XP]:,}")],
        blocks=[_block("Talents", sheet.talents), _block("Skills", sheet.skills), _block("Spells", sheet.spells)],
        notes=[HOW_TO_ROLL],
    )


def _block(title: str, ranks: Mapping[Ability, int]) -> Block:
    lines = [
        Line(str(each), each.show(rank), each.narrows and f"narrows {each.narrows}") for each, rank in ranks.items()
    ]
    return Block(title, "", lines)
