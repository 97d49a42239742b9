"""Moderators, results and requests for the tests of moderation."""

import random

from django.contrib.auth.models import Group
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from games import services
from games.modes import Deal
from moderation.fairplay_checks import check_waiting_wins
from moderation.models import AuditRecord
from moderation.permissions import MODERATORS
from rooms.models import Room
from stats.models import Placing
from tests.games.support import end
from tests.moderation.players import fresh_board, instant_solver


def make_moderator(name="Mona"):
    user = User.objects.create(username=name, is_staff=True)
    user.groups.add(Group.objects.get(name=MODERATORS))
    return user


def make_administrator(name="Adele"):
    return User.objects.create(username=name, is_staff=True, is_superuser=True)


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def play(player, style=instant_solver, *, level="medium", seed=1, started_at=None):
    """Win a no-guess board in one of the styles of `players`."""
    rng = random.Random(seed)
    board = fresh_board(level, rng)
    first, *rest = style(board, rng)
    deal = Deal(mode="classic", board=board, opening=[first], level=level, style="no-guess")
    game = services.start_game(player=player, deal=deal, started_at=started_at or timezone.now())
    return end(game, rest)


def checked(game):
    check_waiting_wins()
    game.refresh_from_db()
    return game


def make_room(creator, name):
    size = {"level": "easy", "width": 9, "height": 9, "mines": 10}
    return Room.objects.create(
        code="BCDFGH", name=name, kind="race", access="private", creator=creator, **size
    )


def ranked_games():
    return set(Placing.objects.filter(score__lt=2**52).values_list("game", flat=True))


def acts():
    return list(AuditRecord.objects.order_by("pk").values_list("act", flat=True))


def admin_url(row, view="change", *args):
    args = [row.pk] if view == "change" else args
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{view}", args=args)


def act(client, key, *rows, reason="Seen in the replay.", **answers):
    """Send an action's form, and follow where it leads."""
    data = {"_selected_action": [row.pk for row in rows], "reason": reason, **answers}
    return client.post(admin_url(rows[0], "act", key), data, follow=True)


def listed(client, model, **query):
    return list(client.get(admin_url(model, "changelist"), query).context["cl"].result_list)
