"""What administrators do with accounts. As in `services`, each commits with its audit record."""

import io
from collections.abc import Sequence
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

from allauth.account.adapter import get_adapter
from allauth.mfa.models import Authenticator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts import exports
from accounts import services as accounts
from accounts.models import User
from accounts.names.lookalikes import name_key
from accounts.self_service.downloads import EXPORTS_AN_HOUR
from core.ratelimits import allow
from games.exports import games_table
from moderation import audit, cases, permissions
from moderation.models import Act
from moderation.subjects import subject_of
from roster import links
from roster import services as roster
from roster.lists.rows import Row
from roster.models import Kind
from stats.groups import services as groups
from stats.models import Group


def _locked(user: User) -> User:
    for current in links.lock_accounts([user]):
        return current
    raise ValidationError("The account no longer exists.")


def _check_not_own(by: User, user: User) -> None:
    # Or whoever found an administrator's browser open could do what needs their password.
    if user == by:
        raise ValidationError("That is your own account. Use your account page.")


def _tell(user: User, news: str, *, reason: str) -> None:
    news = f"{news} Reason: {audit.clean_reason(reason)}"
    cases.tell(subject_of(user), news)
    if user.email:
        context = {"user": user, "news": news}
        mail = partial(get_adapter().send_mail, "roster/email/notice", user.email, context)
        transaction.on_commit(mail)


@transaction.atomic
def add_accounts(
    *, rows: Sequence[Row], group: Group | None, new_group: str, seed: str, by: User, reason: str
) -> None:
    """A new group is the administrator's own. A repeat, which has the same seed, does nothing."""
    permissions.require(by, permissions.ADMINISTER)
    accounts.lock_player(by.player.pk)  # A repeat waits here, and then finds the sheet.
    if links.on_sheet(seed).exists():
        return
    if new_group:
        group = groups.create_group(owner=by.player, name=new_group)
    users = roster.add_accounts(rows=rows, group=group, seed=seed)
    detail = "with a sign-in link" + (f", in the group “{group}”" if group else "")
    audit.record_each(Act.ADD_ACCOUNT, map(subject_of, users), by=by, reason=reason, detail=detail)


@transaction.atomic
def renew_links(*, users: Sequence[User], seed: str, by: User, reason: str) -> list[User]:
    """Make new sign-in links for those who have not signed in yet, and return the others."""
    permissions.require(by, permissions.ADMINISTER)
    users = links.lock_accounts(users)
    waiting = [user for user in users if links.is_newcomer(user)]
    if not waiting:
        raise ValidationError(
            "Only an account that has never signed in gets a new sign-in link. For any other, "
            "make a reset link on its page."
        )
    if not links.on_sheet(seed).exists():
        links.make_links(users=waiting, kind=Kind.WELCOME, seed=seed)
        subjects = map(subject_of, waiting)
        audit.record_each(Act.MAKE_LINK, subjects, by=by, reason=reason, detail="to sign in")
    return [user for user in users if not links.is_newcomer(user)]


@transaction.atomic
def make_reset_link(*, user: User, seed: str, by: User, reason: str) -> None:
    permissions.require(by, permissions.ADMINISTER)
    _check_not_own(by, user)
    user = _locked(user)
    if not user.is_active:
        raise ValidationError("The account is deactivated, and could not sign in.")
    if links.on_sheet(seed).exists():
        return
    links.make_links(users=[user], kind=Kind.RESET, seed=seed)
    audit.record(Act.MAKE_LINK, subject_of(user), by=by, reason=reason, detail="to reset")
    news = (
        "An administrator made a link that sets a new password for your account. If you did not "
        "ask for it, change your password, which cancels the link."
    )
    _tell(user, news, reason=reason)


@transaction.atomic
def remove_second_factor(*, user: User, by: User, reason: str) -> None:
    permissions.require(by, permissions.ADMINISTER)
    _check_not_own(by, user)
    user = _locked(user)
    if not Authenticator.objects.filter(user=user).delete()[0]:
        raise ValidationError("They have no second factor.")
    audit.record(Act.REMOVE_FACTOR, subject_of(user), by=by, reason=reason)
    news = (
        "An administrator removed your authenticator app, backup codes and passkeys. You can add "
        "new ones on your account page."
    )
    _tell(user, news, reason=reason)


def export_account(*, user: User, by: User, reason: str) -> bytes:
    """Return a ZIP of the player's own two downloads, less what is a secret from `by`."""
    permissions.require(by, permissions.ADMINISTER)
    subject, player, reader = subject_of(user), user.player, by.player
    if not allow("export-by-admin", player.key, limit=EXPORTS_AN_HOUR, seconds=3600):
        raise ValidationError(f"An account can be exported {EXPORTS_AN_HOUR} times an hour.")
    with transaction.atomic():  # The export itself is slow, and so comes after it.
        _locked(user)
        if not audit.just_recorded(Act.EXPORT, subject, by=by, reason=reason):
            audit.record(Act.EXPORT, subject, by=by, reason=reason)
    data = exports.everything_as_json(player, reader)
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        start = f"beaconfield-{timezone.localdate()}"
        archive.writestr(f"{start}-data.json", data)
        archive.writestr(f"{start}-games.csv", exports.as_csv(games_table(player, reader)))
    return file.getvalue()


@transaction.atomic
def delete_account(*, user: User, name: str, by: User, reason: str) -> None:
    """`name` is the account's name as the administrator typed it, to confirm."""
    permissions.require(by, permissions.ADMINISTER)
    _check_not_own(by, user)
    # Both, so that of two administrators who delete each other at once, one remains.
    both = links.lock_accounts([user, by])
    if by not in both:
        raise ValidationError("Your own account has just been deleted.")
    if user not in both:
        raise ValidationError("The account no longer exists.")
    user = both[both.index(user)]
    if name_key(name) != user.name_key:
        raise ValidationError({"name": f"That is not “{user}”. Nothing was deleted."})
    audit.record(Act.DELETE, subject_of(user), by=by, reason=reason)
    accounts.delete_account(user=user)
