import sys

from csp.utils import build_policy
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.views import defaults

from branding.current import current_branding
from core.db import probe
from core.db.connections import UNAVAILABLE, as_outage
from core.offload import pools
from core.outages import Cause, log_outage
from core.private_apis.django_http import keep_out_of_the_log
from ops.http.tracebacks import may_see_traceback, traceback_page


@login_not_required
def favicon(request: HttpRequest) -> HttpResponseRedirect:
    """Browsers ask for this on pages that name no icon, such as the admin's."""
    return HttpResponseRedirect(current_branding().favicon_url)


def unavailable(cause: Cause, *, reloads: bool, seconds: int = 5) -> HttpResponse:
    """Say why there is no page, on one that comes back by itself if it `reloads`."""
    context = {"cause": cause.value, "busy": cause is Cause.BUSY, "reloads": reloads}
    headers = {
        "Retry-After": str(seconds),
        "Cache-Control": "no-store",
        "Content-Security-Policy": build_policy(),
        **({"Refresh": str(seconds)} if reloads else {}),
    }
    # Rendered without the request, whose user is in the database.
    return HttpResponse(render_to_string("503.html", context), status=503, headers=headers)


def server_error(request: HttpRequest) -> HttpResponse:
    if not isinstance(error := sys.exception(), UNAVAILABLE):
        return (
            traceback_page(request)
            if may_see_traceback(request)
            else defaults.server_error(request)
        )
    outage = pools.in_worker(probe.diagnose, as_outage(error))
    log_outage(outage)
    response = unavailable(outage.cause, reloads=request.method == "GET")
    keep_out_of_the_log(response)
    return response
