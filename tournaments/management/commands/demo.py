from typing import Any

from django.core.management.base import BaseCommand, CommandError

from stats.demo import site
from tournaments.results import demo


class Command(BaseCommand):
    help = "Fill a site that has no real accounts with bots, their games and tournaments."

    def handle(self, *args: Any, **options: Any) -> None:
        if not site.has_real_accounts():
            for day in site.fill():
                self.stdout.write(f"The bots have played {day.day} {day:%B}.")
                self.stdout.flush()
            for tournament in demo.fill():
                self.stdout.write(f"The bots have played in the {tournament}.")
                self.stdout.flush()
        elif site.has_bots():
            self.stdout.write("Someone has signed up to this demo, so the bots leave it as it is.")
        else:
            raise CommandError("This site has real accounts, so the demo will not touch it.")
