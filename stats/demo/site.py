"""Filling a demo site with bots. Their games go through the same services as anybody's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from random import Random

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.models import Player, User
from games import days, services
from games.dealing import centre
from games.engine import LEVELS, Level, classic_board, no_guess_board
from games.models import CUSTOM, Game, Style
from games.modes import Deal, first_open
from games.modes.classic import Classic
from games.modes.daily import Daily, daily_board, daily_slot
from stats.demo.bot import Habits, play
from stats.expedition.platforms import stair_of
from stats.modes import Expedition

STONES = (
    *("Agate", "Amber", "Basalt", "Beryl", "Chalk", "Cinnabar", "Cobble", "Coral", "Dolomite"),
    *("Ember", "Feldspar", "Flint", "Gabbro", "Garnet", "Gneiss", "Granite", "Gypsum", "Jade"),
    *("Jasper", "Lapis", "Marble", "Mica", "Obsidian", "Onyx", "Opal", "Pebble", "Pumice"),
    *("Quartz", "Shale", "Slate", "Topaz", "Zircon"),
)
DAYS = 7
# No game is begun with less of the day left than this, for each 3BV of its board.
ROOM_FOR_A_CLICK = timedelta(seconds=3)


@dataclass(frozen=True)
class Bot:
    player: Player
    habits: Habits
    keenness: float


def has_real_accounts() -> bool:
    return User.objects.filter(is_bot=False).exists()


def has_bots() -> bool:
    return User.objects.filter(is_bot=True).exists()


def fill(*, names: Sequence[str] = STONES, history: int = DAYS) -> Iterator[date]:
    """Play the last `history` days, or those since the last run. Yield each as it is stored."""
    first = days.today() - timedelta(days=history - 1)
    bots = bots_named(names, since=first)
    played = Game.objects.filter(player__user__is_bot=True).aggregate(last=Max("started_at"))
    day = max(first, days.day_of(played["last"]) + days.ONE_DAY) if played["last"] else first
    while day <= days.today():
        with transaction.atomic():
            for bot in bots:
                _spend_day(bot, day)
        yield day
        day += days.ONE_DAY


def bots_named(names: Sequence[str], *, since: date) -> list[Bot]:
    """Any that has no account yet joins on that day."""
    return [_bot(name, joined=days.day_starts(since)) for name in names]


def _bot(name: str, *, joined: datetime) -> Bot:
    rng = Random(name)
    user = User.objects.filter(username=f"{name} Bot").first()
    user = user or User.objects.create_user(f"{name} Bot", is_bot=True, date_joined=joined)
    habits = Habits(
        click_ms=520 * rng.lognormvariate(0, 0.33),
        slips=rng.uniform(0.02, 0.12),
        marks=rng.random() < 0.6,
    )
    return Bot(user.player, habits, keenness=rng.uniform(0.45, 1))


def _spend_day(bot: Bot, day: date) -> None:
    rng, days_ago = Random(f"{bot.player.name} {day}"), (days.today() - day).days
    if days_ago and rng.random() > bot.keenness + 0.1:
        return
    habits = replace(bot.habits, click_ms=bot.habits.click_ms * (1 + 0.025 * days_ago))
    opens, closes = days.day_starts(day), min(days.day_ends(day), timezone.now())
    at = opens + (closes - opens) * rng.uniform(0, 0.6)
    for deal in _deals(bot, day, rng):
        if at + ROOM_FOR_A_CLICK * deal.board.three_bv > closes:
            continue
        at = play_deal(replace(bot, habits=habits), deal, at, rng)


def play_deal(bot: Bot, deal: Deal, at: datetime, rng: Random) -> datetime:
    """Play a whole game from a moment in the past, and return when the bot is ready for another."""
    game = services.start_game(player=bot.player, deal=deal, started_at=at)
    if game.running:
        moves = play(deal.board, (deal.opening[0].x, deal.opening[0].y), bot.habits, rng)
        services.finish(game_id=game.pk, number=2, entries=moves)
        at += timedelta(milliseconds=moves[-1].at)
    return at + timedelta(seconds=rng.uniform(3, 20))


def _deals(bot: Bot, day: date, rng: Random) -> Iterator[Deal]:
    levels = list(LEVELS.values())
    appetite = bot.keenness * (1.6 if day == days.today() else 1)
    for level, liking in zip(levels, (2.5, 0.5, 0.25), strict=True):
        if rng.random() < liking * appetite:
            daily = daily_board(day, level)
            yield Deal(
                mode=Daily.key,
                slot=daily_slot(level.key, on_its_day=True),
                board=daily.board,
                opening=first_open(centre(level.width, level.height)),
                level=level.key,
                style=Style.NO_GUESS,
                daily=daily,
            )
    for level in rng.choices(levels, (6, 2, 1.5), k=round(rng.uniform(0, 5) * appetite**2)):
        style = Style.NO_GUESS if rng.random() < 0.25 else Style.CLASSIC
        yield _fresh(Classic.key, level, style, rng)
    if rng.random() < bot.keenness**2:
        step = [step for step in stair_of(bot.player) if not step.locked][-1]
        size = Level(CUSTOM, "", "", step.width, step.height, step.mines, 0)
        yield replace(_fresh(Expedition.key, size, Style.NO_GUESS, rng), platform=step.number)


def _fresh(mode: str, size: Level, style: str, rng: Random) -> Deal:
    first = (rng.randrange(1, size.width - 1), rng.randrange(1, size.height - 1))
    lay = classic_board if style == Style.CLASSIC else no_guess_board
    return Deal(
        mode=mode,
        slot=mode,
        board=lay(size.width, size.height, size.mines, first=first, rng=rng),
        opening=first_open(first),
        level=size.key,
        style=style,
    )
