"""What the GM does to the whole party: adventures, awards and downtime."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from campaigns.models import Adventure, Campaign, Event, User
from campaigns.refusal import Refusal
from characters import referee
from characters.game import game_of
from characters.models import Character, Currency, Entry, Training
from characters.training.progress import settle
from d6.dark_side import MOST_FORCE_POINTS, Deed, room_for_force_points
from d6.words import counted, listed

MOST_DAYS = 36_500
MOST_POINTS = 9_999

Awards = Mapping[Character, int]
Deeds = Mapping[Entry, Deed]  # what each spending of a Force Point was for


@dataclass(frozen=True)
class UnusedDays:
    """What becomes of a character's days when an adventure starts."""

    character: Character
    lapsing: int
    held: dict[Training, int]  # for requests that are still waiting for the GM


class Calendar:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.points = game_of(campaign).points

    @contextmanager
    def _changing(self, by: User) -> Iterator[None]:
        with self.campaign.locked():
            self.campaign.require_gm(by)
            yield
            settle(self.campaign, by)

    def unused_days(self) -> list[UnusedDays]:
        unused = []
        with_days = {"balance_rows__currency": Currency.DAYS, "balance_rows__amount__gt": 0}
        for character in self.campaign.characters.filter(**with_days):
            left, held = character.balances()[Currency.DAYS], {}
            for training in character.trainings.filter(state=Training.State.PENDING).order_by("position"):
                if days := min(left, training.days_left):
                    held[training] = days
                    left -= days
            unused.append(UnusedDays(character, left, held))
        return unused

    def start_adventure(self, *, by: User, title: str = "") -> Adventure:
        campaign = self.campaign
        with self._changing(by):
            if running := campaign.running_adventure():
                raise Refusal(f"{running} is still running. End it first.")
            number = campaign.adventures.count() + 1
            adventure = campaign.adventures.create(number=number, title=title, started_on=campaign.day)
            event = campaign.chronicle(Event.Kind.ADVENTURE_STARTED, f"{adventure} began.", by=by)
            campaign.characters.update(used_skills=[])
            Training.objects.filter(character__campaign=campaign, held_days__gt=0).update(held_days=0)
            for unused in self.unused_days():
                self._lapse(unused, event, by)
            return adventure

    def unsettled_force_points(self) -> list[Entry]:
        """The party's spendings of Force Points that the GM has yet to judge."""
        standing = Entry.objects.standing()
        spent = standing.filter(kind=Entry.Kind.PLAY, lines__currency=Currency.FP, lines__amount__lt=0)
        settled = standing.filter(kind=Entry.Kind.SETTLEMENT).values("cause")
        # Redemption takes every Force Point, those still to come back too.
        redeemed = standing.filter(kind=Entry.Kind.REDEMPTION, character=OuterRef("character"), pk__gt=OuterRef("pk"))
        spent = spent.exclude(Exists(redeemed))
        party = self.campaign.characters.party()
        return list(spent.filter(character__in=party).exclude(pk__in=settled).select_related("character", "adventure"))

    def end_adventure(
        self, *, by: User, awards: Awards | None = None, deeds: Deeds | None = None, took: int = 0, downtime: int = 0
    ) -> None:
        """End the adventure that `took` so many days, settle Force Points, award CP and grant downtime.

        A Force Point with no deed given waits for the end of the next adventure.
        """
        campaign = self.campaign
        with self._changing(by):
            if not (adventure := campaign.running_adventure()):
                raise Refusal("No adventure is running.")
            _require_days(took, "took", least=0)
            _require_days(downtime, "downtime", least=0)
            after = f" after {counted(took, 'day')}" if took else ""
            event = campaign.chronicle(Event.Kind.ADVENTURE_ENDED, f"{adventure} ended{after}.", by=by, days=took)
            adventure.ended_on = campaign.day
            adventure.save()
            for spending in self.unsettled_force_points():
                if deeds and spending in deeds:
                    _settle_force_points(spending, deeds[spending], by)
            referee.appointed().time_passed(event)
            if awards and any(awards.values()):
                self.award(awards, by=by, reason=str(adventure))
            if downtime:
                self.grant_downtime(downtime, by=by)

    def award(self, awards: Awards, *, by: User, reason: str = "") -> Event:
        with self._changing(by):
            given = self._checked(awards)
            who = listed(f"{character} {self.points.amount(points)}" for character, points in given.items())
            event = self.campaign.chronicle(Event.Kind.AWARD, f"Awarded {who}.", by=by)
            for character, points in given.items():
                repaid = min(points, character.balances()[Currency.OWED])
                summary = f"Awarded {self.points.amount(points)}" + (f", less {repaid} owed" if repaid else "")
                amounts = {self.points: points - repaid, Currency.OWED: -repaid}
                Entry.objects.record(
                    character, Entry.Kind.AWARD, summary, by=by, amounts=amounts, reason=reason, event=event
                )
                character.tell(f"{character}: {summary}.", unless=by)
            return event

    def grant_downtime(self, days: int, *, by: User, reason: str = "") -> Event:
        """Move the calendar on, and give the party the days to train in."""
        campaign = self.campaign
        with self._changing(by):
            _require_days(days, "downtime", least=1)
            if running := campaign.running_adventure():
                raise Refusal(f"Nobody trains during an adventure. End {running} first.")
            summary = f"{counted(days, 'day')} of downtime"
            event = campaign.chronicle(Event.Kind.DOWNTIME, f"{summary}. {reason}".strip(), by=by, days=days)
            # The GM's own characters get days only while they have a use for them.
            training = campaign.characters.active().filter(trainings__in=Training.objects.open())
            for character in dict.fromkeys([*campaign.characters.party(), *training]):
                Entry.objects.record(
                    character,
                    Entry.Kind.DOWNTIME,
                    summary,
                    by=by,
                    amounts={Currency.DAYS: days},
                    reason=reason,
                    event=event,
                    days_ago=days,
                )
                character.tell(f"{character} gets {summary}.", unless=by)
            referee.appointed().time_passed(event)
            return event

    def note_session(self, character: Character, *, by: User, points: int, days: int, adventure: bool = True) -> None:
        """A lone player's "I got N CP and M days". Unless told otherwise, it counts as one whole adventure."""
        with self._changing(by):
            if not (points or days):
                raise Refusal("Enter some CP or some days.")
            if adventure and not self.campaign.running_adventure():
                self.start_adventure(by=by)
            if self.campaign.running_adventure():
                deeds = dict.fromkeys(self.unsettled_force_points(), Deed.HEROIC)
                self.end_adventure(by=by, awards={character: points}, deeds=deeds, downtime=days)
                return
            if points:
                self.award({character: points}, by=by)
            if days:
                self.grant_downtime(days, by=by)

    def _checked(self, awards: Awards) -> dict[Character, int]:
        party = {character.pk: character for character in self.campaign.characters.party()}
        for character, points in awards.items():
            if not 0 <= points <= MOST_POINTS:
                most = self.points.amount(MOST_POINTS)
                raise Refusal(f"An award is between 0 and {most}. To take points away, adjust the ledger.")
            if points and character.pk not in party:
                raise Refusal(f"{character} is not in the party.")
            if points and party[character.pk].sheet().fallen:
                rule = "The fallen get no award, only 1 CP for each Dark Side Point that they gain"
                raise Refusal(f"{character} has fallen. {rule}. Give them 0, or adjust their ledger.")
        if not any(awards.values()):
            raise Refusal(f"Give at least one character some {self.points.name}.")
        return {party[character.pk]: points for character, points in awards.items() if points}

    def _lapse(self, unused: UnusedDays, event: Event, by: User) -> None:
        for training, days in unused.held.items():
            training.held_days = days
            training.save()
        if unused.lapsing:
            summary = f"{counted(unused.lapsing, 'unused day')} lapsed when the adventure began"
            amounts = {Currency.DAYS: -unused.lapsing}
            Entry.objects.record(unused.character, Entry.Kind.LAPSE, summary, by=by, amounts=amounts, event=event)
            unused.character.tell(f"{unused.character}: {summary}.", unless=by)


def _settle_force_points(spending: Entry, deed: Deed, by: User) -> None:
    character, spent = spending.character, -spending.amounts[Currency.FP]
    due = spent * deed.force_points
    kept = room_for_force_points(character.sheet(), character.balances()[Currency.FP], due)
    summary = f"Force Point settled. {deed.label}" + (f", up to the limit of {MOST_FORCE_POINTS}" if kept < due else "")
    amounts = {Currency.FP: kept, Currency.DSP: spent * deed.dark_side_points}
    Entry.objects.record(character, Entry.Kind.SETTLEMENT, summary, by=by, amounts=amounts, cause=spending)
    character.tell(f"{character}: {summary}.", unless=by)


def _require_days(days: int, field: str, *, least: int) -> None:
    if not least <= days <= MOST_DAYS:
        raise Refusal(f"Enter a number of days from {least} to {MOST_DAYS:,}.", field=field)
