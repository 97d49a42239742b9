"""What moderators do. Each action checks its power, and commits with its audit record.

An action that would change nothing raises `ValidationError` and logs nothing, so two moderators
at once leave one record. A moderator's own repeat of a rename, a suspension or a forfeit returns
as the first did; `admin.actions` sees to the others.
"""

import re
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.contrib.auth.models import Group as AuthGroup
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts import services as accounts
from accounts.models import Player, User
from accounts.services import lock_player
from games import services as games
from games.dealing import centre
from games.models import DailyBoard, Game, Standing, Style
from games.modes import Deal, first_open
from games.modes.daily import Daily
from games.visibility import daily_is_secret
from moderation import audit, cases, permissions, tournaments
from moderation.models import Act, Case
from moderation.subjects import Named, Subject, is_result, subject_of
from rooms import services as rooms
from rooms.models import Room
from stats import services as stats
from stats.groups import services as groups
from stats.models import Group
from tournaments.models import Tournament
from tournaments.modes import tournament_of


def _raced(by: User, game: Game) -> bool:
    return not by.is_superuser and game.entrants.filter(round__entrants__player__user=by).exists()


def _was_a_rival(by: User, game: Game) -> bool:
    return _raced(by, game) or tournaments.has_entered(by, tournament_of(game))


def _lock_result(game: Game, by: User) -> tuple[Game, Subject]:
    permissions.require(by, permissions.JUDGE)
    game = cases.locked(game)
    permissions.check_may_judge(by, game.player)
    if not is_result(game) or game.player is None:
        raise ValidationError(
            "Only one player's win can be judged, or their game in a race or on Same boards."
        )
    if _raced(by, game):
        raise ValidationError("You were in this race. Leave it to another moderator.")
    tournaments.check_has_not_entered(by, tournament_of(game))
    return game, subject_of(game)


def _decide(act: Act, subject: Subject, *, by: User, reason: str, detail: str = "") -> bool:
    """Log the action and close the subject's case. Return whether one was open."""
    audit.record(act, subject, by=by, reason=reason, detail=detail)
    return cases.close_case(subject, act)


@transaction.atomic
def clear_result(*, game: Game, by: User, reason: str) -> None:
    """Let a held or reported result stand."""
    game, subject = _lock_result(game, by)
    if game.standing == Standing.DISQUALIFIED:
        raise ValidationError("It is disqualified. To let it rank again, restore it.")
    was_held = stats.set_standing(game=game, standing=Standing.COUNTED)
    if not (_decide(Act.CLEAR, subject, by=by, reason=reason) or was_held):
        raise ValidationError("It is neither held nor reported.")
    if was_held:
        cases.tell(subject, f"Your {subject.title} was cleared, and now counts.", good_news=True)


@transaction.atomic
def clear_case(*, case: Case, by: User, reason: str) -> None:
    """Close a case with nothing found, even if what it is about has gone."""
    if case.game:
        clear_result(game=case.game, by=by, reason=reason)
        return
    permissions.require(by, permissions.JUDGE)
    permissions.check_may_judge(by, case.player)
    if not _decide(Act.CLEAR, subject_of(case), by=by, reason=reason):
        raise ValidationError("The case is closed already.")


@transaction.atomic
def disqualify(*, game: Game, by: User, reason: str) -> None:
    game, subject = _lock_result(game, by)
    if not stats.set_standing(game=game, standing=Standing.DISQUALIFIED):
        raise ValidationError("It is disqualified already.")
    _decide(Act.DISQUALIFY, subject, by=by, reason=reason)
    cases.tell(subject, f"A moderator disqualified your {subject.title}. {cases.because(reason)}")


@transaction.atomic
def uphold(*, game: Game, by: User, reason: str) -> None:
    """Turn down the appeal against a disqualification."""
    game, subject = _lock_result(game, by)
    if game.standing != Standing.DISQUALIFIED:
        raise ValidationError("It is not disqualified.")
    if not _decide(Act.UPHOLD, subject, by=by, reason=reason):
        raise ValidationError("No appeal is waiting.")
    cases.tell(
        subject,
        f"After your appeal, your {subject.title} stays disqualified. {cases.because(reason)}",
    )


@transaction.atomic
def restore(*, game: Game, by: User, reason: str) -> None:
    game, subject = _lock_result(game, by)
    if game.standing != Standing.DISQUALIFIED:
        raise ValidationError("It is not disqualified.")
    stats.set_standing(game=game, standing=Standing.COUNTED)
    _decide(Act.RESTORE, subject, by=by, reason=reason)
    cases.tell(
        subject, f"Your {subject.title} was restored, with all that it earned.", good_news=True
    )


@transaction.atomic
def rename(*, thing: Named, name: str = "", by: User, reason: str) -> None:
    """Rename a player, a group, a room or a tournament. Without a name, it gets a plain one."""
    permissions.require(by, permissions.RENAME)
    cases.lock_named(thing)
    before = subject_of(thing)
    if isinstance(thing, User):
        permissions.check_may_manage(by, thing)
    permissions.check_may_judge(by, before.player)
    noun = "player" if isinstance(thing, User) else before.topic
    repeated = audit.just_recorded(Act.RENAME, before, by=by, reason=reason)
    if repeated and not name and re.fullmatch(rf"{noun.title()} \d{{6}}", before.title):
        return
    name = name or f"{noun.title()} {100_000 + secrets.randbelow(900_000)}"
    if isinstance(thing, User):
        accounts.rename(user=thing, name=name)
    elif isinstance(thing, Group):
        groups.rename_group(group=thing, name=name)
    elif isinstance(thing, Tournament):
        tournaments.rename(tournament=thing, name=name)
    else:
        rooms.rename_room(room=thing, name=name)
    if (after := subject_of(thing)).title == before.title:
        if repeated:
            return
        raise ValidationError("That is the name already.")
    change = f"from “{before.title}” to “{after.title}”"
    _decide(Act.RENAME, before, by=by, reason=reason, detail=change)
    news, link = f"A moderator renamed your {noun} {change}.", ""
    if isinstance(thing, User):
        news = f"A moderator changed your name {change}. Sign in with the new one from now on."
    elif isinstance(thing, Tournament):  # The link says which, so the old name need not stay.
        news = f"A moderator renamed your tournament to “{after.title}”."
        link = tournaments.organisers_link(thing)
    cases.tell(before, f"{news} {cases.because(reason)}", link=link)


