"""Reports, appeals, decisions and checks in a player's export."""

from accounts import hooks
from accounts.models import Player
from games.models import Game
from games.visibility import layout_is_released, perhaps_secret, secret_dailies
from moderation.models import Act, Check


def export_moderation(player: Player, reader: Player | None = None) -> dict[str, object]:
    """Leave out who reported the player, and which moderator acted.

    A `reader` other than the player gets nothing about a game that is a secret from them.
    """
    checks = Check.objects.filter(game__player=player, checked_at__isnull=False)
    checks = checks.exclude(game__in=_unreleased_games(player))  # Their figures give the 3BV.
    appeals = player.cases.filter(appealed_at__isnull=False)
    # The reason for letting a report drop is a note among moderators, and may name its author.
    decisions = player.audit_records.exclude(act=Act.CLEAR).order_by("at")
    reports, notices = player.reports.all(), player.notices.all()
    if reader:
        secret = _secret_games(player, reader)
        checks, appeals = checks.exclude(game__in=secret), appeals.exclude(game__in=secret)
        decisions, notices = decisions.exclude(game__in=secret), notices.exclude(game__in=secret)
        reports = reports.exclude(case__game__in=secret)
    return {
        "reports": list(reports.values("made_at", "case__topic", "name", "text")),
        "appeals": list(appeals.values("game", "appealed_at", "appeal")),
        "decisions": list(decisions.values("at", "act", "title", "detail", "reason")),
        "notices": list(notices.values("made_at", "text")),
        "fair_play_checks": list(checks.values("game", "checked_at", "findings", "figures")),
    }


def _unreleased_games(player: Player) -> list[Game]:
    doubtful = player.games.filter(perhaps_secret(player))
    return [game for game in doubtful if not layout_is_released(game)]


def _secret_games(player: Player, reader: Player) -> list[Game]:
    """Whatever was found or written about a game may give its board away."""
    checked = Game.objects.filter(player=player, fair_play__isnull=False)
    judged = Game.objects.filter(pk__in=player.audit_records.values("game"))
    reported = Game.objects.filter(case__reports__reporter=player)
    dailies = secret_dailies(reader)
    return [
        game
        for games in (checked, judged, reported)
        for game in games.select_related("daily")
        if game.daily in dailies or not layout_is_released(game)
    ]


hooks.exporter("moderation", export_moderation)
