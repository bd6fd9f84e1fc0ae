"""What the attack's form shows: each target, with the chances to hit and to wound it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from campaigns.refusal import Refusal
from d6 import aims, attacks, reactions
from d6.aims import Aim, Attack, Combined, Odds, Shot
from d6.dark_side import Lure
from d6.fighters import Fighter
from d6.scene import Inputs
from play.forms.attack import AttackForm
from play.models import DICE, State
from play.moves.attacks import shots_of
from play.scenes import scene_at


@dataclass(frozen=True)
class Mark:
    """Somebody to aim at."""

    fighter: Fighter
    odds: Odds
    reaction: str  # that the odds count on
    is_likely: bool
    aboard: str  # its cover is for the table to judge, since crew stay on a ship's card when they step out


class Aiming:
    def __init__(self, form: AttackForm) -> None:
        self.form, self.roster, self.attacker, self.arm = form, form.roster, form.attacker, form.arm
        self._scene, self._terms = scene_at(self.roster, Inputs(), DICE), form.terms
        self.is_tempted = bool(self.arm and self._aim(self.attacker.key).is_tempted)
        if self.is_tempted and not self._terms.lure:
            self._terms = replace(self._terms, lure=Lure.REFUSED)

    @cached_property
    def _in_the_blast(self) -> tuple[tuple[str, int], ...]:
        bands = self.form.bands if self.arm and self.arm.is_blast else {}
        seen = self.roster.targets_for(self.form.member) if bands else ()
        return tuple((each.key, bands[each.key]) for each in seen if each.key in bands)

    def _aim(self, target: str) -> Aim:
        assert self.arm
        band = min(self.form.bands.get(target, 0), len(self.arm.damage.bands) - 1) if self.arm.damage else 0
        return aims.aim_in(
            self._scene, self._terms, Shot(self.attacker.key, self.arm, self._in_the_blast), target, band
        )

    @cached_property
    def own(self) -> Aim:
        """For the attacker's pools: against the first likely target, or else something of the weapon's own scale."""
        assert self.arm
        aim = replace(self._aim(self.attacker.key), smallest="", scale=self.arm.scale)
        return next((self._aim(mark.fighter.key) for mark in self.marks if mark.is_likely), aim)

    @cached_property
    def obstacle(self) -> str:
        if not self.arm:
            return (
                f"{self.attacker} has no such weapon now."
                if self.form.arms
                else f"{self.attacker} has nothing to fire."
            )
        cause = attacks.obstacle(self.attacker, self.arm, in_fight=bool(self.roster.fight))
        return str(cause) if cause else self._aim(self.attacker.key).working.pool.fault

    @cached_property
    def marks(self) -> list[Mark]:
        if self.obstacle or not self.arm:
            return []
        own, is_for_ships = self.roster.members(self.form.who), self.arm.scale != "character"
        targets = [each for each in self.roster.targets_for(self.form.member) if each.key not in own]
        foes = [each for each in targets if each.friendly != self.attacker.friendly and not self._is_out_of_reach(each)]
        likely = {each.key for each in [each for each in foes if bool(each.craft) == is_for_ships] or foes}
        worked_out: dict[object, tuple[Odds, str]] = {}
        marks = []
        for target in targets:
            # A squad's members differ only by their conditions.
            place = self.roster.place_of(target.key)
            like = (place.key if place else target.key, target.condition, self.form.bands.get(target.key))
            if like not in worked_out:
                worked_out[like] = self._odds(target.key)
            marks.append(Mark(target, *worked_out[like], target.key in likely, self._ship_of(target)))
        return marks

    def _ship_of(self, target: Fighter) -> str:
        aboard = row.aboard_id if isinstance(row := self.roster.row(target.key), State) else None
        return next((str(ship) for ship in self.roster.ships if ship.pk == aboard), "")

    def _is_out_of_reach(self, target: Fighter) -> bool:
        return target.actor.is_down or bool(self.attacker.craft and self._ship_of(target))

    def _odds(self, target: str) -> tuple[Odds, str]:
        aim = self._aim(target)
        stands = reactions.standing(aim.target, aim.defences)
        allowed = [] if stands else reactions.allowed(aim.target, aim.pilot, aim.defences, aim.attacker)
        option = reactions.by_order(aim.pilot.order, allowed, aim.base)
        if stands:
            reaction = f"{'full ' * stands[1].full}{stands[0].check.label} {stands[1].total}"
            if edge := stands[0].edge:
                reaction += f", {edge:+} on bare hands" if edge > 0 else f", {-edge:+} to your attack"
        else:
            may_react = not aim.pilot.order and any(each.has_dice for each in allowed)
            verb = option and (reactions.ABSORB if option.defence.skill == reactions.ABSORB else option.label)
            reaction = f"will {verb}" if verb else "may react" * may_react
        ways = [
            (share, aims.odds_in(self._scene, replace(aim, attack=each), option)) for share, each in self._ways(target)
        ]
        hit, wound = (sum((share * odds[n] for share, odds in ways), Fraction(0)) for n in (0, 1))
        return Odds(hit, wound), reaction

    def _ways(self, target: str) -> list[tuple[Fraction, Attack]]:
        """How it may be fired, each with its chance. Combined fire hangs on a command roll."""
        terms = self._terms
        if terms.command and self.arm:
            with suppress(Refusal):  # the attack itself reports it
                shots = shots_of(self.roster, self.form.who, self.arm.name, [(target, 0)])
                return Combined.of(self._scene, replace(terms, shots=shots), terms.command).outcomes()
        return [(Fraction(1), terms)]
