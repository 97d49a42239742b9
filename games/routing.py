from django.urls import path

from games.consumers import PlayConsumer

websocket_urlpatterns = [path("ws/play/", PlayConsumer.as_asgi())]
