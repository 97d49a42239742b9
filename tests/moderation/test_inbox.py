"""The header's inbox and the page of all notices, as a browser without JavaScript uses them."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from moderation.models import Notice
from tests.games.support import make_player

pytestmark = pytest.mark.django_db


def tell(player, count):
    made = (Notice(player=player, text=f"Word {number}.") for number in range(1, count + 1))
    return Notice.objects.bulk_create(made)


def words(html):
    return [int(number) for number in re.findall(r"Word (\d+)\.", html)]


def header_and_content(response):
    return response.text.split("<main")


def count_in(html):
    return "".join(re.findall(r'class="inbox-count">([^<]*)', html))


@pytest.fixture
def reader(client):
    player = make_player("Reader")
    client.force_login(player.user)
    return player


@pytest.mark.parametrize(("many", "count"), [(0, ""), (1, "1"), (7, "7"), (120, "99+")])
def test_the_header_counts_every_notice_and_shows_the_newest_in_one_query(
    client, reader, many, count
):
    tell(reader, many)
    tell(make_player("Other"), 2)
    with CaptureQueriesContext(connection) as queries:
        header, content = header_and_content(client.get("/guide/"))
    assert (count_in(header), words(header)) == (count, list(range(many, 0, -1))[:5])
    assert (f"See all {many}" in header) == (many > 5)
    assert words(content) == []
    assert sum("moderation_notice" in query["sql"] for query in queries) == 1
    assert words(client.get("/notices/newest/").text) == words(header)


def test_a_guest_has_no_inbox(client):
    assert "inbox" not in client.get("/guide/").text
    assert client.get("/notices/newest/").status_code == 204
    assert client.get("/notices/").url.endswith("?next=/notices/")
    assert client.post("/notices/dismiss/").status_code == 404


def test_the_page_of_notices_reaches_all_of_them(client, reader):
    tell(reader, 30)
    pages = [header_and_content(client.get(f"/notices/?page={n}"))[1] for n in ("x", 2)]
    assert words("".join(pages)) == list(range(30, 0, -1))
    assert 'href="?page=2"' in pages[0]


def test_a_notice_stays_text(client, reader):
    Notice.objects.create(player=reader, text="<b>Ada</b>")
    assert client.get("/notices/").text.count("&lt;b&gt;Ada") == 2


def test_dismissing_leads_back_and_can_be_repeated(client, reader):
    first, second = tell(reader, 2)
    for _ in range(2):
        answer = client.post(f"/notices/{first.pk}/dismiss/", HTTP_REFERER="/daily/?level=hard")
        assert answer.url == "/daily/?level=hard"
    assert list(reader.notices.all()) == [second]
    assert client.post(f"/notices/{second.pk}/dismiss/", HTTP_HX_REQUEST="true").status_code == 200
    assert not reader.notices.exists()


def test_dismiss_all_spares_other_players_and_what_came_after_the_page(client, reader):
    (others,) = tell(make_player("Other"), 1)
    tell(reader, 7)
    through = re.search(r'name="through" value="(\d+)"', client.get("/guide/").text)[1]
    (later,) = tell(reader, 1)
    client.post("/notices/dismiss/", {"through": f" {through} "})
    assert set(Notice.objects.all()) == {others, later}
    client.post("/notices/dismiss/")
    assert list(Notice.objects.all()) == [others]


@pytest.mark.parametrize("through", ["all", "-1", "²", "9" * 30])
def test_dismiss_all_refuses_what_is_no_notices_number(client, reader, through):
    tell(reader, 1)
    answer = client.post("/notices/dismiss/", {"through": through})
    assert (answer.status_code, reader.notices.count()) == (400, 1)
    assert "must be a notice's number" in answer.text


def test_only_a_post_from_the_site_dismisses(reader):
    tell(reader, 1)
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(reader.user)
    answers = strict.get("/notices/dismiss/"), strict.post("/notices/dismiss/")
    assert [answer.status_code for answer in answers] == [405, 403]
    assert reader.notices.exists()
