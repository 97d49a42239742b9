"""Games that nobody comes back to, tomorrow's Dailies, and each worker's live games."""

from datetime import timedelta

from django.db.models import Max

from core.clock import row_now
from core.jobs import periodic
from core.realtime.lifecycle import in_every_worker
from games import days, services
from games.engine import LEVELS
from games.live import registry
from games.models import Game, Outcome
from games.modes.daily import lay_board

LEFT_FOR = timedelta(weeks=1)


@periodic("expire-games", seconds=600)
def expire_games() -> None:
    unheard = Game.objects.filter(status=Outcome.PLAYING, seen_at__lt=row_now() - LEFT_FOR)
    for game in unheard.annotate(last_entry_at=Max("moves__at", default=0)):
        if game.last_entry_at <= services.ms_since_start(game, game.now() - LEFT_FOR):
            services.abandon(game_id=game.pk)


@periodic("lay-dailies", seconds=600)
def lay_tomorrows_dailies() -> None:
    """So that the crowd at midnight waits for no solver."""
    for level in LEVELS.values():
        lay_board(days.today() + days.ONE_DAY, level)


in_every_worker(1, registry.store_heartbeats)
in_every_worker(registry.RESYNC_SECONDS, registry.recheck_spectators)
in_every_worker(registry.RESYNC_SECONDS, registry.resync)
