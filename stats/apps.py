from importlib import import_module

from django.apps import AppConfig

# Each registers itself: a mode, recorders and hooks.
PLUGGED_IN = ("modes", "receivers", "exports")


class StatsConfig(AppConfig):
    name = "stats"

    def ready(self) -> None:
        for module in PLUGGED_IN:
            import_module(f"stats.{module}")
