"""The ways back into an account: a recovery code, an email address, the operator's link."""

from textwrap import wrap

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.urls import reverse

from accounts.models import User
from accounts.names.lookalikes import tidy_name
from core import link_tokens
from core.private_apis.allauth_accounts import reset_link_parts


def _digest(code: str) -> str:
    return link_tokens.digest(tidy_name(code))


def _code(user: User, form_id: str) -> str:
    """A form that is sent twice makes one code, so whichever answer is shown has the right one.

    The form's id is random and never stored, so the code cannot be worked out again later.
    """
    token = link_tokens.new_token(f"{user.pk}:{user.password}:{form_id}" if form_id else "")
    return "-".join(wrap(token.upper(), 4))


def issue_recovery_code(*, user: User, form_id: str = "") -> str:
    """Return a new code, which replaces the last. Only its hash is kept."""
    code = _code(user, form_id)
    user.recovery_digest = _digest(code)
    user.save(update_fields=["recovery_digest"])
    return code


def note_code_saved(*, user: User) -> bool:
    """Stop offering the code. Return False if there is none that could have been saved."""
    with_a_code = User.objects.filter(pk=user.pk).exclude(recovery_digest="")
    return bool(with_a_code.update(recovery_unsaved=False))


def holder_of_code(*, name: str, code: str) -> User | None:
    return User.objects.named(name).filter(recovery_digest=_digest(code), is_active=True).first()


def recover(*, user: User, password: str, form_id: str = "") -> str | None:
    """Spend the code that `user` was found by. Return its successor, or None if it is spent."""
    hashed = make_password(password)  # Slow, so not inside the transaction.
    with transaction.atomic():
        unspent = User.objects.filter(pk=user.pk, recovery_digest=user.recovery_digest)
        if not unspent.update(password=hashed, recovery_digest=""):
            return None
        user.password = hashed
        return issue_recovery_code(user=user, form_id=form_id)


def recovered_already(*, name: str, password: str, form_id: str) -> tuple[User, str] | None:
    """Return the account and its new code, if this very form has recovered it."""
    user = User.objects.named(name).filter(is_active=True).first()
    if not (user and form_id):
        return None
    code = _code(user, form_id)
    is_repeat = user.recovery_digest == _digest(code) and user.check_password(password)
    return (user, code) if is_repeat else None


@transaction.atomic
def change_email(*, user: User, email: str) -> EmailAddress | None:
    """Set the address, or remove it with "". Return the address that needs confirming, if any.

    A confirmed address stays in force until its successor is confirmed, so a typo loses nothing.
    """
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    addresses = EmailAddress.objects.filter(user=user)
    if settings.MAIL_ENABLED and (again := addresses.filter(email=email, verified=False).first()):
        return again  # So the link that was mailed before still works.
    addresses.filter(verified=False).delete()
    if addresses.filter(email=email).exists():
        return None
    at_once = not (email and settings.MAIL_ENABLED and addresses.exists())
    if at_once:
        addresses.delete()
        user.email = email
        user.save(update_fields=["email"])
    return EmailAddress.objects.create(user=user, email=email, primary=at_once) if email else None


def cancel_email_change(*, user: User) -> None:
    EmailAddress.objects.filter(user=user, verified=False).exclude(
        email__iexact=user.email
    ).delete()


def reset_link(user: User) -> str:
    """Return a link that sets a new password once; only its path if the site has no set address."""
    key = reset_link_parts(user)
    return f"{settings.SITE_URL}{reverse('account_reset_password_from_key', kwargs=key)}"
