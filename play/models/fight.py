"""A fight that the GM is running: its round, and who acts when. `play.fights` changes it."""

from functools import cached_property

from django.db import models
from django.db.models import F, Q

from campaigns.models import Campaign, Member, Role, User
from characters.models import Character
from d6.condition import Condition
from d6.wounds import Wound
from play.models.state import Move, State, restored


class Fight(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    round = models.PositiveIntegerField(default=1)
    endings = models.ManyToManyField(
        "play.Move", related_name="+", help_text="The moves by which characters have ended this round for themselves."
    )

    def __str__(self) -> str:
        return f"Round {self.round}"


class CombatantQuerySet(models.QuerySet["Combatant"]):
    def visible_to(self, user: User) -> "CombatantQuerySet":
        run_by_user = Q(fight__campaign__in=user.seats.filter(role=Role.GM).values("campaign"))
        return self.filter(run_by_user | Q(fight__campaign__in=user.seats.values("campaign"), hidden=False))

    def with_conditions(self) -> "CombatantQuerySet":
        """So that no place's `condition` takes a query."""
        return self.annotate(raw_condition=F("character__state__raw_condition"))

    def are_stirred_by(self, move: Move) -> bool:
        """Whether it may pass the turn on in the order that the players see. Then their pages must hear of it."""
        before, after = (
            (each.round, each.wound is Wound.KILLED, each.priority) for each in map(restored, (move.before, move.after))
        )
        return before != after and self.filter(character=move.character_id, hidden=False).exists()


class Combatant(models.Model):
    """A place in the order: a character's, or that of extras who have only a name and a Perception code."""

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="combatants")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=100, blank=True)
    perception = models.PositiveSmallIntegerField(default=0)
    initiative = models.IntegerField(null=True)
    roll = models.ForeignKey(
        "play.Roll", models.SET_NULL, null=True, related_name="combatants", help_text="That gave the initiative."
    )
    acted = models.BooleanField(default=False, help_text="In this round.")
    hidden = models.BooleanField(default=False, help_text="From the players.")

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
    def chooses_its_moment(self) -> bool:
        return self.condition.priority is not None

    @property
    def needs_initiative(self) -> bool:
        return self.initiative is None and not self.chooses_its_moment and self.condition.wound is not Wound.KILLED

    @property
    def has_yet_to_act(self) -> bool:
        return not (self.acted or self.needs_initiative or self.condition.wound is Wound.KILLED)

    def condition_for(self, member: Member) -> Condition:
        """A GM's character is shown to the players by its name and its initiative alone."""
        return self.condition if self.character and self.character.is_known_to(member) else Condition()

    def is_ahead(self) -> bool:
        """Whether its sheet has ended this round already, and so is in the next."""
        return bool(self.character) and self.fight.endings.filter(character=self.character, taken_back=False).exists()

    def is_managed_by(self, member: Member) -> bool:
        return self.character.is_managed_by(member) if self.character else member.is_gm
