from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django import forms

from d6.actor import Actor
from d6.circumstances import Count, Extra, OneOf, Opposed, Question, Ruling
from d6.condition import MOST_ACTIONS
from d6.difficulty import Unrated
from d6.effects import Does, Whom
from d6.fighters import Fighter
from d6.odds import HIGHEST_DIFFICULTY
from d6.pools import Pool
from d6.power_rolls import GM_NUMBER
from d6.power_targets import opposed_roll, takes_targets
from d6.power_use import TARGETS, THEIR_INJURY, Use, usual_answers
from d6.reactions import DODGE
from d6.stats import ATTRIBUTES
from play.forms.fields import SCALE_CHOICES, LureField, ModifierField, NumberField, offer

MOST_COUNTED = 1_000_000
MOST_HOURS = 10_000
MOST_LEVELS = 10
SHARED = ("dexterity", "strength", "technical")  # the attributes whose skills may be chosen
CHOICES = ("willing", "attribute", "enemy_attribute", "skills", "hours", "target_scale")


class PowerForm(forms.Form):
    """Made from the power's data: a field for each question that its rolls ask."""

    attribute = forms.ChoiceField(label="Raise", choices=[(name, name.title()) for name in ATTRIBUTES])
    targets = forms.MultipleChoiceField(label="On", required=False, widget=forms.CheckboxSelectMultiple)
    willing = forms.BooleanField(label="They don't resist", required=False)
    enemy_attribute = forms.ChoiceField(label="Enemies lose", choices=[(name, name.title()) for name in ATTRIBUTES])
    skills = forms.MultipleChoiceField(label="In these skills", required=False, widget=forms.CheckboxSelectMultiple)
    hours = NumberField("Hours in the trance", least=1, most=MOST_HOURS, required=True)
    target_scale = forms.ChoiceField(label="The target's scale", choices=SCALE_CHOICES, required=False)
    slowly = forms.BooleanField(label="One skill a round, with no penalty", required=False)
    actions = NumberField(
        "Actions this round", least=1, most=MOST_ACTIONS, help_text="Each skill is one. Blank leaves them as declared."
    )
    modifier = ModifierField()
    refusal_levels = NumberField("Levels harder for refusing", least=1, most=MOST_LEVELS)
    real_dice = forms.BooleanField(label="I rolled real dice, and it worked", required=False)
    lure = LureField()

    def __init__(
        self, data: Any, *, use: Use, actor: Actor, last_time: Mapping[str, Any], targets: Sequence[Fighter] = ()
    ) -> None:
        """With no data, it is filled in with the usual circumstances."""
        self.use, self.condition, power = use, actor.condition, use.power
        questions = use.questions
        if any(amount is Unrated.GM_SETS for each in questions if isinstance(each, OneOf) for _, amount in each.rows):
            questions += (GM_NUMBER,)
        self.questions = {f"ask_{index}": question for index, question in enumerate(questions)}
        super().__init__(self._usual(actor, last_time, targets) if data is None else data)
        offer(self, "targets", ((each.key, each.name) for each in targets))
        bodily = (name for name, skill in actor.book.skills.items() if skill.attribute in SHARED and not skill.advanced)
        offer(self, "skills", ((name, name) for name in sorted(bodily)))
        opposed = opposed_roll(use)
        bears = {
            "targets": bool(targets),
            "willing": bool(targets and opposed and opposed[1].only_if and DODGE not in opposed[1].rolls),
            "enemy_attribute": any(
                each.does is Does.ADDS_TO_ATTRIBUTE and each.on is Whom.ENEMIES for each in power.effects
            ),
            "skills": power.has(Does.ADDS_TO_CHOSEN_SKILLS) and not use.purpose,
            "attribute": power.has(Does.ADDS_TO_ATTRIBUTE) and not use.purpose,
            "hours": power.is_trance and not use.purpose,
            "target_scale": any(lookup.damage for lookup in use.lookups)
            or any(each.asks_for_dice for each in use.effects(0)),
            "slowly": len(use.rolls) > 1,
            "refusal_levels": use.tempts(actor),
        }
        if opposed:
            self.fields["willing"].help_text = f"There is a roll only if {opposed[1].only_if}."
        self.fields = {name: field for name, field in self.fields.items() if bears.get(name, True)}
        self.fields |= {name: _field(question, use) for name, question in self.questions.items()}
        self.rolled = {roll.skill: index for index, roll in enumerate(use.rolls)}
        for skill, index in self.rolled.items():
            self.fields[f"number_{index}"] = NumberField(f"{skill.capitalize()} difficulty", least=1)
            self.fields[f"total_{index}"] = NumberField(f"{skill.capitalize()} total")

    def _usual(self, actor: Actor, last_time: Mapping[str, Any], targets: Sequence[Fighter]) -> dict[str, Any]:
        answers = usual_answers(self.use, actor, last_time.get("answers", {}))
        # The other side rolls afresh each time.
        kept = {name: each.ask for name, each in self.questions.items() if not isinstance(each, Opposed)}
        usual = {name: answers[ask] for name, ask in kept.items() if ask in answers} | {
            "attribute": ATTRIBUTES[0],
            "hours": 1,
            "slowly": self.use.power.time_to_use != "1 round",
            "enemy_attribute": ATTRIBUTES[0],
            "refusal_levels": 1,
        }
        if replace(self.use, slowly=True).so_far(actor.condition).totals:  # it goes on as it was begun
            usual |= {name: last_time[name] for name in CHOICES if last_time.get(name)}
            usual |= {"slowly": True, "targets": [it.key for it in targets if it.key in last_time.get("reached", ())]}
        return usual

    @property
    def chosen(self) -> Use:
        """The use with whatever is valid so far."""
        data = self.cleaned_data
        return replace(
            self.use,
            answers={each.ask: data[name] for name, each in self.questions.items() if data.get(name) is not None},
            slowly=data.get("slowly", False),
            attribute=data.get("attribute", ""),
            enemy_attribute=data.get("enemy_attribute", ""),
            skills=tuple(data.get("skills", ())),
            targets=len(self.chosen_targets),
            hours=data.get("hours", 0),
            target_scale=data.get("target_scale") or Use.target_scale,
            lure=data.get("lure"),
            refusal_levels=data.get("refusal_levels") or 1,
            modifier=data.get("modifier", Pool()),
            numbers=self._by_skill("number"),
        )

    @property
    def chosen_targets(self) -> list[str]:
        return list(self.cleaned_data.get("targets", ())) * takes_targets(self.use)

    @property
    def totals(self) -> dict[str, int] | None:
        """None where the server is to roll."""
        totals = self._by_skill("total")
        return totals if totals or self.cleaned_data.get("real_dice") else None

    def _by_skill(self, prefix: str) -> dict[str, int]:
        typed = {skill: self.cleaned_data.get(f"{prefix}_{index}") for skill, index in self.rolled.items()}
        return {skill: number for skill, number in typed.items() if number is not None}

    def is_asked(self, name: str) -> bool:
        """Whether the answers so far call for this question."""
        question, answers = self.questions[name], self.chosen.answers
        is_theirs = question.ask in (TARGETS, THEIR_INJURY) or (
            isinstance(question, Opposed) and opposed_roll(self.use)
        )
        if self.chosen_targets and is_theirs:
            return False
        if question is not GM_NUMBER:
            return question.when is None or answers.get(question.when.ask) == question.when.answer
        tables = (each for field, each in self.questions.items() if isinstance(each, OneOf) and self.is_asked(field))
        return any((answers.get(table.ask), Unrated.GM_SETS) in table.rows for table in tables)

    def is_due(self, skill: str) -> bool:
        return any(roll.skill == skill for roll in self.chosen.rolls_due(self.condition))

    def field_for(self, ask: str) -> str | None:
        return next((name for name, question in self.questions.items() if question.ask == ask), None)


def _field(question: Question, use: Use) -> forms.Field:
    match question:
        case OneOf() if use.purpose and (lookups := [each for each in use.lookups if each.ask == question.ask]):
            # Its difficulty was the first roll's. Here it decides the result.
            results = {label: f"{', '.join(cells)} · {label}" for label, cells in lookups[0].rows}
            choices = [(label, results.get(label, label)) for label in question.choices]
            return forms.ChoiceField(label=question.ask, choices=choices, required=False)
        case OneOf():
            choices = [(label, f"{amount} · {label}") for label, amount in question.rows]
            return forms.ChoiceField(label=question.ask, choices=choices, required=False)
        case Extra():
            return forms.BooleanField(label=f"{question.ask} ({question.add})", required=False)
        case Count():
            return NumberField(question.ask, most=MOST_COUNTED if question.most is None else question.most)
        case Ruling():
            return NumberField(question.ask, least=-HIGHEST_DIFFICULTY, help_text="Points up or down, as the GM says.")
        case Opposed():
            only_if = f" Only if {question.only_if}." if question.only_if else ""
            return NumberField(question.ask, help_text=f"Their total with {' or '.join(question.rolls)}.{only_if}")
    return NumberField(question.ask, least=1)
