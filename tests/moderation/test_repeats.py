"""A request that is sent twice gets the first one's answer. Any other second one is told so."""

from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F
from django.test import Client

from moderation import cases
from moderation.admin import actions
from moderation.models import AuditRecord, Case, Report
from moderation.views import REPORTS_AN_HOUR
from stats.groups import services as groups
from tests.accounts.support import at_once
from tests.games.support import make_player, start, win
from tests.moderation.support import (
    act,
    acts,
    checked,
    client_of,
    make_administrator,
    make_moderator,
    make_room,
    play,
)
from tests.stats.support import start_daily, stored_daily

A_MINUTE = timedelta(minutes=1)


def said(page):
    return [(message.level_tag, str(message)) for message in page.context["messages"]]


@pytest.mark.parametrize("as_guest", [False, True])
def test_a_report(ada, bob, as_guest):
    client, url = Client() if as_guest else client_of(bob.user), "/report/player/Ada/"
    client.get(url)
    for text in ("Rude", " Rude\r\n"):
        assert "will look at it" in client.post(url, {"text": text}, follow=True).text
    assert "reported this already" in client.post(url, {"text": "Very"}, follow=True).text
    Report.objects.update(made_at=F("made_at") - A_MINUTE)
    assert "reported this already" in client.post(url, {"text": "Rude"}, follow=True).text
    assert Report.objects.get().text == "Rude"


def test_a_repeated_report_spends_nothing_of_the_limit(bob):
    client = client_of(bob.user)
    for number in range(REPORTS_AN_HOUR):
        url = f"/report/player/{make_player(f'P{number}')}/"
        assert [client.post(url).status_code for _ in range(2)] == [302, 302]


def test_an_appeal(ada, fair_play):
    client, url = client_of(ada.user), f"/games/{checked(play(ada)).pk}/appeal/"
    for _ in range(2):
        assert "is in the queue" in client.post(url, {"text": "Luck."}, follow=True).text
    assert "used your one appeal" in client.post(url, {"text": "Skill."}, follow=True).text
    Case.objects.update(appealed_at=F("appealed_at") - A_MINUTE)
    assert "used your one appeal" in client.post(url, {"text": "Luck."}, follow=True).text


def test_every_ruling(ada, bob):
    client, game = client_of(make_administrator()), win(start(ada))
    room, group = make_room(ada, "Attic"), groups.create_group(owner=ada, name="Rude")
    win(start_daily(bob))

    def twice(key, row, **answers):
        before = acts()
        first, repeat = (act(client, key, row, **answers) for _ in range(2))
        assert first.redirect_chain == repeat.redirect_chain != []
        assert [level for level, _ in said(repeat)] == ["success"]
        assert acts() == [*before, key.replace("_", "-")]

    cases.report(thing=game, reporter=bob, text="")
    twice("clear", game.case)
    twice("disqualify", game)
    cases.appeal(game=game, text="It was me.")
    for key in ("uphold", "restore", "disqualify"):
        twice(key, game)
    for thing in (ada.user, group, room):
        twice("rename", thing, name=" Polite ")
        twice("rename", thing)
    for term in ("1h", "1d", "for-good"):
        twice("suspend", ada.user, term=term)
    for key in ("lift", "appoint", "dismiss"):
        twice(key, ada.user)
    twice("close_room", room)
    twice("void", stored_daily())
    twice("unvoid", stored_daily())


def test_another_reason_another_moderator_or_a_later_ruling_is_refused(moderator_client, ada):
    game, refused = win(start(ada)), "It is disqualified already."
    act(moderator_client, "disqualify", game)
    assert refused in act(moderator_client, "disqualify", game, reason="Another.").text
    assert refused in act(client_of(make_moderator("Max")), "disqualify", game).text
    AuditRecord.objects.update(at=F("at") - A_MINUTE)
    assert refused in act(moderator_client, "disqualify", game).text


def test_a_taken_name_is_refused_just_after_a_rename(moderator_client, ada, bob):
    act(moderator_client, "rename", ada.user, name="Polite")
    assert "That name is taken" in act(moderator_client, "rename", ada.user, name="Bob").text


def test_a_forfeit(moderator_client, ada):
    win(start_daily(ada))
    for _ in range(2):
        page = moderator_client.post(f"/admin/forfeit/{stored_daily().pk}/", follow=True)
        assert "You have forfeited" in page.text
    assert acts() == ["forfeit"]


@pytest.mark.postgres
def test_repeats_that_arrive_together_count_once(transactional_db, ada, bob, mona):
    game, group = win(start(ada)), groups.create_group(owner=ada, name="Rude")
    report = partial(cases.report, thing=game, reporter=bob, text="")
    assert at_once(report, report) == [True, True]
    for action, row, answers in (
        (actions.DISQUALIFY, game, {}),
        (actions.RENAME, group, {}),
        (actions.SUSPEND, ada.user, {"term": timedelta(days=1)}),
    ):
        copies = [type(row).objects.get(pk=row.pk) for _ in range(2)]
        at_once(*[partial(action.do, each, by=mona, reason="Rude.", **answers) for each in copies])
    appeal = partial(cases.appeal, game=game, text="It was me.")
    at_once(appeal, appeal)
    assert acts() == ["disqualify", "rename", "suspend"]
