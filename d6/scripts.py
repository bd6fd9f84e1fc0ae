"""Each kind of act that a scene can work out, as data that can be stored and played again."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from d6 import attacks, healing, power_effects, power_targets
from d6.aims import Attack
from d6.attacks import Result
from d6.checks import Check
from d6.circumstances import AnswerError, Answers
from d6.dark_side import Lure
from d6.fighters import Fighter
from d6.healing import Remedy
from d6.pools import Pool, Term, Working
from d6.power_use import Use
from d6.refusal import Code, Refusal
from d6.scene import Scene
from d6.stats import Kind, Stat
from d6.strikes import Strike, strike, suffer
from d6.words import listed, sentence
from d6.wounds import Harm

MOST_TARGETS = 40

Namer = Callable[[Fighter], str]


@dataclass
class Outcome:
    results: list[Result] = field(default_factory=list)
    margins: dict[str, int] = field(default_factory=dict)  # of a power, by each target on whom it worked
    reached: list[str] = field(default_factory=list)  # by every roll so far of a power that goes on next round


def _names(scene: Scene, keys: list[str], name: Namer) -> str:
    names = list(dict.fromkeys(name(scene[key]) for key in keys))
    return listed(names if len(names) < 5 else [*names[:3], f"{len(names) - 3} more"])


@dataclass(frozen=True)
class Attacking:
    attack: Attack
    squad: str = ""  # the attackers' name, if they are several
    kind: Literal["attack"] = "attack"

    def play(self, scene: Scene) -> Outcome:
        return Outcome(attacks.resolve(scene, self.attack))

    def title(self, scene: Scene, name: Namer) -> tuple[str, str]:
        shots = self.attack.shots
        attacker, targets = scene[shots[0].attacker], [key for shot in shots for key, _ in shot.targets]
        if name(attacker) != attacker.name:
            return name(attacker), f"attacks {_names(scene, targets, name)}"
        way = "combined fire" if self.attack.command else shots[0].arm.name
        return self.squad or attacker.name, f"{way}{' on stun' * self.attack.on_stun} at {_names(scene, targets, name)}"


@dataclass(frozen=True)
class Hit:
    """Damage with no attack, such as a fall's. It is a total, a pool to roll, or with `harm` its result."""

    target: str
    damage: Pool = Pool()  # noqa: RUF009 (it is frozen)
    against: str = "energy"
    effect: str = ""
    arc: str = "front"
    harm: Harm | None = None
    is_backlash: bool = False  # the first of those that are due
    kind: Literal["hit"] = "hit"

    def play(self, scene: Scene) -> Outcome:
        if self.is_backlash:
            condition = scene[self.target].condition
            scene.change(self.target, replace(condition, backlashes=condition.backlashes[1:]))
        if self.harm is not None:
            suffer(scene, "0.0", self.target, self.harm)
            return Outcome()
        dice = Working((Term("", self.damage),))
        total = scene.roll("0.0 damage", self.target, "damage taken", dice) if self.damage.dice else self.damage.pips
        strike(scene, "0.0", self.target, Strike(total, self.against, scene[self.target].scale, self.effect, self.arc))
        return Outcome()

    def title(self, scene: Scene, name: Namer) -> tuple[str, str]:
        return name(scene[self.target]), "takes the backlash" if self.is_backlash else "takes a hit"


@dataclass(frozen=True)
class Ambush:
    """Whoever spots none of the ambushers is surprised. Each group rolls once, by its first."""

    ambushers: tuple[tuple[str, ...], ...]
    targets: tuple[tuple[str, ...], ...]
    kind: Literal["ambush"] = "ambush"

    def play(self, scene: Scene) -> Outcome:
        sneak, search = (Check.of(Stat(Kind.SKILL, name)) for name in ("sneak", "search"))
        loudest = min(scene.check(f"{n} sneak", group[0], sneak) for n, group in enumerate(self.ambushers))
        for number, group in enumerate(self.targets):
            is_surprised = scene.check(f"{number} search", group[0], search) < loudest
            for key in group:
                scene.change(key, replace(scene[key].condition, surprised=is_surprised))
            scene.say(
                group[0], f"{'surprised' if is_surprised else 'not surprised'}{', like the rest' * bool(group[1:])}"
            )
        return Outcome()

    def title(self, scene: Scene, name: Namer) -> tuple[str, str]:
        return _names(scene, [group[0] for group in self.ambushers], name), "an ambush"


@dataclass(frozen=True)
class Using:
    """A power on others. With `granted`, nothing is rolled for it: the GM applies the effects with that condition."""

    user: str
    power: str
    targets: tuple[str, ...]
    public_name: str
    mark: str
    answers: Answers = field(default_factory=dict)
    purpose: str = ""
    slowly: bool = False
    attribute: str = ""
    enemy_attribute: str = ""
    skills: tuple[str, ...] = ()
    hours: int = 0
    lure: Lure | None = None
    refusal_levels: int = 1
    modifier: Pool = Pool()  # noqa: RUF009
    numbers: dict[str, int] = field(default_factory=dict)
    willing: bool = False
    granted: str = ""
    margin: int = 0  # by which the power was made, for what is granted
    kind: Literal["power"] = "power"

    def use(self, scene: Scene) -> Use:
        if not (power := scene[self.user].actor.book.powers.get(self.power)):
            raise Refusal("That power is no longer in this campaign.", code=Code.GONE)
        shared = {name: value for name, value in vars(self).items() if name in Use.__dataclass_fields__}
        shared |= {"power": power, "targets": len(self.targets), "in_fight": scene.in_fight}
        if not (use := Use(**shared)).rolls:
            raise Refusal("That power no longer has that roll.", code=Code.GONE)
        return use

    def play(self, scene: Scene) -> Outcome:
        use, name = self.use(scene), self.public_name
        if self.granted:
            for tap in power_effects.taps(use, self.margin):
                if tap.condition == self.granted:
                    power_effects.Work(scene, self.user, use, name, self.mark).grant(tap, self.targets)
            return Outcome()
        try:
            margins, reached = power_targets.use_on(
                scene, self.user, use, self.targets, willing=self.willing, mark=self.mark, name=name
            )
        except AnswerError as error:
            raise Refusal(str(error), code=Code.INVALID) from None
        return Outcome(margins=margins, reached=reached)

    def title(self, scene: Scene, name: Namer) -> tuple[str, str]:
        power = self.power if name is str else self.public_name
        why = f", since {self.granted}" * bool(self.granted and power == self.power)
        return name(scene[self.user]), f"{sentence(power)} on {_names(scene, list(self.targets), name)}{why}"


@dataclass(frozen=True)
class Treating:
    """With no `medic`, the roll is `helpers`, for somebody who has no sheet."""

    remedy: Remedy
    patient: str
    medic: str = ""
    helpers: Pool = Pool()  # noqa: RUF009
    kind: Literal["treatment"] = "treatment"

    def play(self, scene: Scene) -> Outcome:
        healing.treat(scene, self.remedy, self.patient, self.medic, self.helpers)
        return Outcome()

    def title(self, scene: Scene, name: Namer) -> tuple[str, str]:
        patient = name(scene[self.patient])
        if not self.medic:
            return patient, f"{self.remedy} from somebody else"
        return name(scene[self.medic]), f"{self.remedy} for {patient}"


Script = Attacking | Hit | Ambush | Using | Treating
