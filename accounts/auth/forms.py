"""Forms for getting in, most of them allauth's in the site's words."""

from typing import Any

from allauth.account import forms as stock
from allauth.mfa.base.forms import AuthenticateForm
from django import forms
from django.conf import settings
from django.http import HttpRequest

from accounts.auth.credentials import holder_of_code
from accounts.forms import (
    NAME_HELP,
    PASSWORD_HELP,
    VERBATIM,
    AddressField,
    NewPasswordForm,
    TidyField,
    name_field,
    password_field,
    word_new_password,
)
from accounts.models import User
from accounts.names.lookalikes import name_key
from core.addresses import client_address
from core.private_apis.allauth_accounts import ChosenUsersResetForm
from core.private_apis.allauth_steps import SameKeyTOTPForm
from core.ratelimits import allow

WRONG_CODE = "That name and recovery code do not match. A code works only once."


class SignupForm(stock.SignupForm):  # type: ignore[misc]
    field_order = ["username", "password1", "password2", "email"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        use = (
            "Only for resetting your password and for security notices. Nobody else sees it."
            if settings.MAIL_ENABLED
            else "Only the site's operator sees it, to know you by if you are locked out."
        )
        self.fields["username"] = name_field(help_text=NAME_HELP)
        self.fields["email"] = AddressField(label="Email (optional)", help_text=use, required=False)
        word_new_password(self, "Password")


class QuickSignupForm(SignupForm):
    """A name and one password, under all of sign-up's rules."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["password2"], self.fields["email"]
        self.fields["username"].help_text = "Other players see it."
        self.fields["password1"].help_text = "8 characters or more."
        # A name that is taken should not cost the password too. The answer is never cached.
        self.fields["password1"].widget.render_value = True
        self.fields["password1"].widget.attrs |= VERBATIM  # It can be shown, as plain text.


class LoginForm(stock.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"] = name_field()
        self.fields["password"] = password_field("Password")
        self.fields["password" if self.data.get("login") else "login"].widget.attrs["autofocus"] = (
            True
        )

    def clean_login(self) -> str:
        name: str = self.cleaned_data["login"]
        if "@" in name and not User.objects.named(name).exists():
            raise forms.ValidationError("Sign in with your player name, not your email address.")
        return name

    def login(self, request: HttpRequest, redirect_url: str | None = None) -> Any:
        response = super().login(request, redirect_url)
        request.session.set_expiry(None)  # allauth gives a year even to an unfinished sign-in.
        return response


class ChangePasswordForm(stock.ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["oldpassword"] = password_field("Current password")
        word_new_password(self, "New password")


class SetPasswordForm(stock.SetPasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        word_new_password(self, "Password")


class ResetPasswordForm(ChosenUsersResetForm):
    email = AddressField(label="Email")

    def users_at(self, email: str) -> list[User]:
        # Not an address that only waits to replace another: it may be a typo, and a stranger's.
        return list(User.objects.filter(email__iexact=email, is_active=True))


class ResetPasswordKeyForm(stock.ResetPasswordKeyForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        word_new_password(self, "New password")


class RecoverForm(NewPasswordForm):
    name = name_field()
    code = TidyField(
        label="Recovery code", widget=forms.TextInput(VERBATIM | {"autocomplete": "off"})
    )
    password1 = password_field("New password", PASSWORD_HELP, new=True)
    password2 = password_field("New password again", new=True)

    user: User | None

    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.address = client_address(request)

    def password_owner(self) -> User:
        return User(username=self.cleaned_data.get("name", ""))

    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data
        if self.errors:
            return
        if not (
            allow("recover-name", name_key(typed["name"]), limit=10, seconds=300)
            and allow("recover-address", self.address, limit=150, seconds=300)
        ):
            raise forms.ValidationError("Too many tries. Wait five minutes, then try again.")
        self.user = holder_of_code(name=typed["name"], code=typed["code"])


class DigitsField(TidyField):
    """Authenticator apps show "123 456", and people type what they see."""

    def __init__(self) -> None:
        attrs = {"autocomplete": "one-time-code", "inputmode": "numeric"}
        super().__init__(label="Code", widget=forms.TextInput(attrs))

    def to_python(self, value: Any) -> str:
        return super().to_python(value).replace(" ", "").replace("-", "")


class SecondFactorForm(AuthenticateForm):  # type: ignore[misc]
    code = DigitsField()
    code.widget.attrs["autofocus"] = True


class ActivateSecondFactorForm(SameKeyTOTPForm):
    code = DigitsField()
