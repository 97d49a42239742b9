"""The throwaway process: a replay comes in, and what ms-toollib reads in it goes out as JSON.

It is run as a script and never imported, since ms-toollib aborts its process on a bad file.
"""

import json
import os
import resource
import sys
from contextlib import suppress


def _limit(*, seconds: int, memory: int, output: int) -> None:
    os.nice(19)
    for limit, most in (
        (resource.RLIMIT_CPU, seconds),  # It holds even if whoever keeps the time has died.
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, output),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # The system's is lower already, or it has no such limit.
            resource.setrlimit(limit, (most, most))


def main(library_folder: str, format_name: str, seconds: str, memory: str, output: str) -> None:
    _limit(seconds=int(seconds), memory=int(memory), output=int(output))
    sys.path.append(library_folder)
    import ms_toollib

    video = getattr(ms_toollib, f"{format_name.title()}Video")(raw_data=sys.stdin.buffer.read())
    # Not `analyse`, which knows no question marks, and aborts on some whole files.
    video.parse()
    events = []
    for record in video.events:
        if record.event.is_mouse() and (mouse := record.event.unwrap_mouse()).mouse != "mv":
            events.append((mouse.mouse, round(record.time * 1000), mouse.x, mouse.y))
    found = {
        "rows": ["".join("*" if cell == -1 else "." for cell in row) for row in video.board],
        "mines": video.mine_num,
        "mode": video.mode,
        "cell_pixels": video.pix_size,
        "won": video.is_completed,
        "time_ms": video.rtime_ms,
        "started_us": video.start_time,
        "events": events,
    }
    sys.stdout.write(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
