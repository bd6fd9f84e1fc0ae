from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from django.db import models

from campaigns import batch
from campaigns.models import Member, User
from campaigns.refusal import Code, Refusal, require_reason
from characters.models import Character, Currency, Entry
from mettle.limits import against_step
from mettle.sheet import Ability, Sheet


class PurchaseQuerySet(models.QuerySet["Purchase"]):
    def waiting(self) -> "PurchaseQuerySet":
        return self.filter(entry=None)

    def before_the_gm(self, campaign_id: int) -> "PurchaseQuerySet":
        return self.waiting().filter(character__campaign=campaign_id, character__status=Character.Status.ACTIVE)

    def drop_stranded(self, by: User) -> None:
        """Withdraw the requests whose earlier step an undo or a correction has taken. The caller holds the lock."""
        kept = list[Purchase]()
        with batch.collect():
            for purchase in self.waiting().select_related("character__owner"):
                student = purchase.character
                if purchase.follows(kept) or Sheet.of(student)[purchase.ability] >= purchase.rank - 1:
                    kept.append(purchase)
                else:
                    batch.delete(Purchase, id=purchase.pk)
                    student.tell(f"{purchase} is withdrawn, since {student} has lost the step before it.", unless=by)


class Purchase(models.Model):
    """One step of a Talent, a Skill or a Spell. It is a request until it has an entry, and deleted if it gets none."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="purchases")
    teacher = models.ForeignKey(Character, models.RESTRICT, null=True, related_name="+")
    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=120)
    rank = models.PositiveIntegerField(help_text="After the step.")
    price = models.PositiveIntegerField(help_text="In XP, as it was when asked for.")
    entry = models.OneToOneField(Entry, models.RESTRICT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = PurchaseQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.ability.at(self.rank) + (f" from {self.teacher}" if self.teacher else "")

    @property
    def ability(self) -> Ability:
        return Ability(self.kind, self.name)

    def obstacles(self) -> list[str]:
        """Why it can't be approved as things stand."""
        student, teacher = self.character, self.teacher
        if teacher and not student.apprenticeships.open_for_study().filter(teacher=teacher).exists():
            return [f"{teacher} no longer teaches {student}."]
        against = list(against_step(self.ability, self.rank, Sheet.of(student), Sheet.of(teacher) if teacher else None))
        if (held := student.balances()[Currency.XP]) < self.price:
            against.append(f"This takes {self.price} XP, and {student} has {held}.")
        return against

    def follows(self, waiting: Iterable["Purchase"]) -> "Purchase | None":
        """Of these requests, the one that must be approved just before it."""
        step_before = (self.character_id, self.ability, self.rank - 1)
        return next((each for each in waiting if (each.character_id, each.ability, each.rank) == step_before), None)

    def approve(self, *, by: User) -> None:
        with self._changing(by, Member.require_gm):
            self.character.require_active()
            if obstacles := self.obstacles():
                raise Refusal(*obstacles)
            self.pay(by)

    def pay(self, by: User) -> None:
        """The caller holds the campaign's lock, and has found no obstacle."""
        student, cost = self.character, {Currency.XP: -self.price}
        self.entry = Entry.objects.record(
            student, Entry.Kind.PURCHASE, f"Learned {self}", by=by, amounts=cost, values={self.ability: self.rank}
        )
        self.save()
        student.tell(f"{student} learned {self}, for {self.price} XP.", unless=by, routine=True)
        if student.kind == Character.Kind.PLAYER:
            student.campaign.announce(f"{student} learned {self}.")

    def decline(self, *, by: User, reason: str) -> None:
        with self._changing(by, Member.require_gm):
            require_reason(reason)
            self.character.tell(f"Declined: {self._drop()}. {reason}", unless=by)

    def withdraw(self, *, by: User) -> None:
        with self._changing(by, self.character.require_manager):
            self.character.tell(f"The GM withdrew {self._drop()}.", unless=by)

    def _drop(self) -> str:
        """Delete it, with the requests that would have built on it, and say what went."""
        same = self.character.purchases.waiting().filter(kind=self.kind, name=self.name, pk__gte=self.pk)
        built_on_it = Sheet.of(self.character)[self.ability] < self.rank
        gone = same if built_on_it else same.filter(pk=self.pk)
        words = ", and then ".join(map(str, gone))
        gone.delete()
        return words

    @contextmanager
    def _changing(self, by: User, permit: Callable[[Member], None]) -> Iterator[None]:
        with self.character.changing(by) as member:
            permit(member)
            if not Purchase.objects.waiting().filter(pk=self.pk).exists():
                raise Refusal(f"{self} is no longer waiting.", code=Code.ALREADY_DONE)
            yield
