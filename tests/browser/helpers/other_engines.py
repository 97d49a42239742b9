"""Debian's Firefox and WebKit, which Playwright cannot drive, through the W3C's protocols."""

import base64
import itertools
import json
import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from websockets.sync.client import connect

from tests.support.server import accepts_connections, free_port
from tests.support.sites import missing
from tests.support.waiting import wait_until

PATIENCE = 90
WIDTH, HEIGHT = 1280, 900
LEFT, RIGHT = 0, 2
REPORT_VIOLATIONS = """() => addEventListener("securitypolicyviolation", (event) =>
    console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`))"""
# This runs only once the page has loaded. A module that failed before then fails again if imported.
KEEP_ERRORS = """
  window.heardErrors = [];
  const hear = (error) => heardErrors.push(String(error));
  console.error = hear;
  addEventListener("error", (event) => hear(event.message));
  addEventListener("unhandledrejection", (event) => hear(event.reason));
  addEventListener("securitypolicyviolation", (event) => hear(event.violatedDirective));
  for (const { src } of document.querySelectorAll("script[type=module]")) import(src).catch(hear);
"""


def _program(*names, package):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or missing(f"{names[0]} was not found: install {package}")


@contextmanager
def _running(command, home, name, **variables):
    """Run a program in a home of its own, and end it with all that it started."""
    kept = {key: os.environ[key] for key in ("PATH", "LANG") if key in os.environ}
    with (home / f"{name}.log").open("w") as log:
        process = subprocess.Popen(
            command,
            env=kept | {"HOME": str(home)} | variables,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, ending)
                process.wait(5)


@contextmanager
def _closed_port():
    """A port of our own that refuses every call. As a proxy, it keeps a browser off the network."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield unheard.getsockname()[1]


def _await_output(process, log, pattern):
    def found():
        assert process.poll() is None, f"{process.args[0]} ended:\n{log.read_text()}"
        return re.search(pattern, log.read_text(), re.MULTILINE)

    wait_until(found, seconds=PATIENCE)
    return found()[1]


def _mouse(x, y, button):
    steps = [
        {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0},
        {"type": "pointerDown", "button": button},
        {"type": "pointerUp", "button": button},
    ]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


def _keyboard(key):
    steps = [{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}]
    return [{"type": "key", "id": "keyboard", "actions": steps}]


class Browser:
    has_right_button = True

    def click(self, x, y, button=LEFT):
        self.perform(_mouse(x, y, button))

    def press(self, key):
        self.perform(_keyboard(key))

    def evaluate(self, expression):
        return json.loads(self.run(f"JSON.stringify(({expression}) ?? null)"))

    def save_screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.screenshot()))


class Firefox(Browser):
    """Spoken to in WebDriver BiDi, which needs no driver."""

    def __init__(self, link):
        self._link, self._ids, self._errors = link, itertools.count(), []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._ask("script.addPreloadScript", functionDeclaration=REPORT_VIOLATIONS)
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def _ask(self, method, **params):
        asked = next(self._ids)
        self._link.send(json.dumps({"id": asked, "method": method, "params": params}))
        while (answer := json.loads(self._link.recv(PATIENCE))).get("id") != asked:
            if answer["params"]["level"] == "error":
                self._errors.append(answer["params"]["text"])
        assert "error" not in answer, answer
        return answer["result"]

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, expression):
        target = {"context": self._tab}
        done = self._ask(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        assert done["type"] == "success", done
        return done["result"]["value"]

    def perform(self, actions):
        self._ask("input.performActions", context=self._tab, actions=actions)

    def screenshot(self):
        return self._ask("browsingContext.captureScreenshot", context=self._tab)["data"]

    def errors(self):
        self.evaluate("null")  # Reads what has been reported so far.
        return self._errors


class WebKit(Browser):
    """Spoken to in classic WebDriver, which has no log: the page keeps one instead."""

    # The driver takes every release for the left button's, so the right one would stay held.
    has_right_button = False

    def __init__(self, port, proxy, log):
        self._port, self._log, self._session = port, log, ""
        options = [
            "--automation",
            f"--proxy=http://127.0.0.1:{proxy}",
            "--ignore-host=127.0.0.1",
        ]
        wanted = {"webkitgtk:browserOptions": {"binary": _mini_browser(), "args": options}}
        self._session = "/" + self._ask("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def _ask(self, path, method="POST", **body):
        link = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        sent = json.dumps(body) if method == "POST" else None
        with closing(link):
            link.request(method, f"/session{self._session}{path}", sent)
            response = link.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, f"{value}\n{self._log.read_text()}"
        return value

    def goto(self, url):
        self._ask("/url", url=url)
        self._ask("/execute/sync", script=KEEP_ERRORS, args=[])

    def run(self, expression):
        return self._ask("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, actions):
        self._ask("/actions", actions=actions)

    def screenshot(self):
        return self._ask("/screenshot", "GET")

    def errors(self):
        return self.evaluate("window.heardErrors")


def _mini_browser():
    found = sorted(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))
    if not found:
        missing("WebKit's MiniBrowser was not found: install webkit2gtk-driver")
    return str(found[-1])


@contextmanager
def firefox(home):
    chosen = os.environ.get("BEACONFIELD_FIREFOX")
    program = _program(*[chosen] if chosen else ["firefox-esr", "firefox"], package="firefox-esr")
    with ExitStack() as stack:
        proxy = stack.enter_context(_closed_port())
        # Firefox never uses a proxy for the loopback address, where the site is.
        preferences = {
            "network.proxy.type": 1,
            "network.proxy.http": "127.0.0.1",
            "network.proxy.http_port": proxy,
            "network.proxy.ssl": "127.0.0.1",
            "network.proxy.ssl_port": proxy,
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            # Fewer processes to start.
            "dom.ipc.processPrelaunch.enabled": False,
            "fission.autostart": False,
        }
        lines = (f'user_pref("{key}", {json.dumps(value)});' for key, value in preferences.items())
        (profile := home / "profile").mkdir()
        (profile / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", profile]
        command += ["--remote-debugging-port", "0", "about:blank"]
        size = {"MOZ_HEADLESS_WIDTH": str(WIDTH), "MOZ_HEADLESS_HEIGHT": str(HEIGHT)}
        process = stack.enter_context(_running(command, home, "firefox", **size))
        address = _await_output(process, home / "firefox.log", r"BiDi listening on (ws://\S+)\n")
        link = connect(f"{address}/session", proxy=None, max_size=None, open_timeout=PATIENCE)
        yield Firefox(stack.enter_context(link))


@contextmanager
def webkit(home):
    driver = _program("WebKitWebDriver", package="webkit2gtk-driver")
    screen = [_program("Xvfb", package="xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    screen += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with ExitStack() as stack:
        process = stack.enter_context(_running(screen, home, "screen"))
        variables = {
            "DISPLAY": ":" + _await_output(process, home / "screen.log", r"^(\d+)\n"),
            # There is no graphics card, and no desktop to ask for its settings.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "GSETTINGS_BACKEND": "memory",
            "NO_AT_BRIDGE": "1",
        }
        port = free_port()
        stack.enter_context(_running([driver, f"--port={port}"], home, "webkit", **variables))
        wait_until(lambda: accepts_connections(port), seconds=PATIENCE)
        yield WebKit(port, stack.enter_context(_closed_port()), home / "webkit.log")
