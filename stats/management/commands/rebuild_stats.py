from typing import Any

from django.core.management.base import BaseCommand

from stats.services import rebuild_stats


class Command(BaseCommand):
    help = "Work out all statistics, streaks, stars and leaderboards again from the games."

    def handle(self, *args: Any, **options: Any) -> None:
        wrong = rebuild_stats()
        self.stdout.write(f"Rows corrected: {wrong:,}." if wrong else "Nothing changed.")
