"""A TCP proxy in front of a test site that delays, swallows or cuts what passes through it."""

import contextlib
import queue
import socket
import threading
import time


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


class SlowLink:
    def __init__(self, site, *, round_trip):
        self._site_port = site.port
        self._delay = round_trip / 2
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends = []
        self._up = True
        self._flowing = threading.Event()
        self._flowing.set()
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        _in_background(self._accept)

    def freeze(self):
        """Deliver nothing more, with no sign to either end."""
        self._flowing.clear()

    def cut(self):
        """Break every connection, losing what was on its way, and refuse new ones."""
        self._up = False
        while self._ends:
            self._hang_up(self._ends.pop())

    def restore(self):
        self._up = True
        self._flowing.set()

    def close(self):
        self._hang_up(self._listener)
        self.cut()
        self._flowing.set()

    @staticmethod
    def _hang_up(end):
        with contextlib.suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
        end.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if not self._up:
                    self._hang_up(near)
                    continue
                far = socket.create_connection(("127.0.0.1", self._site_port))
                self._ends += [near, far]
                for source, sink in [(near, far), (far, near)]:
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    on_the_way = queue.SimpleQueue()
                    _in_background(self._collect, source, on_the_way)
                    _in_background(self._deliver, on_the_way, sink)

    def _collect(self, source, on_the_way):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                on_the_way.put((time.monotonic() + self._delay, data))
        on_the_way.put(None)

    def _deliver(self, on_the_way, sink):
        with contextlib.suppress(OSError):
            for due, data in iter(on_the_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                self._flowing.wait()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
