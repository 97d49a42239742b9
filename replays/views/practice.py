"""Boards to practise on: a game from any move, a shared board, an imported one."""

import re
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.visitors import ensure_player, player_of, visitor_of
from core.addresses import client_address
from core.ratelimits import allow
from core.refusals import Refusal
from games.engine import Board
from games.models import Game, Style
from games.modes.practice import Practice, deal_from, first_click
from games.views.access import visible_game
from games.views.play import Choice
from games.visibility import Sight, sight
from replays import links
from replays.forms import ImportForm
from replays.models import LinkedBoard
from replays.modes import Imported, level_of
from replays.selectors import import_under_way, practice_under_way, time_to_beat

IMPORTS_AN_HOUR = 60
# Refused ones too, since the worst text takes a fraction of a second to read.
IMPORT_TRIES_AN_HOUR = 600
LISTED_BOARDS = 20


def _table(board: Board, style: str, under_way: Game | None, /, **start: object) -> dict[str, Any]:
    choice = Choice(level_of(board), style, board.width, board.height, board.mine_count)
    return {
        **choice.size,
        "newField": choice.new_field_url,
        "start": {"mode": Practice.key, **start},
        "game": under_way and under_way.pk,
    }


def _veiled(title: str, text: str) -> dict[str, Any]:
    return {"firstClick": False, "veil": {"title": title, "text": text}}


def _beginning(game: Game, upto: int) -> str:
    """Name a position as the replay counts it, which is without the moves that were dealt."""
    if upto == game.head_start:
        return "the dealt position"
    return "the start" if upto == 1 else f"move {upto - game.head_start}"


@require_safe
@never_cache
def try_from(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game, _ = visible_game(request, game_id, needs=Sight.EVERYTHING)
    entries = game.entries()
    asked = request.GET.get("move", "1").strip()
    if not re.fullmatch(r"[0-9]{1,9}", asked) or int(asked) > len(entries):
        raise Http404(f"This game has {len(entries)} moves.")
    # A closed field has nothing to try, and neither has the move that ended the game.
    upto = max(1, game.head_start, min(int(asked), len(entries) - 1))
    try:
        opening = list(deal_from(game, entries[:upto]).opening)
    except Refusal as refusal:
        raise PermissionDenied(refusal.message) from None
    if not first_click(game.board, entries[:upto]):
        upto = 1
    under_way = practice_under_way(player_of(request), game.board, opening)
    begins = _beginning(game, upto)
    context = {
        "game": game,
        "title": game.rules.title(game),
        "unwatchable": game.rules.private,
        "imported": isinstance(game.rules, Imported),
        "upto": upto,
        "begins": begins,
        "to_beat": time_to_beat(game) if upto == 1 else None,
        "config": _table(game.board, game.style, under_way, source=game.pk, upto=upto)
        | _veiled("Your turn", f"The same field, from {begins}."),
    }
    return render(request, "replays/try.html", context)


@require_safe
@never_cache
def practice_game(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """The way back to one's running practice game, wherever it was begun."""
    game, _ = visible_game(request, game_id, needs=Sight.FIELD)
    player = player_of(request)
    if not isinstance(game.rules, Practice) or player is None or game.player_id != player.pk:
        return redirect(game)
    if not game.running:  # A restart here has the same field, which that page resumes.
        return redirect(reverse("try-from", args=[game.pk]))
    config = _table(game.board, game.style, game, source=game.pk, upto=max(1, game.head_start))
    config |= _veiled("Your turn", "The same field, as it was dealt.")
    context = {"config": config, "unwatchable": game.rules.private}
    return render(request, "replays/practice.html", context)


@require_POST
def share(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game, _ = visible_game(request, game_id, needs=Sight.EVERYTHING)
    try:
        return redirect(links.share_board(game=game, by=player_of(request)))
    except Refusal as refusal:
        raise PermissionDenied(refusal.message) from None


@require_safe
@never_cache
def linked_board(request: HttpRequest, link_id: UUID) -> HttpResponse:
    link = get_object_or_404(LinkedBoard.objects.select_related("owner__user", "game"), pk=link_id)
    viewer, game = player_of(request), link.game
    try:
        links.check_may_play(viewer, link)
    except Refusal as refusal:
        raise PermissionDenied(refusal.message) from None
    context = {
        "link": link,
        "full_address": request.build_absolute_uri(link.get_absolute_url()),
        "owned": viewer == link.owner,
    }
    if game is None:
        config = _table(link.board, Style.CLASSIC, import_under_way(viewer, link), board=link.pk)
        return render(request, "replays/imported.html", context | {"config": config})
    under_way = practice_under_way(viewer, link.board, first_click(link.board, game.entries()))
    context |= {
        "sharer": None if link.owner.is_private else link.owner.name,
        "to_beat": time_to_beat(game),
        "imported": isinstance(game.rules, Imported),
        "unwatchable": game.rules.private,
        "replay_url": game.get_absolute_url() if sight(viewer, game) is Sight.EVERYTHING else None,
        "config": _table(link.board, game.style, under_way, board=link.pk)
        | _veiled("Ready?", "The same mines and the same first click. The clock starts at once."),
    }
    return render(request, "replays/shared.html", context)


def _may_try_an_import(request: HttpRequest) -> bool:
    return allow("import-tries", client_address(request), limit=IMPORT_TRIES_AN_HOUR, seconds=3600)


@require_POST
def remove_link(request: HttpRequest, link_id: UUID) -> HttpResponse:
    link = get_object_or_404(LinkedBoard, pk=link_id, owner=player_of(request))
    link.delete()
    messages.success(request, "The link no longer works.")
    return redirect(link.game or "import-board")


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def import_board(request: HttpRequest) -> HttpResponse:
    form, status = ImportForm(), 200
    if request.method == "POST" and not _may_try_an_import(request):
        messages.error(request, f"The limit is {IMPORT_TRIES_AN_HOUR} tries an hour. Try later.")
        form, status = ImportForm(initial={"text": request.POST.get("text")}), 429
    elif request.method == "POST":
        form, status = ImportForm(request.POST, request.FILES), 400
        if form.is_valid():
            if allow("imports", client_address(request), limit=IMPORTS_AN_HOUR, seconds=3600):
                player = ensure_player(visitor_of(request))
                return redirect(links.import_board(board=form.cleaned_data["board"], by=player))
            form.add_error(
                None, f"The limit is {IMPORTS_AN_HOUR} imports an hour. Try again later."
            )
            status = 429
        elif form.holds_only_a_replay() and request.user.is_authenticated:
            # The browser sends the same file on, so nobody has to choose it twice.
            return redirect("import-replays", preserve_request=True)
    viewer = player_of(request)
    context = {
        "form": form,
        "boards": viewer.linked_boards.order_by("-created_at")[:LISTED_BOARDS] if viewer else (),
        "unplayed_days": links.KEPT_UNPLAYED.days,
        "played_days": links.KEPT_AFTER_PLAY.days,
    }
    return render(request, "replays/import.html", context, status=status)
