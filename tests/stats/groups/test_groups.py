import pytest
from django.db.models import F

from accounts import services as accounts
from games.engine import LEVELS
from stats.daily.months import Month
from stats.groups import services
from stats.groups.points import monthly_standing
from stats.groups.versions import version_of
from stats.models import Group
from stats.services import set_voided
from tests.games.support import lose, make_player, start, win
from tests.stats.support import ago, start_daily

pytestmark = pytest.mark.django_db


@pytest.fixture
def bo():
    return make_player("Bo")


@pytest.fixture
def group(ada, bo):
    made = services.create_group(owner=ada, name="Family")
    services.join_group(group=made, player=bo)
    return made


def ranked(client, among):
    rows = client.get(f"/api/v1/leaderboards/times/?among={among}").json()["rows"]
    return [(row["rank"], row["player"]) for row in rows]


def test_a_board_can_be_narrowed_to_the_players_i_follow(client, ada, bo):
    for player, ms in ((make_player("Cy"), 5000), (bo, 8000), (ada, 9000)):
        win(start(player), ms=ms)
    for _ in range(2):
        client.post("/following/add/", {"name": " bO "})
    assert ranked(client, "following") == [(1, "Bo"), (2, "Ada")]
    client.post("/following/remove/", {"name": "Bo"})
    assert ranked(client, "following") == [(1, "Ada")]
    client.logout()
    assert client.get("/leaderboards/times/?among=following").url.startswith("/accounts/login/")


@pytest.mark.parametrize(
    ("path", "name", "said"),
    [
        ("/following/add/", "Ada", "always on your own boards"),
        ("/following/add/", "Nobody", "There is no player named"),
        ("/groups/new/", "  ", "Enter a name"),
        ("/groups/new/", "x" * 41, "at most 40 characters"),
        ("/groups/new/", "a\u202eb", "U+202E"),
    ],
)
def test_a_form_that_cannot_be_taken_says_why(client, ada, path, name, said):
    assert said in client.post(path, {"name": name}, follow=True).text
    assert not Group.objects.exists()
    assert not ada.follows.exists()


def test_only_members_see_a_group(client, group):
    paths = [group.get_absolute_url(), f"/leaderboards/stars/?among={group.pk}"]
    paths.append(f"/api/v1/leaderboards/stars/?among={group.pk}")
    assert [client.get(path).status_code for path in paths] == [200] * 3
    client.force_login(make_player("Cy").user)
    assert [client.get(path).status_code for path in paths] == [404] * 3


def test_a_reset_link_admits_nobody_and_the_new_one_does(client, group):
    old = f"/groups/join/{group.invite}/"
    client.post(f"{group.get_absolute_url()}reset/")
    group.refresh_from_db()
    client.force_login(make_player("Cy").user)

    assert client.get(old).status_code == 404
    client.post(f"{old}accept/")
    client.get(f"/groups/join/{group.invite}/")
    assert group.memberships.count() == 2
    client.post(f"/groups/join/{group.invite}/accept/")
    assert group.memberships.count() == 3


@pytest.mark.parametrize("verb", ["rename", "reset", "remove", "delete"])
def test_only_the_owner_manages_a_group(client, ada, bo, group, verb):
    def state():
        return list(Group.objects.values_list("name", "invite", "memberships"))

    before = state()
    for player, status in ((bo, 403), (ada, 302)):
        assert state() == before
        client.force_login(player.user)
        assert client.post(f"/groups/{group.pk}/{verb}/", {"name": "Bo"}).status_code == status
    assert state() != before


def test_a_group_outlives_its_owner_and_ends_with_its_last_member(ada, bo, group):
    accounts.delete_account(user=ada.user)
    assert Group.objects.get().owner == bo
    services.leave_group(group=group, player=bo)
    assert not Group.objects.exists()


def test_a_repeated_create_leads_to_the_group_that_the_first_made(client, ada):
    first, second = (client.post("/groups/new/", {"name": name}) for name in ("Club", " Club "))
    assert first.url == second.url == Group.objects.get().get_absolute_url()
    Group.objects.update(created_at=F("created_at") - services.REPEAT_WITHIN)
    assert client.post("/groups/new/", {"name": "Club"}).url != first.url


@pytest.mark.parametrize("verb", ["leave", "delete"])
def test_a_repeated_leave_or_delete_ends_where_the_first_did(client, ada, group, verb):
    assert [client.post(f"/groups/{group.pk}/{verb}/").url for _ in range(2)] == ["/groups/"] * 2
    assert not ada.memberships.exists()


def test_a_groups_version_changes_with_all_that_its_page_shows(bo, group):
    seen = [version_of(group.pk)]
    win(start_daily(make_player("Outsider")))
    assert version_of(group.pk) == seen[0]
    for change in (
        lambda: services.rename_group(group=group, name="Kin"),
        lambda: services.reset_invite(group=group),
        lambda: win(start_daily(bo, level="medium")),
        lambda: services.join_group(group=group, player=make_player("Cy")),
        lambda: accounts.suspend(user=bo.user, until=None, reason="Testing"),
    ):
        change()
        seen.append(version_of(group.pk))
    assert len(set(seen)) == len(seen)


def test_a_full_group_says_so(client, group, monkeypatch):
    monkeypatch.setattr(services, "MOST_MEMBERS", 2)
    client.force_login(make_player("Cy").user)
    assert "group is full" in client.post(f"/groups/join/{group.invite}/accept/", follow=True).text


def test_the_monthly_standing_adds_placing_points_over_the_best_twenty_days(ada, bo):
    month = Month(ago(40).replace(day=1))
    for day in month.days_so_far[:22]:
        win(start_daily(ada, day), ms=9000)
    first, second, third = month.days_so_far[:3]
    win(start_daily(make_player("Outsider"), first), ms=1000)
    win(start_daily(bo, first), ms=8000)  # Her 8 points here are not among her best 20 days.
    lose(start_daily(bo, second))
    win(start_daily(ada, second, level="medium"))
    set_voided(daily=win(start_daily(bo, third, level="medium")).daily, voided=True)

    lines = monthly_standing([bo, ada], month, LEVELS)

    assert [(line.rank, line.player, line.points, line.days, line.firsts) for line in lines] == [
        (1, ada, 210, 22, 22),
        (2, bo, 10, 1, 1),
    ]
