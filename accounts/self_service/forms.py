"""Forms on a signed-in player's account pages."""

from typing import Any

from allauth.account.adapter import get_adapter
from django import forms

from accounts.forms import NAME_HELP, AddressField, name_field, password_field
from accounts.models import User


class PasswordCheckForm(forms.Form):
    """Asks for the password, so that a browser left signed in cannot give the account away."""

    password = password_field("Your password")

    def __init__(self, *args: Any, user: User, proved: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        if proved:
            del self.fields["password"]

    def clean_password(self) -> None:
        adapter = get_adapter()
        # Wrong tries count against the same limit as at sign-in.
        if not adapter.reauthenticate(self.user, self.cleaned_data["password"]):
            raise adapter.validation_error("incorrect_password")


class EmailForm(PasswordCheckForm):
    email = AddressField(label="Email", required=False, help_text="Leave it empty to have none.")

    field_order = ["email", "password"]


class NameForm(forms.Form):
    name = name_field("New name", NAME_HELP)
