"""From a replay file to a board and a log. No name in the file gets past this module."""

from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from core.refusals import Refusal
from games.engine import Board, check_size
from games.engine.formats import read_file
from games.engine.formats.replay_files import replay_format
from games.engine.log import Entry, Kind, Playthrough, dealt_moves
from replays.imports import headers, toollib
from replays.imports.clicks import moves_of
from replays.imports.toollib import Parsed

LARGEST_FILE = 2 * 2**20
MOST_CLICKS = 20_000
# Programs round their times, and some stop the clock a moment after the last click.
CLOCK_SLACK_MS = 1_000

_ARCHIVES = {b"PK\3\4": "ZIP", b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip"}
_NOT_AS_NAMED = {
    ".avf": "It is named as AVF, but does not begin as one: it is cut off or damaged.",
    ".rmv": "It is named as RMV, but does not begin as one: it is cut off or damaged.",
    ".mvf": "It is named as MVF, but is damaged, or from a Minesweeper Clone other than 0.97.",
    ".evf": "It is named as EVF, but is cut off, damaged, or of a version after 4.",
    ".evfs": "This is a set of EVF replays. Save its games as EVF files, and choose those.",
}

# EVF's numbers for modes, which ms-toollib gives for every format.
_SEEN_BEFORE, _NO_GUESS, _GUESS_LOSES = 1, 5, 6
_MINES_MOVE = {
    _GUESS_LOSES: "Strong Solvable",
    7: "Weak Solvable",
    8: "To Be Solvable",
    9: "Strong Guessable",
    10: "Weak Guessable",
}
_RECURSIVE = range(11, 17)


@dataclass(frozen=True, kw_only=True)
class Replay:
    board: Board
    entries: list[Entry]
    """A whole log, which ends at the file's own time."""
    no_guess: bool
    started_us: int
    """Microseconds since 1970 by the player's clock, or 0."""


def check_file(data: bytes, name: str = "") -> str:
    """Return the format, or refuse what needs no process to refuse. The name only words that."""
    if not data:
        raise Refusal("empty", "This file is empty.")
    for start, archive in _ARCHIVES.items():
        if data.startswith(start):
            raise Refusal(
                "archive", f"This is a {archive} archive. Unpack it, and choose the replays in it."
            )
    if len(data) > LARGEST_FILE:
        raise Refusal("too_large", f"A replay may have at most {LARGEST_FILE // 2**20} MiB.")
    if (format_name := replay_format(data)) is None:
        raise _not_a_replay(data, name)
    if format_name == "MVF" and not headers.is_clone_097(data):
        raise Refusal(
            "unreadable", "This MVF file is not from Minesweeper Clone 0.97, the only one we read."
        )
    return format_name


def _not_a_replay(data: bytes, name: str) -> Refusal:
    try:
        read_file(data, name)
    except ValueError:
        why = _NOT_AS_NAMED.get(PurePath(name).suffix.lower())
        return Refusal("unreadable", why or "This is not an AVF, RMV, MVF or EVF replay.")
    return Refusal("board", "This is not an AVF, RMV, MVF or EVF replay, but it holds a board.")


def read_replay(data: bytes) -> Replay:
    """Raise a `Refusal` that names the cause. It starts a process: call it through a pool."""
    format_name = check_file(data)
    parsed = toollib.parse(data, format_name)
    _check_mode(parsed)
    board = _board(parsed)
    marks = headers.has_question_marks(data, format_name)
    try:
        entries = _log(board, parsed, question_marks=marks)
    except Refusal as refusal:
        try:  # The setting can be changed in mid-game, and EVF's cannot be trusted.
            entries = _log(board, parsed, question_marks=not marks)
        except Refusal:
            raise refusal from None
    own_start = headers.own_export_started_us(data)
    is_own_practice = own_start is not None and parsed.mode == _SEEN_BEFORE
    dealt = len(dealt_moves(entries)) if is_own_practice and entries[0].kind is Kind.OPEN else 0
    return Replay(
        board=board,
        # Without an id, a move at time 0 counts as dealt to the player, as in our own head starts.
        entries=[e._replace(move_id=n) if n > dealt else e for n, e in enumerate(entries, 1)],
        no_guess=parsed.mode in (_NO_GUESS, _GUESS_LOSES),
        started_us=own_start or parsed.started_us,
    )


def _check_mode(parsed: Parsed) -> None:
    if parsed.mode <= _NO_GUESS or (parsed.mode == _GUESS_LOSES and parsed.won):
        return
    if parsed.mode in _MINES_MOVE:
        mode = f"the mode {_MINES_MOVE[parsed.mode]}, whose mines move during play"
    elif parsed.mode in _RECURSIVE:
        mode = "a recursive mode, in which flags or chords open further cells by themselves"
    else:
        mode = f"mode {parsed.mode}, whose rules we do not know"
    raise Refusal("mode", f"This game was played in {mode}, so it cannot be replayed here.")


def _board(parsed: Parsed) -> Board:
    rows = parsed.rows
    width, height = len(rows[0]) if rows else 0, len(rows)
    try:
        check_size(width, height, parsed.mines)
    except ValueError as error:
        raise Refusal("out_of_range", f"This board is outside our sizes. {error}") from None
    mines = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "*"]
    if len(mines) != parsed.mines:
        raise Refusal(
            "unreadable",
            f"This file is damaged: it states {parsed.mines} mines, and lays {len(mines)}.",
        )
    return Board(width, height, mines)


def _log(board: Board, parsed: Parsed, *, question_marks: bool) -> list[Entry]:
    """Play the clicks, and refuse them unless they come to the file's result at the file's time."""
    clicks = moves_of(board, parsed.events, question_marks=question_marks)
    moves = list(islice(clicks, MOST_CLICKS + 1))
    if len(moves) > MOST_CLICKS:
        raise Refusal("too_large", f"A replay may have at most {MOST_CLICKS:,} clicks.")
    play, entries, began, elapsed = Playthrough(board), [], None, 0
    for move in moves:
        if play.apply(move) and move.kind is Kind.OPEN and began is None:
            began = move.at  # The clock starts here. Flags before it are at time 0.
        elapsed = 0 if began is None else max(elapsed, move.at - began)
        entries.append(move._replace(at=min(elapsed, parsed.time_ms)))
    if began is None:
        raise Refusal("unreadable", "No cell is opened in this replay.")
    if parsed.won and play.status != "won":
        raise Refusal(
            "mismatch",
            "This file records a win, but its clicks do not clear its board. "
            "It is damaged, or was played by other rules.",
        )
    early = parsed.time_ms - elapsed
    if early < -CLOCK_SLACK_MS or (play.over and early > CLOCK_SLACK_MS):
        raise Refusal(
            "mismatch",
            f"This file records {parsed.time_ms / 1000:.2f} s, but its clicks end at "
            f"{elapsed / 1000:.2f} s. It is damaged, or was played by other rules.",
        )
    end = entries.pop() if play.over else Entry(Kind.RESIGN)
    return [*entries, end._replace(at=parsed.time_ms)]
