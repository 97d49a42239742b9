"""The list that an administrator types, pastes or uploads, and the group that it joins."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Count, Q

from accounts.forms import VERBATIM
from accounts.models import User
from core.text import clean_title
from roster.lists.columns import MOST_ROWS, Reading, read_list
from roster.lists.files import LARGEST, read_file
from roster.lists.records import plain_lines, shortened
from roster.lists.rows import Order, Row, check_rows
from stats.groups.services import MOST_GROUPS, check_room, groups_of
from stats.models import LONGEST_GROUP_NAME, Group

MOST_IN_THE_MENU = 300


class ListForm(forms.Form):
    """Once cleaned it has `rows`, valid or not, so that one preview shows every fault."""

    names = forms.CharField(
        label="Names",
        required=False,
        strip=False,
        max_length=LARGEST,
        widget=forms.Textarea(VERBATIM | {"rows": 10, "wrap": "off", "dir": "ltr"}),
        help_text=(
            f"One name a line, or cells pasted from a spreadsheet, up to {MOST_ROWS}. Emails are "
            "optional. Other players see the names."
        ),
        error_messages={"max_length": f"A list may have at most {LARGEST:,} characters."},
    )
    file = forms.FileField(
        label="Or a CSV file",
        required=False,
        help_text="With a column called Name, or First name and Last name, and optionally Email.",
        error_messages={"empty": "That file is empty."},
    )
    order = forms.TypedChoiceField(
        label="Some names have two parts. How should they be read?",
        choices=Order.choices,
        coerce=Order,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
    group = forms.ModelChoiceField(
        Group.objects.all(),
        label="Put them in a group (optional)",
        required=False,
        error_messages={"invalid_choice": "That group no longer exists."},
    )
    new_group = forms.CharField(
        label="Or in a new group called",
        required=False,
        help_text="You will own it, and be one of its members.",
    )

    def __init__(self, *args: Any, by: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.by = by
        self.label_suffix = ""
        self.reading = Reading()
        self.rows: list[Row] = []
        self.asks_order = False
        del self.fields["names"].widget.attrs["maxlength"]  # It would cut a long paste silently.
        self.fields["group"].widget.choices = [("", "No group"), *_menu_of_groups(by)]

    @property
    def good_rows(self) -> list[Row]:
        return [row for row in self.rows if not row.problems]

    @property
    def bad_rows(self) -> list[Row]:
        return [row for row in self.rows if row.problems]

    def clean_new_group(self) -> str:
        if not (typed := self.cleaned_data["new_group"]):
            return ""
        return clean_title(typed, longest=LONGEST_GROUP_NAME)

    def clean(self) -> None:
        if "names" in self.errors or "file" in self.errors:
            return
        try:
            text, notes = self._text()
        except ValidationError as error:
            self.add_error("file", error)
            return
        try:
            self.reading = read_list(text)
        except ValidationError as error:
            self.add_error("names", error)
            return
        self.reading.notes[:0] = notes
        self.rows = check_rows(self.reading.entries, self.cleaned_data.get("order"))
        self._ask_order()

    def _text(self) -> tuple[str, list[str]]:
        if not (file := self.cleaned_data["file"]):
            return self.cleaned_data["names"], []
        text, notes = read_file(file.read(LARGEST + 1))
        if self.cleaned_data["names"].strip():
            notes.append("The file has replaced the names that were in the box.")
        # Into the box, where it can be corrected. An earlier list's order says nothing of this one.
        self.data = {**{key: self.data[key] for key in self.data}, "names": plain_lines(text)}
        if self.data.pop("seen", ""):
            self.data["order"] = self.cleaned_data["order"] = None
        return text, notes

    def _ask_order(self) -> None:
        parts = next((entry.parts for entry in self.reading.entries if len(entry.parts) > 1), None)
        if parts:
            self.asks_order = True
            self.fields["order"].widget.choices = [
                (order.value, f"{order.label}: “{shortened(order.name_from(parts))}”")
                for order in Order
            ]

    def check_group(self) -> None:
        """Not part of cleaning, since a repeat must be known before its own group is in its way."""
        group, name = self.cleaned_data.get("group"), self.cleaned_data.get("new_group")
        try:
            if group and name:
                raise ValidationError("Choose a group or name a new one, not both.")
            if name:
                _check_may_start(self.by, name)
            if group or name:
                members = group.memberships.count() if group else 1
                check_room(members=members, joining=len(self.good_rows))
        except ValidationError as error:
            self.add_error("new_group" if name else "group", error)


def _check_may_start(by: User, name: str) -> None:
    own = [group.name.casefold() for group in groups_of(by.player)]
    if name.casefold() in own:
        raise ValidationError("You have a group with that name. Choose it from the menu above.")
    if len(own) >= MOST_GROUPS:
        raise ValidationError(
            f"You are in {MOST_GROUPS} groups, which is the most. Leave one, or choose a group "
            "that exists."
        )


def _menu_of_groups(by: User) -> list[tuple[str, str]]:
    """The administrator's own, and the newest of the rest."""
    newest = Group.objects.order_by("-created_at").values("pk")[:MOST_IN_THE_MENU]
    groups = Group.objects.filter(Q(pk__in=newest) | Q(pk__in=groups_of(by.player).values("pk")))
    counted = groups.annotate(size=Count("memberships")).select_related("owner__user")
    return [
        (str(group.pk), f"{group.name} ({group.size}, owned by {group.owner.name})")
        for group in counted.order_by("name")
    ]
