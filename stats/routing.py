from django.urls import path

from stats.leaderboards.feeds import LeaderboardConsumer

websocket_urlpatterns = [path("ws/leaderboard/", LeaderboardConsumer.as_asgi())]
