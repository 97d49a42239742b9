"""Admin's index and menu: who sees what."""

import re

import pytest
from django.contrib import admin
from django.utils import timezone

from accounts.models import User
from games.models import DailyBoard
from invitations.models import Invitation
from moderation.dashboard.menu import SECTIONS
from moderation.dashboard.next_steps import NEW_FOR
from moderation.models import Act, AuditRecord
from tests.branding.support import brand
from tests.games.support import lose, make_player, win
from tests.moderation.support import admin_url, client_of, make_administrator
from tests.rooms.support import words
from tests.stats.support import start_daily

pytestmark = pytest.mark.django_db

PAGES = [page for pages in SECTIONS.values() for page in pages]


def index_of(client):
    return words(client.get("/admin/").text.split("<main")[1])


def menu_in(response):
    return response.text.split('id="nav-sidebar"')[1].split("</nav>")[0]


def test_an_empty_site_has_an_index_before_any_job_has_run():
    shown = index_of(client_of(make_administrator()))
    for part in ("Players 0 today", "Sign-ups 1 today", "No case is waiting", "Easy 0 0"):
        assert part in shown
    assert shown.count("Not counted yet") == 29


def test_todays_daily_counts_first_attempts_and_tells_nothing_of_a_board(
    moderator_client, ada, bob
):
    win(start_daily(ada), ms=31_415)
    lose(start_daily(bob))
    win(start_daily(bob))
    win(start_daily(make_player("Hinted")), hinted=True)
    start_daily(make_player("Playing"))
    win(start_daily(ada, level="medium"), ms=60_000)
    DailyBoard.objects.filter(level="medium").update(voided=True)
    shown = index_of(moderator_client)
    assert "Easy 4 1 Medium Void 1 1 Hard 0 0" in shown
    assert not re.search(r"3BV|31\.4", shown)


def test_each_person_sees_their_own_parts_of_the_index(moderator_client):
    parts = {"Queue", "Sign-ups", "Took part", "Who gets in", "Name the site"}

    def seen_by(client):
        shown = index_of(client)
        return {part for part in parts if part in shown}

    assert seen_by(client_of(make_administrator())) == parts
    assert seen_by(moderator_client) == {"Queue", "Sign-ups", "Took part"}
    assert seen_by(client_of(User.objects.create(username="Stan", is_staff=True))) == set()


def test_a_new_administrator_is_offered_the_steps_that_are_left(settings):
    client = client_of(make_administrator())

    def offered():
        return [step.label for step in client.get("/admin/").context["next_steps"]]

    assert offered() == ["Name the site", "Invite people", "Add a class"]
    settings.OIDC_ONLY = True
    assert offered() == ["Name the site", "Invite people"]
    settings.OIDC_ONLY = False
    AuditRecord.objects.create(act=Act.ADD_ACCOUNT, reason="A new class.")
    brand(name="Chess club")
    assert "<title>Overview · Admin · Chess club" in client.get("/admin/").text
    assert offered() == ["Invite people"]
    settings.SIGN_UP = "closed"
    assert offered() == []
    settings.SIGN_UP = "invite"
    Invitation.objects.create(uses=1, uses_left=1, expires_at=timezone.now())
    assert offered() == []
    Invitation.objects.all().delete()
    User.objects.update(date_joined=timezone.now() - NEW_FOR)
    assert offered() == []


@pytest.mark.parametrize("path", ["/admin/", "/admin/health/"])
def test_players_and_strangers_are_kept_out(client, ada, path):
    for visitor in (client, client_of(ada.user)):
        assert visitor.get(path).url.startswith("/admin/login/")


def test_the_menu_has_every_list_and_offers_exactly_what_one_may_open(moderator_client):
    lists = {admin_url(model, "changelist") for model in admin.site._registry}
    assert lists <= {page.url for page in PAGES}
    for client in (moderator_client, client_of(make_administrator())):
        menu = menu_in(client.get("/admin/"))
        for page in PAGES:
            answer = client.get(page.url)
            assert (f'"{page.url}"' in menu) == (answer.status_code == 200), page
            if answer.status_code == 200:
                assert re.findall(r'aria-current="page">([^<]+)', menu_in(answer)) == [page.label]


def test_an_apps_own_address_still_answers(moderator_client):
    assert "Daily boards" in moderator_client.get("/admin/games/").text.split("</h1>")[1]


def test_admin_follows_the_players_theme(moderator_client, mona):
    mona.player.preferences = {"theme": "dark"}
    mona.player.save()
    assert 'data-theme="dark"' in moderator_client.get("/admin/games/game/").text


def test_signing_out_and_changing_a_password_go_the_sites_way(moderator_client):
    for path in ("/admin/password_change/", "/admin/password_change/done/"):
        assert moderator_client.get(path).url == "/accounts/password/change/"
    assert "Sign out" in moderator_client.get("/admin/logout/", follow=True).text
    way = moderator_client.post("/admin/logout/", follow=True).redirect_chain
    assert way == [("/accounts/logout/", 307), ("/", 302)]
    assert moderator_client.get("/admin/").status_code == 302
