"""What must hold for each registered mode, and for one that somebody adds."""

import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import resolve, reverse

from games import services
from games.models import Game
from games.modes import MODES, Mode, Reward, register
from games.visibility import sight, sights
from moderation.models import Check
from rooms.models import Rating
from stats.models import Placing, Platform, StreakDay, Totals
from stats.services import rebuild_stats
from tests.games.support import lose, make_player, start, win
from tests.rooms.support import deal_coop, game_of, make_room, quick_room, run_race
from tests.stats.support import start_daily, start_platform
from tests.support.source import source_files
from tests.tournaments.support import close, make_tournament, start_in
from tournaments.models import Tournament

# A new mode adds its line here.
STARTERS = {
    "classic": start,
    "daily": start_daily,
    "practice": lambda player: start(player, mode="practice", slot="practice", practice=True),
    "offline": lambda player: start(player, mode="offline", slot="", practice=True),
    "offline-try": lambda player: start(player, mode="offline-try", slot="practice", practice=True),
    "imported": lambda player: start(player, mode="imported", slot="", practice=True),
    "imported-try": lambda player: start(player, mode="imported-try", practice=True),
    "lesson": lambda player: start(player, mode="lesson", slot="lesson-1-1", practice=True),
    "race": lambda player: game_of(run_race(quick_room(player, make_player("rival"))), player),
    "coop": lambda player: game_of(deal_coop(make_room(player, kind="coop")), player),
    "expedition": lambda player: start_platform(player, 1),
    "best-times": lambda player: start_in(make_tournament("best-times"), player),
    "same-boards": lambda player: start_in(make_tournament("same-boards"), player),
}
every_mode = pytest.mark.parametrize("key", sorted(MODES))


@pytest.fixture
def ada(db, settings):
    settings.FAIR_PLAY = True
    return make_player("ada")


def end_the_rest():
    for game in Game.objects.filter(status="playing"):
        services.abandon(game_id=game.pk)
    for tournament in Tournament.objects.filter(entrants__isnull=False):
        close(tournament)


def rewards_found(player):
    boards = {row.board.partition(".")[0] for row in Placing.objects.filter(player=player)}
    found = {
        Reward.TOTALS: Totals.objects.filter(player=player, won=1).exists(),
        Reward.BEST_TIMES: "times" in boards,
        Reward.DAILY: "daily" in boards and StreakDay.objects.filter(player=player).exists(),
        Reward.STARS: "stars" in boards and Platform.objects.filter(player=player).exists(),
        Reward.OWN_RANKING: Rating.objects.filter(player=player, wins=1).exists()
        or player.tournament_entries.filter(wins=1).exists(),
    }
    return Reward(sum(reward.value for reward, is_there in found.items() if is_there))


@every_mode
def test_a_clean_win_earns_what_its_mode_states_and_is_checked_if_that_ranks(key, ada):
    game = win(STARTERS[key](ada))
    end_the_rest()
    assert game.mode == key
    assert rewards_found(ada) == game.rules.rewards
    assert Check.objects.filter(game=game).exists() == bool(game.rules.rewards & Reward.RANKS)
    assert rebuild_stats() == 0


@every_mode
def test_a_loss_takes_no_place_on_a_table_of_times_and_is_not_checked(key, ada):
    lose(STARTERS[key](ada))
    assert rewards_found(ada) == Reward.NOTHING
    assert not Check.objects.exists()


@every_mode
def test_a_page_of_games_shows_each_viewer_what_sight_does(key, ada):
    games = [win(STARTERS[key](ada)), lose(start(ada))]
    viewers = [ada, make_player("bob"), None]
    for then in (end_the_rest, lambda: None):
        for viewer in viewers:
            assert list(sights(viewer, games)) == [(game, sight(viewer, game)) for game in games]
        then()


@every_mode
def test_a_game_has_a_title_a_page_a_result_and_a_replay(key, ada, client):
    client.force_login(ada.user)
    game = STARTERS[key](ada)
    page = client.get(game.get_absolute_url()).url
    assert page == game.rules.page_url(game) or resolve(page.partition("?")[0]).url_name == "play"
    win(game)
    result = client.get(reverse("stats:result", args=[game.pk])).text
    assert ('data-action="new"' in result) != game.rules.in_room
    end_the_rest()
    assert game.rules.title(game) in client.get(game.get_absolute_url()).text


@pytest.fixture
def cup():
    """A mode that no other file has heard of."""

    @register
    class Cup(Mode):
        key, label, rewards = "cup", "Winter cup", Reward.OWN_RANKING | Reward.TOTALS
        under_way = set()

        def keeps_secret(self, game):
            return game.pk in self.under_way

    yield Cup
    del MODES["cup"]


def test_a_new_mode_is_checked_counted_and_listed(cup, ada, client):
    game = win(start(ada, mode="cup"))
    assert Check.objects.get().game == game
    assert rewards_found(ada) == Reward.TOTALS
    assert "Winter cup" in client.get(reverse("stats:history", args=["ada"]), {"mode": "cup"}).text


def test_a_new_modes_secret_stays_out_of_the_history_the_api_and_the_export(cup, ada, client):
    secret, _ = win(start(ada, mode="cup")), win(start(ada, mode="cup"))
    win(start(ada))
    cup.under_way.add(secret.pk)
    client.force_login(ada.user)
    listed = client.get(reverse("stats:api_games", args=["ada"])).json()["games"]
    assert [bool(game["figures"]) for game in listed] == [True, True, False]
    exported = client.get(reverse("accounts:export_json")).json()["games"]
    assert [bool(game["three_bv"]) for game in exported] == [False, True, True]
    assert "3BV" not in client.get(reverse("stats:result", args=[secret.pk])).text


def test_a_mode_must_state_what_it_earns():
    with pytest.raises(ImproperlyConfigured, match="The mode Vague must state its rewards"):

        @register
        class Vague(Mode):
            key = label = "vague"

    assert "vague" not in MODES


def test_no_source_compares_a_mode_with_its_name_spelled_out():
    names = "|".join(MODES)
    comparison = re.compile(
        rf"""\bmode(?: *[!=]==? *| +(?:not )?in +[(\[{{]|__in=[(\[])["'](?:{names})["']"""
    )
    assert comparison.search('game.mode == "daily"')
    files = source_files(".py", ".html", ".js")
    assert {".py", ".html", ".js"} == {path.suffix for path in files}
    assert [str(path) for path in files if comparison.search(path.read_text())] == []
