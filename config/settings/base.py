"""Apps, middleware, templates, static files and time."""

from pathlib import Path
from zoneinfo import available_timezones

import django_stubs_ext

from ops import environment

from .accounts import ACCOUNT_APPS, ACCOUNT_CONTEXT_PROCESSORS, ACCOUNT_MIDDLEWARE

# Lets annotations such as ModelAdmin[Game] run.
django_stubs_ext.monkeypatch()

BASE_DIR = Path(__file__).resolve().parents[2]
DATA_DIR = environment.data_directory()

DEBUG = False  # It would show tracebacks to everybody: see ops/http/tracebacks.py.
# Edits to templates and static files show on reload.
DEVELOPING = environment.flag("BEACONFIELD_DEV")
# The launcher says where it listens.
SHOW_TRACEBACKS = DEVELOPING and environment.flag("BEACONFIELD_ON_LOOPBACK")

OWN_APPS = [
    "ops",
    "core",
    "branding",
    "accounts",
    "games",
    "replays",
    "rooms",
    "stats",
    "tournaments",
    "learn",
    "invitations",
    "roster",
    "moderation",
]
INSTALLED_APPS = [
    *OWN_APPS,
    *ACCOUNT_APPS,
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]

MIDDLEWARE = [
    "ops.monitoring.middleware.probes",
    "ops.monitoring.middleware.measured",
    # Before any that can raise, since Django's error pages read the form too.
    "ops.http.charsets.readable_forms",
    "ops.http.proxy_pages.known_host",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "accounts.cookies.middleware.OwnCookiesMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    *ACCOUNT_MIDDLEWARE,
]

ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_loaders = [
    "core.template_loader.Loader",
    "django.template.loaders.app_directories.Loader",
]
_cached_loaders = [("django.template.loaders.cached.Loader", _loaders)]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "OPTIONS": {
            "debug": DEVELOPING,
            "loaders": _loaders if DEVELOPING else _cached_loaders,
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "branding.current.context",
                *ACCOUNT_CONTEXT_PROCESSORS,
            ],
        },
    }
]

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "ops.http.static_files.FingerprintedStorage"},
}

# Whether wins that would rank are checked, and suspect ones held for a moderator.
FAIR_PLAY = environment.choice("BEACONFIELD_FAIR_PLAY", "on", "off") == "on"
# Whether a player's browser is told the numbers under the cells that are provably safe.
SEND_AHEAD = environment.choice("BEACONFIELD_SEND_AHEAD", "on", "off") == "on"

LANGUAGE_CODE = "en-gb"
USE_I18N = False
FORMAT_MODULE_PATH = "config.formats"
USE_TZ = True
TIME_ZONE = environment.parsed(
    "BEACONFIELD_TIME_ZONE",
    "UTC",
    lambda name: (
        name if name == "UTC" else {z.lower(): z for z in available_timezones()}[name.lower()]
    ),
    "a time zone like Europe/Lisbon",
)
