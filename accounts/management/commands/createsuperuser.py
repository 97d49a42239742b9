from typing import Any

from django.contrib.auth.management.commands import createsuperuser


class Command(createsuperuser.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        # Django insists on --email with --noinput, even where an address is optional.
        if not options["interactive"] and options["email"] is None:
            options["email"] = ""
        super().handle(*args, **options)
