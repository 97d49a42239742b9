#!/usr/bin/env python
"""Runs a management command on the site's data, as `scripts/run COMMAND` does."""

import os
import sys

from ops.launcher.cli import main

if __name__ == "__main__":
    os.environ.setdefault("BEACONFIELD_COMMAND", sys.argv[0])
    main(sys.argv[1:] or ["help"])
