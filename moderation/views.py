"""Reports and appeals, and the one button that moderators use outside a list."""

from typing import cast
from uuid import UUID

from django.contrib import messages
from django.contrib.admin.views.decorators import staff_member_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.forms import bound
from accounts.models import Player, User
from accounts.redirects import return_path
from accounts.visitors import ensure_player, player_of, visitor_of
from core.addresses import client_address
from core.ratelimits import allow
from core.refusals import Refusal
from games import days
from games.models import DailyBoard, Game, Standing
from games.views.access import visible_game
from games.visibility import Sight, sight
from moderation import cases, services
from moderation.forms import AppealForm, ReportForm
from moderation.models import Act, AuditRecord, Case, Check, Topic
from moderation.subjects import Named, subject_of
from rooms.codes import find_room
from rooms.models import Kind, Round
from stats.groups.services import groups_of
from stats.models import UNRANKED, Placing
from stats.templatetags.stats import profile_url
from stats.view_helpers import explains_refusals
from tournaments.access import takes_part
from tournaments.modes import tournament_of
from tournaments.view_helpers import tournament_for

REPORTS_AN_HOUR = 10
# A guest can become another at will, so guests share a limit with their address.
GUEST_REPORTS_AN_HOUR = 20
HOUR = 3600


def _within_limits(request: HttpRequest) -> bool:
    visitor = visitor_of(request)
    return allow("report", visitor.key, limit=REPORTS_AN_HOUR, seconds=HOUR) and (
        not visitor.is_guest
        or allow("guest-report", client_address(request), limit=GUEST_REPORTS_AN_HOUR, seconds=HOUR)
    )


def _report(
    request: HttpRequest, thing: Game | Named, *, back: str, title: str = ""
) -> HttpResponse:
    form, status = ReportForm(bound(request)), 200
    refusal = cases.why_not_reportable(thing, player_of(request))
    if not refusal and form.is_valid():
        text = form.cleaned_data["text"]
        is_repeat = cases.just_reported(thing=thing, reporter=player_of(request), text=text)
        if is_repeat or _within_limits(request):
            reporter = ensure_player(visitor_of(request))
            new = cases.report(thing=thing, reporter=reporter, text=text)
            thanks = "Thank you. A moderator will look at it."
            messages.success(request, thanks if new else "You have reported this already.")
            return HttpResponseRedirect(back)
        form.add_error(None, "That is too many reports for one hour. Send this one later.")
        status = 429
    subject = subject_of(thing)
    context = {
        "form": form,
        "subject": subject,
        "title": title or subject.title,
        "topic": Topic(subject.topic).label.lower(),
        "refusal": refusal,
        "back": back,
    }
    return render(request, "moderation/report.html", context, status=status)


def report_game(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game, seen = visible_game(request, game_id, needs=Sight.NOTHING)
    if seen > Sight.NOTHING:
        return _report(request, game, back=game.get_absolute_url())
    player = player_of(request)
    if (tournament := tournament_of(game)) and takes_part(player, tournament):
        return _report(request, game, back=tournament.get_absolute_url())
    races = Round.objects.filter(kind=Kind.RACE, entrants__game=game).exclude(ended_at=None)
    if not (player and races.filter(entrants__player=player).exists()):
        raise PermissionDenied(
            "You can report a result that you can see, or a rival's in a race or a tournament."
        )
    return _report(request, game, back=reverse("rooms:lobby"))


def report_row(request: HttpRequest, board: str, player_id: int) -> HttpResponse:
    """Report the game behind a leaderboard's row, without learning anything of that game."""
    if "\0" in board:
        raise Http404
    rows = Placing.objects.filter(score__lt=UNRANKED).select_related("game__player__user")
    row = get_object_or_404(rows, board=board, player=get_object_or_404(Player, pk=player_id))
    back = return_path(request) or reverse("stats:leaderboards")
    return _report(request, row.game, back=back, title="their result on this leaderboard")


def report_player(request: HttpRequest, name: str) -> HttpResponse:
    user = get_object_or_404(User.objects.named(name))
    return _report(request, user, back=profile_url(user.username))


def report_group(request: HttpRequest, group_id: UUID) -> HttpResponse:
    group = get_object_or_404(groups_of(player_of(request)), pk=group_id)
    return _report(request, group, back=group.get_absolute_url())


def report_room(request: HttpRequest, code: str) -> HttpResponse:
    try:  # Through the rooms' own throttle, since an answer here would confirm a guessed code.
        room = find_room(code, address=client_address(request))
    except Refusal as refusal:
        if refusal.code == "too_fast":
            return render(request, "429.html", status=429)
        raise Http404 from None
    return _report(request, room, back=room.get_absolute_url())


@explains_refusals
def report_tournament(request: HttpRequest, code: str) -> HttpResponse:
    """It is found as its own page is, so this confirms no guessed code and names no group's."""
    tournament = tournament_for(request, code)
    return _report(request, tournament, back=tournament.get_absolute_url())


def _own_game(request: HttpRequest, game_id: UUID) -> Game:
    game = get_object_or_404(Game, pk=game_id)
    if game.player is None or game.player != player_of(request):
        raise PermissionDenied("Only a game's own player can see its review. Are you signed in?")
    return game


@never_cache
def appeal(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Where a result stands and why, with the form while the one appeal is unspent."""
    game, form = _own_game(request, game_id), AppealForm(bound(request))
    if form.is_valid():
        try:
            cases.appeal(game=game, text=form.cleaned_data["text"])
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        else:
            messages.success(request, "Your appeal is in the queue. You will be told the outcome.")
        return redirect("moderation:appeal", game.pk)
    rulings = AuditRecord.objects.filter(game=game, act__in=(Act.DISQUALIFY, Act.UPHOLD))
    released = sight(game.player, game) is Sight.EVERYTHING
    context = {
        "game": game,
        "title": subject_of(game).title,
        "form": form,
        "case": Case.objects.filter(game=game).first(),
        "check": Check.objects.filter(game=game).first() if released else None,
        "secret_until": None if released else game.rules.secret_until,
        "rulings": rulings.order_by("at") if game.standing == Standing.DISQUALIFIED else (),
        "no_appeal": cases.why_no_appeal(game),
    }
    return render(request, "moderation/appeal.html", context)


@never_cache
def standing(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """The result screen asks this until the check is done."""
    game = _own_game(request, game_id)
    return render(request, "moderation/_result_notice.html", {"game": game, "asked_again": True})


@require_POST
@staff_member_required
def forfeit(request: HttpRequest, daily_id: int) -> HttpResponse:
    daily = get_object_or_404(DailyBoard, pk=daily_id, date__lte=days.today())
    try:
        services.forfeit(daily=daily, by=cast(User, request.user))
    except ValidationError as error:
        messages.warning(request, " ".join(error.messages))
    else:
        messages.success(request, f"You have forfeited the {daily}, and can review its games.")
    return HttpResponseRedirect(return_path(request) or reverse("admin:index"))


def admin_logout(request: HttpRequest) -> HttpResponse:
    """Hand the request on to the site's own way out, a POST as a POST."""
    return redirect("account_logout", preserve_request=True)
