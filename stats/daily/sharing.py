"""A Daily result as a few lines to paste into a chat. They say nothing of the board."""

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import HttpRequest
from django.urls import reverse

from branding.current import current_branding
from games.models import DailyBoard, Game
from stats.formatting import clock
from stats.leaderboards.queries import Row

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def absolute_url(request: HttpRequest, path: str) -> str:
    return f"{settings.SITE_URL}{path}" if settings.SITE_URL else request.build_absolute_uri(path)


def share_text(
    request: HttpRequest, game: Game, daily: DailyBoard, *, row: Row | None, total: int, streak: int
) -> str:
    site, day = current_branding().name, daily.date
    lines = [f"{site} Daily, {day.day} {day:%b %Y}, {game.get_level_display()}"]
    if not game.won:
        lines.append("💥 The mines won this one")
    elif row and row.rank and row.game_id == game.pk:
        time = clock(game.ranked_ms or 0)
        lines.append(f"{MEDALS.get(row.rank, '✨')} {time}, {ordinal(row.rank)} of {total:,}")
    else:
        attempt = f" on attempt {game.attempt}" if game.attempt > 1 else ""
        hints = " with a hint" if game.hints else ""
        lines.append(f"✨ Cleared in {clock(game.time_ms or 0)}{attempt}{hints}")
    if streak:
        lines.append(f"🔥 {streak}-day streak")
    link = absolute_url(request, reverse("stats:daily", query={"level": game.level}))
    return "\n".join([*lines, link])
