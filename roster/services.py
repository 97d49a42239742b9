"""Making a list's accounts. `moderation` audits it."""

from collections.abc import Sequence

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from accounts.models import Player, User
from roster import links
from roster.lists.rows import Row
from roster.models import Kind
from stats.groups import services as groups
from stats.models import Group


@transaction.atomic
def add_accounts(*, rows: Sequence[Row], group: Group | None, seed: str) -> list[User]:
    """Make all the accounts, each with a link and no password, or else none.

    It takes one statement for each table, since on SQLite every move waits for the commit.
    """
    users = [User(username=row.name, email=row.email) for row in rows]
    for user in users:
        user.set_unusable_password()
    try:
        # Only ever an insert, so a link cannot be made for somebody else's account.
        User.objects.bulk_create(users)
    except IntegrityError:
        raise ValidationError("A name was taken just now, so nothing was made.", "taken") from None
    players = Player.objects.bulk_create(Player(user=user) for user in users)
    EmailAddress.objects.bulk_create(
        EmailAddress(user=user, email=user.email, primary=True) for user in users if user.email
    )
    if group:
        groups.add_newcomers(group=group, players=players)
    links.make_links(users=users, kind=Kind.WELCOME, seed=seed)
    return users
