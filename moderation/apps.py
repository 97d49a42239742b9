from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ModerationConfig(AppConfig):
    name = "moderation"

    def ready(self) -> None:
        from moderation.rights import prepare_moderators

        for module in ("checking", "upkeep"):  # Each registers its hooks and jobs.
            import_module(f"moderation.{module}")
        post_migrate.connect(prepare_moderators, sender=self)
