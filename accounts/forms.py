"""What several forms share."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, QueryDict

from accounts.models import User
from accounts.names.lookalikes import tidy_name
from accounts.names.rules import LONGEST_NAME, LONGEST_TYPED
from core.private_apis.allauth_accounts import PasswordField
from core.text import BYTE_ORDER_MARK

LONGEST_EMAIL = 254
NAME_HELP = f"Other players see it. Up to {LONGEST_NAME} characters, in any script."
PASSWORD_HELP = "At least 8 characters; not a common password, and not your name."
# Phones would otherwise capitalise and "correct" what is typed.
VERBATIM = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false", "dir": "auto"}


class TidyField(forms.CharField):
    """A short text, the same however it was spaced or composed."""

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        if len(text) > LONGEST_TYPED:
            raise forms.ValidationError(f"That is far too long: it has {len(text):,} characters.")
        return tidy_name(text)


class AddressField(forms.EmailField):
    def __init__(self, **kwargs: Any) -> None:
        widget = forms.EmailInput({"autocomplete": "email"})
        super().__init__(max_length=LONGEST_EMAIL, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace(BYTE_ORDER_MARK, "").strip().lower()


def name_field(label: str = "Name", help_text: str = "") -> TidyField:
    widget = forms.TextInput(VERBATIM | {"autocomplete": "username"})
    return TidyField(label=label, help_text=help_text, widget=widget)


def password_field(label: str, help_text: str = "", *, new: bool = False) -> forms.CharField:
    field: forms.CharField = PasswordField(
        label=label, help_text=help_text, autocomplete="new-password" if new else "current-password"
    )
    return field


class NewPasswordForm(forms.Form):
    """Checks `password1` and `password2`, which each form declares in its own words and place."""

    def password_owner(self) -> User:
        raise NotImplementedError

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        validate_password(password, self.password_owner())
        return password

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["password1"] != self.cleaned_data["password2"]:
            self.add_error("password2", "You must type the same password each time.")


def word_new_password(form: forms.BaseForm, label: str) -> None:
    """Give one of allauth's pairs of password fields the site's wording."""
    form.fields["password1"].label = label
    form.fields["password1"].help_text = PASSWORD_HELP
    form.fields["password2"].label = f"{label} again"


def bound(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to. An empty POST is bound too, and gets its errors."""
    return request.POST if request.method == "POST" else None
