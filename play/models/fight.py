"""A fight that the GM is running or has prepared: its round, and who is in it. `play.fights` changes it."""

from collections.abc import Sequence

from django.db import models
from django.db.models import F, Q

from campaigns.models import Campaign, Member, Role, User
from characters.models import Character
from d6.condition import Condition
from d6.fighters import Order
from play.models.state import Move, Standing, restored

MOST_EXTRAS = 20


class FightQuerySet(models.QuerySet["Fight"]):
    def running(self, campaign: Campaign | int) -> "FightQuerySet":
        return self.filter(campaign=campaign, name="")

    def prepared(self, campaign: Campaign | int) -> "FightQuerySet":
        return self.filter(campaign=campaign).exclude(name="").order_by("name", "id")


class Fight(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100, blank=True, help_text="Of an encounter that is prepared. Blank if running.")
    round = models.PositiveIntegerField(default=1)
    follows = models.ForeignKey(
        Move, models.SET_NULL, null=True, related_name="+", help_text="The last move before it."
    )

    objects = FightQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign"], condition=Q(name=""), name="one_fight_runs")]

    def __str__(self) -> str:
        return self.name or f"Round {self.round}"

    @property
    def position(self) -> str:
        """Which fight and which round, for a button to name."""
        return f"{self.pk}-{self.round}"


class CombatantQuerySet(models.QuerySet["Combatant"]):
    def in_play(self) -> "CombatantQuerySet":
        """A character who is retired leaves the order, but a squad that was made of them stays."""
        return self.filter(Q(character=None) | Q(size__gt=0) | Q(character__status=Character.Status.ACTIVE))

    def fighting(self, campaign: Campaign | int) -> "CombatantQuerySet":
        return self.in_play().filter(fight__campaign=campaign, fight__name="")

    def visible_to(self, user: User) -> "CombatantQuerySet":
        run_by_user = Q(fight__campaign__in=user.memberships.filter(role=Role.GM).values("campaign"))
        shown = Q(fight__campaign__in=user.memberships.values("campaign"), fight__name="", hidden=False)
        return self.filter(run_by_user | shown)

    def are_affected_by(self, move: Move) -> bool:
        """Whether it may pass the turn on in the order that the players see. Then their pages must hear of it."""
        conditions = map(restored, (move.before, move.after))
        before, after = ((each.round, each.next_turn, each.priority) for each in conditions)
        return (
            before != after
            and self.fighting(move.campaign_id).filter(character=move.character_id, hidden=False).exists()
        )


class Combatant(models.Model):
    """A place in the order: a character's or a GM's ship's, or with a `size` that of so many extras like them."""

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="combatants")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    ship = models.ForeignKey("play.Ship", models.CASCADE, null=True, related_name="+")
    size = models.PositiveSmallIntegerField(default=0)
    hidden = models.BooleanField(default=False, help_text="From the players.")
    friendly = models.BooleanField(default=False, help_text="One of the GM's, on the party's side.")
    order = models.CharField(
        max_length=10, choices=[(each.value, each.value) for each in Order], default=Order.REACT.value
    )

    initiative = models.IntegerField(null=True)
    precedence = models.PositiveBigIntegerField(default=0, help_text="The higher wins a tie.")
    roll = models.ForeignKey(
        "play.Roll", models.SET_NULL, null=True, related_name="combatants", help_text="That gave the initiative."
    )

    # Of extras who have no sheet. Their codes are ratings, in pips.
    name = models.CharField(max_length=100, blank=True)
    perception = models.PositiveSmallIntegerField(default=0)
    strength = models.PositiveSmallIntegerField(default=0)
    dexterity = models.PositiveSmallIntegerField(default=0)
    damage = models.PositiveSmallIntegerField(default=0, help_text="Of their blasters.")
    energy_armor = models.PositiveSmallIntegerField(default=0)
    physical_armor = models.PositiveSmallIntegerField(default=0)

    objects = CombatantQuerySet.as_manager()

    members: Sequence[Standing] = ()  # a `Roster` fills it
    has_fallen = False  # despite a power that is up, which takes the sheet to tell

    class Meta:
        # The party is there first, so it wins a tie that nothing else breaks.
        ordering = [F("initiative").desc(nulls_last=True), "-precedence", "id"]
        constraints = [
            models.UniqueConstraint(fields=["fight", "character"], condition=Q(size=0), name="one_place_each")
        ]

    def __str__(self) -> str:
        return str(self.character or self.ship or self.name)

    @property
    def key(self) -> str:
        return f"squad-{self.pk}" if self.size else f"ship-{self.ship_id}" if self.ship_id else str(self.character_id)

    @property
    def is_party(self) -> bool:
        return self.character is not None and self.character.kind == Character.Kind.PLAYER and not self.size

    @property
    def is_friendly(self) -> bool:
        return self.friendly or self.is_party

    @property
    def condition(self) -> Condition:
        """That of whichever of them acts next."""
        if len(self.members) == 1:  # a hindrance is slow to work out
            return self.members[0].condition
        return min((member.condition for member in self.members), key=lambda each: each.hindrance, default=Condition())

    @property
    def is_out(self) -> bool:
        """Of the fight, so that nobody waits for it."""
        return self.has_fallen or self.condition.is_down

    @property
    def chooses_its_moment(self) -> bool:
        return self.condition.priority is not None

    @property
    def needs_initiative(self) -> bool:
        return self.initiative is None and not self.chooses_its_moment and not self.is_out

    @property
    def has_yet_to_act(self) -> bool:
        return self.condition.next_turn is not None and not (self.needs_initiative or self.has_fallen)

    def condition_for(self, member: Member) -> Condition:
        """One of the GM's is shown to the players by its name and its initiative alone."""
        return self.condition if member.is_gm or self.is_party else Condition()

    def is_managed_by(self, member: Member) -> bool:
        return self.character.is_managed_by(member) if self.character and not self.size else member.is_gm


class Extra(Standing):
    """One of a squad or a flight, such as the third stormtrooper."""

    place = models.ForeignKey(Combatant, models.CASCADE, related_name="extras")
    number = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.place} #{self.number}" if self.place.size > 1 or self.number > 1 else str(self.place)
