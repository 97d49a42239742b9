"""Only the parts of allauth that the site uses are routed, so no page is left in its stock look."""

from allauth.account import views as stock
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, re_path

from accounts import held_links
from accounts.auth import clashes, second_factor, signup
from accounts.auth import views as auth
from accounts.preferences.views import preferences
from accounts.self_service import downloads
from accounts.self_service import views as self_service
from accounts.single_sign_on import linking, newcomers
from accounts.single_sign_on import views as single_sign_on
from accounts.single_sign_on.passwords import needs_passwords
from core.private_apis.allauth_views import SecondFactorView, mfa_index

_ours = [
    path("", self_service.home, name="home"),
    path("settings/", preferences, name="settings"),
    path("name/", self_service.name, name="name"),
    path("privacy/", self_service.privacy, name="privacy"),
    path("recovery-code/", needs_passwords(self_service.recovery_code), name="recovery_code"),
    path(
        "recovery-code/saved/",
        needs_passwords(self_service.recovery_code_saved),
        name="recovery_code_saved",
    ),
    path(
        "signup/quick/", login_not_required(signup.QuickSignupView.as_view()), name="quick_signup"
    ),
    path("login/which-game/", login_not_required(clashes.which_game), name="which_game"),
    path("back-to-link/", held_links.go_back, name="held_link"),
    path("recover/", login_not_required(needs_passwords(auth.recover)), name="recover"),
    path("export/data.json", downloads.export_json, name="export_json"),
    path("export/games.csv", downloads.export_csv, name="export_csv"),
    path("delete/", self_service.delete, name="delete"),
    path("sso/", single_sign_on.start, name="sso_start"),
    path("sso/callback/", single_sign_on.callback, name="sso_callback"),
    path("sso/name/", newcomers.choose_name, name="sso_name"),
    path("sso/link/", linking.link, name="sso_link"),
    path("sso/unlink/", linking.unlink, name="sso_unlink"),
]

# allauth finds its pages by these names.
_allauth = [
    path("signup/", login_not_required(signup.SignupView.as_view()), name="account_signup"),
    path("login/", login_not_required(auth.LoginView.as_view()), name="account_login"),
    path("logout/", login_not_required(stock.logout), name="account_logout"),
    path("reauthenticate/", linking.reauthenticate, name="account_reauthenticate"),
    path("email/", self_service.email, name="account_email"),
    re_path(
        r"^confirm-email/(?P<key>[-:\w]+)/$",
        login_not_required(auth.EmailConfirmationView.as_view()),
        name="account_confirm_email",
    ),
    path(
        "password/change/", needs_passwords(stock.password_change), name="account_change_password"
    ),
    path("password/set/", needs_passwords(stock.password_set), name="account_set_password"),
    path(
        "password/reset/",
        login_not_required(needs_passwords(auth.PasswordResetView.as_view())),
        name="account_reset_password",
    ),
    path(
        "password/reset/done/",
        needs_passwords(stock.password_reset_done),
        name="account_reset_password_done",
    ),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]{1,15})-(?P<key>.+)/$",
        login_not_required(needs_passwords(auth.PasswordResetFromKeyView.as_view())),
        name="account_reset_password_from_key",
    ),
    path("2fa/", mfa_index, name="mfa_index"),
    path(
        "2fa/authenticate/", login_not_required(SecondFactorView.as_view()), name="mfa_authenticate"
    ),
    path("2fa/totp/activate/", second_factor.activate, name="mfa_activate_totp"),
    path("2fa/totp/deactivate/", second_factor.deactivate, name="mfa_deactivate_totp"),
    path("2fa/backup-codes/", include("allauth.mfa.recovery_codes.urls")),
    path("passkeys/", include("accounts.passkeys.urls")),
]

urlpatterns = [
    path("accounts/", include((_ours, "accounts"))),
    path("accounts/", include(_allauth)),
    path("admin/login/", auth.admin_login, name="admin_login"),  # Ahead of admin's own.
]
