"""The counts of patterns, their trend, and the lesson to take next."""

import pytest
from django.template import Context, Template
from django.utils import timezone

from games.engine import Technique
from learn.course.lessons import LESSONS
from learn.mistakes.patterns import Trend, bars_of, record_of, weakest
from learn.models import ExaminedGame, LessonProgress
from tests.learn.mistakes.support import blunder, examine
from tests.rooms.support import words


def games(*missed, seen=10):
    return [ExaminedGame(seen={"1-1": seen}, missed={"1-1": each}) for each in missed]


def section(player):
    return Template("{% load training %}{% own_patterns p %}").render(Context({"p": player}))


@pytest.mark.parametrize(
    ("played", "trend"),
    [
        (games(*[5] * 5, *[1] * 5), Trend.BETTER),
        (games(*[1] * 5, *[5] * 5), Trend.WORSE),
        (games(*[2] * 5, *[1] * 5), Trend.STEADY),
        (games(*[0] * 10), Trend.STEADY),
        (games(*[9] * 4, *[0] * 5), Trend.UNKNOWN),
        (games(*[1] * 5, *[0] * 5, seen=1), Trend.UNKNOWN),
        ([], Trend.UNKNOWN),
    ],
)
def test_a_trend_is_named_only_when_chance_would_hardly_give_it(played, trend):
    assert record_of(played).trend is record_of(played, Technique.ONE_ONE).trend is trend


def test_the_picture_has_a_bar_for_each_fifth_of_the_games():
    bars = bars_of(games(4, 4, 2, 2, 1, 1, 1, 0, 0, 0))
    assert [bar.rate for bar in bars] == ["40%", "20%", "10%", "5.0%", "0%"]
    assert [bar.height for bar in bars] == [100, 50, 25, 12, 1]


def test_the_weakest_pattern_goes_by_rate_and_a_finished_lesson_counts_half():
    game = ExaminedGame(
        seen={"one-number": 2_000, "1-1": 45, "1-2": 15, "chain": 1},
        missed={"one-number": 30, "1-1": 10, "1-2": 6, "chain": 1},
    )
    records = [record_of([game], technique) for technique in Technique]
    assert weakest(records, set()).technique is Technique.ONE_TWO
    assert weakest(records, {"one-two"}).technique is Technique.ONE_ONE
    assert weakest(records[:1], set()) is None


def test_the_section_names_one_lesson_in_three_queries(client, ada, django_assert_num_queries):
    assert f"Next lesson: {next(iter(LESSONS.values())).title}" in words(section(ada))
    for slug in LESSONS:
        LessonProgress.objects.create(player=ada, lesson=slug, finished_at=timezone.now())
    assert "You have finished the course" in section(ada)
    blunder(ada)
    examine(client)
    told = words(section(ada))
    assert "Take again: The 1-2" in told
    assert "a trend takes 10 games, and you have 1" in told
    for field in range(1, 20):
        blunder(ada, field)
    while examine(client)["again"] == 0:
        pass
    with django_assert_num_queries(3):
        drawn = section(ada)
    assert "You missed 20 of the 20 that came up" in words(drawn)
    assert "No clear change" in drawn
    assert "to the newest: 100%, 100%, 100%, 100%, 100%" in drawn
