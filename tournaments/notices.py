"""Telling entrants of the start, their place, or that it is off. Each is told a thing once."""

from collections.abc import Mapping

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db import transaction

from accounts.models import Player
from tournaments import hooks
from tournaments.models import State, Tournament
from tournaments.standings import (
    PODIUM,
    listed_entrants,
    players_with_holds,
    read_standings,
)

STARTED = "started"
# For each run of the job, which shares a helper with players' starts and endings.
NOTICES_SENT = 500
PLAYERS_LOCKED = 50


def announce(tournament: Tournament) -> bool:
    """Send the notices that entrants have not had. Return whether none is left."""
    listed = listed_entrants().filter(tournament=tournament)
    told = dict(listed.values_list("player", "told"))
    news = [item for item in _news(tournament, told).items() if item[1][0] != told[item[0]]]
    batch = news[:NOTICES_SENT]
    sent = sum(
        _tell(tournament, dict(batch[at : at + PLAYERS_LOCKED]))
        for at in range(0, len(batch), PLAYERS_LOCKED)
    )
    return sent == len(news)


def _news(tournament: Tournament, told: Mapping[int, str]) -> dict[int, tuple[str, str]]:
    """Return, by player, a word for what they should know by now, and the notice that says it."""
    state, name = tournament.state, f"“{tournament}”"
    back = f"A moderator reinstated {name}."
    told_void = [player_id for player_id, last in told.items() if last == State.VOID]
    if state is State.UPCOMING:
        called_off = [player_id for player_id, last in told.items() if last == State.CANCELLED]
        on_again = dict.fromkeys(called_off, ("", f"{name} is on again."))
        return on_again | dict.fromkeys(told_void, ("", back))
    if state is State.RUNNING:
        started = dict.fromkeys(told, (STARTED, f"{name} has started."))
        return started | dict.fromkeys(told_void, (STARTED, f"{back} It is running."))
    if state is State.CANCELLED:
        return dict.fromkeys(told, (state.value, f"{name} was cancelled."))
    if state is State.VOID:
        return dict.fromkeys(told, (state.value, f"A moderator voided {name}: it has no result."))
    if state is not State.FINISHED:
        return {}
    standings, news = read_standings(tournament), {}
    proviso = " The result is provisional." if standings.provisional else ""
    held = players_with_holds(tournament) if standings.provisional else set()
    for row in standings.rows:
        word, last = str(row.place or "unplaced"), told.get(row.player_id)
        if last is None or _only_moved_below_podium(last, word):
            continue
        place = f"You came {ordinal(row.place)} of {standings.placed:,}"
        outcome = place if row.place else "No game of yours counted"
        if row.player_id in held:
            outcome = f"{place}, with a win" if row.place else "Your win is"
            outcome += " held for review"
        changed = last.isdecimal() or last == "unplaced"
        lead = f"The result of {name} has changed." if changed else f"{name} has ended."
        news[row.player_id] = word, f"{back if last == State.VOID else lead} {outcome}.{proviso}"
    return news


def _only_moved_below_podium(last: str, word: str) -> bool:
    """One ruling can move thousands up a place, which is no news."""
    return last.isdecimal() and word.isdecimal() and min(int(last), int(word)) > PODIUM


@transaction.atomic
def _tell(tournament: Tournament, news: Mapping[int, tuple[str, str]]) -> int:
    """Return how many of them now know. A player whose row is busy waits for the next run."""
    players = Player.objects.filter(pk__in=news).select_for_update(no_key=True, skip_locked=True)
    free = list(players.values_list("pk", flat=True))
    named_so = Tournament.objects.filter(pk=tournament.pk, name=tournament.name)
    if not named_so.select_for_update(no_key=True).exists():
        return 0  # A moderator has just renamed it, and these texts have the old name.
    entrants = tournament.entrants.filter(player__in=free, removed=False).defer("parts")
    untold = [entrant for entrant in entrants if entrant.told != news[entrant.player_id][0]]
    words = {news[entrant.player_id][0] for entrant in untold}
    if len(words) == 1:  # As at the start, when the helper has no time for `bulk_update`.
        tournament.entrants.filter(pk__in=[each.pk for each in untold]).update(told=words.pop())
    else:
        for entrant in untold:
            entrant.told = news[entrant.player_id][0]
        tournament.entrants.bulk_update(untold, ["told"])
    texts = {entrant.player_id: news[entrant.player_id][1] for entrant in untold}
    hooks.notify(tournament, texts, good=not (tournament.cancelled or tournament.voided))
    return len(free)
