"""Invitations in a player's export."""

from accounts import hooks
from accounts.models import Player
from invitations.models import Invitation


def export_invitations(player: Player) -> dict[str, object]:
    """Leave out the digests, and whom else an invitation let in."""
    used = Invitation.objects.filter(spent__user__player=player)
    made = Invitation.objects.filter(made_by__player=player).order_by("pk")
    terms = ("note", "uses", "uses_left", "made_at", "expires_at", "withdrawn_at")
    return {
        "signed_up_with": used.values("note", "made_at").first(),
        "made": list(made.values(*terms)),
    }


hooks.exporter("invitations", export_invitations)
