"""The fair-play check: queued with the win, and worked off the play path."""

import logging
from dataclasses import asdict
from itertools import takewhile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from core.database import DATABASE_AWAY
from core.jobs import periodic
from games import hooks
from games.models import CUSTOM, Game, Outcome, Standing
from moderation import audit, cases
from moderation.fairplay import Assessment, assess
from moderation.fairplay.luck import LONGEST_RUN
from moderation.models import Act, AuditRecord, Check
from moderation.subjects import subject_of
from replays.reviews import review_of
from rooms.models import Round
from stats.ranking import counts_for_stars, why_never_ranked
from stats.services import set_standing

logger = logging.getLogger(__name__)

BATCH = 500
# After this many failures, one last try goes without the review, and so without luck.
MOST_FAILURES = 3


def _would_rank(game: Game) -> bool:
    """On a table of times, on the leaderboard of stars, or on the ladder."""
    if game.mode == "race":
        return game.won and Round.objects.filter(entrants__game=game, rated=True).exists()
    return counts_for_stars(game) or why_never_ranked(game) is None


@hooks.on_finish
def queue_win(*, game: Game) -> None:
    if settings.FAIR_PLAY and _would_rank(game):
        Check.objects.create(game=game)


def waiting() -> QuerySet[Check]:
    return Check.objects.filter(checked_at=None, failures__lte=MOST_FAILURES)


@periodic("fair-play", seconds=0.5)
def check_waiting_wins() -> None:
    for check in waiting().select_related("game").order_by("failures", "queued_at")[:BATCH]:
        try:
            _check(check)
        except DATABASE_AWAY:
            raise
        except ValidationError:
            continue  # The game was deleted meanwhile.
        except Exception:
            logger.exception("The fair-play check of game %s failed", check.pk)
            Check.objects.filter(pk=check.pk).update(failures=F("failures") + 1)


def _check(check: Check) -> None:
    game = check.game
    review = review_of(game) if check.failures < MOST_FAILURES else None
    _conclude(game, assess(game.board, game.entries(), review, run=_luck_of_run(game)))


def _luck_of_run(game: Game) -> list[float]:
    """Return the luck of the wins before this one, back to a loss or to a win that was held."""
    earlier = (
        Game.objects.filter(player=game.player_id, started_at__lt=game.started_at)
        .filter(mode__in=("classic", "daily", "expedition", "race"), practice=False)
        .exclude(mode="classic", level=CUSTOM)
        .exclude(status=Outcome.PLAYING)
        .order_by("-started_at")
        .values_list("status", "fair_play__findings", "fair_play__luck")
    )
    run = takewhile(lambda row: row[0] == Outcome.WON and not row[1], earlier[: LONGEST_RUN - 1])
    return [luck or 0.0 for *_, luck in run]


@transaction.atomic
def _conclude(game: Game, assessment: Assessment) -> None:
    if assessment.findings:
        game = cases.locked(game)
    first = Check.objects.filter(game=game, checked_at=None).update(
        checked_at=timezone.now(),
        luck=assessment.luck,
        findings=[asdict(finding) for finding in assessment.findings],
        figures=assessment.figures,
    )
    # A moderator who got there sooner is not overruled.
    if not (first and assessment.findings) or AuditRecord.objects.filter(game=game).exists():
        return
    subject = subject_of(game)
    set_standing(game=game, standing=Standing.HELD)
    cases.open_case(subject)
    signs = ", ".join(dict.fromkeys(finding.sign for finding in assessment.findings))
    audit.record(Act.HOLD, subject, by=None, reason=f"Signs of unfair play: {signs}.")
    cases.tell(
        subject,
        f"Your {subject.title} is held for review. It stays off the leaderboards until a "
        "moderator has looked at it; you can play on meanwhile.",
    )
