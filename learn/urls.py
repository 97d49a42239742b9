from django.urls import path
from django.views.generic import RedirectView

from learn.mistakes import views as mistakes
from learn.practice import views as practice
from learn.puzzles import views as puzzles

_guide = RedirectView.as_view(url="/guide/")

app_name = "learn"
urlpatterns = [
    path("learn/", _guide, name="course"),
    path("learn/puzzles/", puzzles.puzzles, name="puzzles"),
    path("learn/puzzles/<str:code>/", puzzles.puzzle, name="puzzle"),
    path("learn/puzzles/<str:code>/reply/", puzzles.reply, name="puzzle-reply"),
    path("learn/boards/<slug:technique>/", practice.board, name="board"),
    path("learn/mistakes/", mistakes.mistakes, name="mistakes"),
    path("learn/mistakes/examine/", mistakes.examine, name="examine"),
    path("learn/mistakes/next/", mistakes.next_mistake, name="next-mistake"),
    path("learn/mistakes/<uuid:mistake_id>/", mistakes.mistake, name="mistake"),
    path("learn/mistakes/<uuid:mistake_id>/<int:showing>/", mistakes.reply, name="mistake-reply"),
    # Last, since it would take any word for a lesson.
    path("learn/<slug:slug>/", _guide, name="lesson"),
]
