"""What moderators do to tournaments. As in `services`, each commits with its audit record."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Replace

from accounts.models import Player, User
from core.refusals import Refusal
from moderation import audit, cases, permissions
from moderation.models import Act, Case, Notice, Topic
from moderation.subjects import Subject, subject_of
from tournaments import rulings
from tournaments.hooks import Action
from tournaments.models import State, Tournament
from tournaments.series import services as series

DEFAULT_SERIES = Subject("series", "default", "The site's weekly tournament")
_ACTS = {"cancel": Act.CANCEL_TOURNAMENT, "remove": Act.REMOVE_ENTRANT, "readmit": Act.READMIT}


def has_entered(by: User, tournament: Tournament | None) -> bool:
    """An administrator is never held back, since a small site may have nobody else to ask."""
    if by.is_superuser or tournament is None:
        return False
    return tournament.entrants.filter(player__user=by).exists()


def check_has_not_entered(by: User, tournament: Tournament | None) -> None:
    if has_entered(by, tournament):
        raise ValidationError(
            "You have entered this tournament. Leave it to another moderator or an administrator."
        )


def record_staff_action(
    action: Action, *, tournament: Tournament, by: Player, entrant: Player | None
) -> None:
    """Hold what staff do on a site-wide tournament's own pages to a moderator's rules."""
    if by.user is None:
        raise Refusal("forbidden", "Only the staff run a site-wide tournament.")
    try:
        if entrant or tournament.state is not State.UPCOMING:
            check_has_not_entered(by.user, tournament)
        permissions.check_may_judge(by.user, entrant)
    except ValidationError as error:
        raise Refusal("not_allowed", error.messages[0]) from None
    subject = replace(subject_of(tournament), player=entrant)
    audit.record(_ACTS[action], subject, by=by.user, reason="As an organiser of the tournament.")


def organisers_link(tournament: Tournament) -> str:
    """Not the entrants' link, or their next notice would replace a moderator's reason."""
    return f"{tournament.get_absolute_url()}#main"


def rename(*, tournament: Tournament, name: str) -> None:
    """Rename it with its namesakes, in notices too, and close the cases about the others."""
    old, renamed = tournament.name, rulings.namesakes(tournament)
    rulings.rename(tournaments=renamed, name=name)
    links = [link for each in renamed for link in (each.get_absolute_url(), organisers_link(each))]
    reworded = Replace("text", Value(f"“{old}”"), Value(f"“{tournament}”"))
    Notice.objects.filter(link__in=links).update(text=reworded)
    others = [str(each.pk) for each in renamed if each != tournament]
    for case in Case.objects.filter(topic=Topic.TOURNAMENT, subject_id__in=others, closed_at=None):
        cases.close_case(subject_of(case), Act.RENAME)


@transaction.atomic
def set_voided(*, tournament: Tournament, voided: bool, by: User, reason: str) -> None:
    permissions.require(by, permissions.VOID_TOURNAMENT)
    cases.lock_named(tournament)
    subject = subject_of(tournament)
    permissions.check_may_judge(by, subject.player)
    check_has_not_entered(by, tournament)
    if voided and tournament.cancelled:
        raise ValidationError("It was cancelled, so it has no result to void.")
    if not rulings.set_voided(tournament=tournament, voided=voided):
        raise ValidationError("It is void already." if voided else "It is not void.")
    act = Act.VOID_TOURNAMENT if voided else Act.UNVOID_TOURNAMENT
    audit.record(act, subject, by=by, reason=reason)
    news = f"A moderator {'voided' if voided else 'reinstated'} your tournament “{tournament}”."
    link = organisers_link(tournament)
    cases.tell(subject, f"{news} {cases.because(reason)}", good_news=not voided, link=link)


@transaction.atomic
def set_default(*, on: bool, by: User) -> None:
    """Switch the site's weekly tournament. A repeat changes and logs nothing."""
    permissions.require(by, permissions.ADMINISTER)
    if series.set_default(on=on):
        reason = f"Switched {'on' if on else 'off'}."
        audit.record(Act.EDIT_SITE, DEFAULT_SERIES, by=by, reason=reason)
