from collections.abc import Callable
from typing import Any

from django import forms
from django.http import QueryDict

from characters.gear.models import Armor, Gear, Item, Weapon
from characters.rules.rulebook import rulebook
from characters.sheet.character import Character
from characters.sheet.fields import MOST_CREDITS, GroupedNumberField, ReasonField
from characters.sheet.forms import WordsField
from d6 import gear
from d6.difficulty import Level
from d6.stats import ATTRIBUTES, Kind, parent_skill
from d6.training.lightsaber import COLOURS
from powers import gear_tables

MOST_OF_A_THING = 1_000_000


class NotationField(forms.Field):
    """A value that is typed as the books write it."""

    def __init__(
        self, label: str, parse: Callable[[str], Any], show: Callable[[Any], str] = str, *, blank: Any = None, hint: str
    ) -> None:
        widget = forms.TextInput({"autocomplete": "off", "spellcheck": "false", "maxlength": 200})
        super().__init__(label=label, required=False, help_text=hint, widget=widget)
        self.parse, self.show, self.blank = parse, show, blank

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else self.show(value) if value else ""

    def to_python(self, value: str | None) -> Any:
        try:
            return self.parse(value) if value and value.strip() else self.blank
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class GearForm(forms.Form):
    model: type[Gear]
    numbers: tuple[str, ...]  # the fields of its own kind

    name = forms.CharField(max_length=100)
    notes = WordsField(max_length=5_000, required=False, widget=forms.Textarea({"rows": 2}))
    price = GroupedNumberField("Price in credits", most=MOST_CREDITS)
    pay = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, *, character: Character, piece: Gear | None = None, listed: str = ""):
        """For a piece that the character has, or for a new one, which may start as a row of the table."""
        names = ("name", *self.numbers, "notes", "price")
        initial = {name: getattr(piece, name) for name in names} if piece else dict(self.table().get(listed, {}))
        super().__init__(data, initial=initial)
        self.fit(character)
        if piece or not character.is_accepted:
            del self.fields["pay"]

    @staticmethod
    def table() -> gear_tables.Listing:
        return {}

    def fit(self, character: Character) -> None:
        """Set whatever depends on the character."""

    @property
    def values(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "pay"}

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class WeaponForm(GearForm):
    model = Weapon
    numbers: tuple[str, ...] = ("skill", "damage", "ranges", "difficulty", "ammo")
    table = staticmethod(gear_tables.weapons)

    damage = NotationField("Damage", gear.parse_damage, hint="Like 4D, STR+1D max 6D, 3D stun, or 5D/4D/3D/2D.")
    ranges = NotationField("Ranges in metres", gear.parse_ranges, hint="Short, medium and long: 3-10/30/120.")
    difficulty = forms.TypedChoiceField(
        label="Melee difficulty",
        choices=[("", "None"), *((level.value, level.label) for level in Level)],
        coerce=int,
        empty_value=None,
        required=False,
    )
    ammo = GroupedNumberField("Ammo", most=MOST_OF_A_THING)
    colour = forms.ChoiceField(choices=[("", "Not given"), *zip(COLOURS, COLOURS, strict=True)], required=False)

    def __init__(self, data: QueryDict | None, *, character: Character, piece: Gear | None = None, listed: str = ""):
        if isinstance(piece, Weapon) and (piece.blade or piece.colour):
            self.numbers = (*self.numbers, "colour")
        super().__init__(data, character=character, piece=piece, listed=listed)
        if "colour" not in self.numbers:
            del self.fields["colour"]

    def fit(self, character: Character) -> None:
        skills = rulebook(character.campaign).skills
        # The weapon's own skill stays on offer, even if the sheet or the campaign has lost it since.
        names = {*skills, *character.sheet().all(Kind.SPECIALIZATION), self.initial.setdefault("skill", "blaster")}
        groups: dict[str, list[tuple[str, str]]] = {attribute.title(): [] for attribute in ATTRIBUTES}
        for name in sorted(names):
            skill = skills.get(parent_skill(name))
            groups.setdefault(skill.attribute.title() if skill else "Other", []).append((name, name))
        self.fields["skill"] = forms.ChoiceField(choices=list(groups.items()))


class ArmorForm(GearForm):
    model, numbers = Armor, ("physical", "energy", "penalties")
    table = staticmethod(gear_tables.armor)

    physical = NotationField("Against physical damage", gear.parse_bonus, gear.bonus, blank=0, hint="Like +1D.")
    energy = NotationField("Against energy", gear.parse_bonus, gear.bonus, blank=0, hint="Like +2.")
    penalties = NotationField(
        "Penalty", gear.parse_penalties, gear.show_penalties, blank={}, hint="Like -1D dexterity, -1D perception."
    )


class ItemForm(GearForm):
    model, numbers = Item, ("quantity",)
    table = staticmethod(gear_tables.equipment)

    quantity = GroupedNumberField("How many", most=MOST_OF_A_THING, required=True)

    def fit(self, character: Character) -> None:
        self.initial.setdefault("quantity", 1)
        self.fields["price"].label = "Price in credits, for all of them"


GEAR_FORMS = {form.model.kind: form for form in (WeaponForm, ArmorForm, ItemForm)}


class CreditsForm(forms.Form):
    credits = GroupedNumberField("Amount", least=1, most=MOST_CREDITS, required=True)
    note = ReasonField("What for", required=False)
    way = forms.TypedChoiceField(choices=[(-1, "Spend"), (1, "Receive")], coerce=int)
