"""From the stored character to the one that the rules read."""

from collections import Counter
from collections.abc import Iterable

from campaigns.caching import until_changed
from characters.models import Armor, Character, Currency
from characters.rules.rulebook import rulebook
from d6.actor import Actor
from d6.condition import Condition
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from play.models import State


def rulebook_of(character: Character) -> Rulebook:
    """The GM's characters may know powers that the party has yet to hear of."""
    return rulebook(character.campaign, with_secrets=character.kind != Character.Kind.PLAYER)


def actor_of(character: Character, book: Rulebook, condition: Condition | None = None) -> Actor:
    """Reads `stat_rows`, `balance_rows`, `armors` and `state`: prefetch them for a list of characters."""
    if condition is None:
        condition = character.state.condition if hasattr(character, "state") else State().condition
    protection, hindrance = _worn(character.armors.all())
    return Actor(character.sheet(), book, condition, character.balances()[Currency.DSP], protection, hindrance)


def actor_in(character: Character, condition: Condition) -> Actor:
    """The same, from the cache: a roll reads it three times, and nothing in play but the condition changes it."""
    sheet, balances, protection, hindrance = _stored(character)
    return Actor(sheet, rulebook_of(character), condition, balances[Currency.DSP], protection, hindrance)


def points_of(character: Character) -> dict[Currency, int]:
    return _stored(character)[1]


def _stored(character: Character) -> tuple[Sheet, dict[Currency, int], Counter[str], Counter[str]]:
    return until_changed(
        character.campaign,
        f"actor-{character.pk}",
        lambda: (character.sheet(), character.balances(), *_worn(character.armors.all())),
    )


def _worn(armors: Iterable[Armor]) -> tuple[Counter[str], Counter[str]]:
    """Of several pieces, the best protects and all hinder."""
    protection: Counter[str] = Counter()
    hindrance: Counter[str] = Counter()
    for armor in armors:
        if armor.worn:
            protection |= Counter(physical=armor.physical, energy=armor.energy)
            hindrance += Counter(armor.penalties)
    return protection, hindrance
