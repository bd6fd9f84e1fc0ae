"""How a character stands at the table: all that changes from round to round, and is not on the ledger."""

from dataclasses import dataclass, replace

from d6.pools import Pool
from d6.wounds import CARE, STUN_ROUNDS, Wound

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
class Condition:
    round: int = 1
    actions: int = 1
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
    hastened_rolls: int = 0  # the healing rolls that a power has given today
    backlashes: tuple[int, ...] = ()  # the damage, in pips, that powers have left behind and is yet to be resisted

    # Days of the campaign's calendar.
    resting_since: int = 0
    in_bacta_until: int | None = None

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
    def is_down(self) -> bool:
        """Out of a fight, as far as shows without the sheet: any power that is up may be holding off the pain."""
        if self.pain_eased or self.powers:
            return self.wound is Wound.KILLED
        return self.knocked_out or self.wound >= Wound.INCAPACITATED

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

    def rest_left(self, day: int) -> int:
        """The days until a natural healing roll."""
        return max(self.resting_since + CARE[self.wound].rest - day, 0)

    def active(self, power: str) -> Active | None:
        return next((active for active in self.powers if active.power == power), None)

    def without(self, power: str) -> "Condition":
        """In the round in which it was raised, its skills go back to counting as actions."""
        gone = self.active(power)
        spent = gone.actions if gone and gone.since == self.round else 0
        powers = tuple(active for active in self.powers if active.power != power)
        return replace(self, powers=powers, actions=min(self.actions + spent, MOST_ACTIONS))

    def with_power(self, active: Active) -> "Condition":
        powers = (*self.without(active.power).powers, active)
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
            in_bacta_until=None,
            dying_since=self.round if wound is Wound.MORTALLY_WOUNDED else None,
            death_rolls=0,
            powers=() if wound is Wound.KILLED else self.powers,
        )

    def next_round(self) -> "Condition":
        now = self.round + 1
        powers = tuple(active for active in self.powers if active.lasts_to(now))
        return replace(self, round=now, actions=1, character_points=(), force_points=(), powers=powers)

    def after_a_break(self, days: int) -> "Condition":
        """An adventure has ended, or days have passed. What lasts for hours may outlast that; nothing else does."""
        lasting = (replace(active, hours_gone=active.hours_gone + 24 * days) for active in self.powers)
        return replace(
            self.next_round(),
            stuns=(),
            knocked_out=False,
            pain_eased=False,
            dying_since=None,
            hastened_rolls=0 if days else self.hastened_rolls,
            powers=tuple(active for active in lasting if active.hours_left > 0),
        )

    def redated(self, shift: int) -> "Condition":
        """The calendar has been corrected by so many days."""
        bacta = self.in_bacta_until
        return replace(
            self,
            resting_since=max(self.resting_since + shift, 0),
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
