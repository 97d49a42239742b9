import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from games.engine.log import Playthrough
from games.models import Game
from stats.demo import site
from stats.models import Placing
from stats.services import rebuild_stats
from tests.games.support import make_player

pytestmark = pytest.mark.django_db


def fill():
    return list(site.fill(names=site.STONES[:3], history=2))


def test_bots_really_play_and_a_second_run_adds_nothing():
    assert len(fill()) == 2
    games = list(Game.objects.all())

    assert all(user.is_bot and user.username.endswith(" Bot") for user in User.objects.all())
    assert not any(user.has_usable_password() for user in User.objects.all())
    assert Placing.objects.exists()
    for game in games:
        assert Playthrough(game.board, game.entries()).status == game.status != "playing"
    assert rebuild_stats() == 0
    fill()
    assert Game.objects.count() == len(games)


def test_the_demo_refuses_a_site_with_real_accounts():
    make_player("Ada")
    with pytest.raises(CommandError, match="real accounts"):
        call_command("demo")
    assert User.objects.count() == 1


def test_a_demo_that_someone_has_joined_still_starts_and_is_left_alone():
    make_player("Flint Bot", is_bot=True)
    make_player("Ada")
    call_command("demo")
    assert User.objects.count() == 2
