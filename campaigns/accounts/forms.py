from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth
from django.http import HttpRequest

from campaigns.accounts.lockout import LockedOut, SignInAttempt, is_known_browser
from campaigns.models import User
from campaigns.web.clients import address_of, is_from_the_internet

TAKEN = "That name is taken. If it is yours, sign in instead."
NO_DEMO = "The demo's accounts can't be used on a public site."


class SignInForm(auth.AuthenticationForm):
    request: HttpRequest
    locked_for = 0.0  # seconds

    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That name and password don't match. Capitals count in the password.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Name"

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        user = User.objects.named(name := self.cleaned_data["username"])
        known = user is not None and is_known_browser(self.request, user)
        try:
            attempt = SignInAttempt.objects.begin(name, user, address=address_of(self.request), known_browser=known)
        except LockedOut as lockout:
            self.locked_for = lockout.seconds
            raise forms.ValidationError(f"{lockout} A link for a new password lets you in at once.") from None
        # A host can be on the internet without having said so.
        exposed = settings.PUBLIC_URL or is_from_the_internet(self.request)
        if user and user.is_demo and exposed and not settings.PUBLIC_DEMO:
            raise forms.ValidationError(NO_DEMO)
        if user and not user.is_active and user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("This site's host has suspended your account.")
        super().clean()
        attempt.was_right()
        return self.cleaned_data


class TwoPasswords(auth.SetPasswordMixin):  # type: ignore[type-arg]
    fields: dict[str, forms.Field]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        first, again = (field for name, field in self.fields.items() if name.endswith(("password1", "password2")))
        first.help_text = "At least 8 characters, and not a common one."
        again.label, again.help_text = "The same again", ""

    def validate_password_for_user(self, user: Any, password_field_name: str = "password2") -> None:
        """Django would show "too common" beside the second box."""
        super().validate_password_for_user(user, password_field_name.replace("2", "1"))


class SignUpForm(TwoPasswords, auth.UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth.UsernameField}
        labels = {"username": "Your name"}
        help_texts = {"username": "You sign in with it, and the table sees it. No spaces."}
        error_messages = {
            "username": {"unique": TAKEN, "invalid": "Use letters, digits and . - _ only, with no spaces."}
        }


class NewPasswordForm(TwoPasswords, auth.SetPasswordForm):  # type: ignore[type-arg]
    pass


class PasswordForm(NewPasswordForm, auth.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")


class ForgottenForm(forms.Form):
    who = auth.UsernameField(label="Your name or mail address", max_length=254)


class ConfirmPasswordForm(forms.Form):
    """For what someone who finds a phone unlocked must not be able to do."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class EmailForm(ConfirmPasswordForm):
    email = forms.EmailField(
        label="Mail address", max_length=254, required=False, help_text="Leave it empty to have none."
    )
    field_order = ["email", "password"]


class AccountForm(forms.Form):
    account = forms.ModelChoiceField(User.objects.accounts())
