"""The table's log: dice that the server threw, and notes of what happened in a scene or with no dice."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from random import Random, SystemRandom
from typing import Any, Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from campaigns.models import Campaign, Member, User
from campaigns.models.logged_roll import LoggedRoll, LogQuerySet
from campaigns.writes import Audience
from d6.dark_side import Lure
from d6.pools import Pool, Term, Working
from d6.rolls import NO_DICE, Throw, WildDie, exploding, throw
from d6.scene import Line, for_players, results
from play.models.fight import Fight
from play.models.state import LINES, Move

DICE: Random = SystemRandom()


class RollQuerySet(LogQuerySet["Roll"]):
    def read_by(self, member: Member) -> Self:
        """Each scene with its account, and its heading as the GM reads it."""
        theirs = {"gms_heading": F("move__summary")} if member.is_gm else {}
        return super().read_by(member).annotate(account=F("move__account"), **theirs)

    def of_dice(self) -> Self:
        """Without the notes."""
        return self.exclude(terms=[])

    def record(
        self,
        campaign: Campaign,
        who: str,
        label: str,
        working: Working,
        *,
        by: User,
        secret: bool = False,
        wild: bool = True,
        dice: Random = DICE,
        key: str = "",
        commit: bool = True,
        **details: Any,
    ) -> "Roll":
        """Throw a pool and log it. The caller holds the campaign's lock, and has checked the actor.

        If a player took back a roll with this `key`, its dice come again. A secret roll must be news to them.
        Without `commit`, the caller saves it.
        """
        if obstacle := working.obstacle:
            raise obstacle
        kept = self.filter(campaign=campaign, key=key, kept=True).first() if key and not secret else None
        seen = Throw((*kept.plain, *kept.spare), tuple(kept.wild)) if kept else NO_DICE
        thrown = throw(working.pool, dice, campaign.rules.wild if wild else WildDie.NONE, seen)
        if kept:
            self.filter(pk=kept.pk).update(kept=False)
            spare = seen.plain[len(thrown.plain) :]
            details |= {"spare": spare, "returned": kept.returned, "first_thrown_at": kept.thrown_at}
        details |= {"who": who, "label": label, "secret": secret, "actor": by, "key": key}
        return self._log(campaign, working, thrown, commit, **details)

    def keep(self) -> None:
        """A player is taking these back, so their dice wait for the same roll to be made again."""
        self.exclude(key="").update(kept=True)

    def release(self, campaign: Campaign) -> None:
        """A new scene begins, for which nobody may save a good roll. Dice that decide an injury can't be waited out."""
        if not self.filter(campaign=campaign, kept=True).exists():
            return
        same_move = self.filter(move=OuterRef("move")).exclude(outcome=[])
        harmless = Q(~Exists(same_move), outcome=[]) | Q(
            move__character__isnull=False, move__scene__script__kind__in=("attack", "power")
        )
        self.filter(harmless, campaign=campaign, kept=True).update(kept=False)

    def note(
        self, campaign: Campaign, who: str, label: str, outcome: Sequence[str], *, by: User, **details: Any
    ) -> "Roll":
        """Log what happened with no dice at all."""
        return self._log(campaign, Working(()), NO_DICE, who=who, label=label, outcome=outcome, actor=by, **details)

    def _log(self, campaign: Campaign, working: Working, thrown: Throw, commit: bool = True, **details: Any) -> "Roll":
        if "round" not in details:
            details["round"] = Fight.objects.running(campaign).values_list("round", flat=True).first()
        roll = self.model(
            campaign=campaign,
            terms=[[cause, amount.dice, amount.pips] for cause, amount in working.terms],
            plain=thrown.plain,
            wild=thrown.wild,
            removes=thrown.removes,
            **details,
        )
        if commit:
            roll.save()
        roll.publish()
        return roll


