import csv
import io
from datetime import UTC, datetime

import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import User
from games.models import Standing
from stats.services import set_standing
from tests.games.support import lose
from tests.tournaments.results.support import change
from tests.tournaments.support import close, enter, make_tournament, start_in, win_in
from tournaments.results import views

pytestmark = pytest.mark.django_db


def download(tournament, client=None):
    return (client or Client()).get(reverse("tournaments:csv", args=[tournament.code]))


def table(tournament):
    """What is not quoted is read as a number, as a spreadsheet would."""
    text = download(tournament).content.decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))


def test_best_times_has_a_column_for_each_win_that_can_count():
    tournament = make_tournament(medium=1)
    ada, _ = enter(tournament, "Ada", "Bob")
    win_in(tournament, ada, 9_000)
    last = win_in(tournament, ada, 61_500, level="medium").ended_at.isoformat()
    assert table(tournament) == [
        [
            *("place", "player", "wins", "time_ms", "finished_at", "status"),
            *("easy_1_ms", "easy_2_ms", "medium_1_ms"),
        ],
        [1, "Ada", 2, 70_500, last, "running", 9_000, "", 61_500],
        ["", "Bob", 0, "", "", "running", "", "", ""],
    ]


def test_same_boards_tells_a_lost_board_from_one_not_played():
    tournament = make_tournament("same-boards", hard=1)
    (ada,) = enter(tournament, "Ada")
    lose(start_in(tournament, ada))
    win_in(tournament, ada, 12_000)
    row = dict(zip(*table(tournament), strict=True))
    opened = row["cells"] - 71
    assert 0 < opened < 71
    assert {name: value for name, value in row.items() if name.startswith("board")} == {
        **{"board_1_easy_ms": "", "board_2_easy_ms": 12_000, "board_3_hard_ms": ""},
        **{"board_1_easy_cells": opened, "board_2_easy_cells": 71, "board_3_hard_cells": ""},
    }


def test_every_row_says_whether_it_is_provisional():
    def status():
        row = dict(zip(*table(tournament), strict=True))
        return row["place"], row["status"]

    tournament = make_tournament()
    (ada,) = enter(tournament, "Ada")
    first, _ = win_in(tournament, ada), win_in(tournament, ada)
    close(tournament)
    assert status() == (1, "final")
    set_standing(game=first, standing=Standing.HELD)
    assert status() == (1, "provisional")
    change(tournament, voided=True)
    assert status() == ("", "void")


def test_a_name_is_never_a_formula():
    tournament = make_tournament()
    enter(tournament, "Ada", "Zoë 李")
    User.objects.filter(username="Ada").update(username='-1+"2",3')
    assert [row[1] for row in table(tournament)[1:]] == ['\'-1+"2",3', "Zoë 李"]


def test_the_file_has_a_plain_name_with_the_organisers_date():
    tournament = make_tournament(time_zone="Pacific/Auckland")
    change(tournament, starts_at=datetime(2026, 1, 31, 20, tzinfo=UTC))
    for name, start in {
        "Café Cup: 7B": "cafe-cup-7b",
        '../"x"\r\nSet-Cookie: a;\u202e.exe': "x-set-cookie-aexe",
        "冬の大会 🎉": "tournament",
        "--": "tournament",
        "㎒" * 60: "mhz" * 20,
    }.items():
        change(tournament, name=name)
        sent = download(tournament)["Content-Disposition"]
        assert sent == f'attachment; filename="{start}-2026-02-01.csv"'


def test_downloads_are_limited_and_large_ones_more_so(monkeypatch):
    monkeypatch.setattr(views, "FILES_A_MINUTE", 3)
    monkeypatch.setattr(views, "LARGE_FILES_A_MINUTE", 1)
    monkeypatch.setattr(views, "LARGE_FILE", 10)
    small, large, client = make_tournament(), make_tournament(easy=10), Client()
    client.force_login(enter(large, "Ada")[0].user)
    answers = [download(each).status_code for each in (large, large, small, small)]
    assert answers == [200, 429, 200, 429]
    assert download(large, client).status_code == 200
