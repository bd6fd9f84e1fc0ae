"""What a power that has worked does to those whom it reaches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from d6.actor import A_POWER, Running
from d6.checks import scale_term
from d6.condition import Imposed
from d6.dice import dice_in
from d6.effects import HARMS, Does, Effect, Given, Starts, Whom
from d6.fighters import Fighter
from d6.pools import Pool, Term, Working
from d6.power_use import Use, with_nothing_up
from d6.reactions import Option
from d6.scene import Scene
from d6.strikes import Strike, strike, suffer
from d6.words import sentence
from d6.wounds import Wound, harm_from


def deal(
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
                deal(scene, each, self.key, target, scene[self.key].actor.worth(effect, given), blow, absorbing)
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
        lifted = [each for each in condition.imposed if each.as_known(True).power == effect.note]
        rest = tuple(each for each in condition.imposed if each not in lifted)
        freed = f"free of {A_POWER if lifted[0].true_power else effect.note}" if lifted else ""
        after, news = {
            Does.DROPS_POWERS: (with_nothing_up(actor), "keeps no power up"),
            Does.LIFTS: (replace(condition, imposed=rest), freed),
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
