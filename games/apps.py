from importlib import import_module

from django.apps import AppConfig

# Each registers itself: modes, hooks, jobs and chores.
PLUGGED_IN = ("modes.classic", "modes.daily", "modes.practice", "upkeep", "live.registry")


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        for module in PLUGGED_IN:
            import_module(f"games.{module}")
