"""An HTTP proxy in front of test sites, whose `route` decides the fate of each request."""

import contextlib
import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CUT = "cut"
HOLD = "hold"


class Gateway(ThreadingHTTPServer):
    """`route(path)` gives a site, a status to answer with, `CUT`, or `HOLD` until `reroute`."""

    request_queue_size = 64

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked = []
        self.route = lambda path: site
        self.rerouted = threading.Condition()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def reroute(self, route):
        with self.rerouted:
            self.route = route if callable(route) else lambda path: route
            self.rerouted.notify_all()

    def close(self):
        self.reroute(CUT)
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        gateway = self.server
        gateway.asked.append((self.command, self.path))
        with gateway.rerouted:
            gateway.rerouted.wait_for(lambda: gateway.route(self.path) != HOLD, timeout=60)
            fate = gateway.route(self.path)
        with contextlib.suppress(OSError):
            if isinstance(fate, int):
                self.send_error(fate)
            elif fate not in (CUT, HOLD) and "Upgrade" not in self.headers:
                self._pass_to(fate)

    def do_HEAD(self):
        self.do_GET()

    def _pass_to(self, site):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", site.port)) as upstream:
            upstream.request(self.command, self.path, headers=dict(self.headers))
            response = upstream.getresponse()
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name.lower() not in ("connection", "transfer-encoding"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.read())

    def log_message(self, *arguments):
        pass
