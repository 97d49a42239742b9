"""Loads what each app registers, as admin loads each `admin.py`."""

import pkgutil
from importlib import import_module

from django.apps import AppConfig, apps
from django.utils.module_loading import module_has_submodule

# Hooks run in the order of INSTALLED_APPS, so long as no app imports another's `receivers`.
DISCOVERED = ("modes", "receivers", "jobs", "exports")


def _import_whole(name: str) -> None:
    for inner in pkgutil.iter_modules(getattr(import_module(name), "__path__", ())):
        _import_whole(f"{name}.{inner.name}")


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        for app in apps.get_app_configs():
            for module in DISCOVERED:
                if module_has_submodule(app.module, module):
                    _import_whole(f"{app.name}.{module}")
