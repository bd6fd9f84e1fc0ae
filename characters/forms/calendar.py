from typing import Any

from django import forms

from campaigns.models import Adventure, Campaign
from characters import referee
from characters.calendar import Calendar
from characters.forms.fields import CountField, DaysField, ReasonField
from characters.game import game_of
from characters.models import Character, Currency, Entry
from d6.dark_side import Deed
from d6.words import listed


class StartAdventureForm(forms.Form):
    title = forms.CharField(max_length=100, required=False, help_text="Optional. The players see it.")


class PartyAwardForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args)
        game = game_of(campaign)
        self.points = game.points
        self.fields["everyone"] = CountField(f"{game.points.name} for everyone", help_text=game.usual_award)
        party = campaign.characters.party().prefetch_related("stat_rows", "balance_rows")
        self.party = {f"character_{character.pk}": character for character in party}
        for name, character in self.party.items():
            self.fields[name] = CountField(character.name)
            self.fields[name].widget.attrs["placeholder"] = "same"
            if owed := character.balances()[Currency.OWED]:
                self.fields[name].help_text = f"{owed} CP that are owed come out of this."
            if character.sheet().fallen:
                self.initial[name] = 0
                self.fields[name].help_text = "The fallen get no adventure's award."

    @property
    def awards(self) -> dict[Character, int]:
        """A character's own number, even 0, replaces everyone's."""
        return {
            character: self.cleaned_data[name if self.data.get(name, "").strip() else "everyone"]
            for name, character in self.party.items()
        }


class AwardForm(PartyAwardForm):
    reason = ReasonField("What for", required=False)


class EndAdventureForm(PartyAwardForm):
    took = DaysField("Days it took", help_text="They move the calendar, but nobody trains in them.")
    downtime = DaysField("Days of downtime", help_text="They go to approved training at once.")

    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args, campaign=campaign)
        if not campaign.offers("downtime"):
            del self.fields["downtime"]
        self.spendings = {f"deed_{entry.pk}": entry for entry in Calendar(campaign).unsettled_force_points()}
        rolls, running = referee.appointed().rolls_under([*self.spendings.values()]), campaign.running_adventure()
        for name, entry in self.spendings.items():
            self.fields[name] = forms.TypedChoiceField(
                label=f"{entry.character}: {entry}",
                help_text=_occasion(entry, running, rolls.get(entry.pk, [])),
                choices=[(deed, deed.label) for deed in Deed],
                coerce=Deed,
                initial=Deed.HEROIC,
                error_messages={"required": "This was spent while the page was open. Say what it was for."},
            )

    @property
    def deeds(self) -> dict[Entry, Deed]:
        return {entry: self.cleaned_data[name] for name, entry in self.spendings.items()}


def _occasion(spending: Entry, running: Adventure | None, rolls: list[str]) -> str:
    """Enough to tell one spent Force Point from another."""
    when = f"{spending.adventure or 'Before the first adventure'}, day {spending.day}"
    old = "" if spending.adventure == running else "An old one, still unsettled. "
    rolled = f"Rolled under it: {listed(rolls)}." if rolls else "No roll in the log was made under it."
    return f"{old}{when}. {rolled} Entry #{spending.sequence} on their ledger."


class DowntimeForm(forms.Form):
    downtime = DaysField("Days of downtime", least=1)
    reason = ReasonField("Where and why", required=False, help_text="Optional. It goes in the chronicle.")


class SessionForm(forms.Form):
    points = CountField("CP")
    days = DaysField("Days")
    adventure = forms.BooleanField(label="After a new adventure", required=False, initial=True)
