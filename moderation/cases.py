"""Opening and closing cases.

The player who answers for a thing is locked before its case, as before their games.
"""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player
from accounts.services import lock_player
from games.models import Game, Standing
from moderation.audit import clean_words
from moderation.models import LONGEST_STATEMENT, Act, Case, Notice, Report, Topic
from moderation.subjects import Named, Subject, is_result, subject_of


def locked(game: Game) -> Game:
    """Return a finished game as it stands now, and keep it so until the transaction ends."""
    if game.player_id:
        lock_player(game.player_id)
    if fresh := Game.objects.select_related("player__user", "daily").filter(pk=game.pk).first():
        return fresh
    raise ValidationError("That game was deleted with its player's account.")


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
    """Return False if no case was open. Where something was done, those who reported are told."""
    case = case_about(subject).filter(closed_at=None).select_for_update().first()
    if case is None:
        return False
    case.closed_at, case.decision = timezone.now(), decision.label
    case.save(update_fields=["closed_at", "decision"])
    if decision in (Act.DISQUALIFY, Act.RENAME, Act.CLOSE_ROOM):
        reports = case.reports.filter(made_at__gte=case.opened_at, reporter__user__isnull=False)
        thanks = f"A moderator has acted on your report of a {case.get_topic_display().lower()}."
        Notice.objects.bulk_create(
            Notice(player_id=reporter, text=f"{thanks} Thank you.", good_news=True)
            for reporter in set(reports.values_list("reporter", flat=True))
        )
    return True


def tell(subject: Subject, text: str, *, good_news: bool = False) -> None:
    """Leave word for the subject's player. It replaces older word of the same game."""
    if subject.player is None:
        return
    if subject.game:
        Notice.objects.filter(game=subject.game).delete()
    Notice.objects.create(player=subject.player, game=subject.game, text=text, good_news=good_news)


def why_not_reportable(thing: Game | Named, reporter: Player | None) -> str | None:
    if isinstance(thing, Game):
        # A second attempt at a Daily is practice, but keeps a streak.
        if not is_result(thing) or (thing.practice and not thing.attempt):
            return "Only a win that counts for something, or a game in a race, can be reported."
        if thing.standing == Standing.DISQUALIFIED:
            return "This result is disqualified already."
    if reporter and subject_of(thing).player == reporter:
        return "You cannot report what is your own."
    return None


@transaction.atomic
def report(*, thing: Game | Named, reporter: Player, text: str) -> bool:
    """Return False if this player has reported it before, which reopens nothing."""
    if refusal := why_not_reportable(thing, reporter):
        raise ValidationError(refusal)
    text, subject = clean_words(text, longest=LONGEST_STATEMENT), subject_of(thing)
    name = "" if subject.topic == Topic.RESULT else subject.title
    if Report.objects.filter(case__in=case_about(subject), reporter=reporter, name=name).exists():
        return False
    case = open_case(subject)
    return Report.objects.get_or_create({"text": text}, case=case, reporter=reporter, name=name)[1]


def why_no_appeal(game: Game) -> str | None:
    if game.standing == Standing.COUNTED:
        return "This result stands, so there is nothing to appeal."
    if Case.objects.filter(game=game, appealed_at__isnull=False).exists():
        return "You have used your one appeal for this result."
    return None


@transaction.atomic
def appeal(*, game: Game, text: str) -> None:
    """Answer a hold or a disqualification, once for each game."""
    game = locked(game)
    if refusal := why_no_appeal(game):
        raise ValidationError(refusal)
    if not (text := clean_words(text, longest=LONGEST_STATEMENT)):
        raise ValidationError("Say why the result should stand.")
    case = open_case(subject_of(game))
    case.appeal, case.appealed_at = text, timezone.now()
    case.save(update_fields=["appeal", "appealed_at"])
    Notice.objects.filter(game=game).delete()
