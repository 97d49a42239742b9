from django.urls import path

from games.views import play

urlpatterns = [path("", play.play, name="play")]
