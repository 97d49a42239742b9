"""A player's notices: what the header's inbox shows, the page that lists all, and dismissing."""

from dataclasses import dataclass

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet, Window
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.redirects import return_path
from accounts.visitors import player_of
from core.private_apis.django_queries import compiled_once
from core.text import is_id
from moderation.models import Notice

IN_THE_HEADER = 5
ON_A_PAGE = 25


@dataclass(frozen=True)
class Inbox:
    newest: list[Notice]
    count: int

    @property
    def has_more(self) -> bool:
        return self.count > len(self.newest)


@compiled_once
def _newest_with_count(player_id: int) -> QuerySet[Notice]:
    counted = Notice.objects.filter(player=player_id).annotate(count=Window(Count("pk")))
    return counted.order_by("-pk")[:IN_THE_HEADER]


def inbox_of(request: HttpRequest | None) -> Inbox | None:
    """One indexed query for an account, and none for a guest, who has no result to hold."""
    # Error pages may be drawn without a request, or before it has a user.
    if request is None or not hasattr(request, "user") or not request.user.is_authenticated:
        return None
    if (player := player_of(request)) is None:
        return None
    newest = _newest_with_count(player.pk)
    return Inbox(newest, count=newest[0].count if newest else 0)  # type: ignore[attr-defined]


def _own_notices(request: HttpRequest) -> QuerySet[Notice]:
    if (player := player_of(request)) is None:
        raise Http404
    return player.notices.order_by("-pk")


def _back(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return HttpResponse()
    return HttpResponseRedirect(return_path(request) or reverse("play"))


@require_safe
@never_cache
@login_required
def notices(request: HttpRequest) -> HttpResponse:
    own = _own_notices(request)
    page = Paginator(own, ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "moderation/inbox/notices.html", {"page": page, "newest": own.first()})


@require_safe
@never_cache
def newest(request: HttpRequest) -> HttpResponse:
    """The parts of the header's inbox that an open page refreshes."""
    if (inbox := inbox_of(request)) is None:
        return HttpResponse(status=204)
    return render(request, "moderation/inbox/_parts.html", {"inbox": inbox})


@require_POST
def dismiss(request: HttpRequest, notice_id: int) -> HttpResponse:
    _own_notices(request).filter(pk=notice_id).delete()
    return _back(request)


@require_POST
def dismiss_all(request: HttpRequest) -> HttpResponse:
    """`through` is the newest notice that the page knew of, so that none goes unread."""
    own = _own_notices(request)
    if through := request.POST.get("through", "").strip():
        if not is_id(through):
            refusal = "“through” must be a notice's number. Nothing was dismissed."
            return HttpResponse(refusal, status=400, content_type="text/plain; charset=utf-8")
        own = own.filter(pk__lte=int(through))
    own.delete()
    return _back(request)
