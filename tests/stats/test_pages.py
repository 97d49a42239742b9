import re
from urllib.parse import quote

import pytest
from django.apps import apps

from accounts import services as accounts
from accounts.exports import everything
from accounts.visitors import GUEST_COOKIE, Visitor, ensure_player, sign_guest_key
from games.engine.log import Entry, Kind
from replays.figures import figures_of
from stats import api
from stats.daily.charts import spread_of
from stats.groups import follows, services
from stats.leaderboards.queries import place_of
from stats.profiles import charts
from stats.services import set_standing
from tests.branding.support import brand
from tests.games.support import SMALL, end, lose, make_player, start, win
from tests.rooms.support import game_of, make_room, run_race

from .support import ago, start_daily, start_platform, todays_daily

pytestmark = pytest.mark.django_db


def play_everything(player, ms):
    games = [win(start(player, level=level), ms=ms) for level in ("easy", "medium", "hard")]
    games += [win(start_daily(player, day), ms=ms) for day in (ago(1), None)]
    return [*games, win(start_platform(player, 1)), lose(start(player))]


QUERIES = {
    "/daily/": 11,
    "/expedition/": 6,
    "/leaderboards/": 9,
    "/leaderboards/times/?level=sum": 7,
    "/leaderboards/times/?among=following": 7,
    "/leaderboards/times/?nf=1": 7,
    "/leaderboards/speed/": 7,
    "/leaderboards/mastery/": 7,
    "/leaderboards/streaks/": 7,
    "/leaderboards/stars/": 7,
    "/leaderboards/daily/archive/": 5,
    "/players/Ada/": 24,
    "/players/Ada/games/": 6,
    "/groups/": 6,
    "/groups/{group}/": 12,
    "/games/{game}/result/": 11,
    "/api/v1/leaderboards/daily/": 7,
    "/api/v1/players/Ada/": 8,
    "/api/v1/players/Ada/games/": 5,
}


def test_each_page_takes_a_fixed_number_of_queries(client, ada, django_assert_max_num_queries):
    group, game = services.create_group(owner=ada, name="Family"), play_everything(ada, 90_000)[0]
    for n in range(26):  # Enough to push her off the first page.
        other = make_player(f"Player {n}")
        services.join_group(group=group, player=other)
        follows.follow(follower=ada, followed=other)
        win(start_daily(other), ms=9000 + n)
        win(start(ada), ms=95_000)
    counts = {}
    for path in QUERIES:
        with django_assert_max_num_queries(100) as seen:
            assert client.get(path.format(group=group.pk, game=game.pk)).status_code == 200
        counts[path] = len(seen)
    assert counts == QUERIES


def test_a_history_asks_once_about_all_attempts_at_a_daily(client, ada, django_assert_num_queries):
    for _ in range(5):
        lose(start_daily(ada))
    client.force_login(make_player("Bob").user)
    with django_assert_num_queries(7):
        client.get("/players/Ada/games/")


def test_looking_at_pages_creates_no_row(client):
    for path in ("/daily/", "/expedition/", "/leaderboards/", "/statistics/", "/groups/"):
        assert client.get(path).status_code == 200
    ours = [
        model for app in ("accounts", "games", "stats") for model in apps.all_models[app].values()
    ]
    assert [model for model in ours if model.objects.exists()] == []


def test_every_row_and_history_line_links_to_its_game(client, ada):
    easy, medium, hard, _, daily, platform, lost = play_everything(ada, 9000)
    for path, games in {
        "/leaderboards/daily/": [daily],
        "/leaderboards/times/": [easy],
        "/leaderboards/times/?level=sum": [easy, medium, hard],
        "/leaderboards/streaks/": [daily],
        "/leaderboards/stars/": [platform],
        "/players/Ada/games/": [easy, daily, platform, lost],
    }.items():
        shown = client.get(path).text
        assert all(f'href="{game.get_absolute_url()}"' in shown for game in games), path


def test_figures_count_wasted_clicks_and_only_the_3bv_that_was_solved(ada):
    game = start(ada, SMALL)
    wasted, opened = Entry(Kind.OPEN, 0, 0, 500), Entry(Kind.OPEN, 0, 4, 1000)
    figures = figures_of(end(game, [wasted, opened, Entry(Kind.OPEN, 2, 4, 4000)]))
    assert (figures.three_bv, figures.solved, figures.clicks) == (5, 2, 4)
    assert (figures.speed, figures.efficiency) == (0.5, 0.5)


def test_the_result_shows_a_record_the_streak_and_the_rank(client, ada):
    first, second = win(start(ada), ms=9000), win(start(ada), ms=12_000)
    shown = client.get(f"/games/{first.pk}/result/").text
    assert all(text in shown for text in ("New record", "Clean", "1st of 1 of all time"))
    shown = client.get(f"/games/{second.pk}/result/").text
    assert "New record" not in shown
    assert re.search(r"Easy record</dt><dd>0:09.000.*Win streak</dt><dd>2<", shown, re.S)
    assert client.get(f"/games/{start(ada).pk}/result/").status_code == 404


