import secrets
from typing import ClassVar

from django.contrib.auth import models as auth
from django.db import models
from django.db.models.functions import Upper

LONGEST_NAME = 150
NAMELESS = "a former member"


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # A phone's keyboard capitalizes the first letter unasked.
        return self.get(username__iexact=username)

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
