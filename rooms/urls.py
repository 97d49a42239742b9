from django.urls import path

from rooms.views import lobby, room, watch

app_name = "rooms"

urlpatterns = [
    path("races/", lobby.lobby, name="lobby"),
    path("races/ladder/", lobby.ladder, name="ladder"),
    path("races/<str:code>/", room.room_page, name="room"),
    path("watch/", watch.games_now, name="games_now"),
    path("watch/<uuid:game_id>/", watch.watch, name="watch"),
    path("watch/<uuid:game_id>/next/", watch.next_game, name="next_game"),
]
