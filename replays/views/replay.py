"""A finished game: its replay, its probabilities and its files."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import player_of
from core.addresses import client_address
from core.offload import pools
from core.ratelimits import allow
from games import analysis
from games.engine.formats import Recording, write_evf, write_mbf, write_text
from games.live.messages import deduction
from games.models import Game, Standing, Style
from games.views.access import visible_game
from games.views.play import Choice
from games.visibility import Sight, seat_of
from replays.figures import figures_of
from replays.modes import Imported
from replays.reviews import pool_for, review_of, stored_review

REPLAYS_A_MINUTE = 120
ODDS_A_MINUTE = 1200
LARGE_REVIEWS_AN_HOUR = 20
LONG_LOG = 3_000
LONG_REPLAYS_A_MINUTE = 10


def _over_limit(request: HttpRequest, name: str, limit: int) -> bool:
    return not allow(name, client_address(request), limit=limit, seconds=60)


def _too_many_replays(request: HttpRequest, game: Game) -> bool:
    """The page and the file both cost time by the move."""
    return _over_limit(request, "replays", REPLAYS_A_MINUTE) or (
        len(game.entries()) > LONG_LOG
        and _over_limit(request, "long-replays", LONG_REPLAYS_A_MINUTE)
    )


def _too_many_large_reviews(request: HttpRequest, game: Game) -> bool:
    """A board beyond Hard can take seconds to review."""
    if pool_for(game) is pools.reviews or stored_review(game):
        return False
    address = client_address(request)
    return not allow("large-reviews", address, limit=LARGE_REVIEWS_AN_HOUR, seconds=3600)


def _live_address(game: Game, viewer: Player | None) -> str:
    if seat_of(viewer, game) is None:
        return reverse("rooms:watch", args=[game.pk])
    return game.rules.page_url(game) or f"{reverse('play')}?{Choice.of(game).query}"


@require_safe
@never_cache
def replay(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game, seen = visible_game(request, game_id, needs=Sight.FIELD)
    viewer = player_of(request)
    if seen < Sight.EVERYTHING:  # It is running, or others are still racing on its board.
        return redirect(_live_address(game, viewer))
    if _too_many_replays(request, game):
        return render(request, "429.html", status=429)
    if _too_many_large_reviews(request, game):
        context: dict[str, object] = {"limit": LARGE_REVIEWS_AN_HOUR}
        return render(request, "replays/too_many_reviews.html", context, status=429)
    context = {
        "game": game,
        "title": game.rules.title(game),
        "names": list(game.rules.names(game).values()),
        "played_it": seat_of(viewer, game) is not None,
        "figures": figures_of(game),
    }
    if isinstance(game.rules, Imported):
        context |= {"imported": True, "link": game.links.first()}
    return render(request, "replays/replay.html", context)


@require_safe
@never_cache
def odds(request: HttpRequest, game_id: UUID, upto: int) -> HttpResponse:
    """The chance of a mine in each closed cell after `upto` entries, from the numbers alone."""
    game, _ = visible_game(request, game_id, needs=Sight.EVERYTHING)
    if _over_limit(request, "odds", ODDS_A_MINUTE):
        return JsonResponse({"error": f"The limit is {ODDS_A_MINUTE} a minute."}, status=429)
    try:
        found = pool_for(game).run_blocking(analysis.odds_after, game.board, game.log_bytes, upto)
    except IndexError as error:
        raise Http404(str(error)) from None
    return JsonResponse(found)


@require_safe
@never_cache
def proof(request: HttpRequest, game_id: UUID, upto: int) -> HttpResponse:
    """The review's proof on the field after `upto` entries, with its steps."""
    game, _ = visible_game(request, game_id, needs=Sight.EVERYTHING)
    if _too_many_replays(request, game) or _too_many_large_reviews(request, game):
        return JsonResponse({"error": "Too many proofs. Try again later."}, status=429)
    number = upto + 1
    if upto > (moves := len(game.entries())):
        raise Http404(f"This game has {moves} moves.")
    if not (lesson := review_of(game).lessons.get(number)):
        return JsonResponse({"proof": None})
    found = pool_for(game).run_blocking(
        analysis.proof_before, game.board, game.log_bytes, number, lesson
    )
    return JsonResponse({"proof": deduction(found)})


def _evf(game: Game) -> bytes:
    recording = Recording(
        board=game.board,
        entries=game.entries(),
        player=", ".join(game.rules.names(game).values()),
        started_us=round(game.started_at.timestamp() * 1_000_000),
        no_guess=game.style == Style.NO_GUESS,
        practice=game.practice,
        in_good_standing=game.standing == Standing.COUNTED and not game.rules.shared,
    )
    pool = pools.large_reviews if len(recording.entries) > LONG_LOG else pools.reviews
    return pool.run_blocking(write_evf, recording)


@require_safe
@never_cache
def download(request: HttpRequest, game_id: UUID, extension: str) -> HttpResponse:
    game, _ = visible_game(request, game_id, needs=Sight.EVERYTHING)
    if extension == "evf" and _too_many_replays(request, game):
        return render(request, "429.html", status=429)
    if extension == "txt":
        response = HttpResponse(write_text(game.board), content_type="text/plain; charset=utf-8")
    else:
        content = _evf(game) if extension == "evf" else write_mbf(game.board)
        response = HttpResponse(content, content_type="application/octet-stream")
    name = f"beaconfield-{game.level}-{game.pk.hex[:8]}.{extension}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
