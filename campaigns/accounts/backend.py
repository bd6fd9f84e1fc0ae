from collections.abc import Mapping

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from campaigns.models import User


class Accounts(ModelBackend):
    def user_can_authenticate(self, user: object) -> bool:
        """Asked at sign-in, and again at each request of a session that is already open."""
        return isinstance(user, User) and user.may_sign_in


def signed_in_by(cookies: Mapping[str, str]) -> User | None:
    """For code that runs before Django's middleware, or beside it."""
    session_key, request = cookies.get(settings.SESSION_COOKIE_NAME, ""), HttpRequest()
    request.session = SessionStore(session_key if session_key.isalnum() else None)
    return user if isinstance(user := get_user(request), User) else None
