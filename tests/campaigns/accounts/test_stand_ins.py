import pytest
from django.db import IntegrityError

from campaigns.accounts.forms import SignUpForm
from campaigns.models import Member, User
from tests.cast import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("name", "shown"), [("Old Ben", "Old Ben"), (" a\nb ", "a b"), ("", "a former member"), ("x" * 200, "x" * 150)]
)
def test_a_stand_in_shows_the_old_name(name, shown):
    stand_in = User.objects.stand_in(name)
    assert str(stand_in) == str(Member(user=stand_in)) == shown


def test_a_stand_in_leaves_the_name_free():
    User.objects.stand_in("ben"), User.objects.stand_in("ben")
    assert SignUpForm({"username": "ben", "password1": PASSWORD, "password2": PASSWORD}).is_valid()


def test_a_stand_in_can_never_sign_in():
    stand_in = User.objects.stand_in("ben")
    assert not stand_in.has_usable_password()
    with pytest.raises(IntegrityError):
        User.objects.filter(pk=stand_in.pk).update(is_active=True)
