"""What an administrator types to make an invitation."""

from typing import Any

from django import forms
from django.db.models import Q

from accounts.models import User
from core.text import JOINERS, clean_title, tidy_title
from invitations.models import LONGEST_NOTE, MOST_DAYS, MOST_USES
from stats.groups.services import MOST_MEMBERS
from stats.models import Group

MOST_GROUPS_OFFERED = 500


class NoteField(forms.CharField):
    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        is_blank = not tidy_title(text).strip(f"{JOINERS} ")
        return "" if is_blank else clean_title(text, longest=LONGEST_NOTE)


class InvitationForm(forms.Form):
    note = NoteField(
        widget=forms.TextInput({"maxlength": LONGEST_NOTE, "autofocus": True}),
        help_text="Whom it is for. Moderators can read it, and so can those who use the link.",
        error_messages={"required": "Say whom it is for."},
    )
    uses = forms.IntegerField(
        min_value=1, max_value=MOST_USES, initial=1, help_text="How many accounts it can make."
    )
    days = forms.IntegerField(
        min_value=1, max_value=MOST_DAYS, initial=14, help_text="How long it lasts, from now."
    )
    group = forms.ModelChoiceField(
        Group.objects.all(),
        label="Group (optional)",
        required=False,
        help_text=f"Each newcomer joins it, until it has {MOST_MEMBERS} members.",
        error_messages={"invalid_choice": "That group has been deleted. Choose another, or none."},
    )

    def __init__(self, *args: Any, by: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        # On an open site anybody can make groups, so there may be too many for one menu.
        groups = Group.objects.alias(is_own=Q(owner__user=by)).select_related("owner__user")
        offered = groups.order_by("-is_own", "-created_at")[:MOST_GROUPS_OFFERED]
        self.fields["group"].widget.choices = [
            ("", "None"),
            *(
                (group.pk, f"{group.name} (owned by {group.owner.name})")
                for group in sorted(offered, key=lambda group: group.name.casefold())
            ),
        ]
