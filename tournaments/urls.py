from django.urls import path

from tournaments.page import views as page

app_name = "tournaments"
urlpatterns = [
    # Last, since it would take any word for a code.
    path("tournaments/<str:code>/", page.tournament, name="tournament"),
]
