"""The stored forms of a layout and of a finished log.

A layout is a bit for each cell, row by row, lowest bit first.

A log is a version byte, then zlib over varints: the count of entries, then one column after another
in the order of `Entry`'s fields. Neighbouring entries are alike, so most columns hold differences,
which compress to little. Signed values are zigzag-coded.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

from .board import MINE, Board
from .log import Entry, Kind

LOG_VERSION = 1


def pack_board(board: Board) -> bytes:
    bits = sum(1 << index for index, number in enumerate(board.numbers) if number == MINE)
    return bits.to_bytes((board.width * board.height + 7) // 8, "little")


def unpack_board(width: int, height: int, packed: bytes | memoryview) -> Board:
    bits = f"{int.from_bytes(packed, 'little'):b}"[::-1]
    mines = ((index % width, index // width) for index, bit in enumerate(bits) if bit == "1")
    return Board(width, height, mines)


def pack_log(entries: Sequence[Entry]) -> bytes:
    timed = [entry.client_ms - entry.at for entry in entries if entry.client_ms is not None]
    values = [
        len(entries),
        *(entry.kind.value for entry in entries),
        *_differences(entry.x for entry in entries),
        *_differences(entry.y for entry in entries),
        *_differences(entry.at for entry in entries),
        *_differences(entry.move_id for entry in entries),
        *(int(entry.client_ms is not None) for entry in entries),
        *_differences(timed),  # As offsets from the server's clock, which barely move.
        *(entry.seat for entry in entries),
        *_differences(entry.tab for entry in entries),
    ]
    return bytes([LOG_VERSION]) + zlib.compress(write_varints(values))


def unpack_log(packed: bytes | memoryview) -> list[Entry]:
    packed = bytes(packed)
    if packed[:1] != bytes([LOG_VERSION]):
        raise ValueError(f"Unknown log format {packed[:1].hex()!r}.")
    values = read_varints(zlib.decompress(packed[1:]))
    count = next(values)
    kinds = [Kind(kind) for kind in islice(values, count)]
    xs, ys, ats, move_ids = (list(accumulate(islice(values, count))) for _ in range(4))
    timed = list(islice(values, count))
    offsets = iter(list(accumulate(islice(values, sum(timed)))))
    client_ms = [at + next(offsets) if has else None for at, has in zip(ats, timed, strict=True)]
    seats = list(islice(values, count))
    tabs = accumulate(values)
    columns = zip(kinds, xs, ys, ats, move_ids, client_ms, seats, tabs, strict=True)
    return [Entry(*row) for row in columns]


def _differences(values: Iterable[int]) -> Iterator[int]:
    previous = 0
    for value in values:
        yield value - previous
        previous = value


def write_varints(values: Iterable[int]) -> bytearray:
    written = bytearray()
    for value in values:
        rest = value * 2 if value >= 0 else -value * 2 - 1
        while rest > 0x7F:
            written.append(rest & 0x7F | 0x80)
            rest >>= 7
        written.append(rest)
    return written


def read_varints(written: bytes) -> Iterator[int]:
    value = shift = 0
    for byte in written:
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            yield -(value + 1) // 2 if value & 1 else value // 2
            value = shift = 0
