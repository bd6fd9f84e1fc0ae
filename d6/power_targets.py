"""A power that is used on others: their rolls to resist it, and what it leaves on them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import NamedTuple

from d6 import reactions
from d6.actor import Running
from d6.checks import Check, scale_term
from d6.circumstances import Answers, Opposed
from d6.condition import Imposed, Reaction
from d6.dice import dice_in
from d6.effects import HARMS, Does, Effect, Given, Starts, Whom
from d6.fighters import Arm, Fighter
from d6.gear import parse_damage
from d6.odds import chance_to_beat, chance_to_beat_both
from d6.pools import Pool, Term, Working
from d6.power_rolls import Roll
from d6.power_use import TARGETS, THEIR_INJURY, RollToMake, Use, injury_of, succeeds, with_nothing_up
from d6.reactions import ABSORB, DODGE, Defence, Option
from d6.scene import Manner, Scene
from d6.stats import Kind, Stat
from d6.strikes import MISS, RULINGS, Strike, strike, suffer
from d6.words import clause, sentence
from d6.wounds import Harm, Wound, harm_from

_THROWN = Arm("", Stat(Kind.FORCE, "control"), None, against="physical")
_HIGH = 500  # a resisting total that is above any level, and leaves the difficulty within its limit


def _opposed(rolls: Iterable[Roll]) -> Iterator[tuple[Roll, Opposed]]:
    return ((roll, roll.opposed) for roll in rolls if roll.opposed and "damage" not in roll.opposed.rolls)


def opposed_roll(use: Use) -> tuple[Roll, Opposed] | None:
    """The first roll that a target's own roll sets the difficulty of."""
    return next(_opposed(use.rolls), None)


def takes_targets(use: Use) -> bool:
    effects = (effect for effect in use.power.further_effects if not (use.purpose or use.power.is_trance))
    return bool(opposed_roll(use)) or any(effect.reaches(ally=ally) for effect in effects for ally in (True, False))


def is_offered(use: Use, target: Fighter) -> bool:
    """What nobody resists and does no damage is for the living. A GM's ship stands for its crew."""
    power = use.power
    if opposed_roll(use) or any(each.does.deals_damage for each in power.effects) or _damage_columns(use):
        return True
    is_dead = target.condition.wound is Wound.KILLED and not power.has(Does.REDUCES_INJURY)
    return not (is_dead or (target.craft and target.is_party))


def _damage_columns(use: Use) -> list[str]:
    columns = (*(table.damage for table in use.power.results), *(each.damage for each in use.lookups))
    return [column for column in columns if column]


def defences(use: Use, target: Fighter, pilot: Fighter) -> list[Defence]:
    """Those that take an action. Resisting takes none, so nobody is asked about that."""
    if (opposed := opposed_roll(use)) and DODGE in opposed[1].rolls:
        return list(reactions.defences(target, pilot, _THROWN))
    is_energy = not use.purpose and use.power.has(Does.DEALS_ENERGY_DAMAGE)
    return list(reactions.absorbing(target)) * is_energy


