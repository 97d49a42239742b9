"""An organiser's pages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import Player
from accounts.names.lookalikes import name_key
from accounts.names.rules import LONGEST_TYPED
from core.ratelimits import allow
from core.refusals import Refusal, choice_field, quoted
from core.text import is_id
from stats.view_helpers import STATUSES, account_of
from tournaments import entering
from tournaments.access import may_organise
from tournaments.models import Tournament
from tournaments.organising import limits, services, zones
from tournaments.organising.forms import TournamentForm
from tournaments.view_helpers import form_page, tournament_for

ENTRANTS_ON_A_PAGE = 50
REMOVALS_A_MINUTE = 120
FIELD_OF_REFUSAL = {"renamed": "name", "overlaps": "at"}


def _organised(request: HttpRequest, code: str) -> tuple[Tournament, Player]:
    tournament, viewer = tournament_for(request, code), account_of(request)
    if viewer is None or not may_organise(viewer, tournament):
        raise Refusal("forbidden", services.ONLY_THE_ORGANISER)
    return tournament, viewer


def _form_page(
    request: HttpRequest,
    form: TournamentForm,
    tournament: Tournament | None = None,
    refusal: Refusal | None = None,
) -> HttpResponse:
    if refusal:
        form.add_error(FIELD_OF_REFUSAL.get(refusal.code), refusal.message)
    context = {"form": form, "tournament": tournament, "limits": limits, "renamed": zones.RENAMED}
    status = STATUSES.get(refusal.code, 200) if refusal else 200
    return render(request, "tournaments/organising/form.html", context, status=status)


@form_page
def new(request: HttpRequest) -> HttpResponse:
    if (player := account_of(request)) is None:
        raise Refusal("forbidden", "Sign in to make a tournament.")
    sent = request.POST if request.method == "POST" else None
    form = TournamentForm(sent, by=player, group=request.GET.get("group", ""))
    if not form.is_valid():
        return _form_page(request, form)
    audience, group = form.audience_and_group
    try:
        return redirect(services.create(plan=form.plan, audience=audience, group=group, by=player))
    except Refusal as refusal:
        return _form_page(request, form, refusal=refusal)


@form_page
def edit(request: HttpRequest, code: str) -> HttpResponse:
    tournament, player = _organised(request, code)
    sent = request.POST.copy() if request.method == "POST" else None
    form = TournamentForm(sent, by=player, tournament=tournament)
    if sent is None:
        try:
            services.check_may_edit(tournament)
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect(tournament)
    if sent is None or not form.is_valid():
        return _form_page(request, form, tournament)
    seen = form.cleaned_data["name_seen"]
    try:
        saved = services.edit(tournament=tournament, plan=form.plan, name_seen=seen, by=player)
    except Refusal as refusal:
        if refusal.code == "renamed":
            sent["name_seen"] = tournament.name
        return _form_page(request, form, tournament, refusal)
    kept = f" It was renamed “{saved}” meanwhile, and keeps that name."
    messages.success(request, "Saved." + (kept if saved.name != form.plan.name else ""))
    return redirect(saved)


@form_page
def cancel(request: HttpRequest, code: str) -> HttpResponse:
    tournament, player = _organised(request, code)
    if request.method != "POST":
        if not tournament.is_open:
            return redirect(tournament)
        context = {"tournament": tournament, "entrants": tournament.entrants.filter(removed=False)}
        return render(request, "tournaments/organising/cancel.html", context)
    try:
        services.cancel(tournament=tournament, by=player, stop_series="stop" in request.POST)
    except Refusal as refusal:
        messages.error(request, refusal.message)
    return redirect(tournament)


def _remove_or_let_back(request: HttpRequest, tournament: Tournament, by: Player) -> None:
    removed = choice_field(request.POST, "do", ("remove", "restore")) == "remove"
    typed = request.POST.get("player", "").strip()
    if not is_id(typed):
        raise Refusal("malformed", f"player must be an entrant's number, not {quoted(typed)}.")
    if not allow("tournament-removals", by.pk, limit=REMOVALS_A_MINUTE, seconds=60):
        raise Refusal("too_fast", "That is too many changes. Try again in a minute.")
    entering.set_removed(tournament=tournament, player_id=int(typed), removed=removed, by=by)


@form_page
def entrants(request: HttpRequest, code: str) -> HttpResponse:
    tournament, player = _organised(request, code)
    if request.method == "POST":
        try:
            _remove_or_let_back(request, tournament, player)
        except Refusal as refusal:
            messages.error(request, refusal.message)
        return redirect(request.get_full_path())
    search = request.GET.get("q", "")[:LONGEST_TYPED].replace("\0", "").strip()
    found = tournament.entrants.filter(
        player__user__suspended_until=None, player__user__name_key__contains=name_key(search)
    )
    by_name = found.select_related("player__user").defer("parts").order_by("player__user__name_key")
    page = Paginator(by_name, ENTRANTS_ON_A_PAGE).get_page(request.GET.get("page"))
    context = {"tournament": tournament, "page": page, "search": search}
    return render(request, "tournaments/organising/entrants.html", context)
