"""Where allauth does things this site's way."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.access import sign_up
from accounts.models import User
from accounts.names.lookalikes import name_key
from accounts.redirects import is_on_this_site
from accounts.services import clean_name
from accounts.visitors import suspension_notice
from branding import mail
from branding.current import DEFAULT_NAME, current_branding
from core.addresses import client_address
from core.offload import pools
from core.private_apis.allauth_accounts import ThrottlingAdapter
from core.private_apis.allauth_passkeys import forget_earlier_use

logger = logging.getLogger(__name__)

MAIL_FAILED = "The site could not send its email just now. Try again later, or tell its operator."
_SAYS_MAIL_WAS_SENT = "account/messages/email_confirmation_sent.txt"


def mail_failed(request: HttpRequest) -> bool:
    """Say whether a mail that this request should have sent was not."""
    return "_mail_failed" in request.__dict__


def _on_the_site(url: str) -> str:
    # The Host header is the sender's to choose, so a link that is mailed never comes from it.
    return f"{settings.SITE_URL}{urlsplit(url).path}"


class AccountAdapter(ThrottlingAdapter):
    error_messages = ThrottlingAdapter.error_messages | {
        "username_password_mismatch": "That name and password do not match.",
        "too_many_login_attempts": "Too many wrong tries. Wait five minutes, then try again.",
        "incorrect_password": "That is not your password.",
        "enter_current_password": "That is not your password.",
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return clean_name(username)

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return sign_up.may_sign_up(request)

    def save_user(
        self, request: HttpRequest, user: User, form: BaseForm, commit: bool = True
    ) -> User:
        """Raise `Refusal` if sign-up is not open to them. Without `commit`, call `admit`."""
        # Hashing is slow, and on SQLite an open transaction holds up every move on the site.
        super().save_user(request, user, form, commit=False)
        if commit:
            with transaction.atomic():
                user.save()
                sign_up.admit(request, user)
        return user

    def set_password(self, user: User, password: str) -> None:
        user.set_password(password)
        user.save(update_fields=["password"])  # A whole save could undo a moderator's change.

    def pre_login(self, request: HttpRequest, user: User, **kwargs: Any) -> HttpResponse | None:
        forget_earlier_use(request)
        if user.is_suspended:
            context = {"notice": suspension_notice(user)}
            return render(request, "accounts/suspended.html", context, status=403)
        response: HttpResponse | None = super().pre_login(request, user, **kwargs)
        return response

    def get_login_stages(self) -> list[str]:
        return [*super().get_login_stages(), "accounts.auth.clashes.WhichGameStage"]

    def throttle_key(self, name: str) -> str:
        return f"name:{name_key(name)}"

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def is_safe_url(self, url: str) -> bool:
        return is_on_this_site(self.request, url)

    def is_ajax(self, request: HttpRequest) -> bool:
        return False  # These pages have no JSON twin.

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("accounts:home")

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _on_the_site(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _on_the_site(super().get_email_confirmation_url(request, emailconfirmation))

    def should_send_confirmation_mail(self, *args: Any, **kwargs: Any) -> bool:
        return bool(settings.MAIL_ENABLED)

    def format_email_subject(self, subject: str) -> str:
        if f"{DEFAULT_NAME}: " != settings.ACCOUNT_EMAIL_SUBJECT_PREFIX:
            return str(super().format_email_subject(subject))
        return mail.subject_line(subject)

    def get_from_email(self) -> str:
        return mail.sender()

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Send if the site can. A failure is told to the player, and undoes nothing."""
        if not settings.MAIL_ENABLED:
            return
        try:
            with pools.waiting():  # A mail server may take ten seconds to say nothing.
                super().send_mail(template_prefix, email, context | {"site_url": settings.SITE_URL})
        except (OSError, ValueError) as error:  # SMTP's errors are OSErrors.
            logger.error("Could not send mail through %s: %r", settings.EMAIL_HOST, error)
            self.request.__dict__["_mail_failed"] = True
            messages.warning(self.request, MAIL_FAILED)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any
    ) -> None:
        if not (message_template == _SAYS_MAIL_WAS_SENT and mail_failed(request)):
            super().add_message(request, level, message_template, *args, **kw)


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def is_mfa_enabled(self, user: User, types: Any = None) -> bool:
        # Not a passkey: one added at home must not lock its owner out of a computer at school.
        return bool(super().is_mfa_enabled(user, types=["totp"]))

    def get_public_key_credential_user_entity(self, user: User) -> dict[str, Any]:
        return {**super().get_public_key_credential_user_entity(user), "name": user.username}

    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        return {**super().get_public_key_credential_rp_entity(), "name": current_branding().name}

    def get_totp_issuer(self) -> str:
        if settings.MFA_TOTP_ISSUER != DEFAULT_NAME:
            return str(super().get_totp_issuer())
        return current_branding().name.replace(":", "")  # Apps read a colon as the name's end.

    def get_totp_label(self, user: User) -> str:
        return user.username  # Not the email address, which accounts may share.
