"""If one of these fails after an upgrade, Django has changed something that we lean on."""

import logging
import time
from datetime import timedelta

import psycopg
import pytest
from django.contrib.auth.models import Permission
from django.contrib.sessions.models import Session
from django.core import signals
from django.db import close_old_connections, connection
from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.log import log_response

from accounts.auth.sessions import SessionStore
from accounts.models import User
from core.private_apis import django_admin, django_http, django_migrations
from core.private_apis.django_cache import ScriptedRedisCache, SteadyMemoryCache
from core.private_apis.django_postgresql import DatabaseWrapper
from core.private_apis.django_sessions import QuickSessionStore
from core.private_apis.psycopg_connection import ImpatientConnection


def test_a_request_runs_through_middleware_and_view_and_ends_when_closed(transactional_db):
    scope = {"type": "http", "method": "GET", "path": "/guide/", "headers": [(b"host", b"a.test")]}
    heard = []

    def hear(signal, **_):
        heard.append(signal)

    for signal in (signals.request_started, signals.request_finished):
        signal.connect(hear)
    response = django_http.get_response(django_http.start_request(scope, b""))
    django_http.when_closed(response, lambda: heard.append("ours"))
    assert (response.status_code, response["X-Frame-Options"]) == (200, "DENY")
    assert heard == [signals.request_started]
    response.close()
    assert heard == [signals.request_started, "ours", signals.request_finished]


def test_a_response_can_be_kept_out_of_the_log(caplog):
    loud, quiet = HttpResponse(status=503), HttpResponse(status=503)
    django_http.keep_out_of_the_log(quiet)
    for name, response in (("loud", loud), ("quiet", quiet)):
        log_response(name, response=response, logger=logging.getLogger("answers"))
    assert caplog.messages == ["loud"]


def test_hosts_and_cookies_are_read_as_for_a_page(settings):
    settings.ALLOWED_HOSTS = [".example.org"]
    hosts = ["mines.example.org:8000", "example.com", "a@example.org"]
    assert [django_http.is_allowed_host(host) for host in hosts] == [True, False, False]
    assert django_http.parse_cookie('a=1; b="x y"') == {"a": "1", "b": "x y"}


def test_the_memory_cache_expires_by_the_steady_clock_alone(monkeypatch):
    cache, now, steady = SteadyMemoryCache("steady", {}), time.time(), time.monotonic()
    cache.set("key", 1, timeout=60)
    monkeypatch.setattr(time, "time", lambda: now + 3600)
    assert cache.get("key") == 1
    monkeypatch.setattr(time, "monotonic", lambda: steady + 3600)
    assert cache.get("key") is None


def test_a_script_sees_the_key_that_the_cache_wrote(redis_server):
    cache = ScriptedRedisCache(redis_server.url, {"KEY_PREFIX": "site"})
    cache.set("count", 40)
    assert cache.run_script("return redis.call('INCRBY', KEYS[1], ARGV[1])", "count", 2) == 42
    assert cache.get("count") == 42


def test_a_session_is_read_by_our_query_and_a_lapsed_one_loses_its_key(db, monkeypatch):
    stored = QuickSessionStore()
    stored["name"] = "ada"
    stored.create()
    monkeypatch.setattr(type(Session.objects), "get", None)  # Django's own way.
    assert QuickSessionStore(stored.session_key)["name"] == "ada"
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    lapsed = QuickSessionStore(stored.session_key)
    assert (lapsed.get("name"), lapsed.session_key) == (None, None)


def test_stored_sessions_keep_their_salt():
    assert SessionStore().key_salt == "django.contrib.sessions.SessionStore"


def test_migrations_give_the_models_of_a_past_version(db):
    assert set(django_migrations.applied()) == django_migrations.known()
    assert not django_migrations.is_behind()
    assert django_migrations.RECORD_TABLE in connection.introspection.table_names()
    [job] = django_migrations.models_at([("core", "0001_initial")])
    assert [field.name for field in job._meta.fields] == ["name", "due_at"]


def test_ids_go_on_from_the_highest_and_permissions_are_made_again(db):
    User.objects.create(pk=70_000_000, username="ada")
    django_migrations.reset_sequences(User)
    assert User.objects.create(username="bob").pk == 70_000_001
    Permission.objects.filter(codename="judge").delete()
    django_migrations.make_permissions("moderation", using="default")
    assert Permission.objects.filter(codename="judge").exists()


def test_admin_names_its_rows_and_pages_as_we_read_them(admin_client):
    User.objects.bulk_create(User(username=f"player {number}") for number in range(60))
    page = admin_client.get(reverse("admin:accounts_user_changelist")).text
    assert f'name="{django_admin.ACTION_CHECKBOX_NAME}"' in page
    assert f'href="?{django_admin.PAGE_VAR}=2"' in page
    assert django_admin.unquote("a_2Fb") == "a/b"


@pytest.mark.postgres
def test_a_pooled_connection_that_has_died_is_not_handed_out(transactional_db, database_url):
    assert isinstance(connection.copy(), DatabaseWrapper)
    User.objects.exists()
    close_old_connections()
    with psycopg.connect(database_url, autocommit=True) as other:
        other.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND application_name = 'beaconfield'"
        )
    assert not User.objects.exists()


@pytest.mark.postgres
def test_the_client_gives_up_on_a_query(database_url, monkeypatch):
    with ImpatientConnection.connect(database_url, autocommit=True) as impatient:
        monkeypatch.setattr(ImpatientConnection, "seconds", 0.2)
        with pytest.raises(psycopg.OperationalError, match=r"No answer in 0\.2 seconds"):
            impatient.execute("SELECT pg_sleep(3)")
        assert impatient.closed
