"""What every move at the table shares: the lock, the character as they stand, and one record of all that changed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from random import Random

from campaigns.models import Member, User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.models import Character, Currency, Entry
from d6.actor import Actor
from d6.checks import Check
from d6.dark_side import Lure
from d6.pools import Pool, Term, Working
from d6.reversal import Reversal
from d6.stats import Stat
from play import changes
from play.actors import actor_in
from play.models import DICE, Combatant, Fight, Move, Question, Roll, State
from play.models.question import tell_the_gms
from play.models.state import restored, stored
from play.roster import Roster


class Act:
    """A move in the making. Nothing is written until `finish`."""

    def __init__(
        self,
        character: Character,
        member: Member,
        dice: Random,
        adds_to: Move | None = None,
        state: State | None = None,
    ) -> None:
        self.character, self.member, self.dice = character, member, dice
        self.by, self.day = member.user, character.campaign.day
        self.state = state or State.of(character)
        self.condition = self.state.condition
        self.secret = character.kind != Character.Kind.PLAYER
        self.move = Move(campaign=character.campaign, character=character, actor=self.by, adds_to=adds_to)
        self.move.before = stored(self.condition)
        self.amounts: Counter[Currency] = Counter()
        self.values: dict[Stat, int] = {}
        self.rolls: list[Roll] = []
        self._questions: list[tuple[Question.Kind, str, int]] = []

    @cached_property
    def _actor(self) -> Actor:
        return actor_in(self.character, self.condition)

    @property
    def actor(self) -> Actor:
        return self._actor.being(self.condition)

    @cached_property
    def round(self) -> int | None:
        """Of the fight that is running."""
        return Fight.objects.running(self.character.campaign).values_list("round", flat=True).first()

    @property
    def in_fight(self) -> bool:
        return self.round is not None

    def say(self, sentence: str) -> None:
        if sentence:
            self.move.outcome.append(sentence)

    def report(self, news: str) -> None:
        """Show the GMs what a player did on their own word, with no dice in the log to bear it out."""
        if not self.member.is_gm:
            tell_the_gms(self.character, f"{self.character}: {news}", unless=self.by)

    def ask_the_gm(self, kind: Question.Kind, text: str, points: int = 1) -> None:
        self._questions.append((kind, text, points))

    def require_choice(self, lure: Lure | None) -> None:
        """Have someone whom the dark side tempts say yes or no to it, and tell the GM of a yes."""
        if lure is None:
            text = f"The dark side offers +{self.actor.dark_side_points}D. Accept it or refuse it."
            raise Refusal(text, code=Code.TEMPTED)
        if lure is Lure.ACCEPTED and self.character.kind == Character.Kind.PLAYER:
            self.ask_the_gm(Question.Kind.LURE, "accepted the dark side's dice. Was the intent less than pure?")

    def roll(self, check: Check, working: Working | None = None, difficulty: int | None = None, what: str = "") -> Roll:
        return self.throw(
            check.label,
            working or check.working(self.actor),
            what=what,
            difficulty=difficulty,
            lure=check.lure if check.lure and check.tempts(self.actor) else "",
            most_character_points=0 if self.condition.on_force_point else check.most_character_points,
        )

    def read_table(self, label: str, pool: Pool) -> int:
        """Throw plain dice, as for a duration: no wild die, no penalty and no Character Points."""
        return self.throw(label, Working((Term("", pool),)), wild=False).total

    def throw(self, label: str, working: Working, *, wild: bool = True, what: str = "", **details: object) -> Roll:
        """`what` names the roll, where its label doesn't say which others count as the same roll."""
        character = self.character
        if character.kind != Character.Kind.PLAYER and not self.secret:
            # The working would give away the GM's character's wounds and powers.
            working = Working((Term("", working.pool),))
        roll = Roll.objects.record(
            character.campaign,
            character.name,
            label,
            working,
            by=self.by,
            secret=self.secret,
            wild=wild,
            dice=self.dice,
            round=self.round,
            key=f"character {character.pk}: {what or label}",
            commit=False,
            **details,
        )
        self.rolls.append(roll)
        return roll

    def finish(self, summary: str, kind: Entry.Kind = Entry.Kind.PLAY, *, reported: bool = False) -> Move:
        move, was = self.move, self.state.condition
        # A player must not be able to tell from their own sheet that the GM rolled for them in secret.
        if unnoticed := self.secret and self.character.kind == Character.Kind.PLAYER:
            self.condition = was
        if reported:
            self.report(" ".join((f"{summary}.", *move.outcome)))
        if any(self.amounts.values()) or kind != Entry.Kind.PLAY:
            cause = move.adds_to.latest().entry if move.adds_to and not move.adds_to.scene else None
            move.entry = Entry.objects.record(
                self.character, kind, summary, by=self.by, amounts=self.amounts, values=self.values, cause=cause
            )
        move.summary, move.after = summary, stored(self.condition)
        move.save()
        for roll in self.rolls:
            roll.move = move
            roll.save()
        for question in self._questions:
            Question.objects.put(move, *question)
        if not unnoticed:
            self.state.change(self.condition, move.adds_to if move.adds_to and move.adds_to.scene else move)
        if was.marks != self.condition.marks:
            self._reach_others(was.marks - self.condition.marks)
        order_moves = Combatant.objects.are_affected_by(move)
        audience = Audience.of(secret=self.secret and not order_moves)
        self.character.campaign.write.played(self.character.pk, audience=audience, every_sheet=order_moves)
        return move

    def _reach_others(self, ended: set[str]) -> None:
        """A power that is dropped ends everywhere. If a bought die keeps it up after all, it holds again."""
        roster, first = Roster(self.character.campaign), self.move.adds_to
        spared = {
            part.key: Reversal(restored(part.before), restored(part.after), roster.row(part.key).condition).condition
            for part in (first.parts.all() if first and not ended else ())
            if roster.has(part.key)
        }
        changes.record(roster, self.move, spared, ended=ended)

    def finish_in_the_log(self, summary: str, *, reported: bool = False) -> Move:
        """The log shows every change to an injury: under the roll that it hung on, or else as a note."""
        move, who = self.finish(summary, reported=reported), self.character
        if self.rolls:
            self.rolls[0].conclude(move.outcome)
        else:
            Roll.objects.note(who.campaign, who.name, summary, move.outcome, by=self.by, secret=self.secret, move=move)
        return move


@contextmanager
def acting(character: Character, by: User, dice: Random = DICE) -> Iterator[Act]:
    with character.locked(by) as member:
        character.require_manager(member)
        require_in_play(character)
        yield Act(character, member, dice)


def require_in_play(character: Character) -> None:
    character.require_active()
    if not character.is_living:
        raise Refusal(f"A {character.kind} only teaches.", code=Code.CANNOT_ACT)
