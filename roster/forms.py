"""What the holder of a link types."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.forms import PASSWORD_HELP, password_field
from accounts.models import User


class WelcomeForm(forms.Form):
    password1 = password_field("Password", PASSWORD_HELP, new=True)
    password2 = password_field("Password again", new=True)
    leave_games = forms.BooleanField(
        label="The games played here as a guest are not mine",
        help_text="Tick this on a shared computer. Otherwise they join your account.",
        required=False,
    )

    def __init__(self, *args: Any, user: User, guest_has_games: bool) -> None:
        super().__init__(*args)
        self.user = user
        if not guest_has_games:
            del self.fields["leave_games"]

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        validate_password(password, self.user)
        return password

    def clean(self) -> None:
        typed = self.cleaned_data
        if not self.errors and typed["password1"] != typed["password2"]:
            self.add_error("password2", "You must type the same password each time.")
