from typing import ClassVar

from django.contrib.auth import models as auth
from django.db import models
from django.db.models.functions import Upper


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # A phone's keyboard capitalizes the first letter unasked.
        return self.get(username__iexact=username)


class User(auth.AbstractUser):
    """An account. Being a GM is a role in a campaign, and is not kept here."""

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Upper("username"), name="username_ignores_case", violation_error_message="That name is taken."
            )
        ]

    @property
    def is_host(self) -> bool:
        """The host looks after accounts, and has no say in other people's campaigns."""
        return self.is_superuser
