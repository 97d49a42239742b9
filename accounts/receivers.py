"""Joins Django's and allauth's signals to the services."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import Player, User


@receiver(post_save, sender=User)
def give_every_user_a_player(instance: User, created: bool, raw: bool, **_: Any) -> None:
    # A signal, since sign-up, admin and `createsuperuser` share no other path.
    if created and not raw:
        Player.objects.create(user=instance)
