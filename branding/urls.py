from django.urls import path, register_converter
from django.urls.converters import StringConverter

from branding import views
from branding.models import PAGES


class Fingerprint(StringConverter):
    regex = "[0-9a-f]{12}"


register_converter(Fingerprint, "fingerprint")

app_name = "branding"
urlpatterns = [
    *(path(f"{key}/", views.page, {"key": key}, name=key) for key in PAGES),
    path("branding/<fingerprint:fingerprint>/<slug:name>.png", views.logo, name="logo"),
    path("branding/<fingerprint:fingerprint>/accent.css", views.accent_sheet, name="accent"),
    path("announcement/<fingerprint:fingerprint>/dismiss/", views.dismiss, name="dismiss"),
]
