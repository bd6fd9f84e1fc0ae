"""An adventure's start and end, and putting either right."""

from django.db.models import F

from campaigns.models import Adventure, Campaign, Event, User
from campaigns.refusal import Refusal
from characters import referee
from characters.calendar import days, force_points
from characters.models import Entry
from d6.words import counted


def start(campaign: Campaign, title: str, by: User) -> Adventure:
    if running := campaign.running_adventure():
        raise Refusal(f"{running} is still running. End it first.")
    adventure = campaign.adventures.create(number=campaign.adventures.count() + 1, title=title, started_on=campaign.day)
    event = campaign.chronicle(Event.Kind.ADVENTURE_STARTED, f"{adventure} began.", by=by, adventure=adventure)
    campaign.characters.update(used_skills=[], cleared_skills=F("used_skills"))
    days.lapse(event)
    return adventure


def end(campaign: Campaign, took: int, deeds: force_points.Deeds, summary: str, by: User) -> Adventure:
    if not (adventure := campaign.running_adventure()):
        raise Refusal("No adventure is running.")
    days.require_days(took, "took", least=0)
    text = f"{adventure} ended after {counted(took, 'day')}." if took else f"{adventure} ended."
    event = campaign.chronicle(Event.Kind.ADVENTURE_ENDED, text, by=by, days=took, adventure=adventure)
    adventure.ended_on, adventure.summary = campaign.day, summary or adventure.summary
    adventure.save()
    force_points.settle(campaign, deeds, by)
    referee.appointed().time_passed(event)
    return adventure


def call_off(adventure: Adventure, by: User) -> None:
    campaign = adventure.campaign
    if not adventure.is_running:
        raise Refusal(f"{adventure} has ended, so it can't be called off. Its award and its downtime can be undone.")
    days.give_back(adventure, by, f"{adventure} was called off.")
    for character in campaign.characters.exclude(cleared_skills=[]):
        character.used_skills = sorted({*character.used_skills, *character.cleared_skills})
        character.cleared_skills = []
        character.save(update_fields=["used_skills", "cleared_skills"])
    campaign.chronicle(Event.Kind.ADVENTURE_CALLED_OFF, f"{adventure} was called off, and doesn't count.", by=by)
    Entry.objects.filter(adventure=adventure).refile(campaign.adventures.exclude(pk=adventure.pk).last())
    adventure.delete()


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
        raise Refusal(f"{adventure} is still running. Say how long it took when you end it.", field="took")
    moves = f"goes {'on' if took > was else 'back'} {counted(abs(took - was), 'day')}"
    text = f"{adventure} took {counted(took, 'day')}, not {was}. The calendar {moves}."
    event = campaign.chronicle(Event.Kind.ADVENTURE_CORRECTED, text, by=by, days=took - was, adventure=adventure)
    referee.appointed().days_recounted(event)
