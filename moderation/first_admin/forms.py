from accounts.forms import NAME_HELP, PASSWORD_HELP, NewPasswordForm, name_field, password_field
from accounts.models import User
from accounts.services import clean_name


class FirstAdminForm(NewPasswordForm):
    username = name_field(help_text=NAME_HELP)
    password1 = password_field("Password", PASSWORD_HELP, new=True)
    password2 = password_field("Password again", new=True)

    def clean_username(self) -> str:
        # Staff may take a name such as "Admin".
        return clean_name(self.cleaned_data["username"], owner=User(pk=0, is_staff=True))

    def password_owner(self) -> User:
        return User(username=self.cleaned_data.get("username", ""))

    def unsaved_user(self) -> User:
        user = User(username=self.cleaned_data["username"])
        user.set_password(self.cleaned_data["password1"])
        return user
