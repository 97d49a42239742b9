"""Finds a browser for the tests. Run as a script, it fetches one if the machine has none."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

# The same engine, without the window that a full Chromium builds for each test's profile.
HEADLESS_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
FULL_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def installed_chromium(*, prefer_full=False):
    """Return the machine's own browser, or None for the one that Playwright fetches."""
    names = FULL_BROWSERS + HEADLESS_SHELLS if prefer_full else HEADLESS_SHELLS + FULL_BROWSERS
    return os.environ.get("BEACONFIELD_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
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
