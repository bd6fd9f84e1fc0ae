"""What a character's pages show of play. Templates reach it as `at_table`, since `characters` can't import it."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import prefetch_related_objects

from campaigns.models import Member
from characters.models import Character
from characters.rulebook import rulebook
from d6.checks import Check
from d6.condition import Active
from d6.effects import Does, Starts
from d6.pools import Pool, Working
from d6.powers import Power
from d6.rulebook import Rulebook
from d6.words import counted
from d6.wounds import Wound
from play.actors import actor_of
from play.choices import check_named
from play.models import Move, Question, Roll, State


@dataclass(frozen=True)
class Offer:
    """A roll that is one tap away."""

    key: str
    check: Check
    working: Working
    asks_first: bool  # the dark side's offer has to be answered

    @property
    def pool(self) -> Pool:
        return self.working.pool


@dataclass(frozen=True)
class Up:
    """A power at work, and what it is doing."""

    active: Active
    power: Power
    notes: list[str]

    @property
    def can_be_prolonged(self) -> bool:
        return bool(self.active.rounds) and self.power.has(Does.ADDS_TO_ATTRIBUTE)


@dataclass(frozen=True)
class Result:
    """A move as it stands, with any dice that were bought for it."""

    summary: str
    outcome: list[str]
    rolls: list[Roll]
    taken_back: bool
    is_last: bool


class Panel:
    def __init__(self, character: Character, member: Member, book: Rulebook | None = None) -> None:
        prefetch_related_objects([character], "stat_rows", "balance_rows", "armors", "weapons")
        self.character, self.member = character, member
        self.state = State.of(character)
        self.condition = self.state.condition
        self.actor = actor_of(character, book or rulebook(character.campaign), self.condition)
        self.plays = character.is_managed_by(member) and character.is_active and character.is_living

    def offer(self, key: str) -> Offer | None:
        check = check_named(key, self.character, self.actor) if self.plays else None
        return Offer(key, check, check.working(self.actor), check.tempts(self.actor)) if check else None

    @property
    def marks(self) -> list[tuple[str, str]]:
        """The condition in a few words, each with its tone."""
        condition = self.condition
        penalty = self.actor.feels_pain and condition.wound.penalty
        stunned = self.actor.feels_pain and condition.stun_penalty
        marks = (
            (condition.wound and condition.wound.label + (f" −{penalty}D" if penalty else ""), "bad"),
            (stunned and f"stunned −{stunned}D", "bad"),
            (condition.stuns and counted(len(condition.stuns), "stun"), ""),
            (condition.knocked_out and "unconscious", "bad"),
            (condition.pain_eased and "pain eased", "good"),
            (condition.in_bacta_until and f"in bacta until day {condition.in_bacta_until}", "good"),
            (condition.on_force_point and "Force Point: doubled", "warn"),
            (condition.character_points_spent and f"{condition.character_points_spent} CP this round", "warn"),
        )
        return [(text, tone) for text, tone in marks if text]

    @property
    def is_dead(self) -> bool:
        return self.condition.wound is Wound.KILLED

    @property
    def powers_up(self) -> list[Up]:
        return [Up(active, power, self._notes(active, power)) for active, power in self.actor.powers]

    def _notes(self, active: Active, power: Power) -> list[str]:
        upkeep, left = self.actor.upkeep(power), active.rounds_left(self.condition.round)
        waiting = active.since == self.condition.round and any(e.starts is Starts.NEXT_ROUND for e in power.effects)
        notes = (
            active.in_trance and f"in a trance of {counted(active.hours, 'hour')}",
            *map(str, self.actor.effects_of(active, power)),
            waiting and "works from the next round",
            active.hours and not active.in_trance and f"for {counted(active.hours, 'hour')}",
            left and f"{counted(left, 'round')} left",
            upkeep and f"costs {upkeep}D",
        )
        return [note for note in notes if note]

    @property
    def slip(self) -> Move | None:
        """The move that this member could take back."""
        move = self.state.last_move
        return move if self.plays and move and (self.member.is_gm or move.actor_id == self.member.user_id) else None

    @cached_property
    def questions(self) -> list[Question]:
        if not self.plays:
            return []
        questions = self.character.questions.open()
        return list(questions if self.member.is_gm else questions.filter(kind=Question.Kind.FALL))

    def result(self, move_id: str) -> Result | None:
        """What came of one of the member's own moves."""
        if not (move_id.isascii() and move_id.isdecimal() and len(move_id) < 18):
            return None
        own = self.character.moves.filter(actor=self.member.user_id).select_related("adds_to")
        if not (move := own.filter(pk=int(move_id)).first()):
            return None
        first, last = move.first, self.state.last_move
        rolls = list(first.rolls.visible_to(self.member.user).order_by("id"))
        return Result(
            first.summary, first.latest().outcome, rolls, first.taken_back, bool(last and last.first == first)
        )
