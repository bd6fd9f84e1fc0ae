from collections import Counter
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from campaigns.models import Member
from characters.models import Character
from characters.sheet.fields import CountField, DiceField
from characters.sheet.story import GM_NOTES
from d6.pools import MOST_DICE
from d6.rulebook import Rulebook
from d6.ship_damage import FROZEN_FOR
from d6.ships import ARCS, Fault, HullDamage
from d6.words import sentence
from play.forms.fields import SCALE_CHOICES, ModifierField, NumberField, RatingField, offer
from play.models import Ship
from play.models.ship import GMS_FIELDS, USUAL_CREW
from play.models.state import Station
from play.stations import Situation


class SharedForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, of: object | None = None) -> None:
        super().__init__(data, initial={name: getattr(of, name) for name in self.base_fields} if of else None)

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class CrewedForm(SharedForm):
    """For something that is worked with one of the campaign's skills."""

    name = forms.CharField(max_length=100)
    skill = forms.ChoiceField()

    def __init__(self, data: QueryDict | None, *, book: Rulebook, of: object | None = None, skill: str = "") -> None:
        super().__init__(data, of=of)
        skills = sorted(book.skills.values(), key=lambda skill: skill.name)
        likely = [s.name for s in skills if s.attribute == "mechanical" or s.name == "vehicle blasters"]
        # An imported card may name a specialization, which stays on offer.
        if (skill := getattr(of, "skill", skill)) and skill not in book.skills:
            likely.insert(0, skill)
        groups = {"For ships and vehicles": likely, "Others": [s.name for s in skills if s.name not in likely]}
        offer(self, "skill", ((group, [(name, name) for name in names]) for group, names in groups.items()))


class ShipForm(CrewedForm):
    skill = forms.ChoiceField(label="Piloted with", initial="space transports")
    craft = forms.CharField(label="Make and model", max_length=100, required=False)
    scale = forms.ChoiceField(choices=SCALE_CHOICES, initial="starfighter")
    maneuverability = RatingField(required=False)
    hull = DiceField(label="Hull or body")
    shields = RatingField(required=False)
    arcs = forms.MultipleChoiceField(
        label="The shields cover",
        choices=[(arc, sentence(arc)) for arc in ARCS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Their dice are shared among these arcs. With none, they all go to the arc that is hit first.",
    )
    is_gms = forms.BooleanField(label="It is mine, and no player sees its card", required=False)
    piloting = RatingField(label="Its crew's piloting", required=False, initial=USUAL_CREW)
    gunnery = RatingField(label="Their gunnery", required=False, initial=USUAL_CREW)
    shielding = RatingField(label="Their shields skill", required=False, initial=USUAL_CREW)
    notes = forms.CharField(
        max_length=5000,
        required=False,
        help_text="Speed, hyperdrive, sensors, cargo, debts.",
        widget=forms.Textarea({"rows": 4}),
    )
    gm_notes = forms.CharField(
        label=GM_NOTES.label,
        max_length=GM_NOTES.longest,
        required=False,
        help_text="Only this campaign's GMs see these.",
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(
        self, data: QueryDict | None, *, member: Member, book: Rulebook, of: object | None = None, skill: str = ""
    ) -> None:
        super().__init__(data, book=book, of=of, skill=skill)
        if not member.is_gm:
            self.fields = {name: field for name, field in self.fields.items() if name not in GMS_FIELDS}


class ShipWeaponForm(CrewedForm):
    skill = forms.ChoiceField(label="Fired with", initial="starship gunnery")
    scale = forms.ChoiceField(choices=[("", "The ship's"), *SCALE_CHOICES], required=False)
    fire_control = RatingField(required=False)
    damage = DiceField()
    notes = forms.CharField(label="Arc and ranges", max_length=200, required=False)
    ion = forms.BooleanField(label="It is an ion cannon", required=False)


class SeatForm(forms.Form):
    character = forms.ModelChoiceField(Character.objects.none())
    stations = forms.MultipleChoiceField(choices=Station.choices, required=False)
    ashore = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict, *, member: Member) -> None:
        super().__init__(data)
        offer(self, "character", member.campaign.characters.party())


class WearForm(SharedForm):
    damage = forms.TypedChoiceField(
        choices=[(level.value, sentence(level.label)) for level in HullDamage],
        coerce=lambda level: HullDamage(int(level)),
    )
    shields_blown = CountField("Shield dice lost", most=MOST_DICE)
    maneuverability_lost = CountField("Maneuver dice lost", most=MOST_DICE)
    moves_lost = CountField("Moves lost", most=MOST_DICE)
    controls_ionized = CountField("Controls ionized", most=MOST_DICE)
    frozen_for = CountField("Rounds still frozen", most=FROZEN_FOR)
    faults = forms.MultipleChoiceField(
        label="Still to be repaired",
        choices=[(fault.value, sentence(fault)) for fault in Fault],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    guns_out = forms.MultipleChoiceField(label="Out of action", required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: QueryDict | None, *, ship: Ship) -> None:
        super().__init__(data, of=ship.wear)
        out = Counter(ship.wear.guns_out)
        self.guns, self.initial["guns_out"] = _numbered(Counter(gun.name for gun in ship.guns) | out), [*_numbered(out)]
        offer(self, "guns_out", ((key, key) for key in self.guns))

    def clean(self) -> None:
        data = self.cleaned_data
        data["faults"] = tuple(map(Fault, data.get("faults", ())))
        data["guns_out"] = tuple(self.guns[key] for key in data.get("guns_out", ()))


def _numbered(names: Counter[str]) -> dict[str, str]:
    """So that guns of one name have a box each."""
    return {f"{name} #{n + 1}" if n else name: name for name, count in names.items() for n in range(count)}


class SituationForm(forms.Form):
    """Who is at the controls, and what they are up against. Every field may be left out."""

    crew = forms.TypedChoiceField(label="Who rolls", coerce=int, required=False)
    against = forms.ChoiceField(
        label="The other side's scale", choices=[("", "The same"), *SCALE_CHOICES], required=False
    )
    difficulty = NumberField("Difficulty", least=1)
    modifier = ModifierField(help_text="")

    def __init__(self, data: QueryDict, *, crew: QuerySet[Character]) -> None:
        super().__init__(data)
        party_first = sorted(crew.values_list("kind", "pk", "name"), key=lambda row: row[0] != Character.Kind.PLAYER)
        self._crew, self.names = crew, {pk: name for _, pk, name in party_first}
        offer(self, "crew", self.names.items())
        self.fields["modifier"].widget.attrs["placeholder"] = "+1D"

    @cached_property
    def crew_member(self) -> Character | None:
        chosen = self.cleaned_data.get("crew") or next(iter(self.names), None)
        return self._crew.filter(pk=chosen).first() if chosen else None

    @property
    def situation(self) -> Situation:
        """With whatever is valid so far."""
        return Situation(**{name: value for name, value in self.cleaned_data.items() if name != "crew"})
