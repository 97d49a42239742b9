"""Reads the logs of the wins so far, to mark those that are NF."""

import zlib

from django.db import migrations

from games.engine.log import Kind, Playthrough
from games.engine.packing import unpack_board, unpack_log

BATCH = 500


def is_no_flags(width, height, layout, packed_log):
    try:
        entries = unpack_log(packed_log)
        if all(entry.kind is not Kind.BEACON for entry in entries):
            return True
        # A beacon that was aimed at an open cell was never set.
        play = Playthrough(unpack_board(width, height, layout))
        for entry in entries:
            play.apply(entry)
            if play.ever_flagged:
                return False
    except (ValueError, zlib.error):
        return False  # One damaged log must not keep the site from starting.
    return True


def mark_wins(apps, schema_editor):
    games = apps.get_model("games", "Game").objects
    wins = games.filter(status="won", packed_log__isnull=False).order_by("pk")
    rows = wins.values_list("pk", "width", "height", "layout", "packed_log")
    batch = list(rows[:BATCH])
    while batch:
        games.filter(pk__in=[pk for pk, *game in batch if is_no_flags(*game)]).update(no_flags=True)
        batch = list(rows.filter(pk__gt=batch[-1][0])[:BATCH])
    if schema_editor.connection.vendor == "postgresql":
        # A restore is one transaction, and a table with checks pending cannot be altered.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("games", "0003_game_no_flags")]

    operations = [migrations.RunPython(mark_wins, migrations.RunPython.noop)]
