"""Reports, appeals, decisions and checks in a player's export."""

from accounts import hooks
from accounts.models import Player
from moderation.models import Act, Check


def export_moderation(player: Player) -> dict[str, object]:
    """Leave out who reported the player, and which moderator acted."""
    checks = Check.objects.filter(game__player=player, checked_at__isnull=False)
    appeals = player.cases.filter(appealed_at__isnull=False)
    # The reason for letting a report drop is a note among moderators, and may name its author.
    decisions = player.audit_records.exclude(act=Act.CLEAR).order_by("at")
    return {
        "reports": list(player.reports.values("made_at", "case__topic", "name", "text")),
        "appeals": list(appeals.values("game", "appealed_at", "appeal")),
        "decisions": list(decisions.values("at", "act", "title", "detail", "reason")),
        "notices": list(player.notices.values("made_at", "text")),
        "fair_play_checks": list(checks.values("game", "checked_at", "findings", "figures")),
    }


hooks.exporter("moderation", export_moderation)