def test_todays_board_stays_secret_until_the_viewers_first_attempt_has_ended(client, ada):
    game = win(start_daily(make_player("Bo")))

    def told():
        speed = f">{figures_of(game).speed:.2f}<"
        return {
            *(speed in client.get(f"/players/Bo/{rest}").text for rest in ("", "games/")),
            client.get("/api/v1/players/Bo/games/").json()["games"][0]["figures"] is not None,
            client.get(f"/games/{game.pk}/result/").status_code == 200,
        }

    assert told() == {False}
    attempt = start_daily(ada)
    assert told() == {False}
    lose(attempt)
    assert told() == {True}
    client.logout()
    assert told() == {False}


def test_a_races_figures_wait_for_its_end_and_it_changes_no_statistic(client, ada):
    bo = make_player("Bo")
    for finishers in ([ada, bo], [ada]):
        race = run_race(make_room(ada, bo))
        for player in finishers:
            win(game_of(race, player), ms=5000)

    games = client.get("/api/v1/players/Ada/games/").json()["games"]

    assert [game["figures"] is not None for game in games] == [False, True]
    assert not ada.totals.exists()


def test_the_share_text_gives_time_rank_streak_and_link_and_nothing_of_the_board(client, ada):
    brand(name="Zoë’s & Co")
    win(start_daily(make_player("Bo")), ms=8000)
    game = win(start_daily(ada), ms=9250)
    day = game.daily.date
    assert client.get(f"/games/{game.pk}/result/").context["share"].split("\n") == [
        f"Zoë’s & Co Daily, {day.day} {day:%b %Y}, Easy",
        "🥈 0:09.250, 2nd of 2",
        "🔥 1-day streak",
        "http://testserver/daily/?level=easy",
    ]


def test_a_private_profile_is_closed_on_every_route_but_to_its_owner(client, ada):
    bo = make_player("Bo")
    game = play_everything(bo, 9000)[0]
    accounts.set_private(user=bo.user, private=True)
    closed = ["/players/Bo/games/", "/api/v1/players/Bo/", "/api/v1/players/Bo/games/"]
    closed.append(f"/games/{game.pk}/result/")

    assert [client.get(path).status_code for path in closed] == [403] * 4
    assert "0:09" not in client.get("/players/Bo/").text
    for path in ("/leaderboards/times/?level=sum", "/api/v1/leaderboards/times/?level=sum"):
        shown = client.get(path).text
        assert "Bo" in shown
        assert "/games/" not in shown

    client.force_login(bo.user)
    assert [client.get(path).status_code for path in closed] == [200] * 4
    assert "0:09" in client.get("/players/Bo/").text


def test_a_guest_has_statistics_of_their_own(client):
    win(start(ensure_player(Visitor(None, "abc"))), ms=9250)
    client.cookies[GUEST_COOKIE] = sign_guest_key("abc")
    assert "0:09.250" in client.get("/statistics/").text
    assert "0:09.250" in client.get("/statistics/games/").text


def test_a_name_in_any_script_has_a_profile_and_stays_text(client):
    name = "O'Néill 山田"
    win(start(make_player(name)))
    path = f"/players/{quote(name)}/"
    assert f'href="{path}"><bdi>O&#x27;Néill 山田' in client.get("/leaderboards/times/").text
    assert client.get(f"/players/{quote(name.upper())} /").status_code == 200


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        ("/leaderboards/times/?level=nightmare", 400, "There is no level"),
        ("/leaderboards/times/?period=year", 400, "period must be one of"),
        ("/leaderboards/daily/?date=31/01/2027", 400, "date must be like"),
        ("/leaderboards/daily/?date=2999-01-01", 404, "has not begun yet"),
        ("/leaderboards/daily/?date=0001-01-01", 404, "before this site"),
        ("/leaderboards/stars/?page=0", 400, "page must be a whole number"),
        ("/leaderboards/stars/?page=²", 400, "page must be a whole number"),
        ("/leaderboards/stars/?among=%00", 400, "among must be"),
        ("/players/Nobody/", 404, "There is no player named"),
        ("/players/%00/", 404, "There is no player named"),
        ("/players/Ada/games/?before=soon", 400, "before must be a UUID"),
    ],
)
def test_a_bad_address_is_told_what_is_wrong_on_a_page_and_in_the_api(
    client, ada, path, status, said
):
    for response in (client.get(path), client.get(f"/api/v1{path}")):
        assert response.status_code == status
        assert said in response.text


def test_options_take_either_name_of_a_level_in_any_case(client, ada):
    win(start(ada, level="hard"))
    query = "level=%EF%BB%BF EXPERT &style=Classic&period=WEEK%0D%0A&page= 1&among="
    assert client.get(f"/api/v1/leaderboards/times/?{query}").json()["total"] == 1


