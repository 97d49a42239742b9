"""Viewers, and many entrants with scores and no games."""

from datetime import timedelta
from uuid import uuid4

from django.test import Client

from accounts.models import Player, User
from tournaments.models import Entrant, Tournament


def client_of(player):
    client = Client()
    if player:
        client.force_login(player.user)
    return client


def change(tournament, **fields):
    Tournament.objects.filter(pk=tournament.pk).update(**fields)
    tournament.refresh_from_db()


def make_players(count):
    users = User.objects.bulk_create(User(username=f"Runner {n}") for n in range(1, count + 1))
    return Player.objects.bulk_create(Player(user=user) for user in users)


def fill(tournament, players):
    """Give each a full score, the first the best."""

    def entrant(index, player):
        parts = [
            {
                "game": str(uuid4()),
                "level": level.key,
                "number": number if tournament.has_same_boards else None,
                "won": True,
                "time_ms": 10_000 + 37 * index + number,
                "cells": 71 if tournament.has_same_boards else 0,
            }
            for number, (level, _) in enumerate(tournament.board_order, 1)
        ]
        return Entrant(
            tournament=tournament,
            player=player,
            wins=len(parts),
            time_ms=sum(part["time_ms"] for part in parts),
            cells=sum(part["cells"] for part in parts),
            finished_at=tournament.starts_at + timedelta(minutes=1),
            parts=parts,
        )

    Entrant.objects.bulk_create((entrant(*each) for each in enumerate(players)), batch_size=500)
