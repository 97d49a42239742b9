"""One worker under load, over real sockets, beside a stock Channels consumer."""

import argparse
import json
import sys
from importlib import import_module

import uvloop

from benchmarks.load.rig import running_site

# Each part's module. They are imported late, since some need Django to be set up.
PARTS = {
    "storage": "footprint",
    "latency": "speed",
    "throughput": "speed",
    "fan_out": "audience",
    "idle": "footprint",
    "memory": "footprint",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench live", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as one object")
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=list(PARTS), help="parts to run"
    )
    options = parser.parse_args()
    figures: dict[str, float] = {}
    with running_site() as rig:
        for part in options.only:
            measure = getattr(import_module(f"benchmarks.load.{PARTS[part]}"), part)
            for name, value in uvloop.run(measure(rig)).items():
                figures[name] = round(value, 3)
                print(f"{name:28}{value:12,.2f}", file=sys.stderr if options.json else sys.stdout)
    if options.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    main()
