from django.urls import path

from stats.live import LeaderboardSocket

websocket_urlpatterns = [path("ws/leaderboard/", LeaderboardSocket.as_asgi())]
