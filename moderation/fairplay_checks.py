"""The fair-play check: queued with the win, and worked off the play path."""

import logging
from dataclasses import asdict
from datetime import timedelta
from itertools import takewhile
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from core.db.connections import UNAVAILABLE
from games.models import CUSTOM, Game, Outcome, Standing
from games.modes import Reward, modes_with
from moderation import audit, cases
from moderation.fairplay import Assessment, Sign, assess
from moderation.fairplay.luck import LONGEST_RUN, MOST_LUCK, luck_of, needless_odds
from moderation.models import Act, AuditRecord, Check
from moderation.subjects import subject_of
from replays.reviews import review_of
from stats.leaderboards.ranking_rules import counts_for_runs, counts_for_stars, why_never_ranked
from stats.services import set_standing
from tournaments.modes import tournament_of

logger = logging.getLogger(__name__)

BATCH = 500
# So a worker that dies with a win in hand delays its check by this long.
CLAIM_LASTS = timedelta(seconds=15)
# After this many failures, one last try goes without the review, and so without luck.
MOST_FAILURES = 3


def would_rank(game: Game) -> bool:
    """On a table of times, in a win streak, for a star, or in its mode's own ranking."""
    if Reward.OWN_RANKING in game.rules.rewards and game.won and game.rules.is_ranked(game):
        return True
    in_a_run = game.won_clean and counts_for_runs(game)
    return in_a_run or counts_for_stars(game) or why_never_ranked(game) is None


def waiting() -> QuerySet[Check]:
    return Check.objects.filter(checked_at=None, failures__lte=MOST_FAILURES)


def _claim_next(*, but: list[UUID]) -> Check | None:
    """One player's wins are checked in order, since each adds to the luck of those before it."""
    now = timezone.now()
    earlier = waiting().filter(
        failures=0, queued_at__lt=OuterRef("queued_at"), game__player=OuterRef("game__player")
    )
    # A claim from the future was made before the clock was stepped back.
    free = waiting().exclude(claimed_at__range=(now - CLAIM_LASTS, now + CLAIM_LASTS))
    free = free.exclude(pk__in=but).filter(~Exists(earlier)).order_by("failures", "queued_at")
    with transaction.atomic():
        check = free.select_related("game").select_for_update(skip_locked=True, of=["self"]).first()
        if check:
            Check.objects.filter(pk=check.pk).update(claimed_at=now)
    return check


def check_waiting_wins() -> None:
    if not waiting().exists():  # As is usual, and on SQLite a transaction would hold up moves.
        return
    tried: list[UUID] = []
    while len(tried) < BATCH and (check := _claim_next(but=tried)):
        tried.append(check.pk)
        try:
            _check(check)
        except UNAVAILABLE:
            raise
        except ValidationError:
            continue  # The game was deleted meanwhile.
        except Exception:
            logger.exception("The fair-play check of game %s failed", check.pk)
            Check.objects.filter(pk=check.pk).update(failures=F("failures") + 1, claimed_at=None)


def _check(check: Check) -> None:
    game = check.game
    review = review_of(game) if check.failures < MOST_FAILURES else None
    run = _luck_of_run(game)
    assessment = assess(game.board, game.entries(), review, run=list(run.values()))
    if assessment.luck <= MOST_LUCK and any(each.sign is Sign.LUCK for each in assessment.findings):
        # An earlier release's check counted some forced guesses, so hold nobody on its figure.
        recounted = [luck and _luck_of_win(pk) for pk, luck in run.items()]
        assessment = assess(game.board, game.entries(), review, run=recounted)
    _conclude(game, assessment)


def _luck_of_win(game_id: UUID) -> float:
    game = Game.objects.filter(pk=game_id).first()
    return luck_of(needless_odds(review_of(game))) if game else 0.0


def _luck_of_run(game: Game) -> dict[UUID, float]:
    """Return the luck of the wins before this one, back to a loss or to a win that was held."""
    earlier = (
        Game.objects.filter(player=game.player_id, started_at__lt=game.started_at)
        .filter(mode__in=modes_with(Reward.RANKS), practice=False)
        .exclude(mode__in=modes_with(Reward.BEST_TIMES), level=CUSTOM)
        .exclude(status=Outcome.PLAYING)
        .order_by("-started_at")
        .values_list("status", "fair_play__findings", "pk", "fair_play__luck")
    )
    run = takewhile(lambda row: row[0] == Outcome.WON and not row[1], earlier[: LONGEST_RUN - 1])
    return {pk: luck or 0.0 for *_, pk, luck in run}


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
    where = "out of your score" if tournament_of(game) else "off the leaderboards"
    cases.tell(
        subject,
        f"Your {subject.title} is held for review. It stays {where} until a "
        "moderator has looked at it; you can play on meanwhile.",
    )
