"""Until the close, no route or socket gives away one of Same boards, or a private code."""

import io
import itertools
import json
import re
from collections import defaultdict
from datetime import time
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.contrib import admin
from django.core.cache import cache
from django.db.models.query_utils import DeferredAttribute
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils.regex_helper import normalize

from accounts import exports, hooks
from games.models import Game
from games.visibility import why_hidden
from moderation import cases, roster, services
from moderation.models import Check
from stats.profiles.history import read_history
from stats.profiles.sorting import COLUMNS
from tests.accounts.access.routes import path_matching, patterns_of
from tests.games.support import lose, make_player, playing, start, win
from tests.moderation.support import admin_url, checked, client_of, make_administrator
from tests.stats.support import start_daily
from tests.support.sites import session_cookies
from tests.support.waiting import PATIENCE, wait_until
from tests.tournaments.support import close, end_window, enter, make_tournament, start_in, win_in
from tournaments.models import Series, Tournament, TournamentBoard

pytestmark = pytest.mark.django_db

THREE_BV = 31_337
# What a page that had a secret would show: the 3BV, or what was found or written about a game.
GIVEAWAY = re.compile(r"\b31,?337\b|SPOILER")
SECRET_FIELDS = {
    Game: ("layout", "packed_log", "three_bv", "solved_three_bv"),
    TournamentBoard: ("layout",),
}
QUERIES = {
    "stats:history": [{"sort": key} for key in COLUMNS],
    "stats:api_games": [{"sort": key} for key in COLUMNS],
    "try-from": [{"move": 2}],
}


@pytest.fixture
def scene(fair_play):
    """Ada has a held win, a loss and a running game on Same boards, and a win in Best times."""
    olga = make_player("Olga")
    series = Series.objects.create(repeat="weekly", local_time=time(), minutes=60)
    private = {"audience": "private", "organiser": olga}
    cup = make_tournament("same-boards", easy=3, name="Hidden cup", series=series, **private)
    other = make_tournament(name="Hidden times", **private)
    (ada,), adele = enter(cup, "Ada"), make_administrator()
    win_in(cup, olga)
    won = checked(win_in(cup, ada, 100))
    games = [won, lose(start_in(cup, ada)), start_in(cup, ada)]
    cases.report(thing=won, reporter=olga, text="SPOILER in a report")
    Check.objects.filter(game=won).update(findings=[{"sign": "speed", "text": "SPOILER found"}])
    Game.objects.filter(mode="same-boards").update(three_bv=THREE_BV)
    public = win_in(other, ada)
    return SimpleNamespace(**locals())


@pytest.fixture
def reads(monkeypatch):
    """Gathers each read of a Same board's mines, moves or 3BV, whatever is then made of it."""
    found = []

    class Watched(DeferredAttribute):
        def __get__(self, row, owner=None):
            if row is not None and getattr(row, "mode", "same-boards") == "same-boards":
                found.append(self.field.name)
            return super().__get__(row, owner)

        def __set__(self, row, value):
            vars(row)[self.field.attname] = value

    for model, names in SECRET_FIELDS.items():
        for name in names:
            monkeypatch.setattr(model, name, Watched(model._meta.get_field(name)))
    entries = Game.entries
    monkeypatch.setattr(Game, "entries", lambda game: (game.packed_log, entries(game))[1])
    return found


def addresses(scene):
    """Yield every route, filled in with each game, code, name or row that fits it."""
    known = {
        "game_id": [game.pk for game in (*scene.games, scene.public)],
        "name": ["Ada"],
        "player_id": [scene.ada.pk],
        "upto": [1],
    }
    rows = {
        f"admin:{model._meta.app_label}_{model._meta.model_name}_change": model
        for model in admin.site._registry
    }
    for route, regex in patterns_of(get_resolver().url_patterns):
        values = known | {"code": [(scene.series if "series" in route else scene.cup).code]}
        if model := rows.get(route):
            values = {"object_id": list(model.objects.values_list("pk", flat=True))}
        template, names = normalize(regex)[0]
        paths = [path_matching(regex)]
        if names and all(values.get(name) for name in names):
            fillings = itertools.product(*(values[name] for name in names))
            paths = ["/" + template % dict(zip(names, each, strict=True)) for each in fillings]
        for path in paths:
            for query in [{}, *QUERIES.get(route, ())]:
                yield route, path, query


