from django.urls import path

from stats.views import result

app_name = "stats"

urlpatterns = [
    path("games/<uuid:game_id>/result/", result.result, name="result"),
]
