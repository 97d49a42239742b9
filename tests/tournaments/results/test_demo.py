from unittest import mock

import pytest
from django.core.management import call_command
from django.utils import timezone

from games.models import Game, Standing
from moderation.models import Check, Notice
from stats.demo import site
from tests.tournaments.support import close, run_jobs
from tournaments import scoring
from tournaments.models import Tournament
from tournaments.results import demo
from tournaments.standings import read_standings

pytestmark = pytest.mark.django_db


def test_the_demo_has_a_finished_tournament_and_a_running_one_however_often_it_starts(settings):
    def start():
        with (
            mock.patch.object(site, "fill", return_value=[]),
            mock.patch.dict(demo.fill.__kwdefaults__, names=site.STONES[:3]),
        ):
            call_command("demo")
        return list(Tournament.objects.order_by("pk"))

    settings.FAIR_PLAY = True
    finished, running = start()
    assert (finished.state, finished.format) == ("finished", "same-boards")
    assert (running.state, running.format) == ("running", "best-times")
    standings = read_standings(finished)
    assert [(row.place, len(row.parts)) for row in standings.rows] == [(1, 4), (2, 4), (3, 4)]
    assert not standings.provisional
    assert all(each.attempts.exists() for each in running.entrants.all())
    for tournament in (finished, running):
        assert scoring.rebuild(tournament) == 0
        run_jobs(tournament)
    assert not Notice.objects.exists()
    assert not Check.objects.exists()
    games = Game.objects.count()
    assert (
        Game.objects.filter(ended_at__lt=timezone.now(), standing=Standing.COUNTED).count() == games
    )

    assert (start(), Game.objects.count()) == ([finished, running], games)
    close(running)
    assert [each.state for each in start()] == ["finished", "finished", "running"]
