from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import Adventure, Campaign
from campaigns.web.current import require_current
from campaigns.web.pages import refusals_on
from characters.calendar import current
from characters.calendar.awards import is_unusual, left_out
from characters.calendar.calendar import Calendar
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.fields import MOST_CREDITS, CountField, DaysField, GroupedNumberField, ReasonField
from characters.sheet.game import game_of
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from d6.dark_side import Deed
from d6.words import listed


class CalendarForm(forms.Form):
    """Refused if the calendar has moved since it was opened. It then comes back as typed, ready to be sent again."""

    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None = None, *, campaign: Campaign) -> None:
        self.campaign, self._seen = campaign, data.get("seen") if data else None
        position = current.position(campaign)
        if data is not None:
            data = data.copy()
            data["seen"] = position
        super().__init__(data, initial={"seen": position})

    def clean(self) -> None:
        self.cleaned_data.pop("seen", None)
        changes = partial(current.changes_since, self.campaign)
        with refusals_on(self):
            require_current(self.campaign, self._seen, changes, advice="If you still mean it, send it again.")


class StartAdventureForm(CalendarForm):
    title = forms.CharField(max_length=100, required=False, help_text="Optional. The players see it.")


class SummaryField(forms.CharField):
    def __init__(self) -> None:
        hint, box = "Optional. The players read it in the chronicle.", forms.Textarea({"rows": 3})
        super().__init__(label="What happened", max_length=5000, required=False, help_text=hint, widget=box)


class CorrectAdventureForm(StartAdventureForm):
    summary = SummaryField()
    took = DaysField("Days it took", required=True, help_text="The calendar moves by the difference. No training does.")

    def __init__(self, data: QueryDict | None, *, campaign: Campaign, adventure: Adventure | None) -> None:
        """There is no `adventure` if it was called off while the form was open."""
        super().__init__(data, campaign=campaign)
        if adventure:
            self.initial.update(title=adventure.title, summary=adventure.summary, took=adventure.took())
        if not adventure or adventure.is_running:
            del self.fields["took"]

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data if name in ("title", "summary", "took")}


class PointsForm(CalendarForm):
    """Comes back once over an unusually large award. The page sends `doubted` again, as the answer."""

    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args, campaign=campaign)
        self.currency = game_of(campaign).points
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
        party = campaign.characters.party().prefetch_related("balance_rows")
        self.left_out = left_out(campaign)
        self.party = {f"character_{character.pk}": character for character in party}
        for name, character in self.party.items():
            self.fields[name] = CountField(character.name)
            self.fields[name].widget.attrs["placeholder"] = "same"
            if owed := character.balances()[Currency.OWED]:
                self.fields[name].help_text = f"{owed} CP that are owed come out of this."
            if character in self.left_out:
                self.fields[name].widget.attrs["placeholder"] = "none"
                self.fields[name].help_text = self.left_out[character]

    def clean(self) -> None:
        super().clean()
        self.doubt("everyone", *self.party)

    @property
    def credits(self) -> int:
        return self.cleaned_data.get("credits") or 0

    @property
    def awards(self) -> dict[Character, int]:
        """A character's own number, even 0, replaces everyone's. "Everyone" leaves out the fallen and the dead."""
        awards = {}
        for name, character in self.party.items():
            is_own = self.data.get(name, "").strip() or character in self.left_out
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
        self.spendings = _ask_for_deeds(self, running, "This was spent while the page was open. Say what it was for.")

    def clean(self) -> None:
        super().clean()
        if self._seen and current.has_begun_since(self.campaign, self._seen):
            self.data = {name: self.data.get(name) for name in ("seen", "summary")}
            self.add_error(None, "The numbers were for an earlier adventure, so they are cleared.")

    @property
    def deeds(self) -> dict[Entry, Deed]:
        return {entry: self.cleaned_data[name] for name, entry in self.spendings.items()}


def _ask_for_deeds(form: CalendarForm, ending: Adventure | None, unanswered: str) -> dict[str, Entry]:
    """Add a field for each Force Point that is yet to be settled. Returns the spendings, by their fields' names."""
    spendings = {f"deed_{entry.pk}": entry for entry in Calendar(form.campaign).unsettled_force_points()}
    rolls = referee.appointed().rolls_under([*spendings.values()])
    for name, entry in spendings.items():
        form.fields[name] = forms.TypedChoiceField(
            label=f"{entry.character}: {entry}",
            help_text=_occasion(entry, ending, rolls.get(entry.pk, [])),
            choices=[("", "Choose"), *((deed, deed.label) for deed in Deed)],
            coerce=Deed,
            initial=Deed.HEROIC,
            error_messages={"required": unanswered},
        )
    return spendings


def _occasion(spending: Entry, ending: Adventure | None, rolls: list[str]) -> str:
    """Enough to tell one spent Force Point from another."""
    when = f"{spending.adventure or 'Before the first adventure'}, day {spending.day}"
    old = "" if spending.adventure == ending else "An old one, still unsettled. "
    rolled = f" Rolled under it: {listed(rolls)}." if rolls else ""
    return f"{old}{when}.{rolled}"


class DowntimeForm(CalendarForm):
    downtime = DaysField("Days of downtime", least=1)
    reason = ReasonField("Where and why", required=False, help_text="Optional. It goes in the chronicle.")


class SessionForm(PointsForm):
    points = CountField("CP")
    days = DaysField("Days")
    adventure = forms.BooleanField(label="After a new adventure", required=False, initial=True)

    def __init__(self, *args: Any, campaign: Campaign) -> None:
        """Force Points are spent on the page that has this form, so it asks about them only once it is sent."""
        super().__init__(*args, campaign=campaign)
        self.spendings: dict[str, Entry] = {}
        if self.is_bound and (self["adventure"].data or campaign.running_adventure()):
            unanswered = "This Force Point is about to be settled. Say what it was for."
            self.spendings = _ask_for_deeds(self, campaign.latest_adventure(), unanswered)

    def clean(self) -> None:
        super().clean()
        self.doubt("points")
        self.cleaned_data["deeds"] = {
            entry: self.cleaned_data.pop(name, None) for name, entry in self.spendings.items()
        }
