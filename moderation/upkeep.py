"""What happens to reports, cases and notices when their player changes."""

from django.db.models import Exists, OuterRef

from accounts import hooks
from accounts.models import Player
from moderation.models import Act, Case, Check, Report, Topic


@hooks.on_merge
def hand_over(*, guest: Player, into: Player) -> None:
    twin = into.reports.filter(case=OuterRef("case"), name=OuterRef("name"))
    guest.reports.filter(Exists(twin)).delete()
    guest.reports.update(reporter=into)
    for rows in (guest.cases, guest.notices, guest.audit_records):
        rows.update(player=into)


@hooks.on_delete
def forget(*, player: Player) -> None:
    """Their reports stay in the queue, unsigned and without their words. The audit log stays."""
    Report.objects.filter(reporter=player).update(text="")
    Case.objects.filter(player=player, topic=Topic.PLAYER).delete()


def export(player: Player) -> dict[str, object]:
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


hooks.exporter("moderation", export)
