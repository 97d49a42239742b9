"""What the holder of a link types."""

from typing import Any

from django import forms

from accounts.forms import PASSWORD_HELP, NewPasswordForm, password_field
from accounts.models import User


class WelcomeForm(NewPasswordForm):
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

    def password_owner(self) -> User:
        return self.user
