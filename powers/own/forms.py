from django import forms
from django.http import QueryDict

from d6.power_results import Measure
from d6.powers import DroppedBy, Power, UsableBy, check_cases
from d6.rulebook import Rulebook
from d6.words import sentence
from powers.own import SOURCE
from powers.own.fields import MOST_POINTS, CellsField, LinesField, ParagraphsField, RowsField, read_points
from powers.own.part_forms import EffectForm, RollForm
from powers.own.values import Values, as_set, power_from, result_table, values_of

MOST_EFFECTS = 12
MOST_RESULTS = 4
_MEASURES = {
    Measure.MARGIN.value: "Its margin over the difficulty",
    Measure.MULTIPLE.value: "Its multiple of the difficulty",
    Measure.TOTAL.value: "Its total",
}


class PowerForm(forms.Form):
    name = forms.CharField(max_length=60)
    summary = forms.CharField(max_length=200, help_text="One sentence, for lists.")
    description = ParagraphsField(
        label="What it does",
        max_length=10_000,
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text="A blank line starts a new paragraph.",
    )
    secret = forms.BooleanField(
        label="Keep it secret until it is found",
        required=False,
        help_text="Players see nothing of it, or of what builds on it, until you reveal it or one of them learns it.",
    )

    time_to_use = forms.CharField(max_length=100)
    usable_by = forms.ChoiceField(
        choices={
            UsableBy.ANYONE.value: "Anyone",
            UsableBy.FALLEN_ONLY.value: "Only the fallen",
            UsableBy.NOT_THE_FALLEN.value: "All but the fallen",
        }
    )
    keeping = forms.ChoiceField(
        label="Kept up", required=False, choices={"": "No", "kept": "If you wish", "always": "Always, for no dice"}
    )
    dropped_by = forms.ChoiceField(
        choices={
            DroppedBy.STUN.value: "A stun or worse",
            DroppedBy.WOUND.value: "A wound or worse",
            DroppedBy.INCAPACITATION.value: "Incapacitation",
            DroppedBy.FAILED_ROLL.value: "A failed roll after an injury",
        }
    )
    kept_up_terms = forms.CharField(label="On these terms", max_length=300, required=False)
    force_points = forms.IntegerField(
        label="Force Points", help_text="Spent by every use.", min_value=0, max_value=MOST_POINTS, required=False
    )
    dark_side_points = forms.IntegerField(
        label="Dark Side Points", help_text="Gained by every use.", min_value=0, max_value=MOST_POINTS, required=False
    )
    dark_side_if = LinesField(
        "More Dark Side Points when",
        "It is used in anger: 1",
        read_points,
        help_text="One a line, with its points. You judge these at the table.",
    )
    many_targets = forms.BooleanField(label="It can have several targets at once", required=False)
    dice_per_further_target = forms.IntegerField(
        label="Dice off for each further target", min_value=0, max_value=MOST_POINTS, required=False
    )

    def __init__(self, data: QueryDict | None, *, power: Power, book: Rulebook, secret: bool = False) -> None:
        values = values_of(power)
        keeping = "always" if power.always_up else "kept" if power.kept_up else ""
        shown = {"name": power.name, "secret": secret, "keeping": keeping, "requires": list(power.requires)}
        super().__init__(data, initial=values | shown)
        self.power, self.book = power, book
        if power.source != SOURCE:
            del self.fields["name"]
        # One that is hidden or switched off stays required, for when it comes back.
        names = sorted({*book.powers, *power.requires} - {power.name}, key=str.casefold)
        self.fields["requires"] = forms.MultipleChoiceField(choices={name: name for name in names}, required=False)
        skills = dict.fromkeys((*book.force_skills, *power.skills))
        self.rolls = [RollForm(data, skill, values["rolls"].get(skill)) for skill in skills]
        self.skill_names = sorted({*book.skills, *skills, *(effect.skill for effect in power.effects if effect.skill)})
        effects: list[Values] = [*values["effects"], *[{}] * MOST_EFFECTS][:MOST_EFFECTS]
        self.effects = [
            EffectForm(data, index, effect, self.skill_names, trance=power.is_trance)
            for index, effect in enumerate(effects)
            if index <= len(power.effects) or f"effect-{index}-does" in self.data
        ]

        tables: list[Values] = [*values["results"], *[{}] * MOST_RESULTS][:MOST_RESULTS]
        self.results = [
            self._add_result(f"result-{index}", table, list(skills))
            for index, table in enumerate(tables)
            if index <= len(values["results"]) or f"result-{index}-rows" in self.data
        ]

    @property
    def rows(self) -> list[forms.BoundField]:
        """The fields of its lists: questions, effects and result tables."""
        tables = (roll[name] for roll in self.rolls for names in roll.tables for name in names)
        results = (self[name] for names in self.results for name in names.values())
        return [*tables, *(bound for effect in self.effects for bound in effect), *results]

    def _add_result(self, prefix: str, table: Values, skills: list[str]) -> dict[str, str]:
        """Returns the names of its fields, by their keys."""
        rows = forms.Textarea({"rows": 4, "placeholder": "0: Smoulders | 1D\n10: Is out for good | 3D"})
        fields = {
            "skill": forms.ChoiceField(
                label="It reads", choices={"": "The last roll", **{each: f"The {each} roll" for each in skills}}
            ),
            "by": forms.ChoiceField(label="By", choices=_MEASURES),
            "columns": CellsField(
                label="Headings", max_length=300, widget=forms.TextInput({"placeholder": "The fire | Scalds"})
            ),
            "rows": RowsField(
                label="Rows",
                max_length=5000,
                widget=rows,
                help_text="One a line, with the number at which it starts, or “otherwise”.",
            ),
            "damage": forms.CharField(label="The heading of damage to roll, if any", max_length=300),
        }
        for key, field in fields.items():
            field.required, field.initial = False, table.get(key)
            self.fields[f"{prefix}-{key}"] = field
        return {key: f"{prefix}-{key}" for key in fields}

    def clean_name(self) -> str:
        if "," in (name := " ".join(self.cleaned_data["name"].split())):
            raise forms.ValidationError("Leave out the comma: sheets list powers with commas between them.")
        return name

    def clean(self) -> None:
        used = [roll for roll in self.rolls if roll["uses"].value()]
        if not used:
            self.add_error(None, "Tick at least one Force skill for it to use.")
        if any(part.errors for part in (*used, *self.effects)):
            self.add_error(None, "Not saved yet: see the marked fields.")
        for names, table in self._tables() if not self.errors else ():
            try:
                result_table(table)
            except ValueError as error:
                self.add_error(names["rows"], f"{sentence(str(error)).rstrip('.')}.")
            if table["skill"] not in (roll.skill for roll in used):
                self.add_error(
                    names["skill"], f"It doesn't use {table['skill']}. Choose another roll, or clear the table."
                )
        try:
            if not self.errors:
                check_cases(power_from(self.values, self.power))
        except ValueError as error:
            self.add_error(None, f"{sentence(str(error))}.")

    def _tables(self) -> list[tuple[dict[str, str], Values]]:
        blanks = {"skill": [roll.skill for roll in self.rolls if roll["uses"].value()][-1], "by": Measure.MARGIN}
        typed = [(names, {key: self.cleaned_data[name] for key, name in names.items()}) for names in self.results]
        return [
            (names, table | {key: table[key] or blanks[key] for key in blanks})
            for names, table in typed
            if table["rows"] or table["columns"]
        ]

    @property
    def values(self) -> Values:
        data, kept_up = self.cleaned_data, bool(self.cleaned_data["keeping"])
        return {
            **{
                key: data[key]
                for key in ("summary", "description", "time_to_use", "usable_by", "dark_side_if", "many_targets")
            },
            **{key: data[key] or 0 for key in ("force_points", "dark_side_points", "dice_per_further_target")},
            "kept_up": kept_up,
            "always_up": data["keeping"] == "always",
            "kept_up_terms": data["kept_up_terms"] if kept_up else "",
            "dropped_by": data["dropped_by"] if kept_up else Power.dropped_by,
            "requires": as_set(data["requires"]),
            "rolls": {roll.skill: roll.values for roll in self.rolls if roll["uses"].value()},
            "effects": [effect.values for effect in self.effects if effect.cleaned_data["does"]],
            "results": [table for _, table in self._tables()],
        }
