from typing import Any

from django import forms

from characters.sheet.fields import DiceField
from d6.house_rules import PRESETS, HouseRules
from d6.settings import SETTINGS, Setting
from d6.settings.setting import Dice, Number, Options


class HouseRulesForm(forms.Form):
    def __init__(self, *args: Any, rules: HouseRules) -> None:
        super().__init__(*args)
        for name, setting in SETTINGS.items():
            self.fields[name] = field = _field(setting, rules)
            field.label = setting.label

    def clean(self) -> None:
        for name, value in list(self.cleaned_data.items()):
            if fault := SETTINGS[name].values.fault(value):
                self.add_error(name, fault)

    @property
    def changes(self) -> dict[str, Any]:
        """Those that are valid, even where others are not."""
        return {name: self.cleaned_data[name] for name in self.changed_data if name not in self.errors}


class PresetForm(forms.Form):
    preset = forms.ChoiceField(choices=[(key, key) for key in PRESETS])
    rule = forms.MultipleChoiceField(choices=[(name, name) for name in SETTINGS])


def _field(setting: Setting, rules: HouseRules) -> forms.Field:
    match setting.values:
        case Options(options):
            return forms.TypedChoiceField(
                choices=[(str(value), words) for value, words in options.items()],
                coerce={str(value): value for value in options}.get,
                initial=str(setting.value(rules)),
                widget=forms.RadioSelect,
            )
        case Number(least, most, _, without):
            return forms.IntegerField(
                required=not without,
                initial=setting.value(rules),
                help_text=f"Empty means {without.lower()}." if without else "",
                widget=forms.NumberInput({"min": least, "max": most}),
            )
        case Dice():
            return DiceField(initial=setting.words(rules))
