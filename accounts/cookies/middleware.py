"""Shows the rest of the site only its own cookies, under their plain names."""

from django.conf import settings
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse, SimpleCookie

from accounts.cookies.flags import set_cookie
from accounts.cookies.jar import MARK, SPARE, Jar, site_id


def _is_form(request: HttpRequest) -> bool:
    return request.method not in ("GET", "HEAD", "OPTIONS")


class OwnCookiesMiddleware(SessionMiddleware):
    """Takes the place of Django's session middleware, so every cookie is set inside it."""

    def process_request(self, request: HttpRequest) -> None:
        jar = request.__dict__["_jar"] = Jar(request.COOKIES, posted=_is_form(request))
        request.COOKIES, request.session = jar.own, jar.session

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        jar: Jar = request.__dict__["_jar"]
        response = super().process_response(request, response)
        if not jar.is_marked and _is_form(request) and response.status_code >= 400:
            # A form from another site comes without cookies, which hides whose the plain ones are.
            response.cookies.clear()
        if response.cookies:  # An answer that sets none may be cached, and must stay so.
            (_add_suffix if jar.suffix else _claim_plain_names)(jar, response)
        return response


def _claim_plain_names(jar: Jar, response: HttpResponse) -> None:
    _keep(response, MARK, site_id())
    if not jar.is_marked:
        for name, value in jar.spare().items():
            _keep(response, name + SPARE, value)


def _add_suffix(jar: Jar, response: HttpResponse) -> None:
    if not jar.is_marked:
        for name in jar.own.keys() - response.cookies.keys():
            _keep(response, name, jar.own[name])
    _keep(response, MARK, site_id())
    plain, response.cookies = response.cookies, SimpleCookie()
    for name, cookie in plain.items():
        renamed = response.cookies[name + jar.suffix] = cookie.copy()
        renamed.set(name + jar.suffix, cookie.value, cookie.coded_value)
    # This may be a program with a lapsed session, which needs the plain token to sign in again.
    token = settings.CSRF_COOKIE_NAME
    if token in plain and not (jar.is_marked or jar.all.keys() & {MARK, token}):
        response.cookies[token] = plain[token]


def _keep(response: HttpResponse, name: str, value: str) -> None:
    set_cookie(
        response,
        name,
        value,
        max_age=settings.SESSION_COOKIE_AGE,  # No cookie that a mark speaks for lasts longer.
    )
