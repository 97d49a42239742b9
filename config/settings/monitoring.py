"""Logs and metrics."""

import os

from ops import environment

METRICS_TOKEN = environment.text("BEACONFIELD_METRICS_TOKEN")

_formats = ("text", "json") if os.isatty(2) else ("json", "text")
_level = environment.choice("BEACONFIELD_LOG_LEVEL", "WARNING", "INFO", "ERROR")
LOGS_REQUESTS = _level == "INFO"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "ops.monitoring.logs.TextFormatter"},
        "json": {"()": "ops.monitoring.logs.JsonFormatter"},
    },
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": environment.choice("BEACONFIELD_LOG_FORMAT", *_formats),
        }
    },
    "root": {"handlers": ["console"], "level": _level},
    "loggers": {
        "django": {"handlers": [], "level": _level},
        # Otherwise every 404 is a warning, and every borrowed connection a line.
        "django.request": {"level": "ERROR"},
        "psycopg.pool": {"level": "ERROR"},
        "daphne": {"level": "WARNING"},
    },
}
