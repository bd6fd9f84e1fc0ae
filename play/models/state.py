"""How each fighter stands at the table, and the moves that brought them there."""

from typing import Any

from django.db import models
from django.db.models import Q
from pydantic import TypeAdapter

from campaigns import batch
from campaigns.models import Campaign, Member, User
from campaigns.writes import Audience
from characters.models import Character, Currency, Entry
from d6.condition import Condition
from d6.scene import Line
from d6.wounds import Wound

_CONDITION, LINES = TypeAdapter(Condition), TypeAdapter(list[Line])


def stored(condition: Condition) -> dict[str, Any]:
    """Its round, and whatever else differs from being unhurt and idle."""
    values: dict[str, Any] = _CONDITION.dump_python(condition, mode="json", exclude_defaults=True)
    return values | {"round": condition.round}


def restored(values: dict[str, Any]) -> Condition:
    return _CONDITION.validate_python(values)


class Move(models.Model):
    """One tap at the table, with all that it changed, so that it can be taken back whole.

    What it did to its own character is `before` and `after`. What it did to anybody else is in its `parts`, as is all
    that an attack did.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="moves")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    summary = models.TextField()
    outcome = models.JSONField(default=list, help_text="What came of it, a sentence each.")
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    entry = models.OneToOneField(Entry, models.CASCADE, null=True, related_name="move")
    stake = models.JSONField(null=True, help_text="What hangs on its rolls, to settle again if a die is bought.")
    adds_to = models.ForeignKey("self", models.CASCADE, null=True, related_name="additions")
    taken_back = models.BooleanField(default=False)

    account = models.JSONField(default=list, help_text="Of a scene: its rolls and results, a line each.")
    scene = models.JSONField(null=True, help_text="What `play.scenes` needs to work it out again.")
    waiting = models.BooleanField(default=False, help_text="For somebody to say how they react.")
    ended_round = models.PositiveIntegerField(null=True, help_text="Of the fight that was running.")

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["campaign", "id"], name="latest_moves"),
            models.Index(fields=["campaign"], condition=Q(waiting=True), name="waiting_moves"),
        ]

    def __str__(self) -> str:
        return self.summary

    @property
    def first(self) -> "Move":
        """The move that made the rolls, where this one only bought a die for them."""
        return self.adds_to or self

    @property
    def is_secret(self) -> bool:
        secrets = [roll.secret for roll in self.first.rolls.all()]
        return all(secrets) if secrets else not self.character or self.character.kind != Character.Kind.PLAYER

    @property
    def rolled_a_dark_side_point(self) -> bool:
        """Only a GM takes such a move back."""
        moves = Move.objects.filter(Q(pk=self.pk) | Q(adds_to=self), taken_back=False)
        rolled = Q(rolls__isnull=False) | Q(entry__kind=Entry.Kind.CALL)  # 0.1.0 logged no call made with real dice
        return moves.filter(entry__lines__currency=Currency.DSP).exists() and moves.filter(rolled).exists()

    def is_own(self, member: Member) -> bool:
        """Made by them with their own character, and so not for somebody else when they were a GM."""
        return self.actor_id == member.user_id and bool(self.character and self.character.owner_id == member.pk)

    def latest(self) -> "Move":
        return self.additions.filter(taken_back=False).last() or self


class Part(models.Model):
    """One fighter's part in a move."""

    move = models.ForeignKey(Move, models.CASCADE, related_name="parts")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    extra = models.ForeignKey("play.Extra", models.CASCADE, null=True, related_name="+")
    ship = models.ForeignKey("play.Ship", models.CASCADE, null=True, related_name="+")
    before = models.JSONField()
    after = models.JSONField()
    skills = models.JSONField(default=list, help_text="The names of those that it rolled.")

    def __str__(self) -> str:
        return self.key

    @classmethod
    def of(cls, key: str, **values: Any) -> "Part":
        kind, _, number = key.rpartition("-")
        return cls(**{f"{kind or 'character'}_id": int(number)}, **values)

    @property
    def key(self) -> str:
        return (
            f"extra-{self.extra_id}"
            if self.extra_id
            else f"ship-{self.ship_id}"
            if self.ship_id
            else str(self.character_id)
        )


class Standing(models.Model):
    """A row that holds a fighter's condition. Its `key` names it in forms, in scenes and in the API."""

    raw_condition = models.JSONField(default=dict, db_column="condition")

    _parsed: tuple[object, Condition] = (None, Condition())

    class Meta:
        abstract = True

    @property
    def key(self) -> str:
        return f"{self._meta.model_name}-{self.pk}"

    @property
    def condition(self) -> Condition:
        if self._parsed[0] is not self.raw_condition:
            self._parsed = self.raw_condition, restored(self.raw_condition)
        return self._parsed[1]

    @condition.setter
    def condition(self, condition: Condition) -> None:
        self.raw_condition = stored(condition)
        self._parsed = self.raw_condition, condition

    def change(self, condition: Condition, last_move: Move | None) -> None:
        """The caller holds the campaign's lock."""
        self.condition = condition
        batch.save(self)


class Station(models.TextChoices):
    PILOT = "pilot"
    GUNNER = "gunner"
    SHIELDS = "shields"


class State(Standing):
    """A character who has made no move has no row, and is unhurt in round 1."""

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="state")
    last_move = models.ForeignKey(
        Move, models.SET_NULL, null=True, related_name="+", help_text="While it can be taken back, or added to."
    )
    aboard = models.ForeignKey("play.Ship", models.SET_NULL, null=True, related_name="crew")
    stations = models.JSONField(default=list, help_text="Aboard that ship. A passenger has none.")

    def __str__(self) -> str:
        return f"{self.character} in round {self.condition.round}"

    @property
    def key(self) -> str:
        return str(self.pk)

    def change(self, condition: Condition, last_move: Move | None) -> None:
        was_dead, is_dead = (each.wound is Wound.KILLED for each in (self.condition, condition))
        self.last_move = last_move
        super().change(condition, last_move)
        if was_dead != is_dead:  # queues rest on who is alive
            character = self.character
            secret = character.kind != Character.Kind.PLAYER and not character.lessons.open().exists()
            character.campaign.write.changed(character.pk, audience=Audience.of(secret=secret))
            if is_dead:
                character.tell_students_it_is_gone()

    def follow(self, entry: Entry | None, condition: Condition) -> None:
        """Change for a reason that is no tap. It is kept as a move of the entry's, so that an undo reverses it."""
        if entry:
            move = Move(
                campaign_id=self.character.campaign_id, character_id=self.pk, actor_id=entry.actor_id, entry=entry
            )
            move.summary, move.before, move.after = str(entry), stored(self.condition), stored(condition)
            batch.save(move)
        self.change(condition, None)

    @classmethod
    def of(cls, character: Character) -> "State":
        """Read afresh. It is also left on the character, as `character.state`."""
        state = next(iter(cls.objects.filter(pk=character.pk)), None) or cls()
        state.character = character
        return state
