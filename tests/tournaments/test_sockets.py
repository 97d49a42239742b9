"""Starting a tournament's games on the play socket, and following its standings."""

import json
from contextlib import contextmanager

from accounts import services as accounts
from stats.groups import services as groups
from tests.games.support import make_player, playing
from tests.support.sites import session_cookies
from tests.tournaments.support import MINUTE, end_window, enter, make_tournament
from tournaments import entering
from tournaments.models import Attempt


@contextmanager
def following(site, code, player=None):
    """Yield a function that reads up to the first message that fits."""
    cookies = session_cookies(player.user) if player else {}
    with site.connect(f"/ws/tournaments/{code}/", cookies=cookies) as socket:

        def until(kind, fits=lambda message: True):
            while True:
                message = json.loads(socket.recv(timeout=30))
                if message["type"] == kind and fits(message):
                    return message
                assert message["type"] != "error", message

        yield until


def test_a_start_is_refused_with_its_reason(site):
    cup, soon = make_tournament(), make_tournament(starts_in=60 * MINUTE)
    ada, gone = enter(cup, "ada", "gone")
    entering.join(tournament=soon, player=ada)
    cup.entrants.filter(player=gone).update(removed=True)
    start = {"mode": "best-times", "tournament": cup.code, "level": "easy", "x": 4, "y": 4}
    for who, changes, reason in [
        (None, {}, "A tournament needs an account."),
        (make_player("stranger"), {}, "Join the tournament to play in it."),
        (ada, {"tournament": "BBBBBBBB"}, "Join the tournament to play in it."),
        (ada, {"tournament": "nope"}, "A tournament's code has 8 characters; this has 4."),
        (gone, {}, "The organiser has removed you"),
        (ada, {"tournament": soon.code}, "This tournament has not started yet."),
        (ada, {"level": "hard"}, "This tournament counts no Hard wins."),
        (ada, {"mode": "same-boards", "board": 1}, "This tournament's mode is best-times."),
    ]:
        with playing(site, who) as client:
            assert client.start(**start | changes)["message"].startswith(reason)
    end_window(cup)
    with playing(site, ada) as client:
        assert client.start(**start)["message"] == "This tournament has ended."
    assert not Attempt.objects.exists()


def test_best_times_keeps_one_game_in_each_tournament_and_a_win_reaches_open_pages(site):
    cup, other = make_tournament(), make_tournament(style="no-guess")
    (ada,) = enter(cup, "ada")
    entering.join(tournament=other, player=ada)
    start = {"mode": "best-times", "level": " Beginner", "x": 0, "y": 0}
    with (
        playing(site, ada) as client,
        following(site, cup.code, ada) as hers,
        following(site, cup.spaced_code.lower()) as anyones,
    ):
        assert hers("own")["entry"]["place"] is None
        assert anyones("own")["entry"] is None
        games = []
        for tournament in (other, cup, cup):
            snapshot = client.start(**start, tournament=tournament.spaced_code.lower())
            games.append(client.game)
        assert (snapshot["hints_left"], snapshot["could_rank"]) == (None, True)
        assert client.move("hint")["message"] == "This kind of game has no hints."
        assert client.stored.three_bv >= 10
        client.win()
        assert hers("own")["entry"]["time_ms"] == client.stored.ranked_ms
        assert "All scores and games" in anyones("standings")["html"]
        accounts.rename(user=ada.user, name="Ada L")
        end_window(cup)
        anyones("tournament", lambda message: message["state"] == "finished")
        anyones("standings", lambda message: "Ada L" in message["html"])
    statuses = {str(game.pk): game.status for game in ada.games.all()}
    assert [statuses[game] for game in games] == ["playing", "abandoned", "won"]


def test_same_boards_are_played_once_each_and_in_order(site):
    cup = make_tournament("same-boards", easy=1, medium=1)
    (ada,) = enter(cup, "ada")
    with playing(site, ada) as client, playing(site, ada) as other_tab:

        def start(number, on=other_tab):
            return on.start(mode="same-boards", tournament=cup.code, board=number)

        assert start(2)["message"].endswith("Your next is board 1.")
        assert start(3)["code"] == "out_of_range"
        assert start(1, client)["level"] == "easy"
        assert start(1)["running"] == start(2)["running"] == client.game
        assert client.move("open", *min(client.stored.board.mines))["end"]["mines"] is None
        assert start(1)["message"].endswith("Your next is board 2.")
        assert start(2, client)["level"] == "medium"
        client.move("resign")
        assert start(2)["message"] == "You have played every board of this tournament."
    assert sorted(Attempt.objects.values_list("number", flat=True)) == [1, 2]


def test_a_groups_standings_and_boards_are_for_its_members_only(site):
    owner, ada = make_player("owner"), make_player("ada")
    group = groups.create_group(owner=owner, name="Class")
    groups.join_group(group=group, player=ada)
    cup = make_tournament(audience="group", group=group)
    entering.join(tournament=cup, player=ada)
    for outsider in (None, make_player("stranger")):
        with following(site, cup.code, outsider) as until:
            assert until("error")["code"] == "forbidden"
    with following(site, cup.code, ada) as until, following(site, cup.code, owner) as owners:
        until("own")
        owners("own")
        groups.leave_group(group=group, player=ada)
        with following(site, cup.code, owner):  # A newcomer prompts the feed.
            assert until("error")["code"] == "forbidden"
    with playing(site, ada) as client:
        refusal = client.start(mode="best-times", tournament=cup.code, level="easy", x=0, y=0)
        assert refusal["message"].startswith("This tournament is for the members of a group.")
