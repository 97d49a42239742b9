from typing import Any

from django.core.management.base import BaseCommand

from tournaments.models import Tournament
from tournaments.scoring import rebuild


class Command(BaseCommand):
    help = "Work out every tournament's scores again from its games."

    def handle(self, *args: Any, **options: Any) -> None:
        wrong = sum(map(rebuild, Tournament.objects.order_by("pk")))
        self.stdout.write(f"Scores corrected: {wrong:,}." if wrong else "Nothing changed.")
