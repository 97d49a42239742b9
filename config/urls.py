from django.contrib import admin
from django.urls import include, path

from ops.http import views

handler500 = views.server_error

urlpatterns = [
    path("", include("accounts.urls")),
    path("", include("branding.urls")),
    path("", include("games.urls")),
    path("", include("replays.urls")),
    path("", include("rooms.urls")),
    path("", include("tournaments.urls")),  # Before the API's answer to an unknown address.
    path("", include("stats.urls")),
    path("", include("learn.urls")),
    path("", include("invitations.urls")),
    path("", include("roster.urls")),
    path("", include("moderation.urls")),
    path("favicon.ico", views.favicon, name="favicon"),
    path("admin/", admin.site.urls),
]
