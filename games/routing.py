from django.urls import path

from games.consumers import PlaySocket

websocket_urlpatterns = [path("ws/play/", PlaySocket.as_asgi())]
