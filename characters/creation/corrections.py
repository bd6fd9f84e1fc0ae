"""The GM's pen. The caller holds the campaign's lock, and has checked the actor."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from campaigns.models import User
from campaigns.refusal import Refusal, require_reason
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Amounts, Entry
from d6.stats import Stat

if TYPE_CHECKING:
    from characters.creation.numbers import Numbers
    from characters.sheet.character import Character


class StaleSheet(Refusal):
    """The ledger moved on while a form was open, so saving the form would silently reverse that."""

    def __init__(self, character: "Character", version: int) -> None:
        since = character.entries.filter(sequence__gt=version).prefetch_related("lines")
        news = [f"{entry} ({', '.join(map(str, [*entry.lines.all(), *entry.changes]))})" for entry in since[:5]]
        super().__init__(
            f"{character}'s sheet changed while this form was open: {'; '.join(news)}.",
            "Nothing is saved yet. Bring the numbers below up to date, then save again.",
        )


def adjust(character: "Character", amounts: Amounts, reason: str, by: User) -> Entry:
    require_reason(reason)
    if not any(amounts.values()):
        raise Refusal("Enter an amount to add or to take away.")
    if amounts.get(Currency.WITHHELD):
        raise Refusal("What is withheld comes and goes with the roll to fall. Settle that, or undo the award.")
    entry = Entry.objects.record(
        character, Entry.Kind.ADJUSTMENT, "Adjusted by the GM", by=by, amounts=amounts, reason=reason
    )
    character.tell(f"{character}: {', '.join(map(str, entry.lines.all()))}. {reason}", unless=by)
    return entry


def correct(
    character: "Character", numbers: "Numbers", details: Mapping[str, str], reason: str, version: int | None, by: User
) -> None:
    if version not in (None, character.ledger_version()):
        raise StaleSheet(character, version or 0)
    character.describe(details)
    sheet, balances = character.sheet(), character.balances()
    values: dict[Stat, int] = dict.fromkeys(sheet.stats, 0) | dict(numbers.stats)
    amounts = {currency: amount - balances[currency] for currency, amount in numbers.balances.items()}
    if sheet.with_values(values) != sheet or any(amounts.values()):
        require_reason(reason)
        numbers.add_own_skills(character.campaign)
        summary = "Corrected by the GM"
        Entry.objects.record(
            character, Entry.Kind.CORRECTION, summary, by=by, amounts=amounts, values=values, reason=reason
        )
        character.tell(f"The GM corrected {character}'s sheet: {reason}", unless=by)
