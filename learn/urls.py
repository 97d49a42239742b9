from django.urls import path

from learn.course import views as course
from learn.mistakes import views as mistakes
from learn.practice import views as practice
from learn.puzzles import views as puzzles

app_name = "learn"
urlpatterns = [
    path("learn/", course.course, name="course"),
    path("learn/puzzles/", puzzles.puzzles, name="puzzles"),
    path("learn/puzzles/<str:code>/", puzzles.puzzle, name="puzzle"),
    path("learn/puzzles/<str:code>/reply/", puzzles.reply, name="puzzle-reply"),
    path("learn/boards/<slug:technique>/", practice.board, name="board"),
    path("learn/mistakes/", mistakes.mistakes, name="mistakes"),
    path("learn/mistakes/examine/", mistakes.examine, name="examine"),
    path("learn/mistakes/next/", mistakes.next_mistake, name="next-mistake"),
    path("learn/mistakes/<uuid:mistake_id>/", mistakes.mistake, name="mistake"),
    path("learn/mistakes/<uuid:mistake_id>/<int:showing>/", mistakes.reply, name="mistake-reply"),
    # Last, since they would take any word for a lesson.
    path("learn/<slug:slug>/", course.idea, name="lesson"),
    path("learn/<slug:slug>/boards/", course.boards, name="lesson-boards"),
    path("learn/<slug:slug>/deal/", course.deal, name="lesson-deal"),
    path("learn/<slug:slug>/reply/", course.reply, name="lesson-reply"),
    path("learn/<slug:slug>/done/", course.done, name="lesson-done"),
]
