import pytest
from django.contrib.auth.models import Permission
from django.template import RequestContext, Template

from games.engine import analyse
from games.engine.formats import read_file
from games.engine.log import Playthrough
from replays import moments, urls
from replays.reviews import review_of
from replays.script import Script
from replays.views import replay
from tests.games.engine.toollib import play_in_toollib
from tests.games.support import lose, make_player, start, win
from tests.replays.support import client_of, eventful_loss
from tests.rooms.support import deal_coop, game_of, make_room, run_race
from tests.stats.support import ago, start_daily, start_platform

pytestmark = pytest.mark.django_db

# Read from the routes, so that a new one cannot be forgotten here.
ROUTES = [str(route.pattern).replace("<int:upto>", "1") for route in urls.of_a_game]
READ_ROUTES = [route for route in ROUTES if route != "share/"]


def statuses(viewer, game, routes=ROUTES):
    client, base = client_of(viewer), game.get_absolute_url()
    return {(client.post if r == "share/" else client.get)(base + r).status_code for r in routes}


@pytest.fixture
def ada():
    return make_player("ada")


@pytest.fixture
def bob():
    return make_player("bob")


def test_anyone_may_study_a_finished_public_game(ada):
    game = eventful_loss(ada)
    assert statuses(None, game, READ_ROUTES) == {200}
    response = client_of(None).get(game.get_absolute_url())
    assert 'a <span class="review-pattern">1-2</span> was waiting' in response.text
    assert "no-store" in response["Cache-Control"]


def test_a_private_players_game_is_theirs_alone_on_every_route(bob):
    eve = make_player("eve", private=True)
    game = win(start(eve))
    assert statuses(None, game) == statuses(bob, game) == {403}
    assert statuses(eve, game, READ_ROUTES) == {200}


def test_a_moderator_may_review_a_private_game_but_not_share_it():
    game = win(start(make_player("eve", private=True)))
    moderator = make_player("mod", is_staff=True)
    moderator.user.user_permissions.add(Permission.objects.get(codename="review_game"))
    assert statuses(moderator, game, READ_ROUTES) == {200}
    assert statuses(moderator, game, ["share/"]) == {403}


def test_todays_daily_opens_on_every_route_only_after_ones_own_attempt(ada, bob):
    game = win(start_daily(ada))
    assert statuses(None, game) == statuses(bob, game) == {403}
    attempt = start_daily(bob)
    assert statuses(bob, game) == {403}
    lose(attempt)
    assert statuses(bob, game, READ_ROUTES) == {200}


def test_a_closed_daily_is_open_to_all(ada):
    assert statuses(None, win(start_daily(ada, ago(3))), READ_ROUTES) == {200}


def test_a_running_game_gives_nothing_away_even_to_its_player(ada):
    game = start(ada)
    assert statuses(ada, game, ROUTES[1:]) == statuses(None, game, ROUTES[1:]) == {403}
    assert client_of(None).get(game.get_absolute_url()).url == f"/watch/{game.pk}/"


@pytest.mark.parametrize("begin", [start, start_daily, lambda player: start_platform(player, 1)])
def test_a_running_game_leads_its_player_back_to_its_table(ada, begin):
    game = begin(ada)
    response = client_of(ada).get(game.get_absolute_url(), follow=True)
    assert str(response.context["config"]["game"]) == str(game.pk)


def test_a_race_is_replayed_only_once_it_is_over_for_everyone(ada, bob):
    room = make_room(ada, bob)
    race = run_race(room)
    game = lose(game_of(race, ada))
    assert statuses(ada, game, ROUTES[1:]) == statuses(bob, game) == {403}
    assert client_of(ada).get(game.get_absolute_url()).url == room.get_absolute_url()
    win(game_of(race, bob))
    assert statuses(None, game, READ_ROUTES) == {200}
    assert "Easy race" in client_of(None).get(game.get_absolute_url()).text