@transaction.atomic
def suspend(
    *, user: User, term: timedelta | None, by: User, reason: str, over: Sequence[Subject] = ()
) -> None:
    """Suspend for a time from now, or for good with None, and decide the cases that it is over.

    `over` holds the results, names and rooms of theirs that the moderator acted from.
    """
    permissions.require(by, permissions.SUSPEND)
    permissions.check_may_manage(by, user)
    if user == by:
        raise ValidationError("You cannot suspend yourself.")
    cases.lock_named(user)
    subject = subject_of(user)
    theirs = [each for each in over if not (each.game and _was_a_rival(by, each.game))]
    closed = [each for each in theirs if cases.close_by_suspension(each)]
    earlier = audit.just_recorded(Act.SUSPEND, subject, by=by, reason=reason)
    if earlier and _has_term(user, term, since=earlier.at) and not closed:
        return
    until = (timezone.now() + term).replace(second=0, microsecond=0) if term else None
    changed = accounts.suspend(user=user, until=until, reason=audit.clean_reason(reason))
    if not (changed or closed):
        raise ValidationError("They are suspended on those terms already.")
    detail = f"until {timezone.localtime(until):%Y-%m-%d %H:%M %Z}" if until else "for good"
    audit.record(Act.SUSPEND, subject, by=by, reason=reason, detail=detail)


def _has_term(user: User, term: timedelta | None, *, since: datetime) -> bool:
    if term is None or user.suspended_until is None:
        return user.suspended_for_good
    return abs(since + term - user.suspended_until) < timedelta(minutes=2)  # It was rounded down.


@transaction.atomic
def lift(*, user: User, by: User, reason: str) -> None:
    permissions.require(by, permissions.SUSPEND)
    permissions.check_may_manage(by, user)
    if not accounts.lift(user=user):
        raise ValidationError("They are not suspended.")
    audit.record(Act.LIFT, subject_of(user), by=by, reason=reason)
    cases.note_suspension_lifted(user.player)


@transaction.atomic
def close_room(*, room: Room, by: User, reason: str) -> None:
    permissions.require(by, permissions.CLOSE_ROOM)
    subject = subject_of(room)
    permissions.check_may_judge(by, subject.player)
    if not rooms.close_room(room=room):
        raise ValidationError("It is closed already.")
    _decide(Act.CLOSE_ROOM, subject, by=by, reason=reason)
    cases.tell(subject, f"A moderator closed your room “{subject.title}”. {cases.because(reason)}")


@transaction.atomic
def set_voided(*, daily: DailyBoard, voided: bool, by: User, reason: str) -> None:
    permissions.require(by, permissions.VOID_DAILY)
    if not stats.set_voided(daily=daily, voided=voided):
        raise ValidationError("It is void already." if voided else "It is not void.")
    audit.record(Act.VOID if voided else Act.UNVOID, subject_of(daily), by=by, reason=reason)


@transaction.atomic
def forfeit(*, daily: DailyBoard, by: User) -> None:
    """Give up one's own first attempt, begun or not, which ends the Daily's secret."""
    permissions.require(by, permissions.REVIEW)
    player = Player.objects.select_related("user").get(user=by)
    lock_player(player.pk)
    reason = "To review its games."
    if not daily_is_secret(daily, player):
        if audit.just_recorded(Act.FORFEIT, subject_of(daily), by=by, reason=reason):
            return
        raise ValidationError("This Daily is no secret from you, so there is nothing to forfeit.")
    board = daily.board
    # It has no slot, so forfeiting yesterday's board after midnight replaces no game of today's.
    deal = Deal(
        mode=Daily.key,
        board=board,
        opening=first_open(centre(board.width, board.height)),
        level=daily.level,
        style=Style.NO_GUESS,
        daily=daily,
    )
    begun = Game.objects.filter(daily=daily, player=player, attempt=1).first()
    games.abandon(game_id=(begun or games.start_game(player=player, deal=deal)).pk)
    audit.record(Act.FORFEIT, subject_of(daily), by=by, reason=reason)


@transaction.atomic
def set_moderator(*, user: User, moderator: bool, by: User, reason: str) -> None:
    permissions.require(by, permissions.APPOINT)
    user = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    group = AuthGroup.objects.get(name=permissions.MODERATORS)
    if user.is_superuser:
        raise ValidationError("An administrator has every power already.")
    if (user.is_staff and user.groups.contains(group)) == moderator:
        raise ValidationError(f"They are {'already' if moderator else 'not'} a moderator.")
    (user.groups.add if moderator else user.groups.remove)(group)
    User.objects.filter(pk=user.pk).update(is_staff=moderator)
    audit.record(Act.APPOINT if moderator else Act.DISMISS, subject_of(user), by=by, reason=reason)
