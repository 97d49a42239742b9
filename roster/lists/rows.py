"""Each row of a list as the account that it would make, or with the reason that it cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db.models import Q, TextChoices

from accounts.forms import AddressField, TidyField
from accounts.models import User
from accounts.names.lookalikes import name_key, skeleton
from accounts.names.rules import check_not_reserved, check_spelling
from roster.lists.columns import Entry
from roster.lists.records import shortened


class Order(TextChoices):
    """How to read a name in two parts, such as "Smith, Anna"."""

    LAST_FIRST = "last-first", "Last name, then first name"
    FIRST_LAST = "first-last", "First name, then last name"
    FIRST_ONLY = "first-only", "Only the first part is the name"

    def name_from(self, parts: Sequence[str]) -> str:
        if self is Order.FIRST_ONLY:
            return parts[0]
        return " ".join(reversed(parts) if self is Order.LAST_FIRST else parts)


@dataclass
class Row:
    line: int
    name: str
    email: str
    problems: list[str] = field(default_factory=list)


def check_rows(entries: Sequence[Entry], order: Order | None) -> list[Row]:
    """Hold every row to sign-up's rules, in one query. Of two that clash, the first is made."""
    rows = [_row(entry, order) for entry in entries]
    named = [(row, name_key(row.name), skeleton(row.name)) for row in rows if not row.problems]
    near = Q(name_key__in=[key for _, key, _ in named])
    near |= Q(name_skeleton__in=[look for _, _, look in named])
    existing = list(User.objects.filter(near).values_list("name_key", "name_skeleton", "username"))
    taken = {key for key, _, _ in existing}
    taken_looks = {look: name for _, look, name in existing}
    keys: dict[str, Row] = {}
    looks: dict[str, Row] = {}
    for row, key, look in named:
        if key in taken:
            row.problems.append("That name is taken.")
        elif look in taken_looks:
            row.problems.append(f"That name looks too like “{taken_looks[look]}”, which is taken.")
        elif key in keys:
            row.problems.append(
                f"Line {keys[key].line} has the same name. If they are two people, add an initial."
            )
        elif twin := looks.get(look):
            row.problems.append(f"That name looks too like “{twin.name}”, on line {twin.line}.")
        else:
            keys[key] = looks[look] = row
    for row in rows:
        _check_email(row)
    return rows


def _row(entry: Entry, order: Order | None) -> Row:
    typed = order.name_from(entry.parts) if order else ", ".join(entry.parts)
    row = Row(entry.line, shortened(typed), "" if entry.problem else entry.email)
    try:
        if entry.problem:
            raise ValidationError(entry.problem)
        if "\n" in typed:
            raise ValidationError("The name runs over more than one line. Check its quotes.")
        if len(entry.parts) > 1 and order is None:
            raise ValidationError("The name has two parts. Choose how to read them.")
        name = TidyField().to_python(typed)
        check_spelling(name)
        check_not_reserved(name)
        row.name = name
    except ValidationError as error:
        row.problems += error.messages
    return row


def _check_email(row: Row) -> None:
    try:
        row.email = AddressField(required=False).clean(row.email)
    except ValidationError:
        row.email = shortened(row.email)
        row.problems.append(f"“{row.email}” is not an email address.")
