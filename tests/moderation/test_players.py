"""Reports, appeals and notices, and what becomes of them with their account."""

import re
from functools import partial

import pytest
from django.test import Client

from accounts.exports import everything
from accounts.models import Player
from accounts.services import delete_account, merge_guest, set_private
from core.codes import MISSES_A_MINUTE
from moderation import cases
from moderation.models import Case, Notice, Report
from moderation.views import GUEST_REPORTS_AN_HOUR, REPORTS_AN_HOUR
from stats.groups import services
from tests.games.support import lose, make_player, start, win
from tests.moderation.support import (
    act,
    acts,
    checked,
    client_of,
    make_room,
    play,
    ranked_games,
)
from tests.stats.support import start_daily, start_platform, todays_daily


def test_a_result_and_each_kind_of_name_can_be_reported_once(ada, bob):
    group, room = services.create_group(owner=ada, name="Rude"), make_room(ada, "Ruder")
    services.join_group(group=group, player=bob)
    game, client = win(start(ada)), client_of(bob.user)
    paths = [f"game/{game.pk}", "player/aDa", f"group/{group.pk}", f"room/{room.code.lower()}"]
    pages = [f"/games/{game.pk}/", "/players/Ada/", f"/groups/{group.pk}/", f"/races/{room.code}/"]
    for page, path in zip(pages, paths, strict=True):
        assert f"/report/{path}/".lower() in client.get(page).text.lower()
        assert "/report/" not in client_of(ada.user).get(page).text
    for path in paths * 2:
        assert client.post(f"/report/{path}/", {"text": " Look\r\nhere "}).status_code == 302
    assert [(r.case.topic, r.case.player, r.text) for r in Report.objects.order_by("pk")] == [
        (topic, ada, "Look\nhere") for topic in ("result", "player", "group", "room")
    ]
    assert game.pk in ranked_games()


def test_many_reports_share_a_case_and_only_a_new_one_reopens_it(moderator_client, ada, bob):
    for reporter in (bob, make_player("Cy")):
        cases.report(thing=ada.user, reporter=reporter, text="")
    act(moderator_client, "clear", Case.objects.get())
    assert not cases.report(thing=ada.user, reporter=bob, text="Again")
    assert not Case.objects.get().is_open
    assert cases.report(thing=ada.user, reporter=make_player("Di"), text="")
    assert Case.objects.get().is_open


def test_what_a_player_cannot_see_they_cannot_report(ada, bob):
    client = client_of(bob.user)
    assert client.post(f"/report/game/{win(start_daily(ada)).pk}/").status_code == 403
    group = services.create_group(owner=ada, name="Secret")
    for path in (f"group/{group.pk}", "player/Nobody", "player/%00", "room/NOSUCH"):
        assert client.post(f"/report/{path}/").status_code == 404
    assert not Case.objects.exists()


def test_the_report_page_is_no_way_to_guess_a_private_rooms_code(ada, client):
    room = make_room(ada, "Attic")
    for _ in range(MISSES_A_MINUTE + 1):
        client.get("/report/room/HGFDCB/")
    assert client.get(f"/report/room/{room.code}/").status_code == 429


def test_a_loss_ones_own_name_and_an_essay_are_refused_with_the_cause(ada, bob):
    client = client_of(bob.user)
    assert "Only a win" in client.post(f"/report/game/{lose(start(ada)).pk}/").text
    assert "your own" in client.post("/report/player/Bob/").text
    assert "at most 1,000" in client.post("/report/player/Ada/", {"text": "x" * 1001}).text
    assert not Case.objects.exists()


def test_reports_are_limited_for_each_player_and_the_words_are_kept(bob):
    client = client_of(bob.user)
    for number in range(REPORTS_AN_HOUR + 1):
        page = client.post(f"/report/player/{make_player(f'P{number}')}/", {"text": "My words"})
    assert (page.status_code, Report.objects.count()) == (429, REPORTS_AN_HOUR)
    assert "My words" in page.text


def test_guests_on_one_address_share_a_limit_that_accounts_do_not(ada, bob):
    assert Client().get("/report/player/Ada/").status_code == 200
    assert not Player.objects.filter(user=None).exists()
    answers = [Client().post("/report/player/Ada/") for _ in range(GUEST_REPORTS_AN_HOUR + 1)]
    assert [answer.status_code for answer in answers[-2:]] == [302, 429]
    assert client_of(bob.user).post("/report/player/Ada/").status_code == 302


@pytest.fixture
def held(ada, fair_play):
    return checked(play(ada))


def test_a_notice_shows_on_every_page_until_its_own_player_dismisses_it(held, ada, bob):
    own, other = client_of(ada.user), client_of(bob.user)
    dismiss = f"/notices/{Notice.objects.get().pk}/dismiss/"
    other.post(dismiss)
    assert all("held for review" in own.get(path).text for path in ("/", "/accounts/"))
    assert "held for review" not in other.get("/").text
    own.post(dismiss)
    assert "held for review" not in own.get("/").text


