"""The page on which an administrator sets the site's name, look and pages."""

from typing import Any, cast

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.text import Truncator

from accounts.models import User
from branding import accent, current, markdown, services
from branding.forms import BrandingForm
from branding.models import PAGES, Branding
from moderation import audit, permissions
from moderation.models import Act, AuditRecord
from moderation.subjects import THE_SITE

LONGEST_DETAIL = cast(int, AuditRecord._meta.get_field("detail").max_length)


@transaction.atomic
def edit_site(*, by: User, **arguments: Any) -> list[services.Change]:
    permissions.require(by, permissions.ADMINISTER)
    changes = services.change(**arguments)
    for change in changes:
        detail = Truncator(str(change)).chars(LONGEST_DETAIL)[:LONGEST_DETAIL]
        audit.record(Act.EDIT_SITE, THE_SITE, by=by, reason="Edited in admin.", detail=detail)
    return changes


def _announcement_state(now: current.CurrentBranding) -> str:
    today = timezone.localdate()
    if not now.announcement:
        return ""
    if now.announces_on(today):
        return "The announcement is up."
    if now.first_day and today < now.first_day:
        return f"The announcement will appear on {now.first_day.day} {now.first_day:%B %Y}."
    return "The announcement is not shown: its last day has passed."


def _saved(request: HttpRequest, form: BrandingForm) -> bool:
    try:
        changes = edit_site(by=cast(User, request.user), **form.change_arguments())
    except services.Overtaken as overtaken:
        form.tell_of(overtaken)
        return False
    except ValidationError as error:
        form.add_error(None, error)
        return False
    now, changed = current.read_again(), {change.field for change in changes}
    messages.success(request, "Saved.")
    if "accent" in changed and (adjustment := accent.adjustment(now.accent)):
        messages.info(request, adjustment)
    if changed & {"announcement", "first_day", "last_day"} and now.announcement:
        messages.info(request, _announcement_state(now))
    return True


def _previews(form: BrandingForm) -> dict[str, str]:
    typed = form.cleaned_data
    return {
        **{key: markdown.page_html(typed.get(key, "")) for key in PAGES},
        "announcement": markdown.line_html(typed.get("announcement", "")),
    }


@admin.register(Branding)
class BrandingAdmin(admin.ModelAdmin[Branding]):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.edit_view)
        return [path("", view, name="branding_branding_changelist")]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(permissions.ADMINISTER)

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"change": self.has_module_permission(request)}

    def edit_view(self, request: HttpRequest) -> HttpResponse:
        permissions.require(cast(User, request.user), permissions.ADMINISTER)
        sent = (request.POST, request.FILES) if request.method == "POST" else ()
        form = BrandingForm(*sent, row=services.stored())
        previewing = "preview" in request.POST
        if form.is_valid() and not previewing and _saved(request, form):
            return HttpResponseRedirect(request.path)
        now = current.read_again()
        colour = form.cleaned_data.get("accent", "") if form.is_bound else now.accent
        previews = _previews(form) if previewing else {}
        context = {
            **self.admin_site.each_context(request),
            "title": "Name, look and pages",
            "opts": self.opts,
            "form": form,
            "chosen_logo": form.chosen_logo_url(),
            "previewing": previewing,
            "pages": [(form[key], f"branding:{key}", previews.get(key)) for key in PAGES],
            "announcement_preview": previews.get("announcement"),
            "announcement_state": _announcement_state(now),
            "colour": colour or accent.DEFAULT_ACCENT,
            "adjustment": accent.adjustment(colour),
            "time_zone": timezone.get_current_timezone_name(),
        }
        return render(request, "admin/branding.html", context)