class Roll(LoggedRoll):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rolls")
    move = models.ForeignKey("play.Move", models.SET_NULL, null=True, related_name="rolls")
    round = models.PositiveIntegerField(null=True, help_text="Of the fight that was running.")

    terms = models.JSONField(help_text="[cause, dice, pips] each. A note has none.")
    outcome = models.JSONField(default=list, help_text="The harm or healing that came of it, a sentence each.")
    difficulty = models.PositiveIntegerField(null=True)
    lure = models.CharField(max_length=10, blank=True, choices=[(lure.value, lure.value) for lure in Lure])
    most_character_points = models.PositiveSmallIntegerField(default=0)

    plain = models.JSONField()
    wild = models.JSONField()
    removes = models.BooleanField(help_text="Whether a wild 1 takes the highest other die away.")
    bought = models.JSONField(default=list, help_text="[move, faces] for each Character Point's die.")
    returned = models.JSONField(default=list, help_text="The faces of each die taken back, next to be bought first.")

    key = models.TextField(blank=True, help_text="Who rolled for what. The same roll made again has the same key.")
    kept = models.BooleanField(default=False, help_text="A player took it back, and has yet to make it again.")
    spare = models.JSONField(default=list, help_text="Plain dice that were kept for it, and that its pool left over.")
    first_thrown_at = models.DateTimeField(null=True, help_text="Set if its dice are those of a roll taken back.")

    objects = RollQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [
            models.Index(fields=["campaign", "-id"], name="latest_rolls"),
            models.Index(fields=["campaign"], condition=Q(kept=True), name="kept_rolls"),
        ]

    def __str__(self) -> str:
        line = f"{self.who}: {self.label}" if self.is_note else self._dice_in_words()
        return " ".join((f"{line}.", *self.outcome)) if self.outcome else line

    def _dice_in_words(self) -> str:
        bought = f" with {len(self.bought)} CP" if self.bought else ""
        rolled = " ".join(filter(None, (self.label, self.code)))
        against = f" against {self.difficulty}, and {self.verdict}" if self.verdict else ""
        mishap = ", with a 1 on the wild die" if self.throw.is_mishap else ""
        return f"{self.who} rolls {rolled}{bought}: {self.total}{against}{mishap}"

    @cached_property
    def lines(self) -> list[Line]:
        """Of a scene that came by `read_by`: those that its reader may see."""
        lines = LINES.validate_python(getattr(self, "account", None) or [])
        return lines if hasattr(self, "gms_heading") else for_players(lines)

    @property
    def results(self) -> dict[str, str]:
        return results(self.lines)

    @property
    def heading(self) -> tuple[str, str]:
        """Who, and what."""
        who, _, what = getattr(self, "gms_heading", "").partition(": ") if self.lines else ("", "", "")
        return (who, what) if what else (self.who, self.label)

    @property
    def working(self) -> Working:
        return Working(tuple(Term(cause, Pool(dice, pips)) for cause, dice, pips in self.terms))

    @property
    def skill(self) -> str:
        return self.working.terms[0].cause

    @property
    def pool(self) -> Pool:
        return self.working.pool

    @property
    def is_note(self) -> bool:
        return not self.terms

    @property
    def is_of_real_dice(self) -> bool:
        """As release 0.1.0 logged a total to resist a hit."""
        return not (self.plain or self.wild or self.is_note)

    @property
    def code(self) -> str:
        return "" if self.is_note else "on real dice" if self.is_of_real_dice else str(self.pool)

    @property
    def in_brief(self) -> str:
        return f"{self.code}, {self.verdict}" if self.verdict else self.code

    @property
    def throw(self) -> Throw:
        return Throw(tuple(self.plain), tuple(self.wild), self.pool.pips, self.removes)

    @property
    def thrown_at(self) -> datetime:
        return self.first_thrown_at or self.created_at

    @property
    def bought_faces(self) -> list[int]:
        return [face for _, faces in self.bought for face in faces]

    @property
    def total(self) -> int:
        return self.throw.total + sum(self.bought_faces)

    @property
    def succeeded(self) -> bool | None:
        return None if self.difficulty is None else self.total >= self.difficulty

    @property
    def verdict(self) -> str:
        return "" if self.succeeded is None else "succeeds" if self.succeeded else "fails"

    @property
    def takes_a_character_point(self) -> bool:
        return len(self.bought) < self.most_character_points

    def conclude(self, outcome: Sequence[str]) -> None:
        """Add what came of it, which is known only once it has been logged."""
        self.outcome = outcome
        self.save(update_fields=["outcome"])
        if not self.secret:
            self.campaign.announce(f"{self.who}: {' '.join(outcome)}")

    def draw_a_die(self, dice: Random) -> list[int]:
        """A die that was taken back comes again as it fell, so that taking it back is no way to reroll it."""
        return self.returned.pop(0) if self.returned else list(exploding(dice))

    def add_die(self, move: Move, faces: list[int]) -> None:
        self.bought.append([move.pk, faces])
        self._save_dice(move)
        self.publish()

    def keep_die(self, move: Move) -> None:
        """A player is taking back the move that bought it."""
        self.returned[:0] = [faces for bought_by, faces in self.bought if bought_by == move.pk]
        self.save(update_fields=["returned"])

    def return_die(self, move: Move) -> None:
        self.bought = [die for die in self.bought if die[0] != move.pk]
        self._save_dice(move.first.latest())

    def _save_dice(self, settled_by: Move) -> None:
        self.save(update_fields=["bought", "returned"])
        if settled_by.first.stake:  # its outcome may stand under another of the move's rolls
            Roll.objects.filter(move=self.move_id).exclude(outcome=[]).update(outcome=settled_by.outcome)
            self.refresh_from_db(fields=["outcome"])
        if self.combatants.update(initiative=self.total):
            self.campaign.write.played(audience=Audience.of(secret=self.secret), every_sheet=True)
