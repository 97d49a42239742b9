from argparse import ArgumentParser
from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from accounts.auth.credentials import reset_link
from accounts.models import User
from core.private_apis.allauth_accounts import is_mfa_enabled


class Command(BaseCommand):
    help = "Print a link with which a player who is locked out can choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="+", help="the player's name, in any letter case")
        parser.add_argument(
            "--remove-two-factor",
            action="store_true",
            help="also turn off two-factor sign-in and remove passkeys, for a lost phone",
        )

    def handle(self, *, name: list[str], remove_two_factor: bool, **_: Any) -> None:
        typed = " ".join(name)
        user = User.objects.named(typed).first()
        if user is None:
            raise CommandError(f"No player is called {typed!r}.")
        if not user.is_active:
            raise CommandError(f"{user} is deactivated, and could not sign in.")
        if remove_two_factor:
            Authenticator.objects.filter(user=user).delete()  # A lost phone holds passkeys too.
            self.stdout.write(f"Two-factor sign-in is off for {user}.")
        elif is_mfa_enabled(user):
            self.stdout.write("They will also need their second factor; see --remove-two-factor.")
        if settings.OIDC_ONLY:
            if remove_two_factor:
                return
            raise CommandError("A link would not work: BEACONFIELD_OIDC_ONLY turns passwords off.")
        where = "" if settings.SITE_URL else ", after the site's address"
        hours = settings.PASSWORD_RESET_TIMEOUT // 3600
        self.stdout.write(
            f"Give {user} ({user.email or 'no email'}) this link{where}. "
            f"It works once, within {hours} hours.\n{reset_link(user)}"
        )
