"""An adventure's start and end, and putting either right."""

from typing import NamedTuple

from django.db.models import F, Q

from campaigns.models import Adventure, Campaign, Event, User
from campaigns.refusal import Code, Refusal
from characters.calendar import days, force_points
from characters.sheet import referee
from characters.sheet.ledger import Entry
from characters.undo.undoing import undo
from d6.words import counted


class Granted(NamedTuple):
    """What the party has had since an adventure began, leaving out what was undone."""

    awards: list[Event]
    downtime: list[Event]


def start(campaign: Campaign, title: str, by: User) -> Adventure:
    if running := campaign.running_adventure():
        raise Refusal(f"{running} is still running. End it first.", code=Code.ADVENTURE_RUNNING)
    referee.appointed().lift_overdue(campaign, by)
    referee.appointed().end_last_moves(campaign)
    adventure = campaign.adventures.create(number=campaign.adventures.count() + 1, title=title, started_on=campaign.day)
    event = campaign.chronicle(Event.Kind.ADVENTURE_STARTED, f"{adventure} began.", by=by, adventure=adventure)
    campaign.characters.exclude(used_skills=[], cleared_skills=[]).update(
        used_skills=[], cleared_skills=F("used_skills")
    )
    days.lapse(adventure, event)
    return adventure


def end(campaign: Campaign, took: int, deeds: force_points.Deeds, summary: str, by: User) -> Adventure:
    if not (adventure := campaign.running_adventure()):
        raise Refusal("No adventure is running.", code=Code.NOT_RUNNING)
    days.require_days(took, "took", least=0)
    text = f"{adventure} ended after {counted(took, 'day')}." if took else f"{adventure} ended."
    event = campaign.chronicle(Event.Kind.ADVENTURE_ENDED, text, by=by, days=took, adventure=adventure)
    adventure.ended_on, adventure.summary = campaign.day, summary or adventure.summary
    adventure.save()
    # An evil deed starts an atonement's count again. The rest are dated after any point atoned for on the way.
    force_points.settle(campaign, {spent: deed for spent, deed in deeds.items() if deed.dark_side_points}, by)
    referee.appointed().time_passed(event)
    force_points.settle(campaign, deeds, by)
    return adventure


def call_off(adventure: Adventure, by: User) -> None:
    campaign = adventure.campaign
    if not adventure.is_running:
        raise Refusal(f"{adventure} has ended, so it can't be called off. Reopen it first.", code=Code.NOT_RUNNING)
    days.give_back(adventure, by, f"{adventure} was called off.")
    for character in campaign.characters.exclude(cleared_skills=[]):
        character.used_skills = sorted({*character.used_skills, *character.cleared_skills})
        character.cleared_skills = []
        character.save(update_fields=["used_skills", "cleared_skills"])
    campaign.chronicle(Event.Kind.ADVENTURE_CALLED_OFF, f"{adventure} was called off, and doesn't count.", by=by)
    Entry.objects.filter(adventure=adventure).refile(campaign.adventures.exclude(pk=adventure.pk).last())
    adventure.delete()


def reopen(adventure: Adventure, by: User) -> None:
    """A second pip that the ending let through keeps its interval, and so counts as the one after the true end."""
    campaign, why = adventure.campaign, f"{adventure} was reopened."
    if adventure.is_running:
        raise Refusal(f"{adventure} is still running.", code=Code.ADVENTURE_RUNNING)
    if adventure != (latest := campaign.latest_adventure()):
        raise Refusal(f"{latest} has begun since, and only the latest adventure can be reopened.", code=Code.TOO_LATE)
    if granted_since(adventure).downtime:
        text = f"Nobody trains during an adventure. Undo the downtime that followed {adventure} first."
        raise Refusal(text, code=Code.IN_USE)
    settled = Q(kind=Entry.Kind.SETTLEMENT, adventure=adventure, elsewhere="")
    atoned = Q(kind=Entry.Kind.ATONEMENT, event__adventure=adventure)
    for entry in Entry.objects.standing().filter(settled | atoned).reverse():
        if followed := [other for other in undo(entry, by=by, reason=why) if other != entry]:
            rests = f"“{followed[0]}” on {entry.character}'s ledger rests on #{entry.sequence}, which the ending wrote."
            raise Refusal(rests, f"Undo #{entry.sequence} there first, to see all that goes with it.", code=Code.IN_USE)
    took, adventure.ended_on = adventure.took(), None
    adventure.save(update_fields=["ended_on"])
    text = f"{why} The calendar goes back {counted(took, 'day')}." if took else why
    event = campaign.chronicle(Event.Kind.ADVENTURE_REOPENED, text, by=by, days=-took, adventure=adventure)
    referee.appointed().days_recounted(event)


def granted_since(adventure: Adventure) -> Granted:
    # A withheld award may be paid under this adventure, though it was given before.
    start = adventure.events.filter(kind=Event.Kind.ADVENTURE_STARTED).values("pk")[:1]
    written = adventure.entries.standing().filter(kind__in=[Entry.Kind.AWARD, Entry.Kind.DOWNTIME], event__gt=start)
    events = list(Event.objects.filter(pk__in=written.values("event")).order_by("id"))
    return Granted(
        awards=[event for event in events if event.kind == Event.Kind.AWARD],
        downtime=[event for event in events if event.kind == Event.Kind.DOWNTIME],
    )


def rename(adventure: Adventure, title: str) -> None:
    """The chronicle is reworded too, and keeps no trace of the old title: that may have given something away."""
    old_name = str(adventure)
    adventure.title = title
    adventure.save(update_fields=["title"])
    for event in adventure.events.filter(text__startswith=old_name):
        event.text = f"{adventure}{event.text.removeprefix(old_name)}"
        event.save(update_fields=["text"])


def recount(adventure: Adventure, took: int, by: User) -> None:
    """Move the calendar by the difference. What was written since keeps its date, for which `Almanac` allows."""
    campaign, was = adventure.campaign, adventure.took()
    days.require_days(took, "took", least=0)
    if took == was:
        return
    if adventure.is_running:
        text = f"{adventure} is still running. Say how long it took when you end it."
        raise Refusal(text, field="took", code=Code.ADVENTURE_RUNNING)
    moves = f"goes {'on' if took > was else 'back'} {counted(abs(took - was), 'day')}"
    text = f"{adventure} took {counted(took, 'day')}, not {was}. The calendar {moves}."
    event = campaign.chronicle(Event.Kind.ADVENTURE_CORRECTED, text, by=by, days=took - was, adventure=adventure)
    referee.appointed().days_recounted(event)
