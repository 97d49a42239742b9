"""Replays from other programs, as games."""

import time
from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.models import Player
from accounts.visitors import player_of
from core.addresses import client_address
from core.asgi import LARGEST_BODY
from core.outages import Unavailable
from core.ratelimits import allow
from core.refusals import Refusal
from games.models import Game
from replays.imports import reading, services
from replays.modes import Imported

FILES_AN_HOUR = 600
FILES_AN_HOUR_FROM_AN_ADDRESS = 1_800
# With the last file's wait and its reading, an answer comes within a proxy's usual minute.
UPLOAD_SECONDS = 30
LISTED_GAMES = 10

_STATUSES = {"too_fast": 429, "unavailable": 503}


@dataclass(frozen=True)
class Result:
    """What became of one file. Its name goes back to its sender, and nowhere else."""

    name: str
    game: Game | None = None
    is_new: bool = False
    refusal: Refusal | None = None

    @property
    def outcome(self) -> str:
        return "refused" if self.refusal else "imported" if self.is_new else "here already"


def _count_file(request: HttpRequest, player: Player) -> None:
    for whose, key, limit in (
        ("account", player.pk, FILES_AN_HOUR),
        ("address", client_address(request), FILES_AN_HOUR_FROM_AN_ADDRESS),
    ):
        if not allow(f"replay-imports-{whose}", key, limit=limit, seconds=3600):
            raise Refusal(
                "too_fast", f"The limit is {limit:,} files an hour for an {whose}. Send it later."
            )


def _import(
    request: HttpRequest, player: Player, file: "UploadedFile[bytes]", deadline: float
) -> Result:
    name, data = file.name or "", file.read(reading.LARGEST_FILE + 1)
    busy = Refusal("unavailable", "The site was too busy to read this file. Send it again.")
    if time.monotonic() > deadline:
        return Result(name, refusal=busy)
    try:
        _count_file(request, player)
        reading.check_file(data, name)
        return Result(name, *services.import_replay(data=data, by=player))
    except Refusal as refusal:
        return Result(name, refusal=refusal)
    except Unavailable:
        return Result(name, refusal=busy)


def _page(request: HttpRequest, player: Player, *, status: int, **context: object) -> HttpResponse:
    games = services.imported_games(player).defer("layout", "packed_log")
    context |= {
        "latest": games.order_by("-imported_file__imported_at")[:LISTED_GAMES],
        "mode": Imported.key,
        "limits": {
            "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
            "file_bytes": reading.LARGEST_FILE,
            "upload_bytes": LARGEST_BODY,
            "an_hour": FILES_AN_HOUR,
            "kept": f"{services.MOST_KEPT:,}",
        },
    }
    return render(request, "replays/import_replays.html", context, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def import_replays(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    if player is None or player.is_guest:
        messages.info(request, "Importing replays needs an account.")
        return redirect_to_login(request.path)
    if request.method != "POST":
        return _page(request, player, status=200)
    if not (files := request.FILES.getlist("file")):
        return _page(request, player, status=400, error="Choose one or more replay files.")
    deadline = time.monotonic() + UPLOAD_SECONDS
    results = [_import(request, player, file, deadline) for file in files]
    if len(results) == 1 and (game := results[0].game):
        if not results[0].is_new:
            messages.info(request, "You had imported this file already. This is its game.")
        if game.rules.keeps_secret(game):
            messages.info(request, "Imported. It is a Daily that you have yet to play.")
        return redirect(game)
    counts = Counter(result.outcome for result in results)
    refusals = [result.refusal for result in results if result.refusal]
    return _page(
        request,
        player,
        status=200 if len(refusals) < len(results) else _STATUSES.get(refusals[0].code, 400),
        results=sorted(results, key=lambda result: result.refusal is None),
        summary=", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()),
    )


@require_POST
def delete_import(request: HttpRequest, game_id: UUID) -> HttpResponse:
    if (player := player_of(request)) is None:
        raise Http404
    services.delete_import(game=get_object_or_404(services.imported_games(player), pk=game_id))
    messages.success(request, "The imported game has been deleted.")
    return redirect("import-replays")
