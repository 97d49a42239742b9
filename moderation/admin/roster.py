"""Adding accounts from a list, and the sheet of links that comes of it."""

import hashlib
from datetime import timedelta
from functools import partial
from http import HTTPStatus
from typing import Any, cast

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from core.addresses import reaches_only_this_machine
from moderation import permissions, roster
from moderation.forms import FormIdField, WordsField
from moderation.models import LONGEST_REASON
from roster import links, slips
from roster.lists.forms import ListForm
from roster.lists.records import quoted_list
from roster.models import Kind, State

SHOWN_FOR = {Kind.WELCOME: timedelta(hours=1), Kind.RESET: timedelta(minutes=5)}
"""How long the page with new links can be reloaded."""
PLAIN_REASON = "Added from the roster."


class RosterForm(ListForm):
    form_id = FormIdField()
    reason = WordsField(
        label="Note for the audit log (optional)", longest=LONGEST_REASON, required=False
    )


def fingerprint(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


def seed_of(request: HttpRequest, key: str) -> str:
    """A sheet's key is in its address and never stored, and opens it only in this session."""
    return fingerprint(request.session.session_key, key)


def to_sheet(key: str) -> HttpResponse:
    # In the query, which the log leaves out.
    return HttpResponseRedirect(f"{reverse('admin:accounts_user_sheet')}?key={key}")


def _page(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    origin = slips.origin_of(request)
    context |= {"origin": origin, "local_only": reaches_only_this_machine(origin)}
    return render(request, template, admin.site.each_context(request) | context, status=status)


def add_accounts(request: HttpRequest) -> HttpResponse:
    by = cast(User, request.user)
    permissions.require(by, permissions.ADMINISTER)
    page = partial(_page, request, "roster/admin/add.html", title="Add accounts")
    if settings.OIDC_ONLY:
        return page(no_links=links.NO_PASSWORDS)
    if request.method != "POST":
        return page(form=RosterForm(by=by))
    form = RosterForm(request.POST, request.FILES, by=by)
    form.full_clean()
    typed = form.cleaned_data
    group = (typed.get("group") and typed["group"].pk, typed.get("new_group"))
    key = fingerprint(typed.get("form_id"), form.reading.entries, typed.get("order"), group)
    seed = seed_of(request, key)
    form.check_group()
    plan = fingerprint([(row.name, row.email) for row in form.good_rows], group)
    confirmed = "add" in request.POST
    if confirmed and form.is_valid() and form.good_rows and request.POST.get("seen") == plan:
        _add(request, form, seed)
    # After the checks, in which the accounts of a first sending may have shown up as taken.
    if links.on_sheet(seed).exists():
        return to_sheet(key)
    return page(form=form, plan=plan, not_made=confirmed)


def _add(request: HttpRequest, form: RosterForm, seed: str) -> None:
    typed = form.cleaned_data
    try:
        roster.add_accounts(
            rows=form.good_rows,
            group=typed["group"],
            new_group=typed["new_group"],
            seed=seed,
            by=cast(User, request.user),
            reason=typed["reason"] or PLAIN_REASON,
        )
    except ValidationError as error:
        form.full_clean()  # The rows as they stand now.
        form.add_error(None, error)
        return
    if form.bad_rows:
        left_out = quoted_list([row.name or f"line {row.line}" for row in form.bad_rows])
        messages.warning(request, f"Left out: {left_out}.")


def sheet(request: HttpRequest) -> HttpResponse:
    permissions.require(cast(User, request.user), permissions.ADMINISTER)
    seed = seed_of(request, request.GET.get("key", ""))
    made = list(links.on_sheet(seed).order_by("user"))
    until = made[0].made_at + SHOWN_FOR[Kind(made[0].kind)] if made else None
    page = partial(_page, request, "roster/admin/sheet.html", title="Sign-in links")
    if settings.OIDC_ONLY:
        return page(no_links=links.NO_PASSWORDS)
    if until is None or until < timezone.now():
        return page(status=HTTPStatus.GONE)
    title = "Reset link" if made[0].kind == Kind.RESET else "Sign-in links"
    origin = slips.origin_of(request)
    live = [
        slips.slip_of(each, seed=seed, origin=origin) for each in made if each.state is State.LIVE
    ]
    return page(title=title, slips=live, spent=len(made) - len(live), until=until)
