"""Reads the logs of the practice games so far, to count the moves that each was dealt with."""

import zlib

from django.db import migrations

from games.engine.log import Entry, Kind, head_start_of
from games.engine.packing import unpack_log


def count_head_starts(apps, schema_editor):
    games = apps.get_model("games", "Game").objects
    moves = apps.get_model("games", "Move").objects.order_by("number")
    counts = {}
    for pk, packed in games.filter(practice=True).values_list("pk", "packed_log").iterator():
        if packed is None:
            rows = moves.filter(game=pk).values_list("kind", "at", "move_id")
            entries = [Entry(Kind(kind), at=at, move_id=move_id) for kind, at, move_id in rows]
        else:
            try:
                entries = unpack_log(packed)
            except (ValueError, zlib.error):
                continue  # One damaged log must not keep the site from starting.
        if count := head_start_of(entries):
            counts[pk] = count
    for pk, count in counts.items():
        games.filter(pk=pk).update(head_start=count)
    if schema_editor.connection.vendor == "postgresql":
        # A restore is one transaction, and a table with checks pending cannot be altered.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("games", "0005_game_head_start")]

    operations = [migrations.RunPython(count_head_starts, migrations.RunPython.noop)]
