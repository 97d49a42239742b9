"""Changing the branding."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import capfirst

from branding.current import fingerprint
from branding.logos import Logo
from branding.models import PAGES, THE_ROW, Branding, LogoFile

EDITABLE = ("name", "logo", "accent", "contact", "announcement", "first_day", "last_day", *PAGES)


@dataclass(frozen=True)
class Change:
    field: str
    before: Any
    after: Any

    def __str__(self) -> str:
        label = str(Branding._meta.get_field(self.field).verbose_name)  # type: ignore[union-attr]
        return f"{capfirst(label)}: {self._shown(self.after)}, was {self._shown(self.before)}"

    def _shown(self, value: Any) -> str:
        if self.field in PAGES:
            return f"{len(value):,} characters" if value else "the default"
        if not value:
            return "not set"
        return f"picture {value}" if self.field == "logo" else f"“{value}”"


class Overtaken(Exception):
    """Somebody else has changed these fields since the form was drawn."""

    def __init__(self, theirs: dict[str, Any]) -> None:
        self.theirs = theirs


def stored() -> Branding:
    return Branding.objects.first() or Branding()


def digest(value: object) -> str:
    return fingerprint(str(value or ""))


def digests(row: Branding) -> dict[str, str]:
    return {field: digest(getattr(row, field)) for field in EDITABLE}


@transaction.atomic
def change(
    *, values: Mapping[str, Any], seen: Mapping[str, str], logo: Logo | None = None
) -> list[Change]:
    """Store the values that differ from those whose `digests` the editor has `seen`.

    So two editors undo nothing of each other's, and if both change one field the second is told.
    """
    row, _ = Branding.objects.select_for_update().get_or_create(pk=THE_ROW)
    wanted = {**values, "logo": logo.fingerprint} if logo else values
    changes = [
        Change(field, getattr(row, field), wanted[field])
        for field in EDITABLE
        if field in wanted
        and digest(wanted[field]) not in (seen[field], digest(getattr(row, field)))
    ]
    if theirs := {c.field: c.before for c in changes if digest(c.before) != seen[c.field]}:
        raise Overtaken(theirs)
    for each in changes:
        setattr(row, each.field, each.after)
        if each.field == "logo":
            _replace_logo(row, logo)
    # Checked here, since each date may be another editor's.
    if row.first_day and row.last_day and row.last_day < row.first_day:
        raise ValidationError({"last_day": f"This is before the first day, {row.first_day}."})
    row.save()
    return changes


def _replace_logo(row: Branding, logo: Logo | None) -> None:
    LogoFile.objects.all().delete()
    row.logo_width = logo.width if logo else 0
    if logo:
        LogoFile.objects.bulk_create(LogoFile(name, png) for name, png in logo.files.items())
