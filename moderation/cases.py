"""Opening and closing cases.

The player who answers for a thing is locked before its case, as before their games.
"""

from typing import Any

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player, User
from accounts.repeats import just_now
from accounts.services import lock_player
from games.models import Game, Standing
from moderation.audit import clean_reason, clean_words
from moderation.models import LONGEST_STATEMENT, Act, Case, Notice, Report, Topic
from moderation.subjects import Named, Subject, is_result, subject_of
from tournaments import rulings
from tournaments.models import Tournament


def locked(game: Game) -> Game:
    """Return a finished game as it stands now, and keep it so until the transaction ends."""
    if game.player_id:
        lock_player(game.player_id)
    if fresh := Game.objects.select_related("player__user", "daily").filter(pk=game.pk).first():
        return fresh
    raise ValidationError("That game was deleted with its player's account.")


def lock_named(thing: Named) -> None:
    """Bring a thing up to date, and keep it so. A rename may just have been committed."""
    if isinstance(thing, User):
        lock_player(thing.player.pk)
    elif isinstance(thing, Tournament):
        rulings.lock(thing)
    else:
        rows: QuerySet[Any] = type(thing).objects.all()
        rows.select_for_update(no_key=True).filter(pk=thing.pk).exists()
    try:
        thing.refresh_from_db()
    except ObjectDoesNotExist:
        raise ValidationError("It no longer exists.") from None


def case_about(subject: Subject) -> QuerySet[Case]:
    return Case.objects.filter(topic=subject.topic, subject_id=subject.id)


def open_case(subject: Subject) -> Case:
    """Put a thing in the queue. One that is waiting already keeps its place."""
    if subject.player:
        lock_player(subject.player.pk)
    facts = {"title": subject.title, "player": subject.player, "game": subject.game}
    case, _ = Case.objects.update_or_create(facts, topic=subject.topic, subject_id=subject.id)
    if not case.is_open:
        case.opened_at, case.closed_at, case.decision = timezone.now(), None, ""
        case.save(update_fields=["opened_at", "closed_at", "decision"])
    return case


def close_case(subject: Subject, decision: Act) -> bool:
    """Make this the case's decision, over any earlier one. Return False if no case was open.

    Where something was done, those who reported are told.
    """
    case = case_about(subject).select_for_update().first()
    if case is None:
        return False
    was_open = case.is_open
    case.closed_at, case.decision = timezone.now(), decision.label
    case.save(update_fields=["closed_at", "decision"])
    if decision in (Act.DISQUALIFY, Act.RENAME, Act.CLOSE_ROOM, Act.SUSPEND):
        _thank_reporters(case)
    return was_open


def _thank_reporters(case: Case) -> None:
    reports = case.reports.filter(
        made_at__gte=case.opened_at, reporter__user__isnull=False, thanked=False
    )
    thanks = f"A moderator has acted on your report of a {case.get_topic_display().lower()}."
    Notice.objects.bulk_create(
        Notice(player_id=reporter, text=f"{thanks} Thank you.", good_news=True)
        for reporter in set(reports.values_list("reporter", flat=True))
    )
    reports.update(thanked=True)


def needs_a_ruling(case: Case) -> bool:
    """Say whether a held result or an appeal waits, which only a ruling on the result ends."""
    return case.is_open and case.game is not None and case.game.standing != Standing.COUNTED


def close_by_suspension(subject: Subject) -> bool:
    """Answer the reports that a player was suspended over. Return whether that closed the case."""
    case = case_about(subject).select_for_update().first()
    if case is None or not (case.is_open or case.decision in (Act.CLEAR.label, Act.LIFT.label)):
        return False  # What it reads, such as "Disqualified", is still true.
    if needs_a_ruling(case):
        _thank_reporters(case)
        return False
    return close_case(subject, Act.SUSPEND)


def note_suspension_lifted(player: Player) -> None:
    decided = player.cases.filter(decision=Act.SUSPEND.label)
    decided.update(decision=Act.LIFT.label, closed_at=timezone.now())


def because(reason: str) -> str:
    return f"Reason: {clean_reason(reason)}"


def tell(subject: Subject, text: str, *, good_news: bool = False, link: str = "") -> None:
    """Leave word for the subject's player. It replaces older word of the same game."""
    if subject.player is None:
        return
    if subject.game:
        Notice.objects.filter(game=subject.game).delete()
    Notice.objects.create(
        player=subject.player, game=subject.game, text=text, good_news=good_news, link=link
    )


def why_not_reportable(thing: Game | Named, reporter: Player | None) -> str | None:
    if isinstance(thing, Game):
        # A second attempt at a Daily is practice, but keeps a streak.
        if not is_result(thing) or (thing.practice and not thing.attempt):
            return (
                "Only a win that counts for something, or a game in a race or on Same boards, "
                "can be reported."
            )
        if thing.standing == Standing.DISQUALIFIED:
            return "This result is disqualified already."
    if reporter and subject_of(thing).player == reporter:
        return "You cannot report what is your own."
    return None


def just_reported(*, thing: Game | Named, reporter: Player | None, text: str) -> bool:
    """Say whether this very report has just arrived, as after a double click."""
    if reporter is None:
        return False
    same = reporter.reports.filter(case__in=case_about(subject_of(thing)), text=text)
    return any(map(just_now, same.values_list("made_at", flat=True)))


@transaction.atomic
def report(*, thing: Game | Named, reporter: Player, text: str) -> bool:
    """Return False if this player has reported it before, which reopens nothing.

    A repeat of the report that they have just made gets that one's answer.
    """
    if refusal := why_not_reportable(thing, reporter):
        raise ValidationError(refusal)
    text, subject = clean_words(text, longest=LONGEST_STATEMENT), subject_of(thing)
    name = "" if subject.topic == Topic.RESULT else subject.title
    own = Report.objects.filter(case__in=case_about(subject), reporter=reporter, name=name)
    if not own.exists():
        case = open_case(subject)
        Report.objects.get_or_create({"text": text}, case=case, reporter=reporter, name=name)
    return just_reported(thing=thing, reporter=reporter, text=text)


def why_no_appeal(game: Game) -> str | None:
    if game.standing == Standing.COUNTED:
        return "This result stands, so there is nothing to appeal."
    if Case.objects.filter(game=game, appealed_at__isnull=False).exists():
        return "You have used your one appeal for this result."
    return None


@transaction.atomic
def appeal(*, game: Game, text: str) -> None:
    """Answer a hold or a disqualification, once for each game. A repeat changes nothing."""
    game, text = locked(game), clean_words(text, longest=LONGEST_STATEMENT)
    same = Case.objects.filter(game=game, appeal=text).first()
    if same and just_now(same.appealed_at):
        return
    if refusal := why_no_appeal(game):
        raise ValidationError(refusal)
    if not text:
        raise ValidationError("Say why the result should stand.")
    case = open_case(subject_of(game))
    case.appeal, case.appealed_at = text, timezone.now()
    case.save(update_fields=["appeal", "appealed_at"])
    Notice.objects.filter(game=game).delete()
