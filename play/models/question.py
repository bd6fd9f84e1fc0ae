"""What the rules leave to the GM."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

from django.db import models

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.models import Character, Currency, Entry
from characters.sheet import referee
from characters.sheet.ledger import RESTATEMENTS
from d6.dark_side import falls_on, rolls_to_fall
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
        question.ask()

    def withdraw(self, campaign: Campaign) -> None:
        """What brought them is taken back. The caller holds the lock."""
        if self.delete()[0]:
            campaign.write.changed(audience=Audience.GMS)

    def tempt(self, entry: Entry, gained: int, total: int) -> None:
        for points in rolls_to_fall(gained, total, entry.character.campaign.rules):
            self._ask_at(points, entry)

    def recount(self, character: Character, undone: Sequence[Entry]) -> None:
        """The rolls to fall that are still to be made go by the points that remain, as do any that were left out."""
        losses = {entry.pk: entry.amounts.get(Currency.DSP, 0) for entry in undone}
        later = list(character.entries.standing().filter(pk__gt=min(losses)).prefetch_related("lines").order_by("pk"))
        redeemed = max((entry.pk for entry in later if entry.kind == Entry.Kind.REDEMPTION), default=0)
        total = character.balances()[Currency.DSP] - sum(entry.amounts.get(Currency.DSP, 0) for entry in later)
        rules = character.campaign.rules
        for entry in () if character.sheet().fallen else later:
            total += (gained := entry.amounts.get(Currency.DSP, 0))
            lost = sum(points for pk, points in losses.items() if redeemed < pk < entry.pk)
            if lost and gained > 0 and entry.kind not in RESTATEMENTS:
                asked = self.filter(kind=Question.Kind.FALL, cause=entry)
                unmade = asked.filter(closed=False, die=None)
                owed = set(unmade.values_list("points", flat=True))
                unmade.delete()
                were_due, due = rolls_to_fall(gained, total + lost, rules), rolls_to_fall(gained, total, rules)
                # One that was made before an earlier undo isn't asked for again.
                left_out = [points for points in due if points + lost not in were_due] * (asked.count() < len(due))
                for points in due:
                    if points + lost in owed or points in left_out:
                        self._ask_at(points, entry)

    def _ask_at(self, points: int, entry: Entry) -> None:
        face = falls_on(points, entry.character.campaign.rules)
        text = f"reached {points} DSP, and falls to the dark side on a roll of {face} or less on 1D."
        self.create(character=entry.character, kind=Question.Kind.FALL, text=text, points=points, cause=entry)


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
    def news(self) -> str:
        """What the GMs are told, until one of them has answered."""
        return (
            f"{self.character} rolled {self.die}, and falls to the dark side if you confirm it."
            if self.die
            else str(self)
        )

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
            if character.questions.filter(closed=False, die__isnull=False).exists():
                raise Refusal("An earlier roll to fall has failed. The GM settles that first.", code=Code.UNSETTLED)
            is_real, secret = face is not None, character.kind != Character.Kind.PLAYER
            if face is None:
                one_die = Working((Term("", Pool(1)),))
                face = Roll.objects.record(
                    character.campaign, str(character), "to fall", one_die, by=by, secret=secret, wild=False, dice=dice
                ).total
            if not 1 <= face <= 6:
                raise Refusal("A die shows 1 to 6.", field="face")
            if is_real:
                label = f"Rolled to fall, with {face} on a real die"
                Roll.objects.note(character.campaign, str(character), label, [], by=by, secret=secret)
            falls = face <= falls_on(self.points, character.campaign.rules)
            self.die, self.closed = face, not falls
            if falls:
                self.ask()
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

    def ask(self) -> None:
        """The caller holds the lock."""
        write = self.character.campaign.write
        write.changed(audience=Audience.GMS)
        write.asked(self, self.news)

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
