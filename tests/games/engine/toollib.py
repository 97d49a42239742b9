"""Plays EVF files in ms-toollib. That can abort its process, so it gets one of its own."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def play_in_toollib(files):
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory, f"{place}.evf") for place in range(len(files))]
        for path, data in zip(paths, files, strict=True):
            path.write_bytes(data)
        ran = subprocess.run(
            [sys.executable, "-I", __file__, *paths], capture_output=True, text=True
        )
    assert ran.returncode == 0, ran.stderr
    return [json.loads(line) for line in ran.stdout.splitlines()]


def _play(path):
    import ms_toollib

    video = ms_toollib.EvfVideo(path)
    video.parse()
    marked_fair = video.is_fair  # Analysis replaces it with a verdict of its own.
    video.analyse()
    video.current_time = 1e8
    names = ("is_completed", "bbbv", "bbbv_solved", "rtime_ms", "player_identifier")
    return {name: getattr(video, name) for name in (*names, "game_board", "mode")} | {
        "is_fair": marked_fair
    }


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(json.dumps(_play(argument)))