def resistance(use: Use, opposed: Opposed, target: Fighter, *, willing: bool) -> Check | None:
    """Where the power says that only some resist, the willing don't. Added willpower is no help against energy."""
    if DODGE in opposed.rolls or target.craft or (willing and opposed.only_if):
        return None
    if not (check := Check.resisting_a_power(target.actor, opposed.rolls)):
        return None
    wills = target.actor.effects(Does.ADDS_TO_WILL) * use.power.has(Does.DEALS_ENERGY_DAMAGE)
    no_help = sum((worth for _, each, worth in wills if each.amount and each.amount.skill == "willpower"), Pool())
    half = Pool((check.working(target.actor).pool.dice + 1) // 2 * opposed.at_half)
    return replace(check, extra=(Term("against energy", -no_help), Term("at half", -half)))


def steps_against(use: Use, user: Fighter, target: Fighter, resisted: Mapping[str, int]) -> list[RollToMake]:
    """`resisted` is by the user's skill. What the sheets know is answered from them. Raises AnswerError."""
    answers = {**use.answers, TARGETS: use.targets}
    for table in use.questions:
        if table.ask == THEIR_INJURY and injury_of(target.condition) in getattr(table, "choices", ()):
            answers[THEIR_INJURY] = injury_of(target.condition)
    for roll, opposed in _opposed(use.rolls):
        answers.pop(opposed.ask, None)
        if roll.skill in resisted or not opposed.only_if:
            answers[opposed.ask] = max(resisted.get(roll.skill, 0), 0)
        dodge = _dodge(target) if DODGE in opposed.rolls and roll.skill in resisted else None
        if dodge and dodge.full and opposed.only_if:
            answers[opposed.ask] = resisted[roll.skill] + _replaced(roll, opposed, answers, user)
    steps = replace(use, answers=answers).steps(user.actor)
    hindered = next((roll for skill in ("sense", "control") for roll in use.rolls if roll.skill == skill), use.rolls[0])
    ward = sum(each.worth.size for each in target.actor.effects(Does.HINDERS_POWERS)) * (target.key != user.key)
    return [
        replace(step, difficulty=replace(step.difficulty, number=step.difficulty.number + ward * (roll is hindered)))
        for roll, step in zip(use.rolls_due(user.condition), steps, strict=True)
    ]


def _replaced(roll: Roll, opposed: Opposed, answers: Answers, user: Fighter) -> int:
    """The part of the difficulty that an opposing roll takes the place of, and that a full dodge adds to."""
    pick, unopposed = user.actor.book.rules.pick, {ask: each for ask, each in answers.items() if ask != opposed.ask}
    kept = roll.difficulty({**answers, opposed.ask: _HIGH}, pick=pick).number - _HIGH
    return roll.difficulty(unopposed, pick=pick).number - kept


def _best(use: Use, opposed: Opposed, group: Iterable[Fighter], willing: bool) -> tuple[Fighter, Check] | None:
    """Of those who resist, the one with the most dice."""
    checks = ((each, check) for each in group if (check := resistance(use, opposed, each, willing=willing)))
    return max(checks, key=lambda pair: (pair[1].working(pair[0].actor).pool.size, pair[0].key), default=None)


def chance_against(
    use: Use, user: Fighter, target: Fighter, option: Option | None, *, willing: bool, among: Sequence[Fighter] = ()
) -> Fraction:
    """That this round's rolls are made, as the target resists or so reacts. For absorbing, that it is absorbed."""
    rules, rivals, known = user.actor.book.rules, dict[str, Pool](), dict[str, int]()
    if option and option.defence.skill == ABSORB:
        energy = (each for each in use.power.effects if each.does is Does.DEALS_ENERGY_DAMAGE)
        damage = user.actor.worth(next(energy), use.given(0))
        return chance_to_beat(option.working.pool, damage, option.to_absorb, rules.wild)
    for roll, opposed in _opposed(use.rolls):
        if best := _best(use, opposed, among if among and opposed.for_all else [target], willing):
            rivals[roll.skill] = best[1].working(best[0].actor).pool
        elif DODGE in opposed.rolls and (dodge := _dodge(target)):
            known[roll.skill] = dodge.total
        elif DODGE in opposed.rolls and option:
            rivals[roll.skill] = option.working.pool
            dodging = Reaction(DODGE, 0, full=option.manner is Manner.FULL)
            target = target.being(replace(target.condition, reactions=(dodging,)))
    lowest, highest = (steps_against(use, user, target, known | dict.fromkeys(rivals, total)) for total in (0, _HIGH))

    needs = {use.rolls[use.deciding].skill: use.least_margin(ally=target.friendly == user.friendly)}

    def chance(low: RollToMake, high: RollToMake) -> Fraction:
        pool, number, rival = low.working.pool, low.difficulty.number, rivals.get(low.check.stat.name)
        if not number or pool.fault:
            return Fraction(not number)
        margin = number if rival is None else high.difficulty.number - _HIGH
        more = needs.get(low.check.stat.name, 0)
        return chance_to_beat_both(pool, number + more, rival or Pool(), margin + more, rules.wild)

    return prod(map(chance, lowest, highest), start=Fraction(1))


def use_on(
    scene: Scene, key: str, use: Use, targets: Sequence[str], *, willing: bool, mark: str, name: str
) -> tuple[dict[str, int], list[str]]:
    """Returns its margin against each target on whom it worked or, if it is half rolled, those it may go on with.

    `name` is the power's, as the players may know it.
    """
    user = scene[key]
    use.require_possible(user.actor)
    slots, due = {target: f"0.{number}" for number, target in enumerate(targets)}, use.rolls_due(user.condition)
    is_felt = use.rolls[-1] in due or any(_opposed(due))
    absorbing = {
        target: reactions.react(
            scene, f"{slot} reaction", target, defences(use, scene[target], reactions.pilot_of(scene, target)), user
        )
        for target, slot in slots.items()
        if is_felt
    }
    if scene.waiting:
        for step in steps_against(use, user, scene[targets[0]], {}):
            _require_dice(step)  # before anyone is asked
        scene.change(key, user.condition.after_acting() if scene.in_fight else user.condition)
        return {}, []
    resisted = _resist(scene, use, due, slots, willing)
    steps = {target: steps_against(use, user, scene[target], resisted[target]) for target in targets}
    numbers = {target: [step.difficulty.number for step in its] for target, its in steps.items()}
    totals = [_roll(scene, key, step, name) for step in steps[targets[0]]]
    rulings = {target: scene.inputs.rulings.get(slot) for target, slot in slots.items()}
    made = [each for each in targets if rulings[each] != MISS and (rulings[each] or succeeds(totals, numbers[each]))]
    easiest = min((numbers[target] for target in made or targets), key=sum)
    actor = user.actor.being(user.actor.after_concentrating())
    if made and (condition := use.half_raised(actor, totals, easiest)):
        scene.change(key, condition)
        scene.say(key, f"goes on with {name} in the next round")
        return {}, made

    def margin(difficulties: list[int]) -> int:
        return max(use.margin(*use.in_full(user.condition, totals, difficulties)), 0)

    least = {target: use.least_margin(ally=scene[target].friendly == user.friendly) for target in targets}
    margins = {target: max(margin(numbers[target]), least[target] if rulings[target] else 0) for target in made}
    if use.power.has(Does.INJURES) or use.power.has(Does.STUNS):  # the roll is damage, whatever else made it harder
        margins |= {each: max(totals[-1] - total, 0) for each in made if (total := resisted[each].get(due[-1].skill))}
        margins |= {
            each: int(rulings[each] != Harm.UNHARMED.label) for each in made if rulings[each] in RULINGS["harm"]
        }
    scene.change(key, use.leaves(actor, margin(easiest) if made else None, scene.day, totals[-1]))
    work = Work(scene, key, use, name, mark)
    for target, slot in slots.items():
        ally = scene[target].friendly == user.friendly
        what = "affected" if margins.get(target, -1) >= least[target] else "unaffected"
        against = ", ".join(f"{total} against {number}" for total, number in zip(totals, numbers[target], strict=True))
        cause = "by the GM's ruling" if rulings[target] else against
        scene.say(target, what, cause, secret=user.hidden, slot=slot, rulings="harm")
        if target in made:
            _tables(scene, slot, key, use, target, *use.in_full(user.condition, totals, numbers[target]))
        given = use.given(margins.get(target, 0), totals[-1])
        effects = [each for each in use.effects(margins.get(target)) if each.reaches(ally=ally) and not each.only_if]
        work.impose(slot, target, effects, given, absorbing.get(target))
        # A harm that the GM rules is taken even if no effect deals one. Any that did has added a line to the slot.
        is_applied = sum(line.slot == slot for line in scene.lines) > 1
        if (harm := HARMS.get(rulings[target] or "")) and not (is_applied or scene[target].craft):
            suffer(scene, slot, target, harm)
    if made and key not in targets:
        shared = [each for each in use.effects(margin(easiest)) if each.on is Whom.GROUP and not each.only_if]
        work.impose("0.user", key, shared, use.given(margin(easiest), totals[-1]))
    return margins, []


def _require_dice(step: RollToMake) -> None:
    if step.difficulty.number and (obstacle := step.working.obstacle):
        raise obstacle


def _roll(scene: Scene, key: str, step: RollToMake, name: str) -> int:
    if not step.difficulty.number:
        return 0
    _require_dice(step)
    skill = step.check.stat.name
    return scene.check(f"0 {skill}", key, replace(step.check, label=f"{skill} for {name}"), step.working)


def _dodge(target: Fighter) -> Reaction | None:
    return next((each for each in target.condition.reactions if each.skill == DODGE), None)


def _resist(
    scene: Scene, use: Use, due: Sequence[Roll], slots: dict[str, str], willing: bool
) -> dict[str, dict[str, int]]:
    """Each target's totals, by the skill that they oppose."""
    totals: dict[str, dict[str, int]] = {key: {} for key in slots}
    for roll, opposed in _opposed(due):
        name = "will" if (roll, opposed) == opposed_roll(use) else f"will {roll.skill}"
        checks = {key: check for key in slots if (check := resistance(use, opposed, scene[key], willing=willing))}
        if DODGE in opposed.rolls:
            rolled = {key: dodge.total for key in slots if (dodge := _dodge(scene[key]))}
        elif opposed.for_all and (best := _best(use, opposed, (scene[key] for key in slots), willing)):
            rolled = dict.fromkeys(slots, scene.check(f"0.0 {name}", best[0].key, best[1]))
        else:
            rolled = {key: scene.check(f"{slots[key]} {name}", key, check) for key, check in checks.items()}
        for key, total in rolled.items():
            totals[key][roll.skill] = total
    return totals


def _tables(scene: Scene, slot: str, key: str, use: Use, target: str, totals: list[int], numbers: list[int]) -> None:
    """Their damage is dealt, unless the power's effects leave it to the GM."""
    power, results = use.power, use.results(totals, numbers)
    imposed = {each.skill for each in power.effects if each.on is Whom.TARGETS and not each.only_if}  # said with them
    news = [
        f"{clause(column)}: {cell.rstrip('.')}" for column, cell in results.items() if column.lower() not in imposed
    ]
    if news and not power.has(Does.INJURES):
        scene.say(target, "; ".join(news))
    if any(effect.does.deals_damage and effect.only_if for effect in power.effects):
        return
    for column in _damage_columns(use):
        if column in results:
            damage = parse_damage(results[column])
            _deal(scene, slot, key, target, Pool.of(damage.bands[0]), Strike(0, "physical", damage.scale))


def _deal(
    scene: Scene, slot: str, key: str, target: str, dice: Pool, blow: Strike, absorbing: Option | None = None
) -> None:
    size = scale_term(blow.scale, scene[target].scale, favours_bigger=True)
    total = scene.roll(
        f"{slot} damage", key, "damage", Working((Term("", dice), *[size] * bool(size.amount))), points=2
    )
    strike(scene, slot, target, replace(blow, total=total, secret=scene[key].hidden), absorbing)


class Tap(NamedTuple):
    """Effects that the GM applies together, if their condition is met."""

    condition: str
    margin: int
    effects: tuple[Effect, ...]

    @property
    def is_the_users(self) -> bool:
        return all(effect.on is Whom.USER for effect in self.effects)

    def __str__(self) -> str:
        return f"{'; '.join(effect.in_brief for effect in self.effects)}, if {self.condition}"


def taps(use: Use, margin: int | None = None) -> list[Tap]:
    """Those of a success by this margin or, with none, one for each margin that makes a difference."""
    steps = sorted(
        {(each.only_if, each.margin if margin is None else margin) for each in use.power.effects if each.only_if}
    )
    every = (
        Tap(only_if, by, tuple(each for each in use.effects(by) if each.only_if == only_if)) for only_if, by in steps
    )
    order = [each.only_if for each in use.power.effects]
    return sorted((tap for tap in every if tap.effects), key=lambda tap: order.index(tap.condition))


class Work(NamedTuple):
    """One use's effects, as they come to those whom they reach."""

    scene: Scene
    key: str  # the user's
    use: Use
    name: str
    mark: str

    def grant(self, tap: Tap, targets: Sequence[str]) -> None:
        scene, user = self.scene, self.scene[self.key]
        active = user.condition.active(self.use.power.name)
        given = self.use.given(tap.margin, active.total if active else 0)
        for number, target in enumerate(dict.fromkeys((*targets, self.key))):
            ally, is_user = scene[target].friendly == user.friendly, target == self.key
            due = [
                each
                for each in tap.effects
                if (is_user if each.on is Whom.USER else target in targets and each.reaches(ally=ally))
            ]
            self.impose(f"0.{number}", target, due, given)
        for running in scene[self.key].actor.effects(Does.ADDS_TO_WILL):
            if running.active == active and running.worth.dice < 1:  # it has been battered down
                scene.change(self.key, scene[self.key].condition.without(running.active.power))
                scene.say(self.key, f"drops {self.name}")

    def impose(
        self, slot: str, target: str, effects: Sequence[Effect], given: Given, absorbing: Option | None = None
    ) -> None:
        """These take the place of the like that the same power of the same user's left on the target before."""
        scene, lasting = self.scene, list[Imposed]()
        for number, effect in enumerate(effects):
            each, does = f"{slot} effect {number}" if number else slot, effect.does
            if does.deals_damage and effect.amount:
                blow = Strike(0, "physical" * (does is Does.DEALS_DAMAGE), effect.amount.scale)
                _deal(scene, each, self.key, target, scene[self.key].actor.worth(effect, given), blow, absorbing)
            elif does.lasts:
                lasting += self._imposed(scene[target], effect, given)
            elif does is Does.LEAVES_OTHERS:
                self._unmark()
            elif scene[target].craft:
                continue
            elif does in (Does.INJURES, Does.STUNS, Does.HARMS):
                by_margin = harm_from(given.margin, 0, scene.rules, on_stun=does is Does.STUNS)
                suffer(scene, each, target, HARMS.get(effect.note, by_margin))
            else:
                self._at_once(target, effect)
        if lasting:
            condition, same = scene[target].condition, set(map(_origin, lasting))
            adds_up = any(effect.stays for effect in effects)
            others = (each for each in condition.imposed if adds_up or _origin(each) not in same)
            scene.change(target, replace(condition, imposed=(*others, *lasting)))
            scene.say(target, "; ".join(in_words(each, condition.round) for each in lasting))

    def _at_once(self, target: str, effect: Effect) -> None:
        scene, actor = self.scene, self.scene[target].actor
        condition = actor.condition
        rest = tuple(each for each in condition.imposed if each.as_known(True).power != effect.note)
        after, news = {
            Does.DROPS_POWERS: (with_nothing_up(actor), "keeps no power up"),
            Does.LIFTS: (replace(condition, imposed=rest), f"free of {effect.note}" * (rest != condition.imposed)),
            Does.KNOCKS_DOWN: (replace(condition, prone=True), "knocked down"),
            Does.STABILIZES: (replace(condition, dying_since=None), "no more death rolls"),
            Does.REDUCES_INJURY: (
                condition.with_wound(min(condition.wound, Wound.WOUNDED), scene.day),
                "no worse than wounded",
            ),
            Does.GIVES_FORCE_POINT: (condition, "gains a Force Point"),  # which the caller puts on the ledger
        }[effect.does]
        scene.change(target, after)
        if news:
            scene.say(target, news)

    def _unmark(self) -> None:
        """Whatever bears a mark that its user no longer has is ended."""
        condition = self.scene[self.key].condition
        if active := condition.active(self.use.power.name):
            self.scene.change(self.key, condition.with_power(replace(active, mark="")))

    def _marked(self) -> str:
        """The mark of the power, if it is being kept up."""
        condition, power = self.scene[self.key].condition, self.use.power
        if not (power.takes_upkeep and (active := condition.active(power.name))):
            return ""
        self.scene.change(self.key, condition.with_power(active := replace(active, mark=active.mark or self.mark)))
        return active.mark

    def _imposed(self, target: Fighter, effect: Effect, given: Given) -> Iterator[Imposed]:
        use, user, mark = self.use, self.scene[self.key], "" if effect.stays else self._marked()
        does, actor, now = effect.does, target.actor, target.condition.round
        subjects: Sequence[str] = [effect.skill or effect.note]
        if does is Does.ADDS_TO_CHOSEN_SKILLS:
            does, subjects = Does.ADDS_TO_SKILL, use.skills
        elif does is Does.ADDS_TO_ATTRIBUTE:
            is_enemy = target.friendly != user.friendly
            does, subjects = Does.ADDS_TO_NAMED_ATTRIBUTE, [(is_enemy and use.enemy_attribute) or use.attribute]
        for subject in filter(None, subjects) if does.takes_skill else subjects:
            theirs = (
                actor.sheet.attribute(subject)
                or actor.sheet.force(subject)
                or actor.book.skill_rating(actor.sheet, subject)
            )
            worth = user.actor.worth(effect, replace(given, their_own=theirs))
            if does.takes_skill and effect.amount and effect.amount.negative:  # a share leaves them at least 1D
                worth = Pool(max(worth.dice, min(1 - dice_in(theirs), 0)))
            since, until = now + (effect.starts is Starts.NEXT_ROUND), now + effect.span - 1 if effect.span else None
            truth = use.power.name * (self.name != use.power.name), user.name * user.hidden
            yield Imposed(sentence(self.name), user.alias, does, worth, subject, mark, since, until, *truth)


def _origin(imposed: Imposed) -> tuple[str, ...]:
    """Whatever the players were told of it at the time."""
    known = imposed.as_known(to_a_gm=True)
    return known.power, known.source, known.does, known.mark


def in_words(imposed: Imposed, now: int) -> str:
    return f"{Running.of(imposed)}{' from the next round' * (imposed.since > now)}"
