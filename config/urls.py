from django.contrib import admin
from django.http import HttpRequest, HttpResponseRedirect
from django.templatetags.static import static
from django.urls import include, path


def favicon(request: HttpRequest) -> HttpResponseRedirect:
    """Browsers ask for this on pages that name no icon, such as the admin's."""
    return HttpResponseRedirect(static("core/icon.svg"))


urlpatterns = [
    path("", include("core.urls")),
    path("", include("accounts.urls")),
    path("", include("games.urls")),
    path("", include("replays.urls")),
    path("", include("rooms.urls")),
    path("", include("stats.urls")),
    path("", include("moderation.urls")),
    path("favicon.ico", favicon),
    path("admin/", admin.site.urls),
]
