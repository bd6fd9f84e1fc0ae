"""What a character's pages show of play."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, prefetch_related_objects

from campaigns.models import Member
from campaigns.web.pages import number_in
from characters.models import Character, Currency, Weapon
from characters.rules.layout import KnownPower, Layout
from characters.sheet.story import Story
from d6.actor import Actor
from d6.attacks import obstacle
from d6.checks import Check
from d6.condition import Active, Condition
from d6.effects import Starts
from d6.fighters import Arm
from d6.pools import Pool, Working
from d6.power_rolls import Roll as PowerRoll
from d6.powers import Power
from d6.words import counted
from play.actors import Profile, points_of, profiles, rulebook_of
from play.initiative import lined_up, whose_turn
from play.models import Combatant, Move, Question, Roll, State
from play.pending import Pending, waiting_for
from play.roll_keys import check_named
from play.roster import Roster

RECENT_MOVES = 60


@dataclass(frozen=True)
class Offer:
    """A roll that is one tap away."""

    key: str
    check: Check
    working: Working
    at_rest: Pool  # the pool with no wounds, powers or other actions
    asks_first: bool  # the dark side's offer has to be answered

    @property
    def pool(self) -> Pool:
        return self.working.pool

    @property
    def is_changed(self) -> bool:
        """Whether anything but the character's own code and gear goes into it."""
        return self.pool != self.at_rest


@dataclass(frozen=True)
class Up:
    """A power at work, and what it is doing."""

    active: Active
    power: Power
    notes: list[str]

    @property
    def further_rolls(self) -> list[PowerRoll]:
        """Those to hand: in a trance only those that can end it, and after it none."""
        if not self.power.is_trance:
            return [*self.power.further_rolls]
        return [roll for roll in self.power.further_rolls if self.active.in_trance and (roll.wakes or roll.sustains)]

    @property
    def can_be_prolonged(self) -> bool:
        return bool(self.active.rounds) and self.power.can_be_prolonged


@dataclass(frozen=True)
class Result:
    """A move as it stands, with any dice that were bought for it."""

    move_id: int
    summary: str
    outcome: list[str]
    rolls: list[Roll]
    taken_back: bool
    is_last: bool
    scene: Pending | None = None


