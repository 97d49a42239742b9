from django.urls import path

from stats.live import LeaderboardConsumer

websocket_urlpatterns = [path("ws/leaderboard/", LeaderboardConsumer.as_asgi())]
