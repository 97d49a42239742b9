"""Finds a browser for the tests. Run as a script, it fetches one if the machine has none."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def installed_chromium():
    """Return the machine's own browser, or None for the one that Playwright fetches."""
    return os.environ.get("BEACONFIELD_CHROMIUM") or next(
        filter(None, map(shutil.which, NAMES)), None
    )


def fetch():
    with sync_playwright() as playwright:
        path = Path(playwright.chromium.executable_path)
    if not path.exists():
        print("Fetching Chromium for the browser tests.", file=sys.stderr)
        with contextlib.suppress(subprocess.TimeoutExpired):
            command = [sys.executable, "-m", "playwright", "install", "chromium"]
            subprocess.run(command, capture_output=True, timeout=300)
    if not path.exists():
        print("Chromium could not be fetched, so the browser tests are left out.", file=sys.stderr)


if __name__ == "__main__" and not installed_chromium():
    fetch()
