"""The site's health and its access settings, in plain words."""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, Min
from django.template.defaultfilters import filesizeformat, pluralize
from django.utils import timezone
from django.utils.timesince import timesince

from core import jobs
from core.models import Job
from core.offload import pools
from moderation import fairplay_checks
from moderation.dashboard import hooks
from moderation.models import Check

LATE_AFTER = timedelta(minutes=5)
LITTLE_ROOM = 2**30
FAIR_PLAY = "Fair-play checks"


class Part(NamedTuple):
    name: str
    words: str
    trouble: bool = False


def _answering(name: str, state: str, *, well: str, away: str) -> Part:
    return Part(name, well) if state == "ok" else Part(name, away, trouble=True)


def _redis(state: str | None) -> Part:
    if state is None:
        return Part("Redis", "Not used. One worker needs none.")
    away = "No answer. Games go on, but live pages may lag and each worker keeps its own limits."
    return _answering("Redis", state, well="Answering.", away=away)


def _disk(state: str | None) -> Part:
    if state == "full":
        return Part("Disk", "Full. Make room, or games may not be saved.", trouble=True)
    try:
        free = shutil.disk_usage(settings.DATA_DIR).free
    except OSError:
        return Part("Disk", "The data directory could not be measured.")
    words = f"{filesizeformat(free)} free in the data directory."
    if free < LITTLE_ROOM:
        return Part("Disk", f"Only {words} Make room soon.", trouble=True)
    return Part("Disk", words)


def _server() -> Iterator[Part]:
    with pools.waiting():
        server: hooks.Server = pools.in_worker(hooks.server_probes[-1])
    report = server.report
    yield _answering(
        "Database",
        report["database"],
        well="Answering.",
        away="No answer on a new connection. Pages and games may fail.",
    )
    yield _redis(report.get("redis"))
    yield _disk(report.get("disk"))
    yield Part(
        "Workers",
        f"{server.workers} serving on this machine, "
        f"with {server.sockets:,} live connection{pluralize(server.sockets)}.",
    )
    yield _answering(
        "Helpers",
        report.get("helpers", "ok"),
        well="This worker's helper processes all answer.",
        away="A helper process does not answer. The site replaces it by itself.",
    )


def _jobs() -> Part:
    """A running job's date keeps moving on, so a late one is one that nobody has taken."""
    expected = {name for name, job in jobs.registry.items() if not job.in_parallel}
    on_time = Job.objects.filter(due_at__gte=timezone.now() - LATE_AFTER)
    if late := sorted(expected - set(on_time.values_list("name", flat=True))):
        return Part("Jobs", f"{len(late)} overdue: {', '.join(late)}.", trouble=True)
    return Part("Jobs", "None is overdue.")


def _fair_play() -> Part:
    if not settings.FAIR_PLAY:
        return Part(FAIR_PLAY, "Off, so no win is checked or held.")
    waiting = fairplay_checks.waiting().aggregate(count=Count("*"), since=Min("queued_at"))
    words, late = "No win is waiting.", False
    if count := waiting["count"]:
        words = f"{count:,} win{pluralize(count)} waiting"
        late = waiting["since"] < timezone.now() - LATE_AFTER
        words += f", the oldest for {timesince(waiting['since'])}." if late else "."
    given_up = Check.objects.filter(checked_at=None, failures__gt=fairplay_checks.MOST_FAILURES)
    if failed := given_up.count():
        words += f" {failed:,} could not be checked."
    return Part(FAIR_PLAY, words, trouble=late)


def _mail() -> Part:
    if settings.MAIL_ENABLED:
        return Part("Mail", f"Set to go through {settings.EMAIL_HOST}. This page does not test it.")
    return Part("Mail", "Off, so no password can be reset by email.")


def all_parts() -> list[Part]:
    return [*_server(), _jobs(), _fair_play(), _mail()]


def _single_sign_on() -> str:
    if not settings.OIDC_ISSUER:
        return "Off."
    words = f"Through {settings.OIDC_NAME}{', and the only way in' * settings.OIDC_ONLY}."
    if settings.OIDC_EVERYONE:
        return f"{words} All its users may join."
    if settings.OIDC_DOMAINS:
        return f"{words} A verified address at {' or '.join(settings.OIDC_DOMAINS)} may join."
    return words


def access_settings() -> list[Part]:
    sign_up = {
        "open": "Open to anyone.",
        "invite": "By invitation only.",
        "closed": "Closed. Administrators add accounts.",
    }
    members_only = (
        "On. Strangers see only the ways in and the legal pages."
        if settings.MEMBERS_ONLY
        else "Off. Anyone can look round, and play as a guest."
    )
    return [
        Part("Sign-up", sign_up[settings.SIGN_UP]),
        Part("Members only", members_only),
        Part("Single sign-on", _single_sign_on()),
    ]
