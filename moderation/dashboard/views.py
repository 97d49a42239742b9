"""Admin's index, and the health report that it fetches afterwards."""

from typing import Any, cast

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from moderation import permissions
from moderation.dashboard import charts, daily, health, next_steps, queue, totals


@admin.site.admin_view
def index(request: HttpRequest) -> HttpResponse:
    may = request.user.has_perm
    context: dict[str, Any] = {"title": "Overview"}
    if may("games.view_game") and may("accounts.view_user"):
        rows = totals.recent_days()
        context |= {
            "charts": charts.charts_of(rows),
            "days": list(reversed(rows.items())),
            "todays": rows[max(rows)],
        }
    if may("games.view_dailyboard"):
        context["turnouts"] = daily.todays_turnout()
    if queue.waiting_count(request):
        context["oldest_case"] = queue.waiting().first()
    if may(permissions.ADMINISTER):
        context["access_settings"] = health.access_settings()
        context["next_steps"] = next_steps.steps_left(cast(User, request.user))
    return render(request, "admin/index.html", context)


@require_safe
@admin.site.admin_view
def health_report(request: HttpRequest) -> HttpResponse:
    """Apart from the index, since a sick part takes seconds to find out."""
    parts = health.all_parts()
    context: dict[str, Any] = {"title": "Health", "troubles": sum(part.trouble for part in parts)}
    if request.user.has_perm(permissions.ADMINISTER):
        context |= {"parts": parts, "is_operator": True}
    elif request.user.has_perm("moderation.view_case"):
        context["parts"] = [part for part in parts if part.name == health.FAIR_PLAY]
    return render(request, "admin/dashboard/health.html", context)
