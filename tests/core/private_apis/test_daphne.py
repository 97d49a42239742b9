"""If one of these fails after an upgrade, Daphne, Twisted or Autobahn has changed under us.

A stop that finishes requests is in tests/ops/test_serving.py, and a client that never reads in
tests/games/test_greedy_visitors.py.
"""

import subprocess
import sys

from tests.support.server import PROJECT

# In a process of its own, since a reactor is installed for good.
PROBE = """
import time
from core.private_apis.daphne_server import install_reactor

loop = install_reactor()

from autobahn.websocket import protocol
from twisted.internet import reactor
from core.private_apis import daphne_limits as ours

assert type(loop).__module__ == "uvloop"
time.time = lambda: 0
reactor.callLater(0.05, lambda: (print("a timer ran on the loop"), loop.stop()))
loop.run_forever()

assert "pformat(" in open(protocol.__file__).read()
producer = {"pauseProducing", "resumeProducing", "stopProducing"}
for kind in (ours._BoundedRequest, ours.BoundedHTTPFactory, ours.BoundedSocket):
    for name in vars(kind).keys() - producer:
        assert name.startswith("_") or hasattr(kind.__base__, name), f"{name} is no longer a hook"
"""


def test_twisted_runs_on_uvloop_by_the_steady_clock_and_has_the_hooks_that_we_override():
    command = [sys.executable, "-c", PROBE]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("a timer ran on the loop\n", "")


def test_the_server_takes_our_socket_our_settings_and_our_limits(site):
    assert site.get("/healthz").headers["Server"] == "beaconfield"
    assert site.post("/", b"", **{"Content-Length": str(2**30)}).status == 413
