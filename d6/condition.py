"""How a character or a ship stands at the table: all that changes from round to round, and is not on the ledger."""

from collections.abc import Container
from dataclasses import dataclass, replace

from d6.effects import Does
from d6.pools import Pool
from d6.ships import HullDamage, Wear
from d6.wounds import STUN_ROUNDS, Rest, Wound

MOST_ACTIONS = 20


@dataclass(frozen=True, slots=True)
class Active:
    """A power that is kept up, or whose effect is still running."""

    power: str
    since: int  # the round in which it was raised
    margin: int = 0
    rounds: int = 0  # 0 where it lasts until it is ended
    bought_rounds: int = 0
    attribute: str = ""
    hours: int = 0  # of a trance, and so of what follows it
    hours_gone: int = 0  # that the calendar has counted off them
    in_trance: bool = False
    actions: int = 0  # that raising it took in that round, and that its upkeep stands in for
    shaken: bool = False  # a new injury calls for a new roll
    priority: int | None = None  # if it lets its user choose when to act, the total that raised it
    total: int = 0  # of its last roll, where an effect is worth that
    mark: str = ""  # what it has imposed on others bears the same
    answers: tuple[tuple[str, str | int | bool], ...] = ()  # that it was last raised with, such as what is lifted

    @property
    def hours_left(self) -> int:
        return self.hours - self.hours_gone

    def rounds_left(self, now: int) -> int | None:
        """Counting this one."""
        return self.since + self.rounds + self.bought_rounds - now if self.rounds else None

    def lasts_to(self, now: int) -> bool:
        left = self.rounds_left(now)
        return left is None or left > 0


@dataclass(frozen=True, slots=True)
class Imposed:
    """One effect of somebody else's power. With a `mark`, it ends when they drop the power."""

    power: str
    source: str
    does: Does
    worth: Pool = Pool()  # noqa: RUF009 (it is frozen)
    subject: str = ""  # a skill, an attribute or a note
    mark: str = ""
    since: int = 0  # its first round
    until: int | None = None  # its last
    true_power: str = ""  # where the players are told otherwise
    true_source: str = ""

    def as_known(self, to_a_gm: bool) -> "Imposed":
        names = (self.true_power, self.true_source) if to_a_gm else ("", "")
        return replace(self, power=names[0] or self.power, source=names[1] or self.source)


@dataclass(frozen=True, slots=True)
class Reaction:
    """A dodge or a parry, which stands for the rest of the round."""

    skill: str
    total: int
    full: bool = False
    scale_dice: int = 0  # that the first attacker's size put into it