def test_a_coop_replay_names_every_seat(ada, bob):
    game = win(game_of(deal_coop(make_room(ada, bob, kind="coop")), ada))
    response = client_of(bob).get(game.get_absolute_url())
    assert response.context["script"].as_json()["names"] == {0: "ada", 1: "bob"}
    assert "Share this board" in response.text


def test_the_embedded_player_checks_the_viewer_for_itself(ada, bob):
    game = win(start_daily(ada))
    request = client_of(bob).get("/boards/import/").wsgi_request
    page = Template("{% load replays %}{% replay_player game %}")
    html = page.render(RequestContext(request, {"game": game}))
    assert "hidden from you" in html
    assert "<script" not in html


def test_the_overlay_gives_the_solvers_odds_for_the_position(ada):
    game = eventful_loss(ada)
    answer = client_of(None).get(f"{game.get_absolute_url()}odds/2/").json()
    view = Playthrough(game.board, game.entries()[:2]).field.view()
    assert {(x, y): p for x, y, p in answer["odds"]} == analyse(view, game.mines).probability


def test_a_short_proof_comes_with_the_page_and_a_long_one_when_it_is_asked_for(ada, monkeypatch):
    game = eventful_loss(ada)
    address = game.get_absolute_url()

    def first_proof():
        return Script(game, review_of(game)).as_json()["moments"][0]["proof"]

    short = first_proof()
    assert short["cell"] in short["steps"][-1]["safe"]
    assert (short["pattern"], short["lesson"]) == ("1-2", "/learn/one-two/")
    assert 'href="/learn/one-two/"' in client_of(None).get(address).text
    monkeypatch.setattr(moments, "MOST_NUMBERS", 1)
    assert first_proof().keys() == {"cell", "pattern", "lesson", "text"}
    assert client_of(None).get(f"{address}proof/1/").json()["proof"].items() > short.items()
    assert client_of(None).get(f"{address}proof/3/").json() == {"proof": None}


@pytest.mark.parametrize(
    "route", ["odds/7/", "proof/7/", "try/?move=7", "try/?move=-1", "try/?move=²"]
)
def test_a_move_that_the_game_lacks_is_not_found(ada, route):
    assert statuses(None, eventful_loss(ada), [route]) == {404}


@pytest.mark.parametrize(
    ("route", "limit"), [("", "REPLAYS"), ("proof/1/", "REPLAYS"), ("odds/1/", "ODDS")]
)
def test_the_solver_cannot_be_kept_busy_from_one_address(ada, monkeypatch, route, limit):
    monkeypatch.setattr(replay, f"{limit}_A_MINUTE", 1)
    game = eventful_loss(ada)
    assert [statuses(None, game, [route]) for _ in range(2)] == [{200}, {429}]


def test_only_first_reviews_of_large_boards_have_an_hourly_limit(ada, monkeypatch):
    monkeypatch.setattr(replay, "LARGE_REVIEWS_AN_HOUR", 1)
    large = "\n".join(["." * 50] * 19 + [".*" + "." * 48])
    first, second = (lose(start(ada, large)) for _ in range(2))
    asked = (first, second, first, eventful_loss(ada))
    assert [statuses(None, game, [""]) for game in asked] == [{200}, {429}, {200}, {200}]


def test_the_downloads_hold_the_game(ada):
    game = win(start(ada))
    evf, mbf, text = (
        client_of(None).get(game.get_absolute_url() + name)
        for name in ("replay.evf", "board.mbf", "board.txt")
    )
    assert read_file(mbf.content) == read_file(text.content) == game.board
    assert evf["Content-Disposition"].endswith(f'"beaconfield-easy-{game.pk.hex[:8]}.evf"')
    (played,) = play_in_toollib([evf.content])
    assert (played["is_completed"], played["bbbv_solved"]) == (True, game.three_bv)
    assert (played["player_identifier"], played["rtime_ms"]) == ("ada", 30_000)
