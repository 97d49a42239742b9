"""The actions on an account that only administrators have."""

from functools import partial
from typing import cast

from allauth.mfa.models import Authenticator
from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import content_disposition_header

from accounts.forms import VERBATIM, TidyField
from accounts.models import User
from accounts.repeats import REPEAT_WITHIN
from core.private_apis.django_admin import ACTION_CHECKBOX_NAME
from moderation import permissions, roster
from moderation.admin.actions import Action
from moderation.admin.roster import fingerprint, seed_of, to_sheet
from moderation.forms import FormIdField, ReasonForm
from moderation.models import Act, AuditRecord, Topic
from roster.links import is_newcomer
from roster.lists.columns import MOST_ROWS
from roster.lists.records import quoted_list


class LinkForm(ReasonForm):
    form_id = FormIdField()


class RenewalForm(LinkForm):
    def get_initial_for_field(self, field: forms.Field, field_name: str) -> object:
        if field_name == "reason":
            return "The first link was lost or has expired."
        return super().get_initial_for_field(field, field_name)


class DeletionForm(ReasonForm):
    name = TidyField(
        label="Type the account's name to confirm",
        widget=forms.TextInput(VERBATIM | {"autocomplete": "off"}),
    )


def _renew(request: HttpRequest, users: list[User], *, form_id: str, reason: str) -> HttpResponse:
    key = fingerprint(form_id, sorted(user.pk for user in users))
    by = cast(User, request.user)
    if others := roster.renew_links(users=users, seed=seed_of(request, key), by=by, reason=reason):
        names = quoted_list([user.username for user in others])
        messages.warning(request, f"No link was made for {names}, who can sign in already.")
    return to_sheet(key)


def _reset(request: HttpRequest, users: list[User], *, form_id: str, reason: str) -> HttpResponse:
    key = fingerprint(form_id, users[0].pk)
    by = cast(User, request.user)
    roster.make_reset_link(user=users[0], seed=seed_of(request, key), by=by, reason=reason)
    return to_sheet(key)


def _export(request: HttpRequest, users: list[User], *, reason: str) -> HttpResponse:
    data = roster.export_account(user=users[0], by=cast(User, request.user), reason=reason)
    name = f"beaconfield-{timezone.localdate()}-{users[0]}.zip"
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return HttpResponse(data, content_type="application/zip", headers=headers)


def _delete(request: HttpRequest, users: list[User], *, name: str, reason: str) -> HttpResponse:
    roster.delete_account(user=users[0], name=name, by=cast(User, request.user), reason=reason)
    return _deleted(request, users[0].username)


def _deleted(request: HttpRequest, name: str) -> HttpResponse:
    messages.success(request, f"Deleted the account of {name}.")
    return redirect("admin:accounts_user_changelist")


def answer_repeated_deletion(request: HttpRequest) -> HttpResponse | None:
    """The second sending of a deletion finds no row, but the first one's record."""
    chosen = request.POST.get(ACTION_CHECKBOX_NAME, "")
    if not chosen.isdecimal():
        return None
    record = AuditRecord.objects.filter(
        act=Act.DELETE,
        subject=f"{Topic.PLAYER}:{chosen}",
        moderator=request.user.pk,
        at__gt=timezone.now() - REPEAT_WITHIN,
    ).first()
    return _deleted(request, record.title) if record else None


_on_account = partial(
    Action, permission=permissions.ADMINISTER, takes=(User,), argument="user", most=1
)

RENEW_LINKS = _on_account(
    key="renew_links",
    act=Act.MAKE_LINK,
    label="Make new sign-in links",
    effect=(
        "Each of these who has not signed in yet gets a new link for 14 days, on a sheet to print. "
        "Their earlier links stop working."
    ),
    service=_renew,
    responds=True,
    offered=lambda user: is_newcomer(user) and not settings.OIDC_ONLY,
    form=RenewalForm,
    most=MOST_ROWS,
)
RESET_LINK = _on_account(
    key="reset_link",
    act=Act.MAKE_LINK,
    label="Make a reset link",
    effect=(
        "Whoever has the link can choose a new password, once, within 24 hours, so be sure who is "
        "asking. That signs the account's other devices out. The player is told of the link."
    ),
    service=_reset,
    responds=True,
    offered=lambda user: not (is_newcomer(user) or user.is_bot or settings.OIDC_ONLY),
    form=LinkForm,
)
REMOVE_FACTOR = _on_account(
    key="remove_factor",
    act=Act.REMOVE_FACTOR,
    label="Remove the second factor",
    done="Removed the second factor of",
    effect=(
        "Their authenticator app, backup codes and passkeys stop working, so be sure who is "
        "asking. The player is told."
    ),
    service=roster.remove_second_factor,
    offered=lambda user: Authenticator.objects.filter(user=user).exists(),
)
EXPORT = _on_account(
    key="export",
    act=Act.EXPORT,
    label="Export their data",
    effect=(
        "You get a ZIP with the JSON and the CSV that the player could download. It leaves out the "
        "boards and moves of games that are running or still a secret from you, and the "
        "positions in their My mistakes."
    ),
    service=_export,
    responds=True,
)
DELETE = _on_account(
    key="delete",
    act=Act.DELETE,
    label="Delete the account",
    effect=(
        "The account, its games and its lessons are removed at once, and cannot be brought back. "
        "Each group that it owns passes to the member of longest standing. The audit log keeps "
        "the name."
    ),
    service=_delete,
    responds=True,
    form=DeletionForm,
    harsh=True,
)

ON_ACCOUNTS = (RENEW_LINKS, RESET_LINK, REMOVE_FACTOR, EXPORT, DELETE)