def test_the_api_pages_through_a_leaderboard_and_a_filtered_history(client, ada):
    for n in range(27):
        win(start_daily(make_player(f"Player {n}")), ms=9000 + n)
        lose(start(ada))
    won = win(start(ada))

    def walk(url, field):
        while url:
            body = client.get(url).json()
            yield from body[field]
            url = body["next"]

    rows = list(walk("/api/v1/leaderboards/daily/", "rows"))
    assert [(row["rank"], row["time_ms"]) for row in rows] == [(n + 1, 9000 + n) for n in range(27)]
    lost = [game["id"] for game in walk("/api/v1/players/ada/games/?outcome=lost", "games")]
    newest_first = ada.games.exclude(pk=won.pk).order_by("-started_at")
    assert lost == [str(game.pk) for game in newest_first]
    (totals,) = client.get("/api/v1/players/ada/").json()["statistics"]
    assert (totals["started"], totals["won"], totals["record_ms"]) == (28, 1, 30_000)


def test_the_api_is_read_only_and_rate_limited(client, monkeypatch):
    monkeypatch.setattr(api, "REQUESTS_A_MINUTE", 2)
    path = "/api/v1/leaderboards/stars/"
    assert client.post(path).status_code == 405
    answers = [client.get(path) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[-1]["Retry-After"] == "60"
    assert client.get(path, REMOTE_ADDR="10.0.0.2").status_code == 200


def test_the_archive_names_each_days_winner(client, ada):
    day = ago(40)
    win(start_daily(ada, day), ms=9250)
    lose(start_daily(make_player("Bo"), day))
    shown = client.get(f"/leaderboards/daily/archive/?month={day:%Y-%m}").text
    assert f'date={day}"> <bdi>Ada</bdi> <b>0:09.2</b> <small>2 played' in " ".join(shown.split())


def test_the_records_steps_skip_hinted_wins_and_begin_from_wins_too_old_to_draw(ada, monkeypatch):
    monkeypatch.setattr(charts, "MOST_WINS", 4)
    for ms, hinted in ((20, False), (25, False), (10, True), (15, False), (18, False)):
        win(start(ada), ms=ms * 1000, hinted=hinted)
    for trend in charts.trends_of(ada, "easy", "classic"):
        assert [dot.kind for dot in trend.dots] == ["win", "hinted", "record", "win"]
        assert trend.steps[-1] == (trend.dots[2].x, trend.dots[2].y, 100, trend.dots[2].y)


def test_the_spread_marks_where_my_daily_time_falls(ada):
    for name, ms in (("Bo", 5000), ("Cy", 40_000), ("Di", 40_100), ("Ed", 90_000)):
        win(start_daily(make_player(name)), ms=ms)
    win(start_daily(ada), ms=12_000)
    spread = spread_of(todays_daily(), place_of(todays_daily(), ada.pk)[0])
    bars = [(bar.label.split()[0], bar.own) for bar in spread.bars]
    assert bars == [("1", False), ("1", True), ("2", False), ("1", False)]
    assert spread.beaten == 0.75


def test_the_export_has_statistics_follows_and_groups(ada):
    play_everything(ada, 9000)
    follows.follow(follower=ada, followed=make_player("Bo"))
    services.create_group(owner=ada, name="Family")
    exported = everything(ada)["statistics"]
    assert exported["following"] == ["Bo"]
    assert exported["groups"] == [{"name": "Family", "owner": True}]
    assert exported["streak_days"] == [ago(1), ago(0)]


def test_a_game_begun_in_mid_play_has_no_rates_on_any_page(client, ada):
    opening = [Entry(Kind.OPEN, 0, 0), Entry(Kind.OPEN, 1, 3)]
    game = win(start(ada, SMALL, mode="practice", practice=True, opening=opening))
    (line,) = client.get("/players/Ada/games/").context["history"].lines
    pages = [client.get(f"/games/{game.pk}/{page}") for page in ("", "result/")]
    for figures in (line.figures, *(page.context["figures"] for page in pages)):
        assert (figures.speed, figures.efficiency) == (None, None)


def test_a_disqualified_platform_shows_no_star_and_no_summit(client, ada):
    win(start_platform(ada, 1))
    game = win(start_platform(ada, 1))
    set_standing(game=game, standing="disqualified")
    client.force_login(ada.user)
    result = client.get(f"/games/{game.pk}/result/").text
    assert "★ Star" not in result
    assert "summit" not in result


def test_a_disqualified_daily_is_not_ticked_off(client, ada):
    game = win(start_daily(ada))
    client.force_login(ada.user)
    assert "<small>✓" in client.get("/daily/").text
    set_standing(game=game, standing="disqualified")
    assert "<small>Not won yet" in client.get("/daily/").text
