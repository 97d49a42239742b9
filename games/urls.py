from django.contrib.auth.decorators import login_not_required
from django.urls import path

from games.views import app_shell, guide, play, strangers, uploads

urlpatterns = [
    path("", play.play, name="play"),
    path("guide/", guide.guide, name="guide"),
    path("guide/lessons/<slug:slug>/", guide.lesson, name="lesson"),
    path("manifest.webmanifest", login_not_required(app_shell.manifest), name="manifest"),
    path("service-worker.js", strangers.service_worker, name="service-worker"),
    path("offline/", app_shell.offline, name="offline"),
    path("offline/upload/", uploads.game, name="upload-game"),
    path("offline/preferences/", uploads.preferences, name="upload-preferences"),
]
