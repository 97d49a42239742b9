from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ModerationConfig(AppConfig):
    name = "moderation"

    def ready(self) -> None:
        from moderation.permissions import prepare_moderators

        post_migrate.connect(prepare_moderators, sender=self)
