"""Mettle's side of `characters.sheet.game`, and what its parts of the shared pages show."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.expressions import Combinable

from campaigns.games import GameName
from campaigns.models import Campaign, Member, User
from characters.models import Character, Currency, Entry
from characters.sheet.game import Sheets
from characters.sheet.secrets import Secrets
from d6.stats import Stat
from mettle.learning import Tuition
from mettle.limits import against_sheet, against_step
from mettle.models import Purchase
from mettle.sheet import Ability, Kind, Sheet, Trait


class Mettle:
    name: str = GameName.METTLE
    points = Currency.XP
    usual_award = "The house rules say what a step of a Talent or a Skill costs."
    currencies: Sequence[Currency] = (Currency.XP,)
    entry_kinds: Sequence[Entry.Kind] = tuple(
        map(Entry.Kind, ("opening", "correction", "adjustment", "award", "purchase", "undo"))
    )
    stat_types: Mapping[str, type[Stat]] = {kind: Trait if kind == Kind.TRAIT else Ability for kind in Kind}
    lore: Sequence[str] = ()

    sheet = staticmethod(Sheet.of)
    tuition = staticmethod(Tuition)

    def first_rules(self, chosen: object, solo: bool) -> dict[str, Any]:
        """Mettle's are a row of their own, made when they are first changed."""
        return {}

    def settle(self, campaign: Campaign, by: User, touched: Collection[int] | None) -> None:
        """Only this happens by itself in Mettle."""
        if touched:
            Purchase.objects.filter(character__in=touched).drop_stranded(by)

    def waiting(self, campaign_id: int) -> QuerySet[Any]:
        return Purchase.objects.before_the_gm(campaign_id)

    def requests(self, member: Member) -> list[Purchase]:
        waiting = Purchase.objects.before_the_gm(member.campaign_id).select_related("character", "teacher")
        return list(waiting.prefetch_related("character__stat_rows", "character__balance_rows")) if member.is_gm else []

    def review(self, character: Character, member: Member) -> dict[str, Any]:
        return {"sheet": Sheet.of(character)}

    def secrets(self, character: Character, member: Member) -> Secrets:
        return Secrets()

    def prerequisites(self, campaign: Campaign) -> "PurchasePrerequisites":
        return PurchasePrerequisites(campaign)


class PurchasePrerequisites:
    teacher: Combinable = Subquery(Purchase.objects.filter(entry=OuterRef("pk")).values("teacher"))

    def __init__(self, campaign: Campaign) -> None:
        self._purchases = {each.entry_id: each for each in Purchase.objects.filter(character__campaign=campaign)}

    def are_lost(self, entry: Entry, was: Sheets, would_be: Sheets) -> bool:
        return bool(entry.raw_changes and self._against(entry, would_be) - self._against(entry, was))

    def require_restorable(self, stat: Stat) -> None:
        """Skills and Spells are named freely, so any of them can come back."""

    def _against(self, entry: Entry, sheets: Sheets) -> set[str]:
        def sheet(pk: int) -> Sheet:
            return Sheet(sheets[pk].name, sheets[pk].stats)

        student = sheet(entry.character_id)
        if bought := self._purchases.get(entry.pk):
            teacher = sheet(bought.teacher_id) if bought.teacher_id else None
            return set(against_step(bought.ability, bought.rank, student, teacher))
        return set(against_sheet(student.with_ranks({change.stat: change.after for change in entry.changes})))
