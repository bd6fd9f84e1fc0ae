from fractions import Fraction

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from mettle.dice import chance_to_win
from mettle.forms.learning import AbilityField
from mettle.models.roll import Attempt
from mettle.sheet import TRAITS, Sheet

UNSKILLED = "unskilled"
SIDES = ("first", "second")


class TapForm(forms.Form):
    """One button says it all, as in `Dexterity`, `Dexterity unskilled` or `Dexterity talent:Melee`."""

    what = forms.CharField(max_length=200)
    secret = forms.BooleanField(required=False)

    def clean_what(self) -> tuple[object, ...]:
        trait, _, using = self.cleaned_data["what"].partition(" ")
        return (trait, None, True) if using == UNSKILLED else (trait, AbilityField(required=False).clean(using))


class ContestForm(forms.Form):
    """`chosen` is what has been picked so far. The choices of Talent and Skill follow the characters."""

    secret = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, *, member: Member, chosen: QueryDict) -> None:
        super().__init__(data)
        in_play = member.campaign.characters.visible_to(member.user).active()
        self.cast = cast = list(in_play.prefetch_related("stat_rows", "balance_rows"))
        cast.sort(key=lambda character: character.kind != character.Kind.PLAYER)
        self.attempts: list[Attempt] = []
        for side in SIDES:
            if self.attempts:
                able = [character for character in cast if character != self.attempts[0].character]
            else:
                able = [character for character in cast if character.is_managed_by(member)]
            if not able:
                break
            character = next((each for each in able if str(each.pk) == chosen.get(side)), able[0])
            sheet = Sheet.of(character)
            trait = next((name for name in TRAITS if name == chosen.get(f"{side}_trait")), next(iter(TRAITS)))
            ranks = sheet.talents | sheet.skills
            ability = next((each for each in ranks if each.key == chosen.get(f"{side}_ability")), None)
            self.attempts.append(Attempt(character, trait, ability))

            label = "Against" if side == "second" else "Who"
            self._choice(side, label, {str(each.pk): each.name for each in able}, str(character.pk))
            self._choice(f"{side}_trait", "Trait", {name: f"{name} {n}" for name, n in sheet.traits.items()}, trait)
            abilities = {"": "None"} | {each.key: each.at(rank) for each, rank in ranks.items()}
            self._choice(f"{side}_ability", "Talent or Skill", abilities, ability.key if ability else "")

    @property
    def is_possible(self) -> bool:
        return len(self.attempts) == len(SIDES)

    @property
    def chance(self) -> Fraction:
        return chance_to_win(*(attempt.side() for attempt in self.attempts))

    def clean(self) -> None:
        if not self.is_possible:
            raise forms.ValidationError("A contest takes two characters in play, and one of them must be yours.")

    def _choice(self, name: str, label: str, choices: dict[str, str], initial: str) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label,
            choices=list(choices.items()),
            initial=initial,
            required="" not in choices,
            error_messages={"invalid_choice": "That can't be chosen now. Choose again."},
        )