def text_of(response):
    return b"".join(response).decode(errors="replace") + str(response.headers)


def walk(scene, player, reads, *, only=lambda path: True):
    """Return the routes that touched a secret, and every answer by its path."""
    client, telling, answers = client_of(player.user), set(), defaultdict(str)
    for route, path, query in addresses(scene):
        if not only(path) or (path.startswith("/admin/") and not player.user.is_staff):
            continue
        reads.clear()
        cache.clear()  # A rate limit's refusal would pass for a secret kept.
        response = client.get(path, query)
        if response.status_code == 405 and "/games/" in path:
            response = client.post(path)
        answers[path] += (text := text_of(response))
        if reads or GIVEAWAY.search(text):
            telling.add(route)
    return telling, answers


@pytest.mark.slow
@pytest.mark.either_database
def test_no_route_tells_anybody_until_the_close_and_then_all_of_it_opens(scene, reads):
    scene.olga.reports.update(text="")  # Her own words are in her export.
    assert walk(scene, scene.ada, reads)[0] == set()
    codes = (scene.cup.code, scene.series.code)
    about = re.compile("|".join(["Ada", *codes, *(str(game.pk) for game in scene.games)]))
    assert walk(scene, scene.olga, reads, only=about.search)[0] == set()

    scene.olga.reports.update(text="SPOILER in a report")
    cases.appeal(game=scene.won, text="SPOILER in the appeal")
    services.disqualify(game=scene.won, by=scene.adele, reason="SPOILER in a reason")
    telling, answers = walk(scene, scene.adele.player, reads)
    assert telling == set()
    assert "until its tournament closes" in answers[admin_url(scene.won.case)]
    assert "Hidden cup" in answers[scene.cup.get_absolute_url()]
    for path, text in answers.items():
        if not any(code in path for code in codes):  # An outsider's way in would be a game.
            for cup in (scene.cup, scene.other):
                assert cup.code not in text, path
                assert cup.spaced_code not in text, path
                assert cup.name not in text or path.startswith("/admin/"), path

    close(scene.cup)
    of_the_win = re.compile(f"Ada|{scene.won.pk}")
    telling, answers = walk(scene, scene.adele.player, reads, only=of_the_win.search)
    assert telling >= {
        *("replay", "replay-odds", "replay-evf", "board-mbf", "board-text", "try-from"),
        *("stats:result", "stats:history", "stats:api_games", "admin:games_game_change"),
    }
    for path, text in answers.items():
        assert scene.cup.code not in text, path
        assert "Hidden cup" not in text or path.startswith("/admin/"), path


def test_an_export_has_no_board_or_move_until_the_close_and_no_code_for_another(scene):
    def by_administrator():
        archive = roster.export_account(user=scene.ada.user, by=scene.adele, reason="Asked.")
        with ZipFile(io.BytesIO(archive)) as files:
            return [files.read(name).decode() for name in files.namelist()]

    def shown(data):
        games = [game for game in json.loads(data)["games"] if game["mode"] == "same-boards"]
        return {bool(game[part]) for game in games for part in ("board", "log", "three_bv")}

    own, (data, table) = exports.everything_as_json(scene.ada), by_administrator()
    assert shown(own) == shown(data) == {False}
    assert not GIVEAWAY.search(own + data + table)
    assert scene.cup.code in own
    assert scene.cup.code not in data
    close(scene.cup)
    own, (data, table) = exports.everything_as_json(scene.ada), by_administrator()
    assert shown(own) == shown(data) == {True}
    assert all(map(GIVEAWAY.search, (own, data, table)))


def test_a_new_exporter_takes_a_reader_or_is_listed_as_having_no_secret():
    plain = {name for name, export in hooks.exporters.items() if not exports.takes_a_reader(export)}
    assert plain == {
        "course",
        "imported_files",
        "invitations",
        "puzzles",
        "sign_in_link",
        "statistics",
        "together",
    }


