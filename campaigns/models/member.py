from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.db.models import Q
from django.urls import reverse

from campaigns import batch
from campaigns.models.chronicle import Event
from campaigns.models.user import User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience, current_write


class Role(models.TextChoices):
    PLAYER = "player", "Player"
    GM = "gm", "GM"


class Member(models.Model):
    """A user's seat in a campaign. What hangs from the seat goes back to the GM when it is given up."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    joined_at = models.DateTimeField(auto_now_add=True)
    news_revision = models.UUIDField(default=uuid4, help_text="New whenever they read news. It keys their badges.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM

    def require_gm(self) -> None:
        if not self.is_gm:
            raise PermissionDenied("Only a GM of this campaign can do that.")

    def tell(self, text: str, *, url: str, routine: bool = False) -> None:
        """Routine news asks for nothing and surprises nobody. It comes as seen, and so stays off the badge."""
        notice = Notice(member=self, text=text, url=url, seen=routine)

        def declare() -> None:
            write = current_write(self.campaign_id)
            write.changed(audience=Audience.of(secret=self.is_gm))
            write.notices.append(notice)

        batch.save(notice)
        batch.then(declare)

    def read_notices(self, *, at_least: int) -> list["Notice"]:
        """The latest news, with all that is unseen. From now on it counts as seen."""
        notices = list(self.notices.filter(Q(seen=False) | Q(pk__in=self.notices.values("pk")[:at_least])))
        if read := [notice.pk for notice in notices if not notice.seen]:
            with transaction.atomic():  # waiting for a write that is changing some of them could deadlock
                free = Notice.objects.filter(pk__in=read).select_for_update(skip_locked=True)
                Notice.objects.filter(pk__in=free.values("pk")).update(seen=True)
            self.renew_badges()
        return notices

    def renew_badges(self) -> None:
        """Call it after marking news as seen. That changes nobody else's pages, so it needs no lock."""
        self.news_revision = uuid4()
        Member.objects.filter(pk=self.pk).update(news_revision=self.news_revision)

    def change_role(self, role: Role, *, by: User) -> None:
        with self.campaign.changing_for_all(by) as write:
            if role != Role.GM:
                self._require_another_gm()
                self._close_invitations_seen_as_gm()
                self.notices.filter(member__role=Role.GM).delete()  # a GM's news may name secrets
            self.campaign.members.filter(pk=self.pk).update(role=role)
            self.role, write.members = role, {}

    def remove(self, *, by: User) -> None:
        """Leave, or as a GM remove someone. Their characters stay, in the GM's keeping."""
        with self.campaign.locked() as write:
            write.changed_for_all()
            if by != self.user:
                self.campaign.require_gm(by)
                # Or they could walk back in through the link that brought them.
                self.campaign.invitations.close()
            self._require_another_gm()
            self._close_invitations_seen_as_gm()
            kept = list(self.characters.active())
            self.user.past_campaigns.add(self.campaign)
            self.delete()
            write.members = {}
            self.campaign.chronicle(Event.Kind.LEFT, "left the table.", by=self.user)
            for character in kept:
                # It names no member, so that deleting an account leaves no name behind.
                news = f"{character}'s player has left. You keep the sheet, and it gets awards until you retire it."
                self.campaign.tell_gms(news, url=reverse("manage", args=[character.pk]), unless=by)

    def _close_invitations_seen_as_gm(self) -> None:
        """A GM sees them all, and could let anyone in by one."""
        if self.is_gm:
            self.campaign.invitations.close()

    def _require_another_gm(self) -> None:
        if not self.campaign.members.filter(role=Role.GM).exclude(pk=self.pk).exists():
            text = "A campaign needs a GM. Make someone else a GM first, or delete the campaign."
            raise Refusal(text, code=Code.LAST_IN_CHARGE)


class Notice(models.Model):
    """News for one member, such as the outcome of a request."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="notices")
    text = models.TextField()
    url = models.CharField(max_length=200)
    seen = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["member", "seen", "url"], name="notices_by_page")]

    def __str__(self) -> str:
        return self.text
