"""What one member can still do about a scene: answer it, spend a point on it, or as the GM apply more of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from campaigns.models import Member
from campaigns.refusal import Refusal
from characters.models import Currency
from d6 import aims, attacks, power_targets, reactions
from d6.circumstances import AnswerError
from d6.dark_side import Lure
from d6.effects import Whom
from d6.fighters import Fighter
from d6.power_effects import Tap, taps
from d6.power_use import Use
from d6.reactions import ABSORB, Option
from d6.scene import Answer, Manner, Scene
from d6.scripts import Attacking, Using
from play.actors import points_of
from play.models import DICE, Move, State
from play.models.state import LINES
from play.roster import Absent, Roster
from play.scenes import Stored, scene_at


class Choice(NamedTuple):
    option: Option | None
    chance: Fraction | None  # of being hit or, for absorbing, of absorbing a hit

    @property
    def value(self) -> str:
        answer = self.option.answer if self.option else Answer()
        return f"{answer.skill}:{answer.manner}" + f":{answer.lure}" * bool(answer.lure)

    @property
    def cost(self) -> str:
        if not self.option:
            return ""
        if self.option.manner is Manner.FULL:
            return "the whole round"
        lure = {Lure.ACCEPTED: ", accepting the dark side", Lure.REFUSED: ", refusing the dark side", None: ""}
        return ("an extra action" if self.option.is_extra else "a declared action") + lure[self.option.lure]

    @property
    def absorbs(self) -> bool:
        return bool(self.option and self.option.defence.skill == ABSORB)


class Prompt(NamedTuple):
    target: str
    name: str
    choices: list[Choice]
    shots: int


@dataclass
class Pending:
    move: Move
    member: Member
    roster: Roster

    @cached_property
    def stored(self) -> Stored:
        return Stored.of(self.move)

    @property
    def is_open(self) -> bool:
        return bool(self.move.scene) and not self.move.taken_back

    def _runs(self, key: str) -> bool:
        return self.roster.has(key) and self.roster.is_run_by(key, self.member)

    @cached_property
    def prompts(self) -> list[Prompt]:
        asked = [target for target, who in self.stored.waiting.items() if self._runs(who)] if self.move.waiting else []
        parts = list(self.move.parts.all()) if asked else []
        try:
            scenes = ((target, scene_at(self.roster, self.stored.inputs, DICE, parts)) for target in asked)
            return [
                Prompt(key, scene[key].name, list(self._choices(scene, key)), self._shots_at(key))
                for key, scene in scenes
            ]
        except (AnswerError, Refusal):  # a ship or a power has gone or changed, so it can only be taken back
            return []

    def _shots_at(self, target: str) -> int:
        script = self.stored.script
        shots = script.attack.shots if isinstance(script, Attacking) and not script.attack.command else ()
        return sum(target in dict(shot.targets) for shot in shots) or 1

    def _choices(self, scene: Scene, target: str) -> Iterator[Choice]:
        """The odds would give a hidden attacker's dice away."""
        script = self.stored.script
        if isinstance(script, Attacking):
            attack = attacks.as_fired(scene, script.attack)
            shots = (
                aims.aim_in(scene, attack, shot, *each)
                for shot in attack.shots
                for each in shot.targets
                if each[0] == target
            )
            if not (aim := max(shots, key=lambda aim: aim.working.pool.size, default=None)):
                raise Absent
            for option in (*aim.options, None):
                absorbs = option and option.defence.skill == ABSORB
                odds = aim.chance_to_absorb(option) if option and absorbs else aims.odds_in(scene, aim, option).hit
                yield Choice(option, odds if self.member.is_gm or not aim.attacker.hidden else None)
        elif isinstance(script, Using):
            use, user, pilot = script.use(scene), scene[script.user], reactions.pilot_of(scene, target)
            possible = power_targets.defences(use, scene[target], pilot)
            for option in (*reactions.options(scene[target], pilot, possible, user), None):
                odds = power_targets.chance_against(use, user, scene[target], option, willing=script.willing)
                yield Choice(option, odds if self.member.is_gm or not user.hidden else None)

    @property
    def dice_to_buy(self) -> dict[str, str]:
        """By slot, the rolls on which the member's characters can still spend a Character Point."""
        offers, rolls = {}, self.stored.rolls if self.is_open else {}
        alike = Counter((roll.who, roll.label) for roll in rolls.values())
        for line in LINES.validate_python(self.move.account or []):
            if line.total is None or not (roll := rolls.get(slot := line.slot)):
                continue
            row = self.roster.row(roll.who) if self._runs(roll.who) else None
            if not isinstance(row, State) or row.last_move_id != self.move.pk or row.condition.on_force_point:
                continue
            has_room = len(self.stored.inputs.bought.get(slot, ())) < roll.most_points
            if has_room and points_of(row.character)[Currency.CP]:
                label = f"{roll.label} (rolled {line.total})" if alike[roll.who, roll.label] > 1 else roll.label
                offers[slot] = f"{row.character}: {label}" if self.member.is_gm else label
        return offers

    @property
    def grants(self) -> Iterator[tuple[Tap, Fighter]]:
        """What the GM may yet apply, and to whom."""
        script = self.stored.script if self.is_open and self.member.is_gm else None
        if not (isinstance(script, Using) and not script.purpose and self.roster.has(script.user)):
            return
        user, margins = self.roster[script.user], self.stored.outcome.margins
        if script.granted or self.move.waiting or not (power := user.actor.book.powers.get(script.power)):
            return
        use = Use(power, script.answers)
        for tap in taps(use, max(margins.values(), default=0)):
            if all(each.on in (Whom.USER, Whom.GROUP) for each in tap.effects):
                yield tap, user
        for target in (self.roster[key] for key in margins if self.roster.has(key)):
            for tap in taps(use, margins[target.key]):
                if any(each.reaches(ally=target.friendly == user.friendly) for each in tap.effects):
                    yield tap, target


def waiting_for(member: Member, roster: Roster) -> list[Pending]:
    moves = Move.objects.filter(campaign=member.campaign_id, waiting=True).prefetch_related("rolls")
    return [pending for pending in (Pending(move, member, roster) for move in moves) if pending.prompts]
