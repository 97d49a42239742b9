"""On a site for members only, a stranger reaches just the views marked `login_not_required`."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import Resolver404, resolve, reverse
from django.utils.cache import add_never_cache_headers, patch_cache_control

from accounts.redirects import next_query

MEMBERS_ONLY = "This site is for its members. Sign in first."


def is_stranger(request: HttpRequest) -> bool:
    """Say whether the site is for members only, and this visitor is not signed in."""
    # An error page may be drawn before the request has a user.
    return bool(settings.MEMBERS_ONLY) and not (
        hasattr(request, "user") and request.user.is_authenticated
    )


class MembersOnlyMiddleware:
    """Django's `LoginRequiredMiddleware` runs only once a view is found and its CSRF check passed,
    so its 404s and 403s would tell a stranger which paths exist.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not settings.MEMBERS_ONLY:
            return self.get_response(request)
        if request.user.is_authenticated:
            response = self.get_response(request)
            patch_cache_control(response, private=True)  # A proxy must not hand it to a stranger.
        elif _is_open(request):
            response = self.get_response(request)
        else:
            response = _turn_away(request)
            add_never_cache_headers(response)
        return response


def _is_open(request: HttpRequest) -> bool:
    # With the slash too, so that a link typed from paper still gets its redirect.
    for path in (request.path_info, f"{request.path_info}/"):
        try:
            request.resolver_match = resolve(path)  # The log and the metrics name the route.
        except Resolver404:
            continue
        return not getattr(request.resolver_match.func, "login_required", True)
    return False


def _turn_away(request: HttpRequest) -> HttpResponse:
    """Answer in the form that was asked for, whatever is or is not at the path."""
    sign_in, status = reverse("account_login"), HTTPStatus.FORBIDDEN
    if "HX-Request" in request.headers:
        return HttpResponse(status=status, headers={"HX-Redirect": sign_in + next_query(request)})
    accepted = request.headers.get("accept", "text/html")
    if request.path_info.startswith("/api/") or "json" in f"{accepted} {request.content_type}":
        error = {"code": "members_only", "message": MEMBERS_ONLY}
        headers = {"Access-Control-Allow-Origin": "*"}
        return JsonResponse({"error": error}, status=status, headers=headers)
    if "text/html" not in accepted:  # A script would take the sign-in page for what it asked for.
        return HttpResponse(f"{MEMBERS_ONLY}\n", "text/plain; charset=utf-8", status)
    if request.method in ("GET", "HEAD"):
        return HttpResponseRedirect(
            reverse("account_login", query={"next": request.get_full_path()})
        )
    # A form cannot be sent again after the sign-in, so the way back is to the page that held it.
    return HttpResponseRedirect(sign_in + next_query(request))
