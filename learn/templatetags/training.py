"""A player's own training, on their profile and on My mistakes."""

from typing import Any

from django import template

from accounts.models import Player
from games.engine import Technique
from games.lesson_links import LESSON_SLUGS
from learn.course.lessons import LESSONS
from learn.course.progress import finished_lessons
from learn.mistakes import patterns
from learn.puzzles.ratings import rating_of

register = template.Library()


@register.inclusion_tag("learn/mistakes/_patterns.html")
def own_patterns(player: Player) -> dict[str, Any]:
    """Only for a page that the player alone is looking at. It takes three queries."""
    games = [game for game in player.examined.order_by("played_at") if game.seen]
    records = [patterns.record_of(games, technique) for technique in Technique]
    overall = patterns.record_of(games)
    bars = [] if overall.trend is patterns.Trend.UNKNOWN else patterns.bars_of(games)
    finished = finished_lessons(player) & LESSONS.keys()
    weakest = patterns.weakest(records, finished)
    if weakest and weakest.technique:
        lesson = LESSONS.get(LESSON_SLUGS[weakest.technique])
    else:
        lesson = next((lesson for slug, lesson in LESSONS.items() if slug not in finished), None)
    return {
        "games": len(games),
        "least_games": patterns.LEAST_GAMES,
        "records": records,
        "overall": overall,
        "bars": bars,
        "rates": [bar.rate for bar in bars],
        "weakest": weakest,
        "lesson": lesson,
        "is_repeat": lesson and lesson.slug in finished,
        "finished": len(finished),
        "lessons": len(LESSONS),
        "rating": rating_of(player),
    }
