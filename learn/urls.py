from django.urls import path
from django.views.generic import RedirectView

_guide = RedirectView.as_view(url="/guide/")

app_name = "learn"
urlpatterns = [
    path("learn/", _guide, name="course"),
    path("learn/puzzles/", _guide, name="puzzles"),
    path("learn/mistakes/", _guide, name="mistakes"),
    # Last, since it would take any word for a lesson.
    path("learn/<slug:slug>/", _guide, name="lesson"),
]
