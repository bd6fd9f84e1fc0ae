"""A power that is used on others: their rolls to resist it, its odds, and on whom it works."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod

from d6 import reactions
from d6.checks import Check
from d6.circumstances import Answers, Opposed
from d6.condition import Reaction
from d6.effects import HARMS, Does, Whom
from d6.fighters import Arm, Fighter
from d6.gear import parse_damage
from d6.odds import chance_to_beat, chance_to_beat_both
from d6.pools import Pool, Term
from d6.power_effects import Work, deal
from d6.power_rolls import Roll
from d6.power_use import TARGETS, THEIR_INJURY, RollToMake, Use, injury_of, succeeds
from d6.reactions import ABSORB, DODGE, Defence, Option
from d6.scene import Manner, Scene
from d6.stats import Kind, Stat
from d6.strikes import MISS, RULINGS, Strike, suffer
from d6.words import clause
from d6.wounds import Harm, Wound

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
            deal(scene, slot, key, target, Pool.of(damage.bands[0]), Strike(0, "physical", damage.scale))
