from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("core.urls")),
    path("", include("accounts.urls")),
    path("", include("games.urls")),
    path("", include("rooms.urls")),
    path("", include("stats.urls")),
    path("", include("moderation.urls")),
    path("admin/", admin.site.urls),
]
