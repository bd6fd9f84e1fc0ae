from typing import Any

from django import forms
from django.contrib.auth import forms as auth

from campaigns.models import User


class SignInForm(auth.AuthenticationForm):
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That name and password don't match. Capitals count in the password.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Name"


class SignUpForm(auth.UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth.UsernameField}
        labels = {"username": "Your name"}
        help_texts = {"username": "You sign in with it, and the table sees it. No spaces."}
        error_messages = {
            "username": {
                "unique": "That name is taken. If it is yours, sign in instead.",
                "invalid": "Use letters, digits and . - _ only, with no spaces.",
            }
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        reword_passwords(self.fields["password1"], self.fields["password2"])


class PasswordForm(auth.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")
        reword_passwords(self.fields["new_password1"], self.fields["new_password2"])


def reword_passwords(first: forms.Field, again: forms.Field) -> None:
    first.help_text = "At least 8 characters, and not a common one."
    again.label, again.help_text = "The same again", ""
