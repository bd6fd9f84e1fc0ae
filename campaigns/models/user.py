import secrets
from typing import ClassVar

from django.conf import settings
from django.contrib.auth import models as auth
from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.db.models.functions import Upper

from campaigns.refusal import Code, Refusal

LONGEST_NAME = 150
NAMELESS = "a former member"
ONLY_THE_HOST = "Only this site's host can do that."


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # A phone's keyboard capitalizes the first letter unasked.
        return self.get(username__iexact=username)

    def accounts(self) -> "models.QuerySet[User]":
        return self.filter(stands_in_for="").order_by(Upper("username"))

    def named(self, name: str) -> "User | None":
        return self.accounts().filter(username__iexact=User.normalize_username(name.strip())).first()

    def hosts(self) -> "models.QuerySet[User]":
        return self.filter(is_superuser=True, is_active=True).order_by("id")

    def lock_hosts(self, *, by: "User") -> list["User"]:
        """The hosts, of whom `by` must be one. None of them loses the role until the transaction ends."""
        hosts = list(self.hosts().select_for_update(no_key=True))
        if by not in hosts:
            raise PermissionDenied(ONLY_THE_HOST)
        return hosts

    def stand_in(self, name: str) -> "User":
        """Someone for an imported ledger to name, who has no account here. The name stays free for anyone to take."""
        shown = " ".join(name.split())[:LONGEST_NAME] or NAMELESS
        return self.create_user(unclaimable_username(), stands_in_for=shown, is_active=False)


def unclaimable_username() -> str:
    return f"~{secrets.token_hex(16)}"  # no form accepts a tilde


class User(auth.AbstractUser):
    """An account. Being a GM is a role in a campaign, and is not kept here."""

    stands_in_for = models.CharField(
        max_length=LONGEST_NAME, blank=True, help_text="The name to show, where this is no account but a stand-in."
    )
    is_demo = models.BooleanField(default=False)
    past_campaigns = models.ManyToManyField(
        "campaigns.Campaign", related_name="+", help_text="Those it has left, where its name may still be written."
    )

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Upper("username"), name="username_ignores_case", violation_error_message="That name is taken."
            ),
            models.CheckConstraint(
                condition=models.Q(stands_in_for="") | models.Q(is_active=False), name="stand_ins_never_sign_in"
            ),
        ]

    def __str__(self) -> str:
        return self.stands_in_for or self.username

    @property
    def is_host(self) -> bool:
        """The host looks after accounts, and has no say in other people's campaigns."""
        return self.is_superuser

    @property
    def may_sign_in(self) -> bool:
        return self.is_active and not (self.is_demo and settings.PUBLIC_URL and not settings.PUBLIC_DEMO)

    def require_host(self) -> None:
        if not self.is_host:
            raise PermissionDenied(ONLY_THE_HOST)

    def require_not_demo(self) -> None:
        if self.is_demo:
            raise Refusal(f"{self} is one of the demo's accounts, and can't be used for that.", code=Code.UNAVAILABLE)

    @transaction.atomic
    def change_password(self, password: str) -> None:
        """Every session and known browser is tied to the old one, and ends with it. So does every token."""
        self.require_not_demo()
        self.set_password(password)
        self.save(update_fields=["password"])
        self.tokens.all().delete()  # whoever knew the old password could have made one
        self.reset_links.all().delete()
        self.subscriptions.exclude(endpoint="").delete()  # a lost phone would go on showing the news

    @transaction.atomic
    def change_email(self, address: str) -> None:
        self.email = address
        self.save(update_fields=["email"])
        self.reset_links.filter(by_mail=True).delete()

    def anonymize(self) -> None:
        """Delete the account, but for a bare row for ledgers to point at. What would cascade from the row goes."""
        for relation in self._meta.get_fields(include_hidden=True):
            if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.CASCADE:
                models.QuerySet(relation.field.model).filter(**{relation.field.name: self}).delete()
        blank = User(pk=self.pk, username=unclaimable_username(), stands_in_for=NAMELESS, is_active=False)
        blank.set_unusable_password()
        blank.save()
        self.refresh_from_db()
