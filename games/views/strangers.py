"""A site for members only has no guest play, and so no offline page for a stranger."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.templatetags.static import static
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.access.members_only import is_stranger
from games.views import app_shell


@require_safe
@never_cache
def _parting_worker(request: HttpRequest) -> HttpResponse:
    script = f'importScripts("{static("core/parting-worker.js")}");\n'
    return HttpResponse(script, content_type="text/javascript")


@login_not_required
def service_worker(request: HttpRequest) -> HttpResponse:
    """A browser that is refused a new worker keeps its old one, and the offline page with it."""
    return (_parting_worker if is_stranger(request) else app_shell.service_worker)(request)
