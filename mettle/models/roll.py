from dataclasses import asdict
from functools import cached_property
from random import Random, SystemRandom
from typing import NamedTuple

from django.db import models

from campaigns.models import Member, User
from campaigns.models.logged_roll import LoggedRoll, LogQuerySet
from campaigns.refusal import Code, Refusal
from characters.models import Character
from mettle.dice import Side, contest
from mettle.sheet import TRAITS, Ability, Sheet

DICE: Random = SystemRandom()


class Attempt(NamedTuple):
    """Who rolls, and with what."""

    character: Character
    trait: str
    ability: Ability | None = None
    unskilled: bool = False

    def side(self) -> Side:
        sheet = Sheet.of(self.character)
        if self.trait not in TRAITS or (self.ability and self.ability not in sheet.talents | sheet.skills):
            raise Refusal(f"That is not on {self.character}'s sheet to roll. Reload the page.", code=Code.UNKNOWN_NAME)
        return Side.of(sheet, self.trait, self.ability, unskilled=self.unskilled)


class RollQuerySet(LogQuerySet["Roll"]):
    def test(self, attempt: Attempt, *, by: User, secret: bool = False, dice: Random = DICE) -> "Roll":
        with attempt.character.locked(by) as member:
            attempt.character.require_manager(member)
            attempt.character.require_active()
            side = attempt.side().thrown(dice)
            return self._log(member, side.what, [side], secret)

    def contest(
        self, first: Attempt, second: Attempt, *, by: User, secret: bool = False, dice: Random = DICE
    ) -> "Roll":
        """A player sets their own character against one of the party. A GM sets anyone against anyone."""
        with first.character.locked(by) as member:
            first.character.require_manager(member)
            first.character.require_active()
            rivals = member.campaign.characters.visible_to(by).active().exclude(pk=first.character.pk)
            if not rivals.filter(pk=second.character.pk).exists():
                text = f"Choose someone else who is in play for {first.character} to contend with."
                raise Refusal(text, code=Code.INVALID)
            sides = contest(first.side(), second.side(), dice)
            return self._log(member, f"contest with {second.character}", list(sides), secret)

    def _log(self, member: Member, label: str, sides: list[Side], secret: bool) -> "Roll":
        if secret:
            member.require_gm()
        stored = [asdict(side) for side in sides]
        roll = self.create(
            campaign=member.campaign, actor=member.user, who=sides[0].who, label=label, sides=stored, secret=secret
        )
        roll.publish()
        return roll


class Roll(LoggedRoll):
    """A test, which has one side, or a contest, which has two."""

    sides = models.JSONField(help_text="Each a `Side`: who, what, score, multiplier and dice.")

    objects = RollQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["campaign", "-id"], name="latest_mettle_rolls")]

    def __str__(self) -> str:
        first = self.throws[0]
        if not self.is_contest:
            working = f"{first.die} × {first.multiplier} = {self.total} against {first.score}"
            return f"{self.who} tests {self.label}: {working}, and {self.in_brief}"
        ours, theirs = (side.standing(side.die)[0] for side in self.throws)
        tie = ", on the higher die" if ours == theirs else ""
        return f"{self.who} {'wins' if self.succeeded else 'loses'} a {self.label}, {ours} to {theirs}{tie}"

    @cached_property
    def throws(self) -> list[Side]:
        return [Side(**side | {"dice": tuple(side["dice"])}) for side in self.sides]

    @property
    def is_contest(self) -> bool:
        return len(self.sides) > 1

    @property
    def succeeded(self) -> bool:
        """For the first side."""
        if not self.is_contest:
            return self.throws[0].passes
        ours, theirs = (side.standing(side.die) for side in self.throws)
        return ours > theirs

    @property
    def total(self) -> int:
        first = self.throws[0]
        return first.standing(first.die)[0] if self.is_contest else first.die * first.multiplier

    @property
    def in_brief(self) -> str:
        """A contest's label ends in the rival's name, so a bare "wins" after it would seem to be theirs."""
        if self.is_contest:
            return f"won by {self.throws[0 if self.succeeded else 1].who}"
        return "passes" if self.succeeded else "fails"
