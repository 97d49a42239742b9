"""Steps of allauth's that last over several requests. Its manual has none of their state."""

from typing import Any

from allauth.account import app_settings, views
from allauth.account.models import EmailAddress
from allauth.account.stages import LoginStage, LoginStageController
from allauth.core import context
from allauth.mfa.totp.forms import ActivateTOTPForm
from allauth.mfa.totp.internal.auth import SECRET_SESSION_KEY
from allauth.mfa.totp.views import ActivateTOTPView, DeactivateTOTPView
from django.core import signing

# A stage holds a sign-in back, whichever way it came, as the second factor does.
__all__ = [
    "ActivateTOTPView",
    "ConfirmEmailView",
    "DeactivateTOTPView",
    "LoginStage",
    "LoginStageController",
]

# `views` is imported first, since `stages` alone runs into a circle among allauth's own imports.
ConfirmEmailView: Any = views.ConfirmEmailView


class SameKeyTOTPForm(ActivateTOTPForm):  # type: ignore[misc]
    """The stock form makes a new key at each showing, though an app may have scanned the last."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        session = context.request.session
        shown = session.get(SECRET_SESSION_KEY)
        super().__init__(*args, **kwargs)
        if shown:
            self.secret = session[SECRET_SESSION_KEY] = shown


def confirmed_address(key: str) -> EmailAddress | None:
    """Return the address that a link has confirmed. allauth finds only those that wait."""
    try:
        pk = signing.loads(key, salt=app_settings.SALT)
    except signing.BadSignature:
        return None
    return EmailAddress.objects.filter(pk=pk, verified=True).first()
