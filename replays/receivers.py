"""What happens to linked boards when their owner changes.

Deleting a player deletes their links, their games and those games' reviews, by cascade.
"""

from accounts import hooks
from accounts.models import Player


@hooks.on_merge
def hand_links_over(*, guest: Player, into: Player) -> None:
    guest.linked_boards.update(owner=into)
