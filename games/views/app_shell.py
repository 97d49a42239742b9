"""What makes the site installable: its manifest, its service worker and the offline page."""

import json

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from branding.current import current_branding
from games.offline_shell import shell

NIGHT = "#16222b"


@require_safe
@cache_control(max_age=3600)
def manifest(request: HttpRequest) -> JsonResponse:
    branding = current_branding()
    icons = [
        {
            "src": branding.icon_url(side, purpose),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": purpose,
        }
        for side in (192, 512)
        for purpose in ("any", "maskable")
    ]
    description = {
        "id": reverse("play"),
        "name": branding.name,
        "short_name": branding.name,
        "description": "Minesweeper, alone or together.",
        "start_url": reverse("play"),
        "display": "standalone",
        "background_color": NIGHT,
        "theme_color": NIGHT,
        "icons": icons,
        "shortcuts": [
            {"name": "Daily", "url": reverse("stats:daily")},
            {"name": "Races", "url": reverse("rooms:lobby")},
        ],
    }
    return JsonResponse(description, content_type="application/manifest+json")


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, to govern the whole site. It changes whenever what it keeps does."""
    kept, code = shell(), static("core/service-worker.js")
    description = {
        "version": kept.version,
        "page": reverse("offline"),
        "files": kept.files,
        "staticRoot": settings.STATIC_URL,
        "probe": code,
    }
    script = f"self.shell = {json.dumps(description)};\nimportScripts({json.dumps(code)});\n"
    return HttpResponse(script, content_type="text/javascript")


@require_safe
@cache_control(no_cache=True)
def offline(request: HttpRequest) -> HttpResponse:
    """A service worker names its `version`, so that it never keeps another one's page."""
    kept = shell()
    if request.GET.get("version", kept.version) != kept.version:
        return HttpResponseNotFound()
    return HttpResponse(kept.page)
