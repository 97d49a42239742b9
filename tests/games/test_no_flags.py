from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from games.engine.log import Entry, Kind
from games.exports import games_table
from games.models import Game
from tests.games.support import SMALL, end, lose, make_player, start, win, winning_cells

pytestmark = pytest.mark.django_db

MINE, OPEN_CELL = (0, 3), (0, 0)
MARKS = {
    "none": ([], True),
    "a beacon": ([Entry(Kind.BEACON, *MINE)], False),
    "a beacon taken back": ([Entry(Kind.BEACON, *MINE), Entry(Kind.CLEAR, *MINE)], False),
    "a question mark": ([Entry(Kind.QUESTION, *MINE)], True),
    "a beacon aimed at an open cell": ([Entry(Kind.BEACON, *OPEN_CELL)], True),
}


def win_after(player, marks):
    game = start(player, SMALL)
    return end(game, [*marks, *(Entry(Kind.OPEN, *cell, 900) for cell in winning_cells(game))])


@pytest.mark.parametrize(("marks", "no_flags"), MARKS.values(), ids=MARKS)
def test_a_win_is_nf_unless_a_beacon_was_set(marks, no_flags):
    game = win_after(make_player("Ada"), marks)
    assert Game.objects.get(pk=game.pk).no_flags is no_flags
    headings, [row] = games_table(game.player)
    assert dict(zip(headings, row, strict=True))["no_flags"] is no_flags


def test_the_upgrade_marks_the_same_games_as_their_ends_do(monkeypatch):
    ada = make_player("Ada")
    expected = {win_after(ada, marks).pk: no_flags for marks, no_flags in MARKS.values()}
    expected[lose(start(ada)).pk] = False
    expected[damaged := win(start(ada)).pk] = False
    expected[start(ada).pk] = False
    Game.objects.filter(pk=damaged).update(packed_log=b"\x01cut")
    Game.objects.update(no_flags=False)

    migration = import_module("games.migrations.0004_find_no_flags_wins")
    monkeypatch.setattr(migration, "BATCH", 2)
    migration.mark_wins(apps, connection.schema_editor())

    assert dict(Game.objects.values_list("pk", "no_flags")) == expected
