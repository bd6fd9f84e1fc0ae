import secrets
from datetime import timedelta

from django.conf import settings
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from campaigns.models.campaign import Campaign
from campaigns.models.chronicle import Event
from campaigns.models.member import Role
from campaigns.models.user import User
from campaigns.refusal import Code, Refusal

USUAL_DAYS = 7


def new_token() -> str:
    return secrets.token_urlsafe(24)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(closed=False, expires_at__gt=timezone.now())

    def close(self) -> None:
        self.update(closed=True)

    def to_campaign(self, campaign: Campaign, *, by: User, role: Role, days: int = USUAL_DAYS) -> "Invitation":
        with campaign.changing(by) as member:
            member.require_gm()
            if by.is_demo and settings.PUBLIC_URL and not settings.OPEN_SIGN_UP:
                text = "The demo's accounts can't invite anyone to a public site where sign-up is closed."
                raise Refusal(text, code=Code.UNAVAILABLE)
            return self._issue(Invitation.Grants(role), days, campaign=campaign)

    @transaction.atomic
    def to_account(self, *, by: User) -> "Invitation":
        User.objects.lock_hosts(by=by)
        return self._issue(Invitation.Grants.ACCOUNT, USUAL_DAYS)

    def for_first_host(self) -> "Invitation | None":
        """The link that creates the host's account, for as long as there is no host."""
        unused = self.open().filter(grants=Invitation.Grants.HOST)
        if User.objects.hosts().exists():
            unused.close()
            return None
        return unused.first() or self._issue(Invitation.Grants.HOST, USUAL_DAYS)

    def _issue(self, grants: "Invitation.Grants", days: int, campaign: Campaign | None = None) -> "Invitation":
        return self.create(grants=grants, campaign=campaign, expires_at=timezone.now() + timedelta(days=days))


class Invitation(models.Model):
    """A link that lets someone sign up. A players' link serves the whole table; the others work once."""

    class Grants(models.TextChoices):
        PLAYER = "player", "Players"
        GM = "gm", "One co-GM"
        ACCOUNT = "account", "One account"
        HOST = "host", "The host"

    token = models.CharField(max_length=64, unique=True, default=new_token)
    grants = models.CharField(max_length=10, choices=Grants)
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="invitations")
    expires_at = models.DateTimeField()
    closed = models.BooleanField(default=False, help_text="Revoked, or used up.")

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Invitation for {self.get_grants_display()}"

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.token])

    def require_open(self) -> None:
        if self.closed:
            raise Refusal("This invitation has been used or withdrawn. Ask for a new link.", code=Code.GONE)
        if self.expires_at <= timezone.now():
            raise Refusal("This invitation has expired. Ask for a new link.", code=Code.GONE)
        # Or someone who is suspended could come back under a new name, by a link of their own.
        if self.campaign and not self.campaign.members.filter(role=Role.GM, user__is_active=True).exists():
            raise Refusal("This invitation is on hold. Ask this site's host.", code=Code.UNAVAILABLE)

    @transaction.atomic
    def accept(self, user: User) -> None:
        """Let the user in. A new user is saved here, so that a dead link makes no account."""
        if campaign := self.campaign:
            with campaign.locked() as write:
                write.changed_for_all()
                self._use(user)
                self._join(user, campaign)
        else:
            self._use(user)

    def revoke(self, *, by: User) -> None:
        if self.campaign:
            self.campaign.require_gm(by)
        else:
            by.require_host()
        self.closed = True
        self.save(update_fields=["closed"])

    def _use(self, user: User) -> None:
        # Locked, so that two people can't both spend a link that works once.
        self.refresh_from_db(from_queryset=Invitation.objects.select_for_update())
        self.require_open()
        if self.grants == self.Grants.HOST:
            user.require_not_demo()
            user.is_superuser = True
            user.save(update_fields=["is_superuser"] if user.pk else None)
        elif not user.pk:
            user.save()
        self.closed = self.grants != self.Grants.PLAYER
        self.save(update_fields=["closed"])

    def _join(self, user: User, campaign: Campaign) -> None:
        member, joined = campaign.members.get_or_create(user=user, defaults={"role": self.grants})
        if self.grants == Role.GM and not member.is_gm:
            member.role = Role.GM
            member.save(update_fields=["role"])
            campaign.write.members = {}
        if joined:
            campaign.chronicle(Event.Kind.JOINED, f"joined the table{' as a GM' if member.is_gm else ''}.", by=user)
        if joined and campaign.solo:
            campaign.solo = False
            campaign.house_rules["automatic_approval"] = False
            campaign.save(update_fields=["solo", "house_rules"])
            text = "A second person joined a lone player's game, so the GM approves training from now on."
            campaign.chronicle(Event.Kind.RULES_CHANGED, text, by=user)
