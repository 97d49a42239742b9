from django.urls import path, re_path

from stats.leaderboards import Kind
from stats.views import api, circles, daily, expedition, leaderboards, profiles, result

app_name = "stats"

_KIND = f"(?P<kind>{'|'.join(Kind)})"

urlpatterns = [
    path("games/<uuid:game_id>/result/", result.result, name="result"),
    path("daily/", daily.daily, name="daily"),
    path("expedition/", expedition.expedition, name="expedition"),
    path("leaderboards/", leaderboards.leaderboard, name="leaderboards"),
    path("leaderboards/daily/archive/", leaderboards.archive, name="daily_archive"),
    re_path(f"^leaderboards/{_KIND}/$", leaderboards.leaderboard, name="leaderboard"),
    path("players/<name>/", profiles.profile, name="profile"),
    path("players/<name>/games/", profiles.history, name="history"),
    path("statistics/", profiles.profile, name="own_profile"),
    path("statistics/games/", profiles.history, name="own_history"),
    path("following/add/", circles.follow, name="follow"),
    path("following/remove/", circles.unfollow, name="unfollow"),
    path("groups/", circles.home, name="groups"),
    path("groups/new/", circles.create, name="create_group"),
    path("groups/join/<code>/", circles.invitation, name="invitation"),
    path("groups/join/<code>/accept/", circles.join, name="join_group"),
    path("groups/<uuid:group_id>/", circles.group, name="group"),
    path("groups/<uuid:group_id>/leave/", circles.leave, name="leave_group"),
    path("groups/<uuid:group_id>/<verb>/", circles.manage, name="manage_group"),
    re_path(f"^api/v1/leaderboards/{_KIND}/$", api.leaderboard, name="api_leaderboard"),
    path("api/v1/players/<name>/", api.player, name="api_player"),
    path("api/v1/players/<name>/games/", api.games, name="api_games"),
    path("api/<path:rest>/", api.unknown, name="api_unknown"),
]
