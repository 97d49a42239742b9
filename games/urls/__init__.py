from django.urls import include, path

urlpatterns = [path("", include("games.urls.board"))]
