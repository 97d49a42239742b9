"""Users, sign-in and mail. docs/accounts.md explains the choices."""

from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from ops import environment

from .security import SITE_URL

ACCOUNT_APPS = [
    "allauth",
    "allauth.account",
    "allauth.mfa",
    # With or without a provider, so that every site has the same tables and backups.
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
]
ACCOUNT_MIDDLEWARE = [
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.VisitorMiddleware",
    "accounts.access.members_only.MembersOnlyMiddleware",
]
ACCOUNT_CONTEXT_PROCESSORS = ["accounts.preferences.context", "accounts.access.context.access"]

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "play"
PASSWORD_RESET_TIMEOUT = 24 * 3600
SESSION_ENGINE = "accounts.auth.sessions"
# A streak should not end at a sign-in page.
SESSION_COOKIE_AGE = 365 * 24 * 3600
GUEST_DAYS = environment.number("BEACONFIELD_GUEST_DAYS", 90, least=1)

ACCOUNT_ADAPTER = "accounts.single_sign_on.adapter.SingleSignOnAdapter"
ACCOUNT_FORMS = {
    "signup": "accounts.auth.forms.SignupForm",
    "login": "accounts.auth.forms.LoginForm",
    "change_password": "accounts.auth.forms.ChangePasswordForm",
    "set_password": "accounts.auth.forms.SetPasswordForm",
    "reset_password": "accounts.auth.forms.ResetPasswordForm",
    "reset_password_from_key": "accounts.auth.forms.ResetPasswordKeyForm",
}
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*", "email"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
# A family can share an address, and sign-up tells nobody who else has one.
ACCOUNT_UNIQUE_EMAIL = False
ACCOUNT_CHANGE_EMAIL = True
# While this and MFA_TOTP_ISSUER are as here, the site's own name replaces "Beaconfield".
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Beaconfield: "
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "accounts:home"
# Tight for an account and loose for an address, which may be a whole office's. The account's
# limit comes first, so that tries at a locked account do not use up the office's.
ACCOUNT_RATE_LIMITS = {
    "signup": "200/10m/ip",
    "login": "600/5m/ip",
    "login_failed": "8/5m/key,200/5m/ip",
    "reset_password": "3/15m/key,100/15m/ip",
    "reset_password_from_key": "100/5m/ip",
}

MFA_ADAPTER = "accounts.auth.adapter.SecondFactorAdapter"
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes", "webauthn"]
MFA_PASSKEY_LOGIN_ENABLED = True
MFA_FORMS = {
    "authenticate": "accounts.auth.forms.SecondFactorForm",
    "activate_totp": "accounts.auth.forms.ActivateSecondFactorForm",
}
MFA_TOTP_ISSUER = "Beaconfield"
MFA_TOTP_TOLERANCE = 1  # A code typed as it changes still counts.
# The check guards against squatting on another's address, which here keeps nobody out.
MFA_ALLOW_UNVERIFIED_EMAIL = True

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
_smtp = urlsplit(
    environment.address(
        "BEACONFIELD_SMTP_URL", *_PORTS, example="smtp+tls://user:password@mail.example.org:587"
    )
)
MAIL_ENABLED = bool(_smtp.scheme)
if MAIL_ENABLED and not _smtp.hostname:
    raise ImproperlyConfigured("BEACONFIELD_SMTP_URL must name a host.")
if MAIL_ENABLED and not SITE_URL:
    raise ImproperlyConfigured("BEACONFIELD_SMTP_URL needs BEACONFIELD_URL, for links in mail.")
EMAIL_HOST = _smtp.hostname or ""
EMAIL_PORT = _smtp.port or _PORTS.get(_smtp.scheme, 25)
EMAIL_HOST_USER = unquote(_smtp.username or "")
EMAIL_HOST_PASSWORD = unquote(_smtp.password or "")
EMAIL_USE_TLS = _smtp.scheme == "smtp+tls"
EMAIL_USE_SSL = _smtp.scheme == "smtp+ssl"
EMAIL_TIMEOUT = 10
# Unless it is set, the site's own name replaces "Beaconfield".
MAIL_FROM_IS_SET = bool(environment.text("BEACONFIELD_MAIL_FROM"))
DEFAULT_FROM_EMAIL = environment.text(
    "BEACONFIELD_MAIL_FROM", f"Beaconfield <no-reply@{urlsplit(SITE_URL).hostname or 'localhost'}>"
)
