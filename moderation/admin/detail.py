"""All that a moderator may know about a case, a game, a Daily, or anything with a name."""

from typing import Any

from django.conf import settings
from django.db.models import Count, Q
from django.http import HttpRequest

from accounts.models import Player, User
from accounts.visitors import player_of, suspension_notice
from games.models import DailyBoard, Game, Standing
from games.modes import private_modes
from games.visibility import Sight, daily_is_secret, sight
from moderation.models import AuditRecord, Case, Check, Report
from moderation.subjects import Subject, subject_of, thing_of
from roster.links import NO_PASSWORDS, link_of
from stats.leaderboards.ranking_rules import why_not_ranked
from stats.models import Totals
from tournaments.access import takes_part
from tournaments.models import Attempt, Audience, Tournament
from tournaments.modes import tournament_of
from tournaments.standings import read_standings

RECENT = 12
MOST_REPORTS = 50

WITHHELD = "Hidden while this game is a secret from you."


def reason_for(viewer: Player | None, record: AuditRecord) -> str:
    """Whatever people write about a game may give its board away."""
    secret = record.game is not None and sight(viewer, record.game) < Sight.EVERYTHING
    return WITHHELD if secret else record.reason


def detail_context(request: HttpRequest, row: Any) -> dict[str, Any]:
    viewer = player_of(request)
    case: Case | None
    if isinstance(row, Case):
        case, thing = row, thing_of(row)
        subject = subject_of(thing) if thing else Subject(row.topic, row.subject_id, row.title)
    else:
        thing, subject = row, subject_of(row)
        case = Case.objects.filter(topic=subject.topic, subject_id=subject.id).first()
    about = Q(subject=subject.key) | (Q(player=subject.player) if subject.player else Q())
    records = AuditRecord.objects.filter(about).select_related("game").order_by("-at")[:RECENT]
    context = {
        "subject": subject,
        "thing": thing,
        "case": case,
        "visible": True,
        "records": [(record, reason_for(viewer, record)) for record in records],
        "daily": thing if isinstance(thing, DailyBoard) else None,
        **(_of_game(viewer, subject.game) if subject.game else {}),
        **(_of_tournament(viewer, thing) if isinstance(thing, Tournament) else {}),
        **(_of_player(subject.player) if subject.player else {}),
        **(_of_account(row) if isinstance(row, User) else {}),
    }
    if case and context["visible"]:
        reports = case.reports.select_related("reporter__user").order_by("-made_at")
        context |= {"reports": reports[:MOST_REPORTS], "report_count": reports.count()}
    return context


def _of_game(viewer: Player | None, game: Game) -> dict[str, Any]:
    tournament = tournament_of(game)
    about = {"game": game, "from_tournament": tournament}
    if sight(viewer, game) < Sight.EVERYTHING:
        secret = game.daily if game.daily and daily_is_secret(game.daily, viewer) else None
        return {**about, "visible": False, "secret_daily": secret}
    return {
        **about,
        "check": Check.objects.filter(game=game).first(),
        "unranked": None if tournament else why_not_ranked(game),
    }


def _of_tournament(viewer: Player | None, tournament: Tournament) -> dict[str, Any]:
    """Its address is its code, so only those who have that get a link."""
    has_code = tournament.audience == Audience.SITE or takes_part(viewer, tournament)
    held = Attempt.objects.filter(entrant__tournament=tournament, game__standing=Standing.HELD)
    return {
        "tournament": tournament,
        "tournament_url": tournament.get_absolute_url() if has_code else None,
        "standings": read_standings(tournament, limit=RECENT),
        "entrant_count": tournament.entrants.count(),
        "held_count": held.count(),
    }


def _of_account(user: User) -> dict[str, Any]:
    return {"no_links": NO_PASSWORDS} if settings.OIDC_ONLY else {"link": link_of(user)}


def _of_player(player: Player) -> dict[str, Any]:
    """No figure here follows from a layout, so none needs `sight`."""
    user = player.user
    games = player.games.exclude(mode__in=private_modes())
    acts = player.audit_records.values_list("act").annotate(Count("pk"))
    return {
        "player": player,
        "suspension": suspension_notice(user) if user and user.is_suspended else None,
        "totals": Totals.objects.filter(player=player).order_by("mode", "level", "style"),
        "recent_games": games.select_related("daily").order_by("-started_at")[:RECENT],
        "acts": dict(acts),
        "times_reported": Report.objects.filter(case__player=player).count(),
    }
