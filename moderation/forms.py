"""What players and moderators type."""

from datetime import timedelta
from typing import Any

from django import forms

from accounts.repeats import new_form_id
from moderation.audit import clean_words
from moderation.models import LONGEST_REASON, LONGEST_STATEMENT

FOR_GOOD = "for-good"
TERMS = {
    "1h": ("An hour", timedelta(hours=1)),
    "1d": ("A day", timedelta(days=1)),
    "3d": ("Three days", timedelta(days=3)),
    "7d": ("A week", timedelta(days=7)),
    "30d": ("30 days", timedelta(days=30)),
    "90d": ("90 days", timedelta(days=90)),
    "365d": ("A year", timedelta(days=365)),
    FOR_GOOD: ("For good", None),
}


class WordsField(forms.CharField):
    def __init__(self, *, longest: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": 3, "maxlength": longest}), **options)
        self.longest = longest

    def to_python(self, value: Any) -> str:
        return clean_words(super().to_python(value) or "", longest=self.longest)


class FormIdField(forms.CharField):
    """Random for each page that is drawn, so that a form which is sent twice can be known."""

    def __init__(self) -> None:
        super().__init__(widget=forms.HiddenInput, initial=new_form_id, required=False)

    def to_python(self, value: Any) -> str:
        return super().to_python(value) or new_form_id()


class PlainForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class ReportForm(PlainForm):
    text = WordsField(
        label="What is wrong? (optional)",
        longest=LONGEST_STATEMENT,
        required=False,
        help_text="Only moderators read this, and only they learn who reported.",
    )


class AppealForm(PlainForm):
    text = WordsField(
        label="Why should the result stand?",
        longest=LONGEST_STATEMENT,
        help_text="Say how you played, and on what. A link to a video of your play helps.",
        error_messages={"required": "Say why the result should stand."},
    )


class ReasonForm(PlainForm):
    reason = WordsField(
        longest=LONGEST_REASON,
        help_text="It goes in the audit log, and the player may read it.",
        error_messages={"required": "Give a reason."},
    )


class RenameForm(ReasonForm):
    name = forms.CharField(
        label="New name", required=False, help_text="Leave it empty for a plain, numbered name."
    )
    field_order = ["name"]


class SuspendForm(ReasonForm):
    term = forms.ChoiceField(
        label="For how long?",
        choices=[(key, label) for key, (label, _) in TERMS.items()],
        initial="7d",
    )
    field_order = ["term"]

    def clean_term(self) -> timedelta | None:
        return TERMS[self.cleaned_data["term"]][1]
