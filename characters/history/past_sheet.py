"""A sheet as it stood when an adventure began, as if what was undone had never been."""

from functools import cached_property

from django.db.models import Q, QuerySet, Sum

from campaigns.models import Adventure, Event
from characters.creation.opening import Opening
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Change, Entry, Line
from characters.sheet.secrets import Secrets
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Kind, Stat


def adventures_of(character: Character) -> QuerySet[Adventure]:
    """Those that had not ended when the character joined."""
    joined = character.arrived_at or character.entries.get(kind=Entry.Kind.OPENING).created_at
    endings = character.campaign.events.filter(kind=Event.Kind.ADVENTURE_ENDED, created_at__gt=joined)
    return character.campaign.adventures.filter(Q(ended_on=None) | Q(pk__in=endings.values("adventure")))


class PastSheet:
    """With no adventure, or for one that the character joined in the middle of, it is the opening sheet."""

    def __init__(self, character: Character, adventure: Adventure | None, book: Rulebook, secrets: Secrets) -> None:
        self.character, self.adventure, self.book, self._secrets = character, adventure, book, secrets
        by_then = opening = Q(sequence__lte=_opening_entries(character))
        if adventure:
            by_then |= ~Q(elsewhere="") | Q(adventure=None) | Q(adventure__number__lt=adventure.number)
            by_then |= Q(adventure=adventure, event__kind=Event.Kind.ADVENTURE_STARTED)  # the days that lapsed
            later = character.entries.filter(~opening, elsewhere="", adventure__number__gt=adventure.number)
            if end := later.order_by("sequence").values_list("sequence", flat=True).first():
                by_then &= Q(sequence__lt=end)  # so that the rest of the ledger is not read
        self._entries = character.entries.standing().filter(by_then)

    @cached_property
    def sheet(self) -> Sheet:
        written = self._entries.exclude(raw_changes=[]).order_by("sequence").values_list("raw_changes", flat=True)
        known = map(self._secrets.left_out_of, written)
        values = {Stat(kind, name): after for changes in known for kind, name, _, after in changes}
        return Sheet(self.character.name, species=self.character.species).with_values(values)

    @cached_property
    def balances(self) -> dict[Currency, int]:
        lines = Line.objects.filter(entry__in=self._entries).order_by()
        sums = dict(lines.values_list("currency").annotate(Sum("amount")))
        # With an award undone, what it paid for may rest on a later one, and be in debt until then.
        return {currency: max(0, sums.get(currency, 0)) for currency in Currency}

    @cached_property
    def changes_since(self) -> list[Change]:
        """The Force first. A skill that was untrained counts from its attribute."""
        then, now = self.sheet, self.character.sheet()
        changed = (stat for stat in {*then.stats, *now.stats} if then[stat] != now[stat])
        in_order = sorted(changed, key=lambda stat: (stat.kind not in (Kind.FORCE, Kind.POWER), stat))
        changes = (Change(stat, self.book.rating(then, stat), self.book.rating(now, stat)) for stat in in_order)
        return [change for change in changes if change.before != change.after]

    @cached_property
    def balances_since(self) -> list[tuple[Currency, int, int]]:
        now = self.character.balances()
        return [(currency, then, now[currency]) for currency, then in self.balances.items() if then != now[currency]]


def _opening_entries(character: Character) -> int:
    """Training that was under way is put into the first entry, then paid for and given its days by the next two."""
    opening = Opening.objects.filter(character=character).first()
    under_way = opening.under_way if opening else None
    return 2 + bool(under_way.days_done) if under_way else 1
