from django.urls import path, re_path

from stats.leaderboards import Kind
from stats.views import api, circles, daily, expedition, leaderboards, profiles, result

app_name = "stats"

_KIND = f"(?P<kind>{'|'.join(Kind)})"

urlpatterns = [
    path("games/<uuid:game_id>/result/", result.result, name="result"),
    path("daily/", daily.daily),
    path("expedition/", expedition.expedition),
    path("leaderboards/", leaderboards.leaderboard),
    path("leaderboards/daily/archive/", leaderboards.archive),
    re_path(f"^leaderboards/{_KIND}/$", leaderboards.leaderboard),
    path("players/<name>/", profiles.profile),
    path("players/<name>/games/", profiles.history),
    path("statistics/", profiles.profile),
    path("statistics/games/", profiles.history),
    path("following/add/", circles.follow),
    path("following/remove/", circles.unfollow),
    path("groups/", circles.home),
    path("groups/new/", circles.create),
    path("groups/join/<code>/", circles.invitation),
    path("groups/join/<code>/accept/", circles.join),
    path("groups/<uuid:group_id>/", circles.group),
    path("groups/<uuid:group_id>/leave/", circles.leave),
    path("groups/<uuid:group_id>/<verb>/", circles.manage),
    re_path(f"^api/v1/leaderboards/{_KIND}/$", api.leaderboard),
    path("api/v1/players/<name>/", api.player),
    path("api/v1/players/<name>/games/", api.games),
    path("api/<path:rest>/", api.unknown),
]