class Panel:
    def __init__(self, character: Character, member: Member, roster: Roster | None = None) -> None:
        self.character, self.member, self._roster = character, member, roster
        self.plays = character.is_managed_by(member) and character.is_active and character.is_living

    @cached_property
    def state(self) -> State:
        row = self._roster and self._roster.row(str(self.character.pk))
        return row if isinstance(row, State) else State.of(self.character)

    @cached_property
    def condition(self) -> Condition:
        return self.state.condition

    @cached_property
    def _profile(self) -> Profile:
        return profiles([self.character])[self.character.pk]

    @cached_property
    def actor(self) -> Actor:
        return self._profile.actor(rulebook_of(self.character), self.condition)

    @property
    def pools_rest_on(self) -> tuple[object, ...]:
        """The cache key of the sheet's pools: everything that affects them, except the campaign's own tables."""
        character = self.character
        weapons = [(each.pk, each.name, each.skill, each.damage, each.ranges) for each in self.weapons]
        return self._profile, weapons, self.condition, self.plays, character.kind, character.campaign.rules

    @cached_property
    def _at_rest(self) -> Actor:
        return self.actor.being(Condition())

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.actor.sheet, self.actor.book)

    @cached_property
    def story(self) -> Story:
        return Story(self.character, self.member)

    @cached_property
    def points(self) -> dict[Currency, int]:
        return points_of(self.character)

    @cached_property
    def weapons(self) -> list[Weapon]:
        prefetch_related_objects([self.character], "weapons")  # each of their rolls looks for its own
        return list(self.character.weapons.all())

    @cached_property
    def powers(self) -> list[KnownPower]:
        """The last used first."""
        recent = self.character.moves.order_by("-id").values_list(
            "stake__terms__power", "scene__script__power", "after__powers"
        )
        used = [
            name for *rolled, up in recent[:RECENT_MOVES] for name in (*rolled, *(each["power"] for each in up or ()))
        ]
        places = {name: place for place, name in enumerate(dict.fromkeys(used))}
        return sorted(self.layout.powers, key=lambda known: places.get(known.name, len(places)))

    @property
    def can_buy_a_die(self) -> bool:
        return self.points[Currency.CP] > 0

    def offer(self, key: str) -> Offer | None:
        check = check_named(key, self.character, self.actor) if self.plays else None
        if not check:
            return None
        return Offer(key, check, check.working(self.actor), check.working(self._at_rest).pool, check.tempts(self.actor))

    def weapon_offers(self, weapon: Weapon) -> list[Offer | None]:
        return [self.offer(f"{use}:{weapon.pk}") for use in ("attack", "parry", "damage")]

    @cached_property
    def powers_up(self) -> list[Up]:
        return [Up(active, power, self._notes(active, power)) for active, power in self.actor.powers]

    def _notes(self, active: Active, power: Power) -> list[str]:
        upkeep, left = self.actor.upkeep(power), active.rounds_left(self.condition.round)
        waiting = active.since == self.condition.round and any(e.starts is Starts.NEXT_ROUND for e in power.effects)
        notes = (
            active.in_trance and f"in a trance of {counted(active.hours, 'hour')}",
            *map(str, self.actor.effects_of(active, power)),
            waiting and "works from the next round",
            active.hours and not active.in_trance and f"for {counted(active.hours_left, 'hour')}",
            left and f"{counted(left, 'round')} left",
            upkeep and f"costs {upkeep}D",
        )
        return [note for note in notes if note]

    @cached_property
    def roster(self) -> Roster:
        return self._roster or Roster(self.member.campaign)

    @cached_property
    def in_fight(self) -> bool:
        return self.roster.fight is not None

    @property
    def place(self) -> Combatant | None:
        """The character's, in the fight that is running."""
        return self.roster.place_of(str(self.character.pk))

    @property
    def is_to_act(self) -> bool:
        return self.place is not None and self.place == whose_turn(lined_up(self.roster.places, self.member))

    @property
    def waiting(self) -> list[Pending]:
        return waiting_for(self.member, self.roster)

    @property
    def bolt(self) -> Arm | None:
        """One that was parried, while it can be sent back."""
        if not self.condition.parried:
            return None
        fighter = self.roster[str(self.character.pk)]
        bolt = next((arm for arm in fighter.arms.values() if arm.is_parried), None)
        return bolt if bolt and not obstacle(fighter, bolt, in_fight=self.in_fight) else None

    @property
    def befell(self) -> Result | None:
        """Somebody else's attack or power, while it is the last thing to have changed the character."""
        move = self.state.last_move
        if not (move and move.account and move.actor_id != self.member.user_id and not move.taken_back):
            return None
        rolls = list(Roll.objects.read_by(self.member).filter(move=move))
        return Result(move.pk, "", [], rolls, False, True, Pending(move, self.member, self.roster))

    @cached_property
    def slip(self) -> Move | None:
        """The move that this member could take back."""
        move = self.state.last_move
        if not (self.plays and move and move.character_id == self.character.pk):
            return None
        if self.member.is_gm:
            return move
        is_dark = self.actor.dark_side_points and move.rolled_a_dark_side_point
        return move if move.actor_id == self.member.user_id and not is_dark else None

    @cached_property
    def questions(self) -> list[Question]:
        asked = self.character.questions.filter(closed=False) if self.plays else []
        return [question for question in asked if self.member.is_gm or question.kind == Question.Kind.FALL]

    def result(self, move_id: str) -> Result | None:
        """What came of one of the member's own moves."""
        if not number_in(move_id):
            return None
        own = self.character.moves.filter(actor=self.member.user_id).select_related("adds_to")
        if not (move := own.filter(pk=int(move_id)).first()):
            return None
        first, last = move.first, self.state.last_move
        rolls = Roll.objects.read_by(self.member)
        if first.account:
            is_last, pending = last == first, Pending(first, self.member, self.roster)
            return Result(first.pk, "", [], list(rolls.filter(move=first)), first.taken_back, is_last, pending)
        rolls = rolls.of_dice()
        rolls = rolls.filter(Q(move=first) | Q(move__adds_to=first), taken_back=False)
        is_last = last is not None and last.first == first
        return Result(
            first.pk, first.summary, first.latest().outcome, list(rolls.order_by("id")), first.taken_back, is_last
        )
