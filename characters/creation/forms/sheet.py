"""The form that takes a whole sheet, and the GM's correction of one."""

import re
from dataclasses import replace
from typing import Any

from django import forms

from campaigns.models import Member
from characters.creation.forms.force import ForceForm
from characters.creation.forms.power_lines import read_new_powers, write_new_powers
from characters.creation.forms.skill_lines import SkillLine, read_lines, write_lines
from characters.creation.numbers import NewPower, Numbers
from characters.rules.rulebook import rulebook_for
from characters.sheet.character import DETAILS, Character
from characters.sheet.fields import MOST_CREDITS, CountField, DiceField, ReasonField
from characters.sheet.holdings import MOST_POINTS, Currency
from d6.dice import code
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.skills import Skill
from d6.stats import ATTRIBUTES, FALLEN, FORCE_SENSITIVE, MOVE, Kind, Stat, parent_skill

ON_THE_SHEET = (Currency.CP, Currency.FP, Currency.DSP, Currency.CREDITS)


class SheetForm(ForceForm):
    template = forms.CharField(label="Type", max_length=100, required=False)
    species = forms.CharField(max_length=50, required=False, widget=forms.TextInput({"list": "species"}))
    player_name = forms.CharField(label="Played by", max_length=150, required=False)
    move = CountField("Move", most=999, initial=10)
    force_sensitive = forms.BooleanField(label="Force-sensitive", required=False)
    fallen = forms.BooleanField(label="Fallen to the dark side", required=False)
    life_web = forms.CharField(label="Life Web's species", max_length=1000, required=False, help_text="With commas.")
    picks = forms.CharField(
        label="Powers partly learned",
        max_length=1000,
        required=False,
        help_text="Each with its picks so far, like “Lightsaber Combat 1, Affect Mind 2”.",
    )
    own_powers = forms.CharField(
        label="Powers that are new to the campaign",
        max_length=10_000,
        required=False,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
        help_text="One a line, with the skills that it uses, like “Force Wave: control, alter”.",
    )
    past_teachers = forms.CharField(
        max_length=300, required=False, help_text="With commas between them. They head the lineage."
    )
    cp = CountField("Character Points")
    fp = CountField("Force Points")
    dsp = CountField("Dark Side Points")
    credits = CountField("Credits", most=MOST_CREDITS)

    def __init__(
        self,
        *args: Any,
        member: Member,
        character: Character | None = None,
        numbers: Numbers | None = None,
        new_powers: bool = False,
        book: Rulebook | None = None,
        **kwargs: Any,
    ) -> None:
        own_powers = numbers.own_powers if numbers else ()
        unlisted = {Stat(Kind.POWER, power.name): 0 for power in own_powers}
        sheet = Sheet("", numbers.stats).with_values(unlisted) if numbers else None
        self._shown = numbers or Numbers()
        book = book or rulebook_for(member)
        book = replace(book, force_skills=Numbers(own_skills=self._shown.own_skills).extend(book).force_skills)
        super().__init__(*args, member=member, sheet=sheet, book=book, **kwargs)
        self.character, self._new_powers = character, own_powers
        self.lines: list[SkillLine] = []
        for attribute in ATTRIBUTES:
            self.fields[attribute] = DiceField(label=attribute.title(), required=False)
            hint = {"placeholder": "Its skills, one a line", "autocapitalize": "off", "spellcheck": "false"}
            self.fields[f"{attribute}_skills"] = forms.CharField(
                label=f"{attribute.title()} skills",
                max_length=5000,
                required=False,
                widget=forms.Textarea({"rows": 3, **hint}),
            )
        if not member.is_gm or (character and (character.owner_id or character.kind != Character.Kind.PLAYER)):
            del self.fields["player_name"]
        if not (self.book.rules.pick_per_skill or (sheet and sheet.all(Kind.PICKS))):
            del self.fields["picks"]
        if not (own_powers or new_powers):
            del self.fields["own_powers"]
        self.initial["own_powers"] = write_new_powers(own_powers)
        if character:
            self.initial.update({field: getattr(character, field) for field in DETAILS})
        if numbers and sheet:
            self._show(numbers, sheet)

    def _show(self, numbers: Numbers, sheet: Sheet) -> None:
        book = numbers.extend(self.book)
        for attribute in ATTRIBUTES:
            self.initial[attribute] = sheet.attribute(attribute)
            self.initial[f"{attribute}_skills"] = write_lines(sheet, attribute, book, numbers.own_skills)
        for currency in ON_THE_SHEET:
            held = self.initial[currency.value] = numbers.balances.get(currency, 0)
            if self.character and held > (MOST_CREDITS if currency == Currency.CREDITS else MOST_POINTS):
                self.fields[currency.value] = CountField(currency.label, most=held)  # awards may add up to more
        self.initial.update(
            move=sheet.move,
            force_sensitive=sheet.force_sensitive,
            fallen=sheet.fallen,
            life_web=", ".join(sheet.all(Kind.LIFE_WEB)),
            picks=", ".join(f"{power} {picks}" for power, picks in sheet.all(Kind.PICKS).items()),
        )

    @property
    def kind(self) -> Character.Kind:
        return Character.Kind(self.character.kind) if self.character else Character.Kind.PLAYER

    def clean_life_web(self) -> list[str]:
        if self.character and self.cleaned_data["life_web"] == self.initial.get("life_web"):
            return list(Sheet("", self._shown.stats).all(Kind.LIFE_WEB))  # a name may have a comma in it
        species = [name for part in self.cleaned_data["life_web"].split(",") if (name := part.strip())]
        if any(len(name) > 50 for name in species):
            raise forms.ValidationError("A species' name has at most 50 letters. Put commas between them.")
        return species

    def clean_picks(self) -> dict[str, int]:
        picks = {}
        for part in filter(str.strip, self.cleaned_data["picks"].split(",")):
            match = re.fullmatch(r"(.+) ([1-9])", part.strip())
            power = self.book.powers.find(match[1]) if match else None
            if not match or not (power or Stat(Kind.PICKS, match[1]) in self._shown.stats):
                raise forms.ValidationError(f"“{part.strip()}” should be a power and its picks, like “Affect Mind 2”.")
            picks[power.name if power else match[1]] = int(match[2])
        return picks

    def clean_own_powers(self) -> tuple[NewPower, ...]:
        try:
            return read_new_powers(self.cleaned_data["own_powers"], self.book, self._new_powers)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        held = self._shown.stats if self.character else ()
        for attribute in ATTRIBUTES:
            if self.kind == Character.Kind.PLAYER and self.cleaned_data.get(attribute, 1) in (None, 0):
                self.add_error(attribute, "Enter its code, like 3D+1.")
            field = f"{attribute}_skills"
            try:
                for line in read_lines(self.cleaned_data.get(field, ""), attribute, self.book, held):
                    self._take(line)
            except ValueError as error:
                self.add_error(field, str(error))

    def _take(self, line: SkillLine) -> None:
        if any(line.stat == other.stat for other in self.lines):
            raise ValueError(f"{line.stat} is listed twice.")
        attribute = line.skill.attribute
        least = 1 if line.skill.advanced else self.cleaned_data.get(attribute) or 1
        if line.rating < least:
            raise ValueError(f"{line.stat} {code(line.rating)} is below {code(least)}. Enter the skill's whole code.")
        self.lines.append(line)

    @property
    def numbers(self) -> Numbers:
        data = self.cleaned_data
        stats = {Stat(Kind.ATTRIBUTE, attribute): data[attribute] or 0 for attribute in ATTRIBUTES}
        stats |= {line.stat: line.rating for line in self.lines}
        stats |= {MOVE: data["move"], FORCE_SENSITIVE: int(data["force_sensitive"]), FALLEN: int(data["fallen"])}
        stats |= self.force_stats()
        stats |= {Stat(Kind.LIFE_WEB, species): 1 for species in data["life_web"]}
        stats |= {Stat(Kind.PICKS, name): n for name, n in data.get("picks", {}).items() if name not in data["powers"]}
        typed = {power: self.book.powers.find(power.name) for power in data.get("own_powers", ())}
        stats |= {Stat(Kind.POWER, (known or power).name): 1 for power, known in typed.items()}
        balances = {currency: data[currency.value] for currency in ON_THE_SHEET}
        if owed := self._shown.balances.get(Currency.OWED):  # the form has no field for it
            balances[Currency.OWED] = owed
        return Numbers(stats, balances, self._own_skills(), tuple(power for power in typed if not typed[power]))

    def _own_skills(self) -> tuple[Skill, ...]:
        """A copy brings more than lines can say: prerequisites, Force skills, and skills that only a weapon uses."""
        brought = {skill.name: skill for skill in self._shown.own_skills}
        listed = {parent_skill(stat.name) for stat in self._shown.stats if stat.kind != Kind.FORCE}
        own = {name: skill for name, skill in brought.items() if name not in listed}
        for skill in (line.skill for line in self.lines if line.skill.name not in self.book.skills):
            own[skill.name] = replace(skill, needs=brought.get(skill.name, skill).needs) if skill.advanced else skill
        return tuple(own.values())


class CorrectionTerms(forms.Form):
    """What `corrections.correct` takes beside the numbers, in either game."""

    reason = ReasonField(required=False, help_text="Needed if a number changes. It goes on the ledger.")
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=10**9)
    opened = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=10**9, required=False)
    seen = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=10**9, required=False)

    @property
    def terms(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in CorrectionTerms.base_fields}


class CorrectionForm(SheetForm, CorrectionTerms):
    def __init__(self, *args: Any, member: Member, character: Character) -> None:
        # Read before the numbers: an entry in between then shows as a change, instead of hiding one.
        version = character.ledger_version()
        numbers = Numbers(character.sheet().stats, character.balances())
        super().__init__(*args, member=member, character=character, numbers=numbers)
        self.initial.update(version=version, opened=version)
        if character.kind != Character.Kind.PLAYER:
            self.initial["reason"] = "Edited by the GM"
