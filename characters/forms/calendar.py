from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import Adventure, Campaign
from characters import referee
from characters.calendar import Calendar
from characters.calendar.awards import is_unusual
from characters.forms.fields import MOST_CREDITS, CountField, DaysField, GroupedNumberField, ReasonField
from characters.game import game_of
from characters.models import Character, Currency, Entry
from d6.dark_side import Deed
from d6.words import listed


class StartAdventureForm(forms.Form):
    title = forms.CharField(max_length=100, required=False, help_text="Optional. The players see it.")


class SummaryField(forms.CharField):
    def __init__(self) -> None:
        hint, box = "Optional. The players read it in the chronicle.", forms.Textarea({"rows": 3})
        super().__init__(label="What happened", max_length=5000, required=False, help_text=hint, widget=box)


class CorrectAdventureForm(StartAdventureForm):
    summary = SummaryField()
    took = DaysField("Days it took", required=True, help_text="The calendar moves by the difference. No training does.")

    def __init__(self, data: QueryDict | None, *, adventure: Adventure) -> None:
        super().__init__(
            data, initial={"title": adventure.title, "summary": adventure.summary, "took": adventure.took()}
        )
        if adventure.is_running:
            del self.fields["took"]


class PointsForm(forms.Form):
    """Comes back once over an unusually large award. The page sends `doubted` again, as the answer."""

    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args)
        self.campaign, self.currency = campaign, game_of(campaign).points
        self.doubted: int | None = None

    def doubt(self, *names: str) -> None:
        typed = {name: self.cleaned_data.get(name, 0) for name in names}
        unusual = {name: points for name, points in typed.items() if is_unusual(self.campaign, points)}
        self.doubted = max(unusual.values(), default=None)
        if self.data.get("doubted") != str(self.doubted):
            for name, points in unusual.items():
                amount = self.currency.amount(points)
                self.add_error(name, f"{amount} is far more than usual. If you mean it, send this again as it is.")


class PartyAwardForm(PointsForm):
    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args, campaign=campaign)
        game = game_of(campaign)
        self.fields["everyone"] = CountField(f"{game.points.name} for everyone", help_text=game.usual_award)
        if Currency.CREDITS in game.currencies:
            self.fields["credits"] = GroupedNumberField("Credits for each", most=MOST_CREDITS)
        party = campaign.characters.party().prefetch_related("stat_rows", "balance_rows")
        self.party = {f"character_{character.pk}": character for character in party}
        for name, character in self.party.items():
            self.fields[name] = CountField(character.name)
            self.fields[name].widget.attrs["placeholder"] = "same"
            if owed := character.balances()[Currency.OWED]:
                self.fields[name].help_text = f"{owed} CP that are owed come out of this."
            if character.sheet().fallen:
                self.fields[name].widget.attrs["placeholder"] = "none"
                self.fields[name].help_text = "The fallen get no adventure's award."

    def clean(self) -> None:
        self.doubt("everyone", *self.party)

    @property
    def credits(self) -> int:
        return self.cleaned_data.get("credits") or 0

    @property
    def awards(self) -> dict[Character, int]:
        """A character's own number, even 0, replaces everyone's. "Everyone" leaves out the fallen."""
        awards = {}
        for name, character in self.party.items():
            is_own = self.data.get(name, "").strip() or character.sheet().fallen
            awards[character] = self.cleaned_data[name if is_own else "everyone"]
        return awards


class AwardForm(PartyAwardForm):
    reason = ReasonField("What for", required=False)


class EndAdventureForm(PartyAwardForm):
    took = DaysField("Days it took", help_text="They move the calendar, but nobody trains in them.")
    downtime = DaysField("Days of downtime", help_text="They go to approved training at once.")
    summary = SummaryField()

    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args, campaign=campaign)
        running = campaign.running_adventure()
        self.initial["summary"] = running.summary if running else ""
        if not campaign.offers("downtime"):
            del self.fields["downtime"]
        self.spendings = {f"deed_{entry.pk}": entry for entry in Calendar(campaign).unsettled_force_points()}
        rolls = referee.appointed().rolls_under([*self.spendings.values()])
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
    rolled = f" Rolled under it: {listed(rolls)}." if rolls else ""
    return f"{old}{when}.{rolled}"


class DowntimeForm(forms.Form):
    downtime = DaysField("Days of downtime", least=1)
    reason = ReasonField("Where and why", required=False, help_text="Optional. It goes in the chronicle.")


class SessionForm(PointsForm):
    points = CountField("CP")
    days = DaysField("Days")
    adventure = forms.BooleanField(label="After a new adventure", required=False, initial=True)

    def clean(self) -> None:
        self.doubt("points")
