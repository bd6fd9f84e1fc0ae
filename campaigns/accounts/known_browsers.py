"""A cookie that says that an account has signed in here before, with its present password. See `lockout`."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns.models import User

A_YEAR = 365 * 24 * 60 * 60


def knows(request: HttpRequest, user: User) -> bool:
    return constant_time_compare(request.COOKIES.get(_name(user), ""), _proof(user))


def remember(request: HttpRequest, user: User, response: HttpResponse) -> HttpResponse:
    only_there = reverse("sign_in")
    response.set_cookie(
        _name(user), _proof(user), A_YEAR, path=only_there, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


def _name(user: User) -> str:
    return f"known-{user.pk}"


def _proof(user: User) -> str:
    return salted_hmac("known browser", f"{user.pk} {user.password}", algorithm="sha256").hexdigest()
