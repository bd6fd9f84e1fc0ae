"""How each character stands at the table, and the moves that brought them there."""

from dataclasses import asdict
from typing import Any

from django.db import models

from campaigns import batch
from campaigns.models import User
from campaigns.writes import Audience
from characters.models import Character, Entry
from d6.condition import Active, Condition
from d6.wounds import Wound


def stored(condition: Condition) -> dict[str, Any]:
    return asdict(condition)


def restored(values: dict[str, Any]) -> Condition:
    plain: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
    plain["wound"] = Wound(values.get("wound", Wound.UNHURT))
    plain["powers"] = tuple(Active(**active) for active in values.get("powers", ()))
    return Condition(**plain)


class Move(models.Model):
    """One tap at the table, with all that it changed, so that it can be taken back whole."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="moves")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    summary = models.TextField()
    outcome = models.JSONField(default=list, help_text="What came of it, a sentence each.")
    before = models.JSONField()
    after = models.JSONField()
    entry = models.OneToOneField(Entry, models.CASCADE, null=True, related_name="move")
    stake = models.JSONField(null=True, help_text="What hangs on its rolls, to settle again if a die is bought.")
    adds_to = models.ForeignKey("self", models.CASCADE, null=True, related_name="additions")
    taken_back = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.summary

    @property
    def first(self) -> "Move":
        """The move that made the rolls, where this one only bought a die for them."""
        return self.adds_to or self

    @property
    def is_hit(self) -> bool:
        return bool(self.stake and self.stake["kind"] == "hit")

    @property
    def is_secret(self) -> bool:
        secrets = [roll.secret for roll in self.first.rolls.all()]
        return all(secrets) if secrets else self.character.kind != Character.Kind.PLAYER

    def latest(self) -> "Move":
        return self.additions.filter(taken_back=False).last() or self


class State(models.Model):
    """A character who has made no move has no row, and is unhurt in round 1."""

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="state")
    raw_condition = models.JSONField(default=dict, db_column="condition")
    last_move = models.ForeignKey(
        Move, models.SET_NULL, null=True, related_name="+", help_text="While it can be taken back, or added to."
    )

    def __str__(self) -> str:
        return f"{self.character} in round {self.condition.round}"

    @property
    def condition(self) -> Condition:
        return restored(self.raw_condition)

    @condition.setter
    def condition(self, condition: Condition) -> None:
        self.raw_condition = stored(condition)

    def change(self, condition: Condition, last_move: Move | None) -> None:
        """The caller holds the campaign's lock."""
        was_dead, is_dead = (each.wound is Wound.KILLED for each in (self.condition, condition))
        self.condition, self.last_move = condition, last_move
        batch.save(self)
        if was_dead != is_dead:  # queues rest on who is alive
            character = self.character
            secret = character.kind != Character.Kind.PLAYER and not character.lessons.open().exists()
            character.campaign.write.changed(character.pk, audience=Audience.of(secret=secret))
            if is_dead:
                character.tell_students_it_is_gone()

    def follow(self, entry: Entry | None, condition: Condition) -> None:
        """Change for a reason that is no tap. It is kept as a move of the entry's, so that an undo reverses it."""
        if entry:
            change = {"before": stored(self.condition), "after": stored(condition)}
            batch.save(Move(character_id=self.pk, actor_id=entry.actor_id, summary=str(entry), entry=entry, **change))
        self.change(condition, None)

    @classmethod
    def of(cls, character: Character) -> "State":
        try:
            return cls.objects.get(character=character)
        except cls.DoesNotExist:
            return cls(character_id=character.pk)
