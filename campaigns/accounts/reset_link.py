from datetime import datetime, timedelta

from django.db import models, transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaigns.models.invitation import new_token
from campaigns.models.user import User
from campaigns.refusal import Code, Refusal

MAILED_LASTS = timedelta(hours=1)
HANDED_OVER_LASTS = timedelta(hours=48)
MOST_MAILED = 3  # open at once, and so in an hour
DEAD = "This link has been used, withdrawn or has expired. Ask for a new one."


class ResetLinkQuerySet(models.QuerySet["ResetLink"]):
    def open(self) -> "ResetLinkQuerySet":
        return self.filter(expires_at__gt=timezone.now())

    @transaction.atomic
    def from_host(self, user: User, *, by: User) -> "ResetLink":
        User.objects.lock_hosts(by=by)
        return self.hand_over(user)

    @transaction.atomic
    def hand_over(self, user: User) -> "ResetLink":
        """A link to pass on in person. It replaces the last one."""
        user.require_not_demo()
        if not user.is_active:
            raise Refusal(f"{user} is suspended. A host must let them back in first.", code=Code.UNAVAILABLE)
        self.filter(user=user, by_mail=False).delete()
        return self._issue(user, timezone.now() + HANDED_OVER_LASTS, by_mail=False)

    @transaction.atomic
    def to_mail(self, name_or_address: str) -> list["ResetLink"]:
        """One for each account that is meant, unless it has been sent enough. The earlier ones go on working."""
        meant = Q(username__iexact=name_or_address) | Q(email__iexact=name_or_address)
        users = User.objects.filter(meant, is_active=True).exclude(email="").order_by("id")
        return [
            self._issue(user, timezone.now() + MAILED_LASTS, by_mail=True)
            for user in users.select_for_update(no_key=True)
            if self.open().filter(user=user, by_mail=True).count() < MOST_MAILED
        ]

    def _issue(self, user: User, expires_at: datetime, *, by_mail: bool) -> "ResetLink":
        self.filter(user=user, expires_at__lte=timezone.now()).delete()
        return self.create(user=user, expires_at=expires_at, by_mail=by_mail)


class ResetLink(models.Model):
    """Lets whoever has it choose an account's password, once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="reset_links")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    by_mail = models.BooleanField()
    expires_at = models.DateTimeField()

    objects = ResetLinkQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Reset link for {self.user}"

    def get_absolute_url(self) -> str:
        return reverse("reset_password", args=[self.token])

    @transaction.atomic
    def use(self, password: str) -> User:
        # Locked, so that of two who use it at once, the second finds it gone.
        user = User.objects.select_for_update(no_key=True).get(pk=self.user_id)
        if not ResetLink.objects.open().filter(pk=self.pk).exists():
            raise Refusal(DEAD, code=Code.GONE)
        user.change_password(password)
        return user
