from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from d6.aims import CALLED_SHOTS, COVER, LIGHT, POSTURES, SHIPS_SECTION, SMOKE, Aim, Attack, Command
from d6.attacks import obstacle
from d6.checks import RANGES
from d6.dark_side import Lure
from d6.difficulty import Level
from d6.effects import Does
from d6.fighters import Arm, Fighter
from d6.gear import MOST_BANDS
from d6.pools import MOST_DICE
from d6.scene import Answer, Manner
from d6.ships import ARCS
from d6.words import sentence
from play.forms.fields import LureField, ModifierField, NumberField, RatingField, offer
from play.roster import Roster

BAND = "band-"
ARC_CHOICES = [(arc, sentence(arc)) for arc in ARCS]


def _one_of(label: str, names: Iterable[str], nothing: str = "None", **how: Any) -> forms.ChoiceField:
    choices = [("", nothing), *((name, sentence(name)) for name in names)]
    return forms.ChoiceField(label=label, choices=choices, required=False, **how)


def _can_roll(attacker: Fighter, arm: Arm) -> bool:
    return not Aim(Attack(), attacker, arm, attacker, attacker, in_fight=True).working.pool.fault


class AttackForm(forms.Form):
    """Whatever is left out is as it was for the attacker's last attack, or at its simplest."""

    by = forms.ChoiceField(label="Who fires", required=False)
    weapon = forms.CharField(max_length=200, required=False)
    range = forms.ChoiceField(choices=[(name, sentence(name)) for name in RANGES], required=False)
    cover = _one_of("Cover", COVER)
    light = _one_of("Light", LIGHT, "Good")
    called = _one_of("Called shot", CALLED_SHOTS)
    arc = forms.ChoiceField(label="Strikes its", choices=ARC_CHOICES, required=False)
    on_stun = forms.BooleanField(label="On stun", required=False)

    smoke = _one_of("Smoke", SMOKE)
    posture = _one_of("The target", POSTURES, "Standing")
    cover_strength = RatingField(label="The cover's body", required=False, help_text="Blank stops the shot.")
    difficulty = NumberField("Difficulty", least=1, help_text="In place of the range's.")
    modifier = ModifierField("To the attack")
    damage_modifier = ModifierField("To the damage")
    control_dice = NumberField(
        "Force dice on the damage", least=-MOST_DICE, most=MOST_DICE, help_text="Blank adds all."
    )
    attack_total = NumberField("Real attack total")
    damage_total = NumberField("Real damage total")

    leader = forms.ChoiceField(label="Combine fire, led by", required=False)
    command = forms.ChoiceField(
        label="Command difficulty",
        choices=[(each.name, each.label) for each in Level],
        required=False,
    )
    on_damage = forms.TypedChoiceField(
        label="Its bonus goes",
        choices=[("0", "On the attack"), ("1/2", "Half on each"), ("1", "On the damage")],
        coerce=Fraction,
        required=False,
    )
    lure = LureField()

    def __init__(self, data: QueryDict, *, who: str, roster: Roster, member: Member) -> None:
        """`who` is a fighter's key or a squad's."""
        self.who, self.roster, self.member, self.sent = who, roster, member, data
        squad = [roster[key] for key in roster.members(who)]
        chosen = next((each for each in squad if each.key == data.get("by")), None)
        firers = [chosen] if chosen else sorted(squad, key=lambda each: each.condition.hindrance)
        arms_of = {each.key: roster.arms(each.key) for each in firers}
        self.attacker, self.is_volley, last = firers[0], bool(firers[1:]), firers[0].condition
        self.arms = {name: arm for arms in arms_of.values() for name, arm in arms.items()}
        # A parried bolt is first, and is chosen if there are the dice to send it on.
        ready = [name for name, arm in self.arms.items() if not arm.is_parried or _can_roll(self.attacker, arm)]
        if guns := [name for name in ready if self.arms[name].scale != "character"]:
            foes = (each for each in roster.targets_for(member) if each.friendly != self.attacker.friendly)
            are_craft = {bool(each.craft) for each in foes if each.craft or not each.actor.is_down}
            if are_craft == {False}:  # crew stay aboard on their cards through a fight on foot
                ready = [name for name in ready if name not in guns] or ready
            elif False not in are_craft:
                ready = guns
        is_bolt = any(self.arms[name].is_parried for name in ready)
        usual = last.weapon if last.weapon in ready and not is_bolt else next(iter(ready), "")
        super().__init__(
            {"weapon": usual, "range": last.range or "short", "command": Level.EASY.name} | data.dict(),
            auto_id="attack-%s",
        )
        self.arm = self.arms.get(weapon := self.data["weapon"])
        for each in firers:  # a volley's odds are those of the first who can fire that weapon
            if (own := arms_of[each.key].get(weapon)) and not obstacle(each, own, in_fight=bool(roster.fight)):
                self.attacker, self.arm = each, own
                break
        offer(
            self,
            "by",
            [("", "All"), *((each.key, each.name.rpartition(" ")[2]) for each in squad if not each.condition.is_down)],
        )
        allies = (place for place in roster.places if place.is_friendly == self.attacker.friendly and not place.is_out)
        groups = ([roster[key] for key in roster.members(place.key)] for place in allies if self.is_volley)
        leaders = (self.attacker, *(min(group, key=lambda each: each.condition.hindrance) for group in groups))
        offer(self, "leader", [("", "Nobody"), *{each.key: each.name for each in leaders}.items()])
        arm = self.arm
        if arm and arm.scale == "character":
            offer(
                self,
                "called",
                [("", "None"), *((name, sentence(name)) for name in CALLED_SHOTS if name != SHIPS_SECTION)],
            )
        bears = {
            "by": bool(squad[1:]),
            "range": bool(arm and not arm.is_melee),
            "on_stun": bool(arm and arm.can_be_set_on_stun),
            "arc": bool(arm and arm.scale != "character"),
            "control_dice": bool(self.attacker.actor.effects(Does.ADDS_TO_DAMAGE)),
            **dict.fromkeys(("leader", "command", "on_damage"), self.is_volley),
        }
        self.fields = {name: field for name, field in self.fields.items() if bears.get(name, True)}
        self.full_clean()

    @property
    def terms(self) -> Attack:
        """With whatever is valid so far."""
        data, pick = self.cleaned_data, self.roster.campaign.rules.pick
        same = (
            "cover",
            "cover_strength",
            "on_stun",
            "arc",
            "difficulty",
            "modifier",
            "damage_modifier",
            "control_dice",
            "lure",
        )
        command = (
            Command(
                data["leader"], Level[data.get("command") or "EASY"].number(pick), data.get("on_damage") or Fraction(0)
            )
            if data.get("leader")
            else None
        )
        return Attack(
            range=data.get("range") or self.attacker.condition.range or "short",
            situations=tuple(data[name] for name in ("light", "smoke", "called", "posture") if data.get(name)),
            command=command,
            **{name: data[name] for name in same if data.get(name) not in (None, "")},
        )

    @property
    def totals(self) -> dict[str, int]:
        typed = {name: self.cleaned_data.get(f"{name}_total") for name in ("attack", "damage")}
        return {name: total for name, total in typed.items() if total is not None}

    @property
    def bands(self) -> dict[str, int]:
        """Those who are ticked for a volley, or placed in a blast."""
        choices = [str(band) for band in range(MOST_BANDS)]
        return {
            name.removeprefix(BAND): int(band)
            for name, band in self.data.items()
            if name.startswith(BAND) and band in choices
        }

    @property
    def targets(self) -> list[tuple[str, int]]:
        """The one whose button was pressed, or else all who are marked."""
        return [(self.data["target"], 0)] if self.data.get("target") else list(self.bands.items())


class AnswerForm(forms.Form):
    answer = forms.RegexField(rf"^[a-z ]{{0,20}}:({'|'.join(Manner)})(:({'|'.join(Lure)}))?$")
    reaction = NumberField("Real reaction total")
    resist = NumberField("Real total to resist")

    @property
    def chosen(self) -> Answer:
        data = self.cleaned_data
        skill, manner, *lure = data["answer"].split(":")
        return Answer(skill, Manner(manner), data["reaction"], data["resist"], Lure(*lure) if lure else None)


class RulingForm(forms.Form):
    total = NumberField("Total")
    ruling = forms.CharField(max_length=30, required=False)
