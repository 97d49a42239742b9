from django.urls import path

from tournaments.organising import calendar, list_page
from tournaments.organising import views as organising
from tournaments.page import views as page
from tournaments.projector import views as projector
from tournaments.results import api
from tournaments.results import views as results
from tournaments.series import views as series

app_name = "tournaments"
urlpatterns = [
    path("tournaments/", list_page.tournaments, name="list"),
    path("tournaments/new/", organising.new, name="new"),
    path("tournaments/series/<str:code>/", series.series_page, name="series"),
    path("tournaments/<str:code>/edit/", organising.edit, name="edit"),
    path("tournaments/<str:code>/cancel/", organising.cancel, name="cancel"),
    path("tournaments/<str:code>/entrants/", organising.entrants, name="entrants"),
    path("tournaments/<str:code>/calendar.ics", calendar.download, name="calendar"),
    path("tournaments/<str:code>/score/", page.score, name="score"),
    path("tournaments/<str:code>/join/", page.join, name="join"),
    path("tournaments/<str:code>/leave/", page.leave, name="leave"),
    path("tournaments/<str:code>/results/", results.results, name="results"),
    path("tournaments/<str:code>/results.csv", results.csv, name="csv"),
    path("tournaments/<str:code>/projector/", projector.projector, name="projector"),
    path("api/v1/tournaments/", api.tournaments, name="api_tournaments"),
    path("api/v1/tournaments/series/<str:code>/", api.series, name="api_series"),
    path("api/v1/tournaments/<str:code>/", api.tournament, name="api_tournament"),
    # Last, since it would take any word for a code.
    path("tournaments/<str:code>/", page.tournament, name="tournament"),
]
