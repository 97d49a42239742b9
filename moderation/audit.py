"""Writing the audit log."""

import unicodedata
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import connection

from accounts.models import User
from accounts.names.lookalikes import name_key
from accounts.repeats import just_now
from core.text import BYTE_ORDER_MARK, JOINERS, normalized
from moderation.models import LONGEST_REASON, Act, AuditRecord
from moderation.subjects import Subject

AUTOMATIC = "Fair-play check"


def clean_words(text: str, *, longest: int) -> str:
    """Return a few lines that someone typed, tidied, or say what is wrong with them."""
    lines = normalized("NFC", text.replace(BYTE_ORDER_MARK, "")).splitlines()
    words = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    if len(words) > longest:
        raise ValidationError(f"Use at most {longest:,} characters; this has {len(words):,}.")
    for character in words:
        if unicodedata.category(character) in {"Cc", "Cs"} and character != "\n":
            raise ValidationError(f"Remove the control character U+{ord(character):04X}.")
    return words if words.strip(f"{JOINERS}\u200b\u2060 \n") else ""


def clean_reason(text: str) -> str:
    if not (reason := clean_words(text, longest=LONGEST_REASON)):
        raise ValidationError("Give a reason.")
    return reason


def record(act: Act, subject: Subject, *, by: User | None, reason: str, detail: str = "") -> None:
    """Log an action inside its transaction. A bad reason raises, and so undoes the action."""
    record_each(act, [subject], by=by, reason=reason, detail=detail)


def record_each(
    act: Act, subjects: Iterable[Subject], *, by: User | None, reason: str, detail: str = ""
) -> None:
    """As `record` for each subject, in one statement."""
    if not connection.in_atomic_block:
        raise RuntimeError("An audit record commits with its action.")
    reason = clean_reason(reason)
    AuditRecord.objects.bulk_create(
        AuditRecord(
            act=act,
            moderator=by,
            moderator_name=by.username if by else AUTOMATIC,
            player=subject.player,
            player_name=(name := subject.player.name if subject.player else ""),
            player_key=name_key(name),
            game=subject.game,
            subject=subject.key,
            title=subject.title,
            detail=detail,
            reason=reason,
        )
        for subject in subjects
    )


def just_recorded(act: Act, subject: Subject, *, by: User, reason: str) -> AuditRecord | None:
    """Return the record of an action that this one repeats, as after a double click.

    That is the last thing done to the subject, just now, by this moderator, for this reason.
    """
    last = AuditRecord.objects.filter(subject=subject.key).order_by("-pk").first()
    same = last and (last.act, last.moderator_id, last.reason) == (act, by.pk, clean_reason(reason))
    return last if last and same and just_now(last.at) else None
