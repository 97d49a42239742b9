"""A player's data, to take away."""

import csv
import inspect
import io
from datetime import date
from decimal import Decimal

from allauth.account.models import EmailAddress
from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from accounts import hooks
from accounts.models import Player, User
from accounts.passkeys import keys as passkeys
from accounts.preferences import preferences_of
from accounts.single_sign_on import links
from core.private_apis.allauth_accounts import is_mfa_enabled
from core.text import BYTE_ORDER_MARK, normalized

_FORMULA_STARTS = ("=", "+", "-", "@")
_encode = DjangoJSONEncoder(ensure_ascii=False).encode


def everything(player: Player, reader: Player | None = None) -> dict[str, object]:
    """Return all that the site keeps about a player, but for hashes and second-factor secrets.

    `reader` is whoever takes it for the player.
    """
    return {
        "exported_at": timezone.now(),
        "name": player.name,
        "last_seen": player.last_seen,
        "account": _account(player.user) if player.user else None,
        "preferences": preferences_of(player).as_dict(),
        **{name: _section(export, player, reader) for name, export in hooks.exporters.items()},
    }


def takes_a_reader(export: hooks.Exporter) -> bool:
    return "reader" in inspect.signature(export).parameters


def _section(export: hooks.Exporter, player: Player, reader: Player | None) -> object:
    return export(player, reader=reader) if takes_a_reader(export) else export(player)


def everything_as_json(player: Player, reader: Player | None = None) -> str:
    return _in_pieces(everything(player, reader), depth=2)


def _in_pieces(value: object, *, depth: int) -> str:
    """Encode a game at a time: no other thread runs during one call to the encoder."""
    if depth and isinstance(value, dict):
        pairs = (f"{_encode(str(k))}: {_in_pieces(v, depth=depth - 1)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if depth and isinstance(value, list):
        return "[" + ", ".join(map(_encode, value)) + "]"
    return _encode(value)


def _account(user: User) -> dict[str, object]:
    return {
        "email": user.email,
        "email_addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "joined_at": user.date_joined,
        "last_sign_in": user.last_login,
        "renamed_at": user.renamed_at,
        "private": user.private,
        "staff": user.is_staff,
        "two_factor": is_mfa_enabled(user),
        "passkeys": passkeys.described(user),
        "single_sign_on": links.exported(user),
        "has_recovery_code": bool(user.recovery_digest),
        "recovery_code_unsaved": user.recovery_unsaved,
    }


def games_csv(player: Player) -> str:
    return as_csv(hooks.games_tables[-1](player) if hooks.games_tables else ((), ()))


def as_csv(table: hooks.Table) -> str:
    header, rows = table
    text = io.StringIO()
    text.write(BYTE_ORDER_MARK)  # Without it, Excel reads UTF-8 as the local code page.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """Return a value that a spreadsheet shows and never runs. Numbers stay numbers."""
    if value is None or isinstance(value, int | float | Decimal):
        return value
    if isinstance(value, date):
        return value.isoformat()
    text = str(value)
    start = normalized("NFKC", text).lstrip()
    return f"'{text}" if start.startswith(_FORMULA_STARTS) or text[:1].isspace() else text
