"""A lived-in campaign to look around in, played through the same model methods as a real one."""

from typing import NamedTuple

from django.db import transaction
from django.utils.crypto import salted_hmac

from campaigns.models import User
from jedi.demo.story import play

ACCOUNTS = {
    "demo-gm": "the GM",
    "demo-tessa": "plays Tessa Vhorn, a Jedi",
    "demo-joran": "plays Joran Mek, her apprentice",
    "demo-pilot": "plays Brix Callo, a smuggler",
}


class SignIn(NamedTuple):
    username: str
    password: str
    role: str


@transaction.atomic
def build() -> list[SignIn]:
    """Add the demo unless its accounts exist. Returns the sign-ins that still work."""
    sign_ins = [SignIn(name, _password(name), role) for name, role in ACCOUNTS.items()]
    if not User.objects.filter(username__in=ACCOUNTS).exists():
        play(*(User.objects.create_user(name, password=password) for name, password, _ in sign_ins))
        return sign_ins
    users = User.objects.in_bulk(list(ACCOUNTS), field_name="username")
    return [s for s in sign_ins if s.username in users and users[s.username].check_password(s.password)]


def _password(username: str) -> str:
    """The same at every start, but different on every host, so that no stranger knows it."""
    return salted_hmac("demo", username, algorithm="sha256").hexdigest()[:10]