@dataclass(frozen=True, slots=True)
class Raising:
    """A power that is rolled one skill a round, as far as it has got."""

    power: str
    round: int = 0  # of the latest roll
    totals: tuple[int, ...] = ()
    difficulties: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Condition:
    round: int = 1
    actions: int = 1  # declared for this round
    done: int = 0  # of those, reactions too
    turns: int = 0  # taken in this round
    halted: bool = False  # for the rest of this round, by a wound or a full reaction
    surprised: bool = False
    concentrated: bool = False  # in this round
    reactions: tuple[Reaction, ...] = ()
    parried: tuple[tuple[int, str], ...] = ()  # each bolt that may yet be sent on: its pips, and any effect
    prone: bool = False
    fired: tuple[tuple[str, int], ...] = ()  # by weapon, the shots since it was loaded
    weapon: str = ""  # of the last attack, as is the range
    range: str = ""
    # The rounds in which each happened.
    character_points: tuple[int, ...] = ()
    force_points: tuple[int, ...] = ()
    stuns: tuple[int, ...] = ()

    wound: Wound = Wound.UNHURT
    knocked_out: bool = False
    pain_eased: bool = False  # by someone else's power, or by the GM's ruling
    dying_since: int | None = None  # a round
    death_rolls: int = 0
    powers: tuple[Active, ...] = ()
    raising: Raising | None = None
    imposed: tuple[Imposed, ...] = ()
    last_initiative: int | None = None  # where each round has its own, in case the round's end is taken back
    hastened_rolls: int = 0  # the healing rolls that a power has given today
    medpacs_today: int = 0  # that have been tried on them
    medpacs_barred: bool = False  # for the rest of the day
    medpacs_used: int = 0  # of their own in this round, which a Take back returns
    backlashes: tuple[int, ...] = ()  # the damage, in pips, that powers have left behind and is yet to be resisted

    # Days of the campaign's calendar.
    resting_since: int = 0
    active_days: int = 0  # spent adventuring with this injury, which `resting_since` leaves out
    in_bacta_until: int | None = None

    # Of a ship.
    wear: Wear = Wear()  # noqa: RUF009 (it is frozen)
    shielded: tuple[str, ...] | None = None  # the arcs covered in this round, once the shields have been rolled for

    @property
    def actions_left(self) -> int:
        return 0 if self.halted else max(self.actions - self.done, 0)

    @property
    def next_turn(self) -> int | None:
        """The pass of this round in which they act next, from 0, if they do."""
        return self.turns if self.actions_left and not (self.is_down or self._is_under(Does.CANNOT_ACT)) else None

    def _is_under(self, does: Does) -> bool:
        return any(each.does is does and each.since <= self.round for each in self.imposed)

    @property
    def hindrance(self) -> tuple[bool, bool, int, int]:
        """Of a squad, whoever has the least of this stands for them all."""
        return self.is_down, self.next_turn is None, self.turns, self.actions + self.stun_penalty + self.wound.penalty

    @property
    def marks(self) -> set[str]:
        return {active.mark for active in self.powers if active.mark}

    @property
    def on_force_point(self) -> bool:
        return self.round in self.force_points

    @property
    def character_points_spent(self) -> int:
        return self.character_points.count(self.round)

    @property
    def stun_penalty(self) -> int:
        return sum(self.round - taken < STUN_ROUNDS for taken in self.stuns)

    @property
    def is_felled(self) -> bool:
        """Unless something holds off the pain."""
        return self.knocked_out or self.wound >= Wound.INCAPACITATED

    @property
    def is_down(self) -> bool:
        """Out of a fight, as far as shows without the sheet: any power that is up may be holding off the pain."""
        if self.pain_eased or self.powers or self._is_under(Does.IGNORES_PAIN):
            return self.wound is Wound.KILLED
        return self.is_felled or self.wear.damage is HullDamage.DESTROYED

    @property
    def death_roll_can_fail(self) -> bool:
        """2D shows at least 2."""
        return (self.death_roll_due or 0) > 2

    @property
    def death_roll_due(self) -> int | None:
        """How many rounds had passed at the first death roll that is still to be made."""
        if self.dying_since is None or self.round - self.dying_since <= self.death_rolls:
            return None
        return self.death_rolls + 1

    @property
    def backlash_due(self) -> Pool:
        return Pool.of(self.backlashes[0]) if self.backlashes else Pool()

    @property
    def priority(self) -> int | None:
        """Among those who choose when to act, the highest chooses first. None for anyone who goes by initiative."""
        return max((active.priority for active in self.powers if active.priority is not None), default=None)

    def rest_left(self, day: int, rest: Rest = Rest.USUAL) -> int:
        """The days until a natural healing roll."""
        counted = day - self.resting_since + self.active_days * (rest is Rest.ACTIVE)
        return max(rest.days(self.wound) - counted, 0)

    def active(self, power: str) -> Active | None:
        return next((active for active in self.powers if active.power == power), None)

    def without(self, power: str) -> "Condition":
        """In the round in which it was raised, its skills go back to counting as actions."""
        gone = self.active(power)
        spent = gone.actions if gone and gone.since == self.round else 0
        powers = tuple(active for active in self.powers if active.power != power)
        return replace(self, powers=powers, actions=min(self.actions + spent, MOST_ACTIONS), done=self.done + spent)

    def imposed_as_known(self, to_a_gm: bool) -> list[Imposed]:
        return [each.as_known(to_a_gm) for each in self.imposed]

    def freed_of(self, marks: Container[str]) -> "Condition":
        return replace(self, imposed=tuple(each for each in self.imposed if each.mark not in marks))

    def after_acting(self, *, extra: bool = False, turn: bool = True) -> "Condition":
        """An `extra` action is one that wasn't declared. It raises the penalty on itself and on what follows."""
        actions = min(self.actions + extra, MOST_ACTIONS)
        return replace(self, actions=actions, done=min(self.done + 1, actions), turns=self.turns + turn)

    def with_shots(self, weapon: str, fired: int) -> "Condition":
        return replace(
            self, fired=tuple(sorted(pair for pair in (dict(self.fired) | {weapon: fired}).items() if pair[1]))
        )

    def ready(self) -> "Condition":
        """With the round's actions still to take."""
        return replace(self, done=0, turns=0, halted=False, surprised=False, reactions=(), parried=(), shielded=None)

    def with_power(self, active: Active) -> "Condition":
        powers = (*(each for each in self.powers if each.power != active.power), active)
        return replace(self, powers=tuple(sorted(powers, key=lambda each: each.power)))

    def with_backlash(self, damage: Pool) -> "Condition":
        return replace(self, backlashes=(*self.backlashes, damage.size)) if damage.dice > 0 else self

    def with_wound(self, wound: Wound, day: int) -> "Condition":
        """Any change of level starts the rest anew, and becoming mortally wounded starts the death rolls."""
        if wound is self.wound:
            return self
        return replace(
            self,
            wound=wound,
            resting_since=day,
            active_days=0,
            in_bacta_until=None,
            dying_since=self.round if wound is Wound.MORTALLY_WOUNDED else None,
            death_rolls=0,
            powers=() if wound is Wound.KILLED else self.powers,
        )

    def after_death_roll(self, total: int, day: int) -> "Condition":
        made = replace(self, death_rolls=self.death_rolls + 1)
        return made.with_wound(Wound.KILLED, day) if total < made.death_rolls else made

    def next_round(self) -> "Condition":
        now = self.round + 1
        powers = tuple(active for active in self.powers if active.lasts_to(now))
        return replace(
            self.ready(),
            round=now,
            actions=1,
            concentrated=False,
            character_points=(),
            force_points=(),
            medpacs_used=0,
            powers=powers,
            raising=self.raising if self.raising and self.raising.round == self.round else None,
            imposed=tuple(each for each in self.imposed if each.until is None or each.until >= now),
            wear=self.wear.next_round(),
        )

    def after_a_fight(self) -> "Condition":
        return replace(self.next_round(), prone=False, raising=None, wear=self.wear.after_a_break())

    def next_day(self) -> "Condition":
        imposed = tuple(each for each in self.imposed if each.does is not Does.SPEEDS_HEALING)
        return replace(self, imposed=imposed, hastened_rolls=0, medpacs_today=0, medpacs_barred=False)

    def after_a_break(self, days: int) -> "Condition":
        """An adventure has ended, or days have passed. What lasts for hours may outlast that; nothing else does."""
        lasting = (replace(active, hours_gone=active.hours_gone + 24 * days) for active in self.powers)
        condition = self.next_day() if days else self
        return replace(
            condition.after_a_fight(),
            fired=(),
            imposed=tuple(each for each in condition.imposed if not (each.mark or each.until)),
            stuns=(),
            knocked_out=False,
            pain_eased=False,
            dying_since=None,
            powers=tuple(active for active in lasting if active.hours_left > 0),
        )

    def redated(self, shift: int) -> "Condition":
        """The calendar has been corrected by so many days."""
        bacta = self.in_bacta_until
        return replace(
            self,
            resting_since=max(self.resting_since + shift, 0),
            active_days=self.active_days and max(self.active_days + shift, 0),
            in_bacta_until=None if bacta is None else max(bacta + shift, 1),
        )

    def without_downtime(self, days: int, last_day: int, then: "Condition") -> "Condition":
        """So many days, up to `last_day`, never passed after all. They had left this character as `then`."""
        rest, bacta = self.resting_since, self.in_bacta_until
        return replace(
            self,
            resting_since=rest - days if rest >= last_day else rest,
            in_bacta_until=bacta - days if bacta and bacta > last_day and bacta != then.in_bacta_until else bacta,
        )
