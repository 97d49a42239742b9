"""A player's games, and the steps of their records. Without a name they are the visitor's own."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import Player
from accounts.visitors import player_of
from core.addresses import client_address
from core.ratelimits import allow
from core.refusals import Refusal
from games.models import LEVEL_CHOICES, Style
from stats.profiles.history import OUTCOMES, matching, mode_labels, read_filters, read_history
from stats.profiles.records import MOST_STEPS, records_of
from stats.profiles.sorting import COLUMNS, Sort
from stats.profiles.views import check_may_see, links_of
from stats.view_helpers import options_of, page, player_named, tabs

# Sorting by a figure, or finding the steps, reads all of a player's games.
WHOLE_READS_A_MINUTE = 120


class Header(NamedTuple):
    key: str
    label: str
    query: str
    """Of the list that a click leads to."""
    action: str
    state: str
    """For `aria-sort`. Empty unless the list is in this column's order."""


def _subject(request: HttpRequest, name: str) -> Player | None:
    viewer = player_of(request)
    player = player_named(name) if name else viewer
    if player:
        check_may_see(viewer, player)
    return player


def _count_whole_read(request: HttpRequest) -> None:
    caller = request.user.pk or client_address(request)
    if not allow("whole-histories", caller, limit=WHOLE_READS_A_MINUTE, seconds=60):
        raise Refusal(
            "too_fast", f"The limit is {WHOLE_READS_A_MINUTE} sorted lists of games a minute."
        )


def _headers(filters: dict[str, str], sort: Sort) -> list[Header]:
    state = "ascending" if sort.ascending else "descending"
    clicks = {key: sort.after_click_on(key) for key in COLUMNS}
    return [
        Header(
            key=key,
            label=clicked.column.label,
            query=urlencode(filters | clicked.options),
            action=f"Sort by {clicked.description}",
            state=state if key == sort.key else "",
        )
        for key, clicked in clicks.items()
    ]


@page
def games(request: HttpRequest, name: str = "") -> HttpResponse:
    if (player := _subject(request, name)) is None:
        return redirect("stats:own_profile")
    options = options_of(request)
    filters, sort = read_filters(options), Sort.read(options)
    if not sort.by_date:
        _count_whole_read(request)
    found = read_history(player, player_of(request), options)
    menus = {"mode": mode_labels(), "level": dict(LEVEL_CHOICES), "style": dict(Style.choices)}
    has_losses = "outcome" not in filters and not all(line.game.won for line in found.lines)
    context = {
        "player": player,
        **links_of(player),
        "history": found,
        "filtered": bool(filters),
        "menus": [
            (field, labels, filters.get(field))
            for field, labels in (menus | {"outcome": OUTCOMES}).items()
        ],
        "headers": _headers(filters, sort),
        "query": urlencode(found.filters),
        "wins_only_query": has_losses and urlencode(found.filters | {"outcome": "won"}),
    }
    return render(request, "stats/profiles/history.html", context)


@page
def records(request: HttpRequest, name: str = "") -> HttpResponse:
    if (player := _subject(request, name)) is None:
        return redirect("stats:own_profile")
    filters = read_filters(options_of(request))
    _count_whole_read(request)
    found = records_of(player, player_of(request), matching(filters))

    def choices(name: str, labels: dict[str, str]) -> object:
        def url_of(key: str) -> str:
            return f"?{urlencode({k: v for k, v in (filters | {name: key}).items() if v})}"

        return tabs(labels, filters.get(name, ""), url_of)

    context = {
        "player": player,
        **links_of(player),
        "records": found,
        "cut_at": sum(len(record.steps) for record in found) == MOST_STEPS and MOST_STEPS,
        "filters": {
            "Level": choices("level", {"": "All", **dict(LEVEL_CHOICES)}),
            "Wins": choices("nf", {"": "All wins", "1": "NF"}),
        },
    }
    return render(request, "stats/profiles/records.html", context)
