"""The Daily: one stored board for each day and level.

Which attempts rank is in `stats.leaderboards.ranking_rules`.
"""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from accounts.access.sign_up import way_in
from accounts.models import Player
from accounts.visitors import Visitor, find_player
from core.broadcast import Message
from core.offload import pools
from core.private_apis.django_queries import compiled_once
from core.refusals import Refusal, quoted, text_field
from games import days
from games.dealing import centre, common_board
from games.engine import Level
from games.engine.packing import pack_board
from games.models import DailyBoard, Game, Outcome, Style
from games.modes import Deal, Mode, Reward, first_open, register
from games.modes.classic import level_field
from games.visibility import daily_is_secret

# A day that nobody played has no board until someone asks, and anyone may ask.
OLDEST_NEW_BOARD = timedelta(days=366)


def _stored(day: date, level: Level) -> DailyBoard | None:
    return next(iter(DailyBoard.objects.filter(date=day, level=level.key).order_by()), None)


def daily_board(day: date, level: Level) -> DailyBoard:
    """Return the board of a day that has begun."""
    is_old = day < days.today() - OLDEST_NEW_BOARD
    if day > days.today() or (is_old and _stored(day, level) is None):
        raise Refusal("not_found", f"There is no Daily for {day}.")
    return lay_board(day, level)


def lay_board(day: date, level: Level) -> DailyBoard:
    """Return the day's board, laying it if nobody has. The first insert wins."""
    if stored := _stored(day, level):
        return stored
    board = common_board(level)
    return DailyBoard.objects.get_or_create(
        date=day, level=level.key, defaults={"layout": pack_board(board)}
    )[0]


def daily_slot(level: str, *, on_its_day: bool) -> str:
    """Past boards have slots of their own, so that practice never forfeits today's attempt."""
    return f"{'daily' if on_its_day else 'archive'}:{level}"


def deal_daily(player: Player | None, day: date, level: Level) -> Deal:
    return _deal(day, level, is_guest=player is None or player.is_guest, player=lambda: player)


def _deal_for(visitor: Visitor, day: date, level: Level) -> Deal:
    """Today's board, which everybody asks for at once, needs no query for the player."""
    return _deal(day, level, is_guest=visitor.is_guest, player=lambda: find_player(visitor))


def _deal(day: date, level: Level, *, is_guest: bool, player: Callable[[], Player | None]) -> Deal:
    on_its_day = day == days.today()
    if on_its_day and is_guest:
        raise Refusal("forbidden", f"Today's Daily needs an account. {way_in()} to play it.")
    daily = daily_board(day, level)
    if not on_its_day and daily_is_secret(daily, player()):
        raise Refusal(
            "forbidden",
            "That day has ended, and its board opens for practice once its ranking has closed, "
            "30 minutes later. Reload the page for today's Daily.",
        )
    return Deal(
        mode=Daily.key,
        slot=daily_slot(level.key, on_its_day=on_its_day),
        board=daily.board,
        opening=first_open(centre(level.width, level.height)),
        level=level.key,
        style=Style.NO_GUESS,
        practice=not on_its_day,
        daily=daily,
    )


def _date_field(options: Message) -> date:
    if "date" not in options:
        return days.today()
    text = text_field(options, "date")
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise Refusal("malformed", f"date must be like 2027-01-31, not {quoted(text)}.") from None


@compiled_once
def _last_attempt(daily_id: int, player_id: int) -> QuerySet[Game, tuple[Any, ...]]:
    attempts = Game.objects.filter(daily=daily_id, player=player_id, attempt__gt=0)
    return attempts.order_by("-attempt").values_list("attempt", "status", "pk")[:1]


@register
class Daily(Mode):
    key = "daily"
    label = "Daily"
    rewards = Reward.TOTALS | Reward.DAILY
    one_attempt = True

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        day, level = _date_field(options), level_field(options)
        return await pools.admission.run(_deal_for, visitor, day, level)

    def admit(self, game: Game) -> None:
        """Number the attempt. A second tab's Start is sent to the attempt that is running."""
        if game.practice or game.daily_id is None or game.player_id is None:
            return
        # An attempt can start only once the one before it has ended.
        [(number, status, running)] = _last_attempt(game.daily_id, game.player_id) or [(0, "", "")]
        if status == Outcome.PLAYING:
            raise Refusal(
                "already_running", "You are already playing this Daily.", running=str(running)
            )
        game.attempt = number + 1
        game.practice = game.attempt > 1

    def title(self, game: Game) -> str:
        return f"{game.get_level_display()} {self.label}"

    def name_unfinished(self, game: Game) -> str:
        of_day = f" of {game.daily.date.day} {game.daily.date:%B}" if game.daily else ""
        return f"an unfinished {self.label}{of_day}"

    def page_url(self, game: Game) -> str | None:
        if game.daily is None:
            return None
        return reverse("stats:daily", query={"level": game.level, "date": str(game.daily.date)})
