"""Time zones by name, and local times that the clocks skip or repeat."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

# Browsers still give these names, and some systems' tables no longer have them.
RENAMED = {
    "Africa/Asmera": "Africa/Asmara",
    "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
    "America/Catamarca": "America/Argentina/Catamarca",
    "America/Coral_Harbour": "America/Atikokan",
    "America/Cordoba": "America/Argentina/Cordoba",
    "America/Godthab": "America/Nuuk",
    "America/Indianapolis": "America/Indiana/Indianapolis",
    "America/Jujuy": "America/Argentina/Jujuy",
    "America/Louisville": "America/Kentucky/Louisville",
    "America/Mendoza": "America/Argentina/Mendoza",
    "Asia/Calcutta": "Asia/Kolkata",
    "Asia/Katmandu": "Asia/Kathmandu",
    "Asia/Rangoon": "Asia/Yangon",
    "Asia/Saigon": "Asia/Ho_Chi_Minh",
    "Atlantic/Faeroe": "Atlantic/Faroe",
    "Etc/UTC": "UTC",
    "Europe/Kiev": "Europe/Kyiv",
    "Pacific/Enderbury": "Pacific/Kanton",
    "Pacific/Ponape": "Pacific/Pohnpei",
    "Pacific/Truk": "Pacific/Chuuk",
}
REGIONS = (
    *("Africa", "America", "Antarctica", "Arctic", "Asia"),
    *("Atlantic", "Australia", "Europe", "Indian", "Pacific", "UTC"),
)


def _key(name: str) -> str:
    return "_".join(name.replace("\ufeff", "").lower().split())


@cache
def _names() -> dict[str, str]:
    known = available_timezones() - {"localtime", "Factory"}
    renamed = {_key(old): new for old, new in RENAMED.items() if new in known}
    return {_key(name): name for name in known} | renamed


def zone_named(name: str) -> ZoneInfo | None:
    found = _names().get(_key(name))
    return ZoneInfo(found) if found else None


@cache
def offered() -> list[str]:
    return sorted({name for name in _names().values() if name.partition("/")[0] in REGIONS})


def moments_at(local: datetime, zone: ZoneInfo) -> list[datetime]:
    """Return when the zone's clocks show this: never, once or twice."""
    moments = {local.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
    return sorted(each for each in moments if local_time_of(each, zone) == local)


def local_time_of(moment: datetime, zone: ZoneInfo) -> datetime:
    """To the minute, as the form shows it."""
    return moment.astimezone(zone).replace(tzinfo=None, second=0, microsecond=0)


def in_words(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{local:%H:%M} on {local:%a} {local.day} {local:%b %Y} ({zone.key})"
