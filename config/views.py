import sys

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.views import defaults

from core.database import DATABASE_AWAY


def favicon(request: HttpRequest) -> HttpResponseRedirect:
    """Browsers ask for this on pages that name no icon, such as the admin's."""
    return HttpResponseRedirect(static("core/icon.svg"))


def server_error(request: HttpRequest) -> HttpResponse:
    """While the database is away, say so on a page that comes back by itself."""
    if not isinstance(sys.exception(), DATABASE_AWAY):
        return defaults.server_error(request)
    headers = {"Retry-After": "5"} | ({"Refresh": "5"} if request.method == "GET" else {})
    # Rendered without the request, whose user is in the database.
    return HttpResponse(render_to_string("503.html"), status=503, headers=headers)