@pytest.mark.parametrize("sort", [key for key, column in COLUMNS.items() if column.secret])
def test_a_sorted_history_puts_a_secret_game_last_even_from_beyond_the_page(sort):
    cup = make_tournament("same-boards")
    (ada,) = enter(cup, "Ada")
    secret, solo = win_in(cup, ada), [win(start(ada, seed=seed)) for seed in (2, 3)]
    for value in (1, THREE_BV):
        Game.objects.filter(pk=secret.pk).update(
            three_bv=value, solved_three_bv=value, clicks=value
        )
        for order in ("asc", "desc"):
            seen, options = [], {"sort": sort, "order": order}
            while options.get("before") != "None":
                page = read_history(ada, ada, options, size=1)
                seen += [line.game for line in page.lines]
                options["before"] = str(page.older)
            assert (set(seen[:2]), seen[2:]) == (set(solo), [secret])


def test_a_refusal_gives_the_reason_that_applies(scene):
    shy, adele = make_player("Shy", private=True), scene.adele.player
    of_shy = win_in(scene.cup, shy)
    closes = "hidden until its tournament has closed."
    for viewer, game, reason in [
        (scene.ada, scene.won, f"This game's mines are {closes}"),
        (scene.olga, scene.won, f"This game is {closes}"),
        (adele, of_shy, f"This game is {closes}"),
        (scene.olga, of_shy, "This game is private."),
        (adele, start(shy), "This game is private."),
        (None, start(scene.ada), "This game's mines are hidden until it is over."),
        (None, win(start_daily(scene.ada)), "This game's Daily is still a secret from you."),
    ]:
        assert why_hidden(viewer, game).startswith(reason)
    assert closes in Client().get(scene.won.get_absolute_url()).text
    assert "Hidden until its tournament has closed" in Client().get("/players/Ada/games/").text
    appeal = client_of(scene.ada.user).get(reverse("moderation:appeal", args=[scene.won.pk]))
    assert "hidden until its tournament has closed" in " ".join(appeal.text.split())


def told_by(site, path, player, *, until):
    with site.connect(path, cookies=session_cookies(player.user)) as socket:
        texts = [socket.recv(timeout=PATIENCE)]
        while json.loads(texts[-1])["type"] != until:
            texts.append(socket.recv(timeout=PATIENCE))
    return "".join(texts)


def test_the_sockets_show_a_player_their_own_field_and_no_more_until_the_close(site):
    cup = make_tournament("same-boards")
    ada, bob = enter(cup, "Ada", "Bob")
    staff = make_administrator().player
    with playing(site, ada) as player, playing(site, bob) as rival, playing(site, staff) as boss:
        player.start(mode="same-boards", tournament=cup.code, board=1)
        game = player.stored

        def refusals():
            for other in (rival, boss):
                yield other.watch(game)
                yield other.join(game)
                yield other.ask("explain")
                yield other.ask("start", mode="same-boards", tournament=cup.code, board=2)
                yield other.start(mode="practice", source=str(game.pk))

        assert {answer["type"] for answer in refusals()} == {"error"}
        end = player.move("open", *min(game.board.mines))["end"]
        assert (end["mines"], end["wrong"], len(end["exploded"])) == (None, None, 1)
        assert player.watch(game)["end"] == player.join(game)["end"] == end
        assert player.view.count("#") >= game.mines - 1
        assert {answer["type"] for answer in refusals()} == {"error"}
        for answer in (
            player.ask("explain"),
            rival.watch(game),
            player.start(mode="practice", source=str(game.pk)),
        ):
            assert "until its tournament has closed" in answer["message"]
        assert "three_bv" not in json.dumps(player.heard)
        for path, last in (("", "own"), ("projector/", "leader")):
            told = told_by(site, f"/ws/tournaments/{cup.code}/{path}", staff, until=last)
            assert "Ada" in told
            assert str(game.pk) not in told

        end_window(cup)
        wait_until(lambda: Tournament.objects.get(pk=cup.pk).closed_at)
        player.game = str(game.pk)
        player.send("explain")
        assert player.until(type="explanation")["text"]
        assert len(rival.watch(game)["end"]["mines"]) == game.mines
        assert rival.start(mode="practice", source=str(game.pk))["type"] == "snapshot"
