"""The sign-in lockout. It is counted in the database, so that it holds across workers and restarts.

Whoever can lock a name can lock its owner out. So a browser in which the owner has signed in before has a count of
its own, which nobody else can add to, and every count runs out by itself.
"""

from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns.models.user import User
from d6.words import wait_in_words

A_YEAR = 365 * 24 * 60 * 60  # seconds
WINDOW = timedelta(minutes=15)
MOST_AT_ONE_PLACE = 10  # for a name, from one address or from the browsers that know it
MOST_FOR_A_NAME = 50
MOST_FROM_AN_ADDRESS = 200  # twenty people on one Wi-Fi, all forgetful


class LockedOut(Exception):
    def __init__(self, what: str, wait: timedelta) -> None:
        self.seconds = max(wait.total_seconds(), 1)
        super().__init__(f"Too many wrong passwords {what}. Try again in {wait_in_words(self.seconds)}.")


class SignInAttemptQuerySet(models.QuerySet["SignInAttempt"]):
    def begin(self, name: str, user: User | None, *, address: str, known_browser: bool) -> "SignInAttempt":
        """Count an attempt as wrong before it is checked, so that attempts sent together count each other."""
        self.filter(made_at__lte=timezone.now() - WINDOW).delete()
        attempt = self.create(target=target(name, user), address="" if known_browser else address)
        try:
            attempt.require_under_limits()
        except LockedOut:
            attempt.delete()  # refused attempts don't count, or they would extend the lockout
            raise
        return attempt

    def clear(self, user: User) -> None:
        self.filter(target=target(user.username, user)).delete()


def target(name: str, user: User | None) -> str:
    """A name that nobody has is locked just the same. It is kept hashed: it may be a password in the wrong box."""
    return str(user.pk) if user else salted_hmac("guess", name.casefold(), algorithm="sha256").hexdigest()


class SignInAttempt(models.Model):
    """A password that was wrong, or is being checked."""

    target = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=50, db_index=True, blank=True, help_text="Blank for a known browser.")
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    objects = SignInAttemptQuerySet.as_manager()

    class Meta:
        db_table = "campaigns_guess"

    def __str__(self) -> str:
        return f"Attempt from {self.address or 'a known browser'}"

    def require_under_limits(self) -> None:
        counts = [("for that name", Q(target=self.target, address=self.address), MOST_AT_ONE_PLACE)]
        if self.address:
            counts.append(("for that name", Q(target=self.target) & ~Q(address=""), MOST_FOR_A_NAME))
            counts.append(("from your network", Q(address=self.address), MOST_FROM_AN_ADDRESS))
        others = SignInAttempt.objects.exclude(pk=self.pk).order_by("-made_at").values_list("made_at", flat=True)
        full = [(made_at, what) for what, alike, most in counts for made_at in others.filter(alike)[most - 1 : most]]
        if full:
            made_at, what = max(full)
            raise LockedOut(what, made_at + WINDOW - timezone.now())

    def was_right(self) -> None:
        SignInAttempt.objects.filter(target=self.target, address=self.address).delete()


def is_known_browser(request: HttpRequest, user: User) -> bool:
    name, proof = _cookie(user)
    return constant_time_compare(request.COOKIES.get(name, ""), proof)


def mark_known_browser(request: HttpRequest, user: User, response: HttpResponse) -> HttpResponse:
    path, secure = reverse("sign_in"), request.is_secure()
    response.set_cookie(*_cookie(user), A_YEAR, path=path, secure=secure, httponly=True, samesite="Lax")
    return response


def _cookie(user: User) -> tuple[str, str]:
    """It says that the account has signed in here before, with its present password."""
    return f"known-{user.pk}", salted_hmac(
        "known browser", f"{user.pk} {user.password}", algorithm="sha256"
    ).hexdigest()
