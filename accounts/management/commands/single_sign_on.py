from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from accounts.models import User
from accounts.single_sign_on import links, provider
from core.issuers import tidy_issuer
from core.refusals import Refusal


class Command(BaseCommand):
    help = "Check the OpenID Connect provider, and list the accounts that are not linked to it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--moved-from",
            metavar="ISSUER",
            help="keep the links made when this same provider had another address",
        )

    def handle(self, *, moved_from: str | None, **_: Any) -> None:
        if not settings.OIDC_ISSUER:
            raise CommandError("BEACONFIELD_OIDC_ISSUER is not set.")
        where = "" if settings.SITE_URL else ", after the site's address"
        self.stdout.write(f"The redirect address to register{where}: {provider.callback_address()}")
        try:
            provider.check()
        except Refusal as refusal:
            raise CommandError(f"{settings.OIDC_ISSUER} failed: {refusal.__cause__!r}") from None
        self.stdout.write(f"{settings.OIDC_ISSUER} answers.")
        if moved_from is not None:
            self._move(moved_from)
        people = User.objects.filter(is_active=True, is_bot=False)
        unlinked = people.exclude(pk__in=links.current_links().values("user"))
        self.stdout.write(f"Accounts that are not linked: {unlinked.count()} of {people.count()}.")
        for name, is_staff in unlinked.order_by("-is_staff", "name_key").values_list(
            "username", "is_staff"
        ):
            self.stdout.write(f"  {name}{' (staff)' if is_staff else ''}")

    def _move(self, typed: str) -> None:
        try:
            old_issuer = tidy_issuer(typed)
        except ValueError:
            raise CommandError(f"--moved-from takes an https address, not {typed!r}.") from None
        if old_issuer == settings.OIDC_ISSUER:
            raise CommandError("--moved-from takes the old issuer, and that is the present one.")
        moved, stayed = links.move_links(old_issuer=old_issuer)
        self.stdout.write(f"Links moved: {moved}.")
        if stayed:
            self.stdout.write(f"Not moved, since their owners have new accounts: {stayed}.")
