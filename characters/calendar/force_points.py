"""Force Points spent in an adventure come back at its end, or don't, by what they were spent on."""

from collections.abc import Mapping

from django.db.models import QuerySet

from campaigns.models import Campaign, User
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from d6.dark_side import MOST_FORCE_POINTS, Deed, room_for_force_points

Deeds = Mapping[Entry, Deed]  # what each spending of a Force Point was for


def unsettled(campaign: Campaign) -> QuerySet[Entry]:
    spent = Entry.objects.unsettled_force_points()
    return spent.filter(character__in=campaign.characters.party()).select_related("character", "adventure")


def settle(campaign: Campaign, deeds: Deeds, by: User) -> None:
    for spending in unsettled(campaign).filter(pk__in=[spent.pk for spent in deeds]) if deeds else ():
        _settle_one(spending, deeds[spending], by)


def _settle_one(spending: Entry, deed: Deed, by: User) -> None:
    character, spent = spending.character, -spending.amounts[Currency.FP]
    due = spent * deed.force_points
    kept = room_for_force_points(character.sheet(), character.balances()[Currency.FP], due)
    summary = f"Force Point settled. {deed.label}" + (f", up to the limit of {MOST_FORCE_POINTS}" if kept < due else "")
    amounts = {Currency.FP: kept, Currency.DSP: spent * deed.dark_side_points}
    Entry.objects.record(character, Entry.Kind.SETTLEMENT, summary, by=by, amounts=amounts, cause=spending)
    character.tell(f"{character}: {summary}.", unless=by, routine=kept >= spent)
