from django.urls import path
from django.views.generic import RedirectView

from moderation import inbox, views
from moderation.dashboard import views as dashboard
from moderation.first_admin.views import first_admin

app_name = "moderation"

_change_password = RedirectView.as_view(pattern_name="account_change_password")

urlpatterns = [
    path("report/game/<uuid:game_id>/", views.report_game, name="report_game"),
    path("report/row/<str:board>/<int:player_id>/", views.report_row, name="report_row"),
    path("report/player/<str:name>/", views.report_player, name="report_player"),
    path("report/group/<uuid:group_id>/", views.report_group, name="report_group"),
    path("report/room/<slug:code>/", views.report_room, name="report_room"),
    path("report/tournament/<str:code>/", views.report_tournament, name="report_tournament"),
    path("games/<uuid:game_id>/appeal/", views.appeal, name="appeal"),
    path("games/<uuid:game_id>/standing/", views.standing, name="standing"),
    path("notices/", inbox.notices, name="notices"),
    path("notices/newest/", inbox.newest, name="newest_notices"),
    path("notices/dismiss/", inbox.dismiss_all, name="dismiss_all"),
    path("notices/<int:notice_id>/dismiss/", inbox.dismiss, name="dismiss"),
    path("setup/<str:token>/", first_admin, name="first_admin"),
    path("admin/forfeit/<int:daily_id>/", views.forfeit, name="forfeit"),
    path("admin/health/", dashboard.health_report, name="health"),
    # The rest go ahead of admin's own. Its password form has no throttle and closes no sockets.
    path("admin/", dashboard.index, name="admin_index"),
    path("admin/logout/", views.admin_logout, name="admin_logout"),
    path("admin/password_change/", _change_password, name="admin_password_change"),
    path("admin/password_change/done/", _change_password, name="admin_password_change_done"),
]
