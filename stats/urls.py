from django.urls import path, re_path

from stats import api, result_screen
from stats.daily import views as daily
from stats.expedition import views as expedition
from stats.groups import views as groups
from stats.leaderboards import views as leaderboards
from stats.leaderboards.keys import Kind
from stats.profiles import history_views as history
from stats.profiles import views as profiles
from stats.tonight import views as tonight

app_name = "stats"

_KIND = f"(?P<kind>{'|'.join(Kind)})"

urlpatterns = [
    path("games/<uuid:game_id>/result/", result_screen.result, name="result"),
    path("daily/", daily.daily, name="daily"),
    path("daily/card/", daily.front_card, name="daily_card"),
    path("expedition/", expedition.expedition, name="expedition"),
    path("leaderboards/", leaderboards.leaderboard, name="leaderboards"),
    path("leaderboards/daily/archive/", leaderboards.archive, name="daily_archive"),
    re_path(f"^leaderboards/{_KIND}/$", leaderboards.leaderboard, name="leaderboard"),
    path("players/<name>/", profiles.profile, name="profile"),
    path("players/<name>/games/", history.games, name="history"),
    path("players/<name>/records/", history.records, name="records"),
    path("statistics/", profiles.profile, name="own_profile"),
    path("statistics/tonight/", tonight.panel, name="tonight"),
    path("statistics/records/", history.records, name="own_records"),
    path("statistics/games/", history.games, name="own_history"),
    path("following/add/", groups.follow, name="follow"),
    path("following/remove/", groups.unfollow, name="unfollow"),
    path("groups/", groups.home, name="groups"),
    path("groups/new/", groups.create, name="create_group"),
    path("groups/join/<code>/", groups.invitation, name="invitation"),
    path("groups/join/<code>/accept/", groups.join, name="join_group"),
    path("groups/<uuid:group_id>/", groups.group, name="group"),
    path("groups/<uuid:group_id>/leave/", groups.leave, name="leave_group"),
    path("groups/<uuid:group_id>/<verb>/", groups.manage, name="manage_group"),
    re_path(f"^api/v1/leaderboards/{_KIND}/$", api.leaderboard, name="api_leaderboard"),
    path("api/v1/players/<name>/", api.player, name="api_player"),
    path("api/v1/players/<name>/games/", api.games, name="api_games"),
    path("api/<path:rest>/", api.unknown, name="api_unknown"),
]
