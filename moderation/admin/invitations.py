"""Invitations, for administrators."""

from typing import Any, cast

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.forms import bound
from accounts.models import User
from accounts.repeats import form_id
from core.addresses import reaches_only_this_machine
from invitations.forms import InvitationForm
from invitations.models import Invitation, State
from moderation import invitations, permissions
from moderation.admin.lists import ReadOnlyList, players_named
from moderation.forms import ReasonForm, WordsField
from moderation.models import LONGEST_REASON
from roster import slips
from stats.groups.services import MOST_MEMBERS


class WithdrawForm(ReasonForm):
    reason = WordsField(
        longest=LONGEST_REASON,
        help_text="It goes in the audit log.",
        error_messages={"required": "Give a reason."},
    )


def _page_of(invitation: Invitation) -> str:
    return reverse("admin:invitations_invitation_change", args=[invitation.pk])


@admin.register(Invitation)
class InvitationAdmin(ReadOnlyList):
    list_display = ("note", "status", "left", "expires", "group", "made_by")
    list_select_related = ("group", "made_by")
    actions = None
    search_help_text = "Part of a note, or the name of somebody whom it let in"
    ordering = ("-pk",)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(permissions.ADMINISTER)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def matching(self, request: HttpRequest, term: str) -> Q:
        used = Invitation.objects.filter(spent__user__player__in=players_named(term))
        return Q(note__icontains=term) | Q(pk__in=used)

    def status(self, invitation: Invitation) -> str:
        return invitation.state.label

    @admin.display(description="Uses left")
    def left(self, invitation: Invitation) -> str:
        return f"{invitation.uses_left:,} of {invitation.uses:,}"

    def expires(self, invitation: Invitation) -> object:
        return invitation.expires_at

    def _show(self, request: HttpRequest, page: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"sign_up": settings.SIGN_UP}
        return render(request, f"admin/invitations/{page}.html", context)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        by = cast(User, request.user)
        permissions.require(by, permissions.ADMINISTER)
        form = InvitationForm(bound(request), by=by)
        if not form.is_valid():
            return self._show(request, "make", title="Make an invitation", form=form)
        invitation, token = invitations.invite(**form.cleaned_data, by=by, form_id=form_id(request))
        if invitation.state is not State.LIVE:  # An old form was sent again.
            return redirect(_page_of(invitation))
        group, origin = invitation.group, slips.origin_of(request)
        return self._show(
            request,
            "made",
            title="Copy the invitation’s link",
            invitation=invitation,
            link=origin + reverse("invitations:invitation", args=[token]),
            origin=origin,
            local_only=reaches_only_this_machine(origin),
            room=MOST_MEMBERS - group.memberships.count() if group else None,
        )

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        """Show an invitation. Its one form withdraws it."""
        if not self.has_view_permission(request):
            raise PermissionDenied("Only an administrator can see invitations.")
        if (invitation := self.get_object(request, object_id)) is None:
            raise Http404
        form = WithdrawForm(bound(request))
        if form.is_valid():
            by = cast(User, request.user)
            try:
                invitations.withdraw(invitation=invitation, by=by, **form.cleaned_data)
            except ValidationError as error:
                messages.error(request, error.message)
            else:
                messages.success(request, "Withdrew the invitation. Its link no longer works.")
            return redirect(_page_of(invitation))
        users = User.objects.filter(invitation_use__invitation=invitation).order_by("pk")
        return self._show(
            request, "one", title="Invitation", invitation=invitation, form=form, users=users
        )