def test_only_its_player_reads_why_a_result_is_held(held, ada, bob):
    url = f"/games/{held.pk}/appeal/"
    assert "The limit for a board of this size is 12." in client_of(ada.user).get(url).text
    assert client_of(bob.user).post(url, {"text": "Not mine"}).status_code == 403


def test_a_player_can_appeal_once_and_hears_the_outcome(moderator_client, held, ada):
    client, url = client_of(ada.user), f"/games/{held.pk}/appeal/"
    act(moderator_client, "disqualify", held.case, reason="No hand is that fast.")
    assert "No hand is that fast." in client.get("/").text
    assert "Say why" in client.post(url, {"text": " "}).text
    client.post(url, {"text": "I had coffee."})
    assert Case.objects.get().is_open
    assert "To let it rank again, restore it" in act(moderator_client, "clear", held.case).text
    act(moderator_client, "uphold", held.case, reason="Not that much coffee.")
    assert "stays disqualified. Reason: Not that much coffee." in client.get("/").text
    assert "used your one appeal" in client.post(url, {"text": "Please"}, follow=True).text
    case = Case.objects.get()
    assert (case.is_open, case.appeal) == (False, "I had coffee.")
    assert acts() == ["hold", "disqualify", "uphold"]


def test_appealing_a_hold_keeps_its_place_in_the_queue(held):
    opened_at = Case.objects.get().opened_at
    cases.appeal(game=held, text="It was me.")
    assert Case.objects.values_list("opened_at", "appeal").get() == (opened_at, "It was me.")


def test_a_result_that_stands_has_no_appeal(ada):
    page = client_of(ada.user).post(
        f"/games/{win(start(ada)).pk}/appeal/", {"text": "?"}, follow=True
    )
    assert "nothing to appeal" in page.text
    assert not Case.objects.exists()


def test_a_guests_reports_follow_them_into_an_account_without_doubling(ada, bob):
    guest, cy = Player.objects.create(guest_key="key"), make_player("Cy")
    for thing, reporter in ((ada.user, guest), (ada.user, bob), (cy.user, guest)):
        cases.report(thing=thing, reporter=reporter, text="")
    merge_guest(guest_key="key", user=bob.user)
    assert [report.reporter for report in Report.objects.all()] == [bob, bob]


def test_deleting_an_account_takes_its_cases_and_its_words(held, ada, bob):
    cases.report(thing=ada.user, reporter=bob, text="")
    cases.report(thing=bob.user, reporter=ada, text="Ada's words")
    delete_account(user=ada.user)
    assert [(r.case.player, r.reporter, r.text) for r in Report.objects.all()] == [(bob, None, "")]
    assert (Case.objects.count(), Notice.objects.count(), acts()) == (1, 0, ["hold"])


def test_the_export_has_a_players_own_dealings_and_not_who_reported_them(
    moderator_client, held, ada, bob
):
    cases.report(thing=held, reporter=bob, text="Bob's words")
    cases.appeal(game=held, text="It was me.")
    act(moderator_client, "disqualify", held, reason="A bot.")
    exported = str(everything(ada)["moderation"])
    assert all(words in exported for words in ("It was me.", "A bot.", "The limit"))
    assert not any(name in exported for name in ("Bob", "Mona"))
    assert everything(bob)["moderation"]["reports"][0]["text"] == "Bob's words"
    assert client_of(ada.user).get("/accounts/export/data.json").status_code == 200


@pytest.mark.parametrize("board", ["times", "daily", "streaks", "stars"])
def test_a_private_players_row_can_be_reported_and_gives_no_game_away(ada, bob, board):
    set_private(user=ada.user, private=True)
    begin = {"times": start, "stars": partial(start_platform, number=1)}.get(board, start_daily)
    game, client = win(begin(ada), ms=31_337), client_of(bob.user)
    link = re.search(r'href="(/report/row/[^"]+)"', client.get(f"/leaderboards/{board}/").text)[1]
    page = client.get(link).text
    assert str(game.pk) not in page
    assert "31.337" not in page
    assert client.post(link).url.startswith(f"/leaderboards/{board}/")
    assert Case.objects.get().game == game
    own = client_of(ada.user).get(f"/leaderboards/{board}/").text
    assert f'data-player="{ada.pk}"' in own
    assert "/report/row/" not in own


def test_a_row_that_is_not_there_cannot_be_reported(ada, client):
    lose(start_daily(ada))
    for row in (f"{todays_daily().key}/{ada.pk}", f"%00/{ada.pk}", f"stars/{10**30}"):
        assert client.post(f"/report/row/{row}/").status_code == 404


def test_a_second_attempt_that_keeps_a_streak_can_be_reported(ada, bob):
    lose(start_daily(ada))
    assert cases.report(thing=win(start_daily(ada)), reporter=bob, text="")
