from importlib import import_module

from django.apps import AppConfig


class ReplaysConfig(AppConfig):
    name = "replays"

    def ready(self) -> None:
        import_module("replays.dealing")
        import_module("replays.upkeep")
