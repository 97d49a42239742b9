"""What makes the site installable: its manifest, its service worker and the offline page."""

import json

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

NIGHT = "#16222b"
OFFLINE_FILES = (
    "core/site.css",
    "core/components.css",
    "core/icon.svg",
    "core/fonts/marcellus.woff2",
    "core/offline.js",
    "core/second-click.js",
    "core/stored.js",
)


@require_safe
@cache_control(max_age=3600)
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {
            "src": static(f"core/icon-{side}.png"),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": purpose,
        }
        for side in (192, 512)
        for purpose in ("any", "maskable")
    ]
    description = {
        "id": reverse("play"),
        "name": "Beaconfield",
        "short_name": "Beaconfield",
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
    """Served from the root, to govern the whole site. It changes whenever a static file does."""
    shell = {"page": reverse("offline"), "files": [static(name) for name in OFFLINE_FILES]}
    code = json.dumps(static("core/service-worker.js"))
    script = f"self.shell = {json.dumps(shell)};\nimportScripts({code});\n"
    return HttpResponse(script, content_type="text/javascript")


@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    """Drawn without the request, because the browser keeps it after a sign-out."""
    return HttpResponse(render_to_string("offline.html"))
