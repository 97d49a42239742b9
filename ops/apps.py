from typing import Any
from urllib.parse import urlsplit

from django.apps import AppConfig
from django.conf import settings
from django.core import checks


def check_deployment(**options: Any) -> list[checks.CheckMessage]:
    problems: list[checks.CheckMessage] = []
    if urlsplit(settings.SITE_URL).scheme != "https":
        problems.append(
            checks.Warning(
                "The site has no HTTPS address.",
                hint="Set BEACONFIELD_URL=https://...; it also settles Django's warnings on TLS.",
                id="beaconfield.W001",
            )
        )
    return problems


class OpsConfig(AppConfig):
    name = "ops"

    def ready(self) -> None:
        checks.register(check_deployment, checks.Tags.security, deploy=True)
