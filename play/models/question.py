"""What the rules leave to the GM."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from django.db import models

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from characters.models import Character, Currency, Entry
from characters.sheet import referee
from d6.dark_side import falls_on
from d6.pools import Pool, Term, Working
from d6.stats import FALLEN
from play.chronicle import note_turn
from play.models.roll import DICE, Roll
from play.models.state import Move, State


class QuestionQuerySet(models.QuerySet["Question"]):
    def open(self) -> "QuestionQuerySet":
        return self.filter(closed=False, character__status=Character.Status.ACTIVE)

    def open_in(self, campaign: Campaign) -> "QuestionQuerySet":
        return self.open().filter(character__campaign=campaign).select_related("character")

    def put(self, move: Move, kind: "Question.Kind", text: str, points: int = 1) -> None:
        assert move.character
        if kind == Question.Kind.LURE:
            text = f"{text} ({move.summary}, day {move.character.campaign.day})"
        question = self.create(character=move.character, kind=kind, text=text, move=move, points=points)
        tell_the_gms(move.character, str(question), unless=move.actor)

    def tempt(self, entry: Entry, gained: int, total: int) -> None:
        """Ask for one roll to fall for each new Dark Side Point, leaving out any whose result is no matter."""
        for points in range(total - gained + 1, total + 1):
            if self._ask_at(points, entry) == 6:
                break

    def recount(self, undone: Entry) -> None:
        """The rolls to fall that are still to be made go by the points that remain."""
        redemptions = undone.character.entries.standing().filter(kind=Entry.Kind.REDEMPTION, pk__gt=undone.pk)
        if (lost := undone.amounts.get(Currency.DSP)) and not redemptions.exists():
            due = self.filter(character=undone.character, cause__gt=undone, closed=False, die=None)
            for question in due.select_related("cause"):
                assert question.cause
                question.delete()
                self._ask_at(question.points - lost, question.cause)

    def _ask_at(self, points: int, entry: Entry) -> int:
        """Returns the highest face on which they fall."""
        if (face := falls_on(points, entry.character.campaign.rules)) > 0:
            text = f"reached {points} DSP, and falls to the dark side on a roll of {face} or less on 1D."
            self.create(character=entry.character, kind=Question.Kind.FALL, text=text, points=points, cause=entry)
        return face


class Question(models.Model):
    class Kind(models.TextChoices):
        CONDITION = "condition", "A power's Dark Side Point"
        LURE = "lure", "The lure accepted"
        FALL = "fall", "A roll to fall"

    character = models.ForeignKey(Character, models.CASCADE, related_name="questions")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField(help_text="It follows the character's name.")
    points = models.PositiveBigIntegerField(help_text="The DSP at stake or, for a fall, the total reached.")
    move = models.ForeignKey(Move, models.CASCADE, null=True, related_name="questions")
    cause = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+", help_text="A fall's new DSP.")
    die = models.PositiveSmallIntegerField(null=True, help_text="A fall's roll, once it is made.")
    closed = models.BooleanField(default=False)

    objects = QuestionQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.character} {self.text}"

    @property
    def awaits_a_roll(self) -> bool:
        return self.kind == Question.Kind.FALL and self.die is None

    def roll_to_fall(self, *, by: User, face: int | None = None, dice: Random = DICE) -> bool:
        """Roll the die, or take a real one's `face`. A fall then waits for the GM to confirm it."""
        character = self.character
        with self._answering(by) as member:
            character.require_manager(member)
            if not self.awaits_a_roll:
                raise Refusal("That roll has been made already.", code=Code.ALREADY_DONE)
            is_real = face is not None
            if face is None:
                one_die, secret = Working((Term("", Pool(1)),)), character.kind != Character.Kind.PLAYER
                face = Roll.objects.record(
                    character.campaign, str(character), "to fall", one_die, by=by, secret=secret, wild=False, dice=dice
                ).total
            if not 1 <= face <= 6:
                raise Refusal("A die shows 1 to 6.", field="face")
            falls = face <= falls_on(self.points, character.campaign.rules)
            self.die, self.closed = face, not falls
            if falls:
                news = f"{character} rolled {face}, and falls to the dark side if you confirm it."
                tell_the_gms(character, news, unless=by)
            elif is_real:
                news = (
                    f"{character} entered a real die's {face} for the roll to fall at {self.points} DSP, and holds on."
                )
                tell_the_gms(character, news, unless=by)
        return falls

    def answer(self, yes: bool, *, by: User) -> None:
        """Give the Dark Side Points or confirm the fall; or let it pass."""
        with self._answering(by) as member:
            member.require_gm()
            self.closed = True
            if yes and self.kind == Question.Kind.FALL:
                fall(self.character, by, cause=self.cause)
            elif yes:
                self.cause = Entry.objects.record(  # kept, so that the points can be taken back with the move
                    self.character,
                    Entry.Kind.DARK_SIDE,
                    "Judged by the GM",
                    by=by,
                    amounts={Currency.DSP: self.points},
                    reason=str(self),
                    cause=self.move.entry if self.move else None,
                )
                self.character.tell(f"The GM gives {self.points} DSP: {self}", unless=by)

    @contextmanager
    def _answering(self, by: User) -> Iterator[Member]:
        character = self.character
        with character.changing(by) as member:
            if not Question.objects.open().filter(pk=self.pk).exists():
                raise Refusal("That has been settled already.", code=Code.ALREADY_DONE)
            self.refresh_from_db(fields=["die", "closed"])
            yield member
            self.save()
            if self.kind == Question.Kind.FALL:
                referee.appointed().lift_overdue(character.campaign, by, character)
            # Nobody takes a move back after learning what it costs.
            end_last_move(character)


def fall(character: Character, by: User, *, cause: Entry | None = None, reason: str = "") -> None:
    """The caller holds the campaign's lock, and has checked the actor."""
    if character.sheet().fallen:
        raise Refusal(f"{character} has fallen already.", code=Code.ALREADY_DONE)
    entry = Entry.objects.record(
        character, Entry.Kind.FALL, "Fell to the dark side", by=by, values={FALLEN: 1}, cause=cause, reason=reason
    )
    note_turn(entry)
    end_last_move(character)
    character.questions.filter(kind=Question.Kind.FALL).update(closed=True)
    character.tell(f"{character} has fallen to the dark side.", unless=by)


def end_last_move(character: Character) -> None:
    """It can no longer be taken back, or added to."""
    State.objects.filter(character=character).update(last_move=None)


def tell_the_gms(character: Character, text: str, *, unless: User) -> None:
    character.campaign.tell_gms(text, url=character.get_absolute_url(), unless=unless)
