from django.urls import path

from rooms.lobby.views import lobby
from rooms.page.views import room_page
from rooms.races.views import ladder, race_under_way
from rooms.spectating.views import games_now, next_game, watch

app_name = "rooms"

urlpatterns = [
    path("races/", lobby, name="lobby"),
    path("races/ladder/", ladder, name="ladder"),
    path("races/under-way/", race_under_way, name="under_way"),
    path("races/<str:code>/", room_page, name="room"),
    path("watch/", games_now, name="games_now"),
    path("watch/<uuid:game_id>/", watch, name="watch"),
    path("watch/<uuid:game_id>/next/", next_game, name="next_game"),
]
