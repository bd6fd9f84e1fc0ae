"""Treating a patient: what each remedy takes, and what comes of the roll."""

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from d6.checks import Check
from d6.condition import Condition
from d6.difficulty import Level
from d6.fighters import Fighter
from d6.odds import chance
from d6.pools import Pool, Term, Working
from d6.power_use import helpless, out_of_actions
from d6.refusal import Code, Refusal
from d6.scene import Scene
from d6.stats import Kind, Stat
from d6.words import counted
from d6.wounds import CARE, Wound

FIRST_AID, MEDICINE = Stat(Kind.SKILL, "first aid"), Stat(Kind.ADVANCED, "medicine")
BARRED_PAST = 10  # a medpac that fails by more is the last for a day
BACTA_GONE_WRONG = 2  # levels


class Remedy(StrEnum):
    FIRST_AID = "first aid"
    MEDPAC = "medpac"
    BACTA = "bacta"


@dataclass(frozen=True)
class Treatment:
    """With no `medic`, it is given by somebody who has no sheet, and who has whatever it takes."""

    remedy: Remedy
    patient: Fighter
    medic: Fighter | None
    in_fight: bool

    @property
    def is_amateur(self) -> bool:
        return self.remedy is Remedy.BACTA and self.medic is not None and not self.medic.actor.sheet[MEDICINE]

    @property
    def is_on_oneself(self) -> bool:
        return self.medic is not None and self.medic.key == self.patient.key

    @property
    def level(self) -> Level | None:
        """None where it has nothing to mend."""
        condition, care = self.patient.condition, CARE.get(self.patient.condition.wound)
        if condition.wound.is_fatal or condition.in_bacta_until:
            return None
        if self.remedy is Remedy.MEDPAC:
            return care.medpac if care else Level.VERY_EASY if condition.stuns or condition.knocked_out else None
        if self.remedy is Remedy.BACTA:
            is_possible = care and not (self.in_fight or self.is_on_oneself)
            return (Level.HEROIC if self.is_amateur else Level.VERY_EASY) if is_possible else None
        if condition.dying_since is not None or condition.wound is Wound.INCAPACITATED:
            return Level.MODERATE
        return Level.EASY if condition.knocked_out and condition.wound < Wound.INCAPACITATED else None

    @property
    def difficulty(self) -> int:
        assert self.level is not None
        repeats = self.patient.condition.medpacs_today if self.remedy is Remedy.MEDPAC else 0
        return self.level.number(self.patient.actor.book.rules.pick, harder=repeats)

    @property
    def check(self) -> Check:
        stat = MEDICINE if self.remedy is Remedy.BACTA and not self.is_amateur else FIRST_AID
        return replace(Check.of(stat), extra=(Term("on oneself", Pool(-self.is_on_oneself)),))

    @property
    def working(self) -> Working:
        assert self.medic
        return self.check.working(self.medic.actor)

    @property
    def chance(self) -> Fraction:
        return chance(self.working.pool, self.difficulty, self.patient.actor.book.rules.wild)

    @property
    def obstacle(self) -> Refusal | None:
        medic, patient = self.medic, self.patient
        if self.level is None:
            return Refusal(f"{self.remedy.capitalize()} can do nothing for {patient} now.")
        if self.remedy is Remedy.MEDPAC and patient.condition.medpacs_barred:
            text = f"No medpac helps {patient} until a day has passed, since the last one went so badly."
            return Refusal(text, code=Code.TOO_SOON)
        if not medic:
            return None
        if medic.actor.helplessness:
            return helpless(medic.actor)
        if self.in_fight and not medic.condition.actions_left:
            return out_of_actions(medic.name, medic.condition)
        fault = self.working.obstacle  # it is shown beside the other remedies, so it names its own
        return fault and Refusal(f"{self.remedy.capitalize()} can't be tried: {fault}", code=fault.code)


def treat(scene: Scene, remedy: Remedy, patient: str, medic: str, helpers: Pool) -> None:
    """With no `medic`, the roll is `helpers`: a pool, or the total of real dice."""
    treatment = Treatment(remedy, scene[patient], scene[medic] if medic else None, scene.in_fight)
    if cause := treatment.obstacle:
        raise cause
    if medic:
        total = scene.check("0 treat", medic, treatment.check)
        spent = scene[medic].condition
        spent = replace(spent, medpacs_used=spent.medpacs_used + (remedy is Remedy.MEDPAC))
        scene.change(medic, spent.after_acting() if scene.in_fight else spent)
    elif helpers.dice:
        total = scene.roll("0 helper", patient, f"the medic's {treatment.check.label}", Working((Term("", helpers),)))
    else:
        total = helpers.pips
    apply = {Remedy.FIRST_AID: _first_aid, Remedy.MEDPAC: _medpac, Remedy.BACTA: _bacta}[remedy]
    condition, result = apply(scene, treatment, total - treatment.difficulty)
    scene.change(patient, condition)
    numbers = f"{total} against {treatment.difficulty}"
    if treatment.patient.is_party:
        scene.say(patient, result, numbers, secret=bool(treatment.medic and treatment.medic.hidden))
    else:
        scene.confide(patient, f"{result} ({numbers})")


def _first_aid(scene: Scene, treatment: Treatment, margin: int) -> tuple[Condition, str]:
    was = scene[treatment.patient.key].condition
    if margin < 0:
        return was, "no better"
    if was.dying_since is not None:
        return replace(was, dying_since=None), "stable, but dies unless a medpac or bacta follows within the hour"
    if was.wound is Wound.INCAPACITATED:
        return replace(was, knocked_out=False), "awake, with no skills and at half of cautious speed"
    return replace(was, knocked_out=False), "comes round"


def _medpac(scene: Scene, treatment: Treatment, margin: int) -> tuple[Condition, str]:
    was = scene[treatment.patient.key].condition
    now = replace(was, medpacs_today=was.medpacs_today + 1, medpacs_barred=margin < -BARRED_PAST)
    if margin < 0:
        return (
            now,
            f"still {was.wound.label if was.wound else 'stunned'}{', and past medpacs for a day' * now.medpacs_barred}",
        )
    if not was.wound:
        return replace(now, stuns=(), knocked_out=False), "awake, with no stuns"
    now = now.with_wound(Wound(was.wound - 1), scene.day)
    return now, f"now {now.wound.label}"


def _bacta(scene: Scene, treatment: Treatment, margin: int) -> tuple[Condition, str]:
    key = treatment.patient.key
    was, care = scene[key].condition, CARE[scene[key].condition.wound]
    if margin < 0:
        worse = Wound(min(was.wound + BACTA_GONE_WRONG * treatment.is_amateur, Wound.KILLED))
        return was.with_wound(worse, scene.day), f"{'still' if worse is was.wound else 'worse, now'} {worse.label}"
    time = scene.read("0 time", key, f"{care.bacta_unit}s in bacta", care.bacta.dice)
    if care.bacta_unit == "hour":  # hours pass at the table, and days are left to the calendar
        rested = replace(was, stuns=(), knocked_out=False)
        return rested.with_wound(Wound.UNHURT, scene.day), f"healed after {counted(time, 'hour')}"
    until = scene.day + time
    return replace(was, in_bacta_until=until, dying_since=None), f"healed in {counted(time, 'day')}, on day {until}"
