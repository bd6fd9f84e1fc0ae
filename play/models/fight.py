"""A fight that the GM is running: its round, and who acts when. `play.fights` changes it."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from django.db import models
from django.db.models import F, Q

from campaigns.models import Campaign, Member, Role, User
from characters.models import Character
from d6.actor import Actor
from d6.checks import STRENGTH
from d6.condition import Condition
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from play.models.state import Move, State, restored

MOST_EXTRAS = 20


class Fight(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    round = models.PositiveIntegerField(default=1)
    endings = models.ManyToManyField(
        "play.Move", related_name="+", help_text="The moves by which characters have ended this round for themselves."
    )

    def __str__(self) -> str:
        return f"Round {self.round}"

    @property
    def position(self) -> str:
        """Which fight and which round, for a button to name."""
        return f"{self.pk}-{self.round}"


class CombatantQuerySet(models.QuerySet["Combatant"]):
    def visible_to(self, user: User) -> "CombatantQuerySet":
        run_by_user = Q(fight__campaign__in=user.memberships.filter(role=Role.GM).values("campaign"))
        return self.filter(run_by_user | Q(fight__campaign__in=user.memberships.values("campaign"), hidden=False))

    def with_conditions(self) -> "CombatantQuerySet":
        """So that no place's `condition` takes a query."""
        return self.annotate(raw_condition=F("character__state__raw_condition"))

    def are_affected_by(self, move: Move) -> bool:
        """Whether it may pass the turn on in the order that the players see. Then their pages must hear of it."""
        conditions = map(restored, (move.before, move.after))
        before, after = ((each.round, each.is_down, each.priority) for each in conditions)
        return before != after and self.filter(character=move.character_id, hidden=False).exists()


class Extra(NamedTuple):
    """One of those who share a place, such as the third stormtrooper."""

    place: "Combatant"
    number: int
    condition: Condition

    @property
    def name(self) -> str:
        return f"{self.place} #{self.number}" if self.place.injuries[1:] else str(self.place)

    @property
    def is_down(self) -> bool:
        return self.condition.is_down

    def actor(self, book: Rulebook) -> Actor:
        place = self.place
        armor = {"energy": place.energy_armor, "physical": place.physical_armor}
        return Actor(Sheet(self.name, {STRENGTH: place.strength}), book, self.condition, protection=armor)

    def healed(self) -> "Extra":
        return self._replace(condition=Condition())


class Combatant(models.Model):
    """A place in the order: a character's, or that of extras who have a few codes and no sheet."""

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="combatants")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    initiative = models.IntegerField(null=True)
    roll = models.ForeignKey(
        "play.Roll", models.SET_NULL, null=True, related_name="combatants", help_text="That gave the initiative."
    )
    acted = models.BooleanField(default=False, help_text="In this round.")
    hidden = models.BooleanField(default=False, help_text="From the players.")

    # Of extras. Their codes are ratings, in pips.
    name = models.CharField(max_length=100, blank=True)
    perception = models.PositiveSmallIntegerField(default=0)
    strength = models.PositiveSmallIntegerField(default=0)
    energy_armor = models.PositiveSmallIntegerField(default=0)
    physical_armor = models.PositiveSmallIntegerField(default=0)
    injuries = models.JSONField(default=list, help_text="The wound and the stuns of each of them.")
    last_hit = models.JSONField(null=True, help_text="Whose `number` took it, and their injury `before` it.")
    hit_roll = models.ForeignKey(
        "play.Roll", models.SET_NULL, null=True, related_name="+", help_text="That hit, until it is taken back."
    )

    objects = CombatantQuerySet.as_manager()

    class Meta:
        # The party is there first, so it wins a tie.
        ordering = [F("initiative").desc(nulls_last=True), "id"]
        constraints = [models.UniqueConstraint(fields=["fight", "character"], name="one_place_each")]

    def __str__(self) -> str:
        return self.character.name if self.character else self.name

    @cached_property
    def condition(self) -> Condition:
        if hasattr(self, "raw_condition"):
            return restored(self.raw_condition or {})
        return State.of(self.character).condition if self.character else Condition()

    @property
    def extras(self) -> list[Extra]:
        conditions = (replace(restored(each), round=self.fight.round) for each in self.injuries)
        return [Extra(self, number, condition) for number, condition in enumerate(conditions, 1)]

    @property
    def likely_target(self) -> int:
        """The number of the extra who was hit last, while they stand, or else of the first who does."""
        last = self.last_hit["number"] if self.last_hit else None
        return min(self.extras, key=lambda extra: (extra.is_down, extra.number != last)).number

    @property
    def is_out(self) -> bool:
        """Of the fight, so that nobody waits for it."""
        if self.injuries:
            return all(restored(each).is_down for each in self.injuries)
        return self.condition.is_down

    @property
    def chooses_its_moment(self) -> bool:
        return self.condition.priority is not None

    @property
    def needs_initiative(self) -> bool:
        return self.initiative is None and not self.chooses_its_moment and not self.is_out

    @property
    def has_yet_to_act(self) -> bool:
        return not (self.acted or self.needs_initiative or self.is_out)

    def injure(self, extra: Extra, roll_id: int) -> None:
        """Of a condition, extras keep only this much: they have no powers, and make no death rolls."""
        condition = extra.condition
        injury: dict[str, Any] = {
            "wound": condition.wound,
            "stuns": condition.stuns,
            "knocked_out": condition.knocked_out,
        }
        self.last_hit = {"number": extra.number, "before": self.injuries[extra.number - 1]}
        self.hit_roll_id = roll_id
        self.injuries[extra.number - 1] = {name: value for name, value in injury.items() if value}

    def condition_for(self, member: Member) -> Condition:
        """A GM's character is shown to the players by its name and its initiative alone."""
        return self.condition if self.character and self.character.is_known_to(member) else Condition()

    def is_ahead(self) -> bool:
        """Whether its sheet has ended this round already, and so is in the next."""
        return bool(self.character) and self.fight.endings.filter(character=self.character, taken_back=False).exists()

    def is_managed_by(self, member: Member) -> bool:
        return self.character.is_managed_by(member) if self.character else member.is_gm
