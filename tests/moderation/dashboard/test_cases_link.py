"""The number of waiting cases in the site's header."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from moderation.models import Case
from tests.moderation.support import client_of
from tests.rooms.support import words


def open_cases(count, **fields):
    made = (
        Case(topic="room", subject_id=f"{number}{bool(fields)}", **fields)
        for number in range(count)
    )
    Case.objects.bulk_create(made)


def visit(client, path="/guide/"):
    """Return the counts that a page shows, and how often it asked about cases."""
    with CaptureQueriesContext(connection) as queries:
        shown = re.findall(r"(\S+) cases? waiting", words(client.get(path).text))
    return shown, sum("moderation_case" in query["sql"] for query in queries)


@pytest.mark.parametrize(("waiting", "shown"), [(0, None), (1, "1"), (120, "120"), (501, "500+")])
def test_the_header_has_the_queues_number_from_one_query(moderator_client, waiting, shown):
    open_cases(waiting)
    open_cases(2, closed_at=timezone.now())
    for path in ("/guide/", "/notices/newest/"):
        assert visit(moderator_client, path) == ([shown] * 2 if shown else [], 1)
    queue = moderator_client.get("/admin/moderation/case/").context["cl"]
    assert str(queue.result_count) == (shown or "0")


def test_nobody_else_is_told_or_asks(client, ada):
    open_cases(1)
    bare_staff = User.objects.create(username="Stan", is_staff=True)
    for visitor in (client, client_of(ada.user), client_of(bare_staff)):
        for path in ("/guide/", "/notices/newest/"):
            assert visit(visitor, path) == ([], 0)
    assert "cases-link.css" not in client_of(ada.user).get("/guide/").text
