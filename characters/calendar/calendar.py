from campaigns import batch
from campaigns.models import Adventure, Campaign, Event, User
from campaigns.refusal import Code, Refusal
from characters.calendar import adventures, force_points
from characters.calendar.awards import Awards, give
from characters.calendar.days import UnusedDays, grant, lapsed_by, require_days, unused
from characters.calendar.force_points import Deeds
from characters.sheet.character import Character
from characters.sheet.ledger import Entry


class Calendar:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    # What the GM is shown first

    def unused_days(self) -> list[UnusedDays]:
        return unused(self.campaign)

    def lapsed_days(self, adventure: Adventure) -> dict[Character, int]:
        """What calling it off would give back."""
        return lapsed_by(adventure) if adventure.is_running else {}

    def unsettled_force_points(self) -> list[Entry]:
        """The party's spendings of Force Points that the GM has yet to judge."""
        return list(force_points.unsettled(self.campaign))

    # Adventures

    def start_adventure(self, *, by: User, title: str = "") -> Adventure:
        with self.campaign.changing_for_all(by):
            return adventures.start(self.campaign, title, by)

    def end_adventure(
        self,
        *,
        by: User,
        awards: Awards | None = None,
        credits: int = 0,
        deeds: Deeds | None = None,
        took: int = 0,
        downtime: int = 0,
        summary: str = "",
    ) -> list[Event]:
        """End the adventure that `took` so many days, settle Force Points, award CP and grant downtime.

        A Force Point with no deed given waits for the end of the next adventure. Returns the award and the downtime.
        """
        with self.campaign.changing_for_all(by):
            require_days(downtime, "downtime", least=0)
            adventure = adventures.end(self.campaign, took, deeds or {}, summary, by)
            return self._award_and_grant(by, awards or {}, credits, downtime, str(adventure))

    @batch.collect()
    def _award_and_grant(
        self, by: User, awards: Awards, credits: int = 0, days: int = 0, reason: str = ""
    ) -> list[Event]:
        """In one batch, so that the party's ledgers and queues are read once."""
        events = []
        if credits or any(awards.values()):
            events.append(give(self.campaign, awards, credits, by, reason))
            batch.flush()
        if days:
            events.append(self.grant_downtime(days, by=by))
        return events

    def call_off(self, adventure: Adventure, *, by: User) -> None:
        """Take back a start: the days that lapsed and the ticks on skills return. Whatever was done since stands."""
        with self.campaign.changing_for_all(by):
            adventures.call_off(self._reloaded(adventure), by)

    def reopen(self, adventure: Adventure, *, by: User) -> None:
        """Take back an ending: its days, its settling of Force Points and its atonements. The award stands."""
        with self.campaign.changing_for_all(by):
            adventures.reopen(self._reloaded(adventure), by)

    def correct_adventure(
        self,
        adventure: Adventure,
        *,
        by: User,
        title: str | None = None,
        summary: str | None = None,
        took: int | None = None,
    ) -> None:
        with self.campaign.changing_for_all(by):
            adventure = self._reloaded(adventure)
            if title is not None:
                adventures.rename(adventure, title)
            if summary is not None:
                adventure.summary = summary
                adventure.save(update_fields=["summary"])
            if took is not None:
                adventures.recount(adventure, took, by)

    def _reloaded(self, adventure: Adventure) -> Adventure:
        if not (found := self.campaign.adventures.filter(pk=adventure.pk).first()):
            raise Refusal(f"{adventure} has been called off.", code=Code.GONE)
        return found

    # Awards and downtime

    def award(self, awards: Awards, *, by: User, credits: int = 0, reason: str = "") -> Event:
        """Each of the party gets the `credits`, whatever their points."""
        with self.campaign.changing(by) as member:
            member.require_gm()
            return give(self.campaign, awards, credits, by, reason)

    def grant_downtime(self, days: int, *, by: User, reason: str = "") -> Event:
        """Move the calendar on, and give the party the days to train in."""
        with self.campaign.changing_for_all(by) as write, batch.collect():
            if write.unsettled:
                write.settle()  # an award in the same write may pay for steps, before these days begin
                write.changed_for_all()
            return grant(self.campaign, days, by, reason)

    def note_session(
        self,
        character: Character,
        *,
        by: User,
        points: int,
        days: int,
        adventure: bool = True,
        deeds: Deeds | None = None,
    ) -> None:
        """A lone player's "I got N CP and M days". Unless told otherwise, it counts as one whole adventure."""
        with self.campaign.changing_for_all(by):
            if not (points or days):
                raise Refusal("Enter some CP or some days.", code=Code.INVALID)
            if adventure and not self.campaign.running_adventure():
                self.start_adventure(by=by)
            if self.campaign.running_adventure():
                self.end_adventure(by=by, awards={character: points}, deeds=deeds, downtime=days)
                return
            self._award_and_grant(by, {character: points}, days=days)
