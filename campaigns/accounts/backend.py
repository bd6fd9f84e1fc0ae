from django.contrib.auth.backends import ModelBackend

from campaigns.models import User


class Accounts(ModelBackend):
    def user_can_authenticate(self, user: object) -> bool:
        """Asked at sign-in, and again at each request of a session that is already open."""
        return isinstance(user, User) and user.may_sign_in
