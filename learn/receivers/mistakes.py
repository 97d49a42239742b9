"""A guest's mistakes follow their games into an account. A deleted player's go with their row."""

from accounts import hooks
from accounts.models import Player
from learn.mistakes.examining import has_room_for, trim


@hooks.on_merge
def hand_mistakes_over(*, guest: Player, into: Player) -> None:
    """Where both have one from the same place on a field, the account's stays."""
    guest.examined.exclude(game__in=into.examined.values("game")).update(player=into)
    held = {bytes(layout) for layout in into.mistakes.values_list("game__layout", flat=True)}
    for mistake in guest.mistakes.filter(game__layout__in=held).select_related("game"):
        if has_room_for(into, mistake):
            guest.mistakes.filter(pk=mistake.pk).update(player=into)
        else:
            mistake.delete()
    guest.mistakes.update(player=into)
    trim(into)
