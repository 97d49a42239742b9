"""What sockets are told of a game. `released` is `visibility.layout_is_released`."""

from collections.abc import Iterable

from core.broadcast import Message
from games.engine import Cell, Change, Hint, LossExplanation, Proof, ProofStep
from games.engine.log import MARKS, STOPS, Entry, Kind, Playthrough
from games.lesson_links import lesson_url
from games.models import Game

_KIND_NAMES = {
    kind: "mark" if kind in MARKS else "stop" if kind in STOPS else kind.name.lower()
    for kind in Kind
}


def _cells(cells: Iterable[Cell]) -> list[list[int]]:
    return [list(cell) for cell in sorted(cells)]


def _hints_left(game: Game, play: Playthrough) -> int | None:
    allowed = game.rules.hints
    return allowed - play.hints if allowed else None


def ending(play: Playthrough, *, released: bool) -> Message:
    end = {
        "status": play.status,
        "time_ms": play.time_ms(),
        "ranked_ms": play.at,
        "clean": not play.hints,
        "mines": _cells(play.field.board.mines) if released else None,
        "exploded": _cells(play.field.exploded),
        "wrong": _cells(play.field.wrong_beacons) if released else None,
    }
    return {**end, "view": play.field.view()} if play.stopped else end


def snapshot(
    game: Game, play: Playthrough, *, seat: int | None, at: int, viewers: int, released: bool
) -> Message:
    mode = game.rules
    stopped = None if play.over else play.stopped
    with_owners = mode.shared and not stopped
    return {
        "type": "snapshot",
        "game": str(game.pk),
        "n": play.number,
        "role": "spectator" if seat is None else "player",
        "seat": seat,
        "mode": game.mode,
        "level": game.level,
        "style": game.style,
        "width": game.width,
        "height": game.height,
        "mines": game.mines,
        "status": play.status,
        "view": None if stopped else play.field.view(),
        "beacons": len(play.beacon_seats),
        "owners": [[*cell, by] for cell, by in play.beacon_seats.items()] if with_owners else [],
        "stopped": stopped.name.lower() if stopped else None,
        "tab": play.tab,
        "time_ms": play.time_ms(at),
        **({"ranked_ms": play.at if play.over else max(at, play.at)} if mode.times_stops else {}),
        "hints_left": _hints_left(game, play),
        "can_pause": mode.pausable,
        "shared": mode.shared,
        "one_attempt": mode.one_attempt,
        "could_rank": game.could_rank and not play.hints,
        "practice": game.practice,
        "viewers": viewers,
        "end": ending(play, released=released) if play.over else None,
    }


def change(
    game: Game,
    play: Playthrough,
    entry: Entry,
    cells: list[Change],
    *,
    hint: Message | None,
    released: bool,
) -> Message:
    """Describe the entry that `play` has just folded in."""
    message = {
        "type": "change",
        "game": game.pk,
        "n": play.number,
        "id": entry.move_id,
        "kind": _KIND_NAMES[entry.kind],
        "seat": entry.seat,
        "x": entry.x,
        "y": entry.y,
        "cells": cells,
        "tab": play.tab,
        "time_ms": play.time_ms(),
    }
    if entry.kind in STOPS:
        message["stopped"] = entry.kind.name.lower()
    elif entry.kind is Kind.RESUME:
        message["view"] = play.field.view()
    elif entry.kind is Kind.HINT:
        message.update(hint=hint, hints_left=_hints_left(game, play))
    if play.over:
        message["end"] = ending(play, released=released)
    return message


def proof_step(step: ProofStep) -> Message:
    return {
        "numbers": _cells(step.numbers),
        "shared": _cells(step.shared),
        "needs": [list(need) for need in step.needs],
        "mines": _cells(step.mines),
        "safe": _cells(step.safe),
        "text": step.text,
    }


def deduction(step: Hint | Proof) -> Message:
    return {
        "cell": list(step.cell),
        "numbers": _cells(step.numbers),
        "mines": _cells(step.mines),
        "pattern": step.pattern,
        "text": step.text,
        "steps": [proof_step(each) for each in step.steps],
        "lesson": step.technique and lesson_url(step.technique),
    }


def hint(given: Hint) -> Message:
    return {**deduction(given), "guess": given.guess, "lifts_beacon": given.lifts_beacon}


def explanation(game: Game, loss: LossExplanation) -> Message:
    return {
        "type": "explanation",
        "game": game.pk,
        "safe": _cells(loss.safe),
        "wrong": _cells(loss.wrong_beacons),
        "forced": loss.forced,
        "risk": loss.risk,
        "best_risk": loss.best_risk,
        "text": loss.text,
        "proof": deduction(loss.proof) if loss.proof else None,
    }
