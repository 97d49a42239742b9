from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.forms import NAME_HELP, PASSWORD_HELP, name_field, password_field
from accounts.models import User
from accounts.services import clean_name


class FirstAdminForm(forms.Form):
    username = name_field(help_text=NAME_HELP)
    password1 = password_field("Password", PASSWORD_HELP, new=True)
    password2 = password_field("Password again", new=True)

    def clean_username(self) -> str:
        # Staff may take a name such as "Admin".
        return clean_name(self.cleaned_data["username"], owner=User(pk=0, is_staff=True))

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["password1"] != self.cleaned_data["password2"]:
            self.add_error("password2", "You must type the same password each time.")

    def unsaved_user(self) -> User:
        user = User(username=self.cleaned_data["username"])
        user.set_password(self.cleaned_data["password1"])
        return user
