from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "rooms"

    def ready(self) -> None:
        from rooms import modes, players, results, upkeep  # noqa: F401
        from rooms.live import hub, lobby, viewers  # noqa: F401
