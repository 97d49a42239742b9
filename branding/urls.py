from django.urls import path

from branding import views

app_name = "branding"
urlpatterns = [
    path("about/", views.page, {"key": "about"}, name="about"),
    path("privacy/", views.page, {"key": "privacy"}, name="privacy"),
    path("terms/", views.page, {"key": "terms"}, name="terms"),
]
