"""The site's own settings, with one more socket route for the baseline."""

from config.settings import *  # noqa: F403
from config.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "benchmarks.load.echo.EchoConfig"]
