"""What the pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player, User
from accounts.visitors import player_of
from core.refusals import Refusal, quoted
from stats.query_params import tidied

Context = dict[str, Any]
View = Callable[..., HttpResponse]

STATUSES = {"not_found": 404, "forbidden": 403, "private": 403, "too_fast": 429}


class Tab(NamedTuple):
    key: str
    label: str
    url: str
    current: bool


def tabs(labels: dict[Any, str], current: object, url_of: Callable[[Any], str]) -> list[Tab]:
    return [Tab(str(key), label, url_of(key), key == current) for key, label in labels.items()]


def page(view: View) -> View:
    """Serve a page that changes with every game."""
    # Back would show a stored page without asking, even under no-cache.
    return require_safe(never_cache(explains_refusals(view)))


def explains_refusals(view: View) -> View:
    """Explain a `Refusal` on an error page."""

    @wraps(view)
    def explained(request: HttpRequest, **parts: Any) -> HttpResponse:
        try:
            return view(request, **parts)
        except Refusal as refusal:
            if refusal.code == "forbidden" and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            status = STATUSES.get(refusal.code, 400)
            context = {"status": status, "reason": refusal.message}
            return render(request, "stats/refused.html", context, status=status)

    return explained


def options_of(request: HttpRequest) -> dict[str, Any]:
    return tidied(request.GET.dict())


def account_of(request: HttpRequest) -> Player | None:
    """Return the viewer's player if they are signed in. Guests are on no leaderboard."""
    return player_of(request) if request.user.is_authenticated else None


def player_named(name: str) -> Player:
    found = Player.objects.select_related("user").filter(user__in=User.objects.named(name)).first()
    if found is None:
        raise Refusal("not_found", f"There is no player named {quoted(name.strip())}.")
    return found
