"""Sending the organiser's form, on a clock that a test sets."""

from datetime import UTC, datetime

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from stats.groups import services as groups
from tournaments import hooks
from tournaments.models import Tournament
from tournaments.organising.forms import DEFAULTS

NEW = "/tournaments/new/"


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.fixture
def set_clock(monkeypatch):
    return lambda text: monkeypatch.setattr(timezone, "now", lambda: utc(text))


@pytest.fixture
def notices(monkeypatch):
    """Each as (player's id, text)."""
    sent = []
    monkeypatch.setattr(hooks, "_notifiers", [lambda texts, **_: sent.extend(texts.items())])
    return sent


def browser_of(player):
    client = Client()
    if player:
        client.force_login(player.user)
    return client


def url(route, tournament):
    return reverse(f"tournaments:{route}", args=[tournament.code])


def send(player, **fields):
    start = {"start": "at"} if "at" in fields else {}
    return browser_of(player).post(NEW, DEFAULTS | start | fields)


def errors(response):
    return " ".join(error for each in response.context["form"].errors.values() for error in each)


def organise(player, **fields):
    response = send(player, **fields)
    assert response.status_code == 302, errors(response)
    return Tournament.objects.get(code=response.url.split("/")[-2])


def open_edit(player, tournament):
    """Return a function that sends the form as it was drawn now, with some changes."""
    form = browser_of(player).get(url("edit", tournament)).context["form"]
    drawn = {field.name: field.value() for field in form if field.value() is not None}

    def save(**changes):
        response = browser_of(player).post(url("edit", tournament), drawn | changes)
        tournament.refresh_from_db()
        return response

    return save


def make_group(owner, *members):
    group = groups.create_group(owner=owner, name="Year 9")
    for member in members:
        groups.join_group(group=group, player=member)
    return group
