"""What holds, rulings and reports do to races and ratings."""

from functools import partial

import pytest
from django.core.exceptions import ValidationError

from accounts.services import delete_account, set_private
from games.models import Standing
from moderation import services
from moderation.models import Case, Check
from rooms.models import Rating
from rooms.races.ratings import ladder
from tests.games.support import lose, make_player, win
from tests.moderation.support import act, admin_url, checked, client_of
from tests.rooms.support import game_of, make_room, open_cells, places, quick_room, run_race, words
from tests.rooms.test_faults import at_once

FRESH = pytest.approx((25, 25 / 3, 0, 0))


def match(winner, loser, *, ms=20_000):
    race = run_race(quick_room(winner, loser))
    won = win(game_of(race, winner), ms=ms)
    lose(game_of(race, loser))
    return race, won


def rating_of(player):
    return Rating.objects.values_list("mu", "sigma", "races", "wins").get(player=player)


def test_a_disqualified_win_gives_up_its_place_and_rating_until_it_is_restored(ada, bob, mona):
    race, game = match(ada, bob)
    earned = rating_of(ada), rating_of(bob)
    for _ in range(2):
        services.disqualify(game=game, by=mona, reason="A solver.")
        assert (rating_of(ada), rating_of(bob), list(ladder())) == (FRESH, FRESH, [])
        assert places(race) == {"Ada": 2, "Bob": 1}
        profile = words(client_of(bob.user).get("/players/Ada/").text)
        assert "0 of 1" in profile
        assert "2nd of 2 Disqualified" in profile
        services.restore(game=game, by=mona, reason="A mistake.")
        assert [rating_of(ada), rating_of(bob)] == [pytest.approx(each) for each in earned]
        assert places(race) == {"Ada": 1, "Bob": 2}


def test_later_matches_keep_what_they_gave(ada, bob, mona):
    _, game = match(ada, bob)
    gain = rating_of(ada)[0] - 25
    match(ada, make_player("Cy"))
    both = rating_of(ada)
    services.disqualify(game=game, by=mona, reason="A solver.")
    mu, _, races, wins = rating_of(ada)
    assert (mu, races, wins) == (pytest.approx(both[0] - gain), 1, 1)


def test_a_win_disqualified_while_its_race_runs_is_never_rated(ada, bob, mona):
    race = run_race(quick_room(ada, bob))
    game = win(game_of(race, ada), ms=5_000)
    services.disqualify(game=game, by=mona, reason="A solver.")
    lose(game_of(race, bob))
    assert (rating_of(ada), places(race)) == (FRESH, {"Ada": 2, "Bob": 1})
    services.restore(game=game, by=mona, reason="A mistake.")
    assert (rating_of(ada)[2:], rating_of(bob)[2:]) == ((1, 1), (1, 0))


def test_disqualifying_the_loser_costs_the_winner_nothing(ada, bob, mona):
    race = run_race(quick_room(ada, bob))
    win(game_of(race, ada), ms=4_000)
    second = win(game_of(race, bob), ms=5_000)
    earned = rating_of(ada), rating_of(bob)
    services.disqualify(game=second, by=mona, reason="A solver.")
    assert (rating_of(ada), rating_of(bob)) == earned


def test_a_race_won_on_cells_can_be_reported_and_disqualified(ada, bob, moderator_client):
    race = run_race(quick_room(ada, bob))
    open_cells(game_of(race, ada), 3)
    game = lose(game_of(race, ada))
    lose(game_of(race, bob))
    path, his = f"/report/game/{game.pk}/", client_of(bob.user)
    assert path in his.get(race.room.get_absolute_url()).text
    his.post(path)
    assert "/act/disqualify/" in moderator_client.get(admin_url(Case.objects.get())).text
    act(moderator_client, "disqualify", Case.objects.get())
    assert (rating_of(ada), places(race)) == (FRESH, {"Ada": 2, "Bob": 1})


def test_a_moderator_cannot_judge_the_rival_who_beat_them(ada, mona):
    _, game = match(ada, mona.player)
    with pytest.raises(ValidationError, match="You were in this race"):
        services.disqualify(game=game, by=mona, reason="Too good.")


def test_a_ruling_works_after_the_rival_has_deleted_their_account(ada, bob, mona):
    _, game = match(ada, bob)
    delete_account(user=bob.user)
    services.disqualify(game=game, by=mona, reason="A solver.")
    assert rating_of(ada) == FRESH


@pytest.mark.postgres
def test_a_ruling_and_the_end_of_its_race_may_collide(transactional_db, ada, bob, mona):
    for _ in range(4):
        race = run_race(quick_room(ada, bob))
        game = win(game_of(race, ada), ms=5_000)
        ruling = partial(services.disqualify, game=game, by=mona, reason="A solver.")
        at_once(ruling, partial(lose, game_of(race, bob)))
        assert (rating_of(ada), rating_of(bob)) == (FRESH, FRESH)
        assert places(race) == {"Ada": 2, "Bob": 1}


def test_a_suspect_rated_win_keeps_its_place_but_is_off_the_ladder(fair_play, ada, bob, mona):
    race, game = match(ada, bob, ms=100)
    assert checked(game).standing == Standing.HELD
    assert (rating_of(ada), rating_of(bob), places(race)["Ada"]) == (FRESH, FRESH, 1)
    services.clear_result(game=game, by=mona, reason="Fine.")
    assert [rating.player for rating in ladder()] == [ada, bob]


def test_an_unrated_race_is_not_checked(fair_play, ada, bob):
    win(game_of(run_race(make_room(ada, bob)), ada), ms=100)
    assert not Check.objects.exists()


def test_a_private_winner_can_be_reported_by_their_rival_alone(ada, bob):
    set_private(user=ada.user, private=True)
    race, game = match(ada, bob)
    path, his = f"/report/game/{game.pk}/", client_of(bob.user)
    assert client_of(make_player("Cy").user).post(path).status_code == 403
    assert path in his.get(race.room.get_absolute_url()).text
    assert his.post(path, follow=True).status_code == 200
    assert Case.objects.get().game == game
