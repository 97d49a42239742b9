"""`compiled_once` leans on Django's compiler, so these hold it to what the ORM itself returns."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import transaction
from django.db.models import sql

from accounts.models import Player, User
from core.db.connections import releasing_connection
from core.private_apis.django_queries import compiled_once
from tests.games.support import make_player

pytestmark = pytest.mark.django_db(transaction=True)


def players(name, least_id):
    return Player.objects.select_related("user").filter(pk__gte=least_id, user__username=name)


def test_rows_are_those_of_the_query_set_whatever_the_arguments():
    ada, bo = make_player("ada"), make_player("bo")
    rows = compiled_once(players)
    for arguments in [("ada", 0), ("bo", ada.pk), ("ada", bo.pk), ("%s' OR ''='", 0)]:
        assert rows(*arguments) == list(players(*arguments))
    [found] = rows("bo", 0)
    assert (found, found.user.date_joined) == (bo, User.objects.get(username="bo").date_joined)


def test_the_sql_is_written_once_but_the_rows_are_read_each_time(monkeypatch):
    rows = compiled_once(players)
    assert rows("ada", 0) == []
    ada = make_player("ada")
    with monkeypatch.context() as patched:
        patched.delattr(sql.compiler.SQLCompiler, "pre_sql_setup")
        assert rows("ada", 0) == [ada]


def test_each_thread_uses_its_own_connection_and_arguments():
    everybody = [make_player(f"player{number}") for number in range(4)] * 25
    rows = compiled_once(players)
    with transaction.atomic():
        assert rows("nobody", 0) == []
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda one: releasing_connection(rows, one.user.username, 0), everybody)
        assert list(found) == [[one] for one in everybody]


def test_an_argument_that_is_changed_on_its_way_to_the_sql_is_refused():
    rows = compiled_once(lambda name: User.objects.filter(username__startswith=name))
    with pytest.raises(TypeError, match="does not reach its SQL unchanged"):
        rows("a")
