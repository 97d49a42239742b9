import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from games import days
from games.models import DailyBoard, Game
from moderation import cases
from moderation.models import AuditRecord, Case, DailyResult
from rooms.models import Room
from stats.groups import services
from stats.models import Group
from tests.games.support import lose, make_player, start, win
from tests.moderation.support import act, admin_url, listed, make_room
from tests.stats.support import start_daily, stored_daily
from tests.tournaments.support import make_tournament

FOR_ADMINISTRATORS = {"branding", "invitations"}
MODELS = sorted(
    (m for m in admin.site._registry if m._meta.app_label not in FOR_ADMINISTRATORS), key=str
)


@pytest.mark.parametrize("typed", ["Ada", " aDA ", "\ufeffada\r\n", "ad"])
def test_users_games_and_daily_results_are_found_by_name_however_it_is_typed(
    moderator_client, ada, bob, typed
):
    classic, daily = win(start(ada)), win(start_daily(ada))
    win(start_daily(bob))
    assert listed(moderator_client, User, q=typed) == [ada.user]
    assert listed(moderator_client, Game, q=typed) == [daily, classic]
    assert listed(moderator_client, DailyResult, q=typed) == [daily]


def test_a_whole_name_finds_only_its_own_games_and_a_star_finds_part_of_a_name(
    moderator_client, ada
):
    adam = make_player("Adam")
    game, _ = win(start(ada)), win(start(adam))
    assert listed(moderator_client, Game, q="ada") == [game]
    assert listed(moderator_client, User, q="*DAM") == [adam.user]


def test_a_game_is_found_by_its_id_its_start_or_its_address(moderator_client, ada):
    game, _ = win(start(ada)), win(start(ada))
    for typed in (game.pk, str(game.pk)[:8].upper(), f"https://example.org/games/{game.pk}/?at=3"):
        assert listed(moderator_client, Game, q=typed) == [game]


def test_a_days_results_come_with_the_fastest_win_first(moderator_client, ada, bob):
    lost = lose(start_daily(make_player("Cy")), ms=100)
    fast, slow = win(start_daily(ada), ms=9_000), win(start_daily(bob), ms=20_000)
    win(start_daily(bob), ms=5_000)
    assert listed(moderator_client, DailyResult, q=days.today()) == [fast, slow, lost]
    assert listed(moderator_client, DailyResult, q="2001-01-01") == []
    assert listed(moderator_client, DailyBoard, q=" BEGINNER") == [stored_daily()]


def test_filters_narrow_a_list(moderator_client, ada):
    won, lost, out = win(start(ada)), lose(start(ada, level="medium")), win(start_daily(ada))
    act(moderator_client, "disqualify", out)
    assert listed(moderator_client, Game, standing="disqualified") == [out]
    assert listed(moderator_client, Game, level="medium") == [lost]
    assert listed(moderator_client, Game, mode="classic", outcome="won") == [won]
    assert len(listed(moderator_client, AuditRecord, action="disqualify", q="mona")) == 1


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.__name__)
def test_odd_searches_and_addresses_break_no_list(moderator_client, model):
    url = admin_url(model, "changelist")
    odd = ["%", "'\"\\", "a\0b", "9999-12-31", "0001-01-01", "2027-13-45", "f" * 33, "é" * 3000]
    queries = [*({"q": term} for term in odd), {"p": "9" * 30}, {"p": "-1"}, {"o": "1.99"}]
    queries += [{name: "\0"} for name in ("level", "state", "kind", "action")]
    assert max(moderator_client.get(url, query).status_code for query in queries) < 500
    for tail in ("nothing/change/", "%00/change/", f"{'9' * 30}/change/"):
        assert moderator_client.get(url + tail).status_code in (403, 404)
    for chosen in ("nothing", "\0", "9" * 30):
        assert (
            moderator_client.get(f"{url}act/rename/", {"_selected_action": chosen}).status_code
            < 500
        )


def fill(moderator_client, name):
    player = make_player(name)
    win(start_daily(player))
    group = services.create_group(owner=player, name=name)
    make_tournament(audience="group", group=group, organiser=player)
    act(moderator_client, "suspend", player.user, term="1d")
    cases.report(thing=player.user, reporter=make_player(f"{name} 2"), text="")


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.__name__)
def test_a_list_counts_no_whole_table_and_fetches_players_together(moderator_client, ada, model):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert moderator_client.get(admin_url(model, "changelist")).context["cl"].result_list
        return [query["sql"] for query in captured]

    make_room(ada, "Attic")
    fill(moderator_client, "Cy")
    few = queries()
    for name in ("Di", "Ed"):
        fill(moderator_client, name)
    assert len(queries()) == len(few)
    # The list's own count, and the header's count of cases.
    assert [" LIMIT " in sql for sql in few if "COUNT(*)" in sql] == [True, True]


def test_a_long_list_says_that_there_are_more_and_can_be_paged_to_its_end(moderator_client):
    User.objects.bulk_create(User(username=f"Crowd {n}") for n in range(600))
    assert "500+ users" in moderator_client.get(admin_url(User, "changelist")).text
    assert [user.username for user in listed(moderator_client, User, p=13)] == ["Mona"]


def test_a_case_page_has_the_evidence_the_reports_and_the_players_history(
    moderator_client, ada, bob
):
    act(moderator_client, "disqualify", win(start(ada), ms=1_234), reason="An earlier offence.")
    cases.report(thing=win(start(ada)), reporter=bob, text="Look at move 4.")
    page = moderator_client.get(admin_url(Case.objects.get())).text
    for expected in ("Look at move 4.", "An earlier offence.", "1.234 s", 'class="replay"'):
        assert expected in page


def test_a_room_or_a_group_is_found_however_its_name_or_code_is_typed(moderator_client, ada):
    room, group = make_room(ada, "Café crew"), services.create_group(owner=ada, name="Café crew")
    for typed in ("café  crew", "Café\xa0crew", "Cafe\u0301 crew"):
        assert (
            listed(moderator_client, Room, q=typed),
            listed(moderator_client, Group, q=typed),
        ) == ([room], [group])
    for typed in ("bcd fgh", f"https://example.org{room.get_absolute_url()}"):
        assert listed(moderator_client, Room, q=typed) == [room]
