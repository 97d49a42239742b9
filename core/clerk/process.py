"""The clerk's side: does what its worker asks, and ends when the worker's socket closes."""

import contextlib
import gc
import os
import pickle
import signal
import socket
import sys
import threading
import traceback
from concurrent.futures import Future
from functools import partial

from core import workshop
from core.clerk.wire import LENGTH, Answer, Broadcast, Request, frame

NICENESS = 5


class _Line:
    def __init__(self, line: socket.socket) -> None:
        self._line = line
        self._incoming = line.makefile("rb")
        self._sending = threading.Lock()

    def next_request(self) -> Request | None:
        try:
            (length,) = LENGTH.unpack(self._read(LENGTH.size))
            request: Request = pickle.loads(self._read(length))
        except (EOFError, OSError):
            return None
        return request

    def _read(self, size: int) -> bytes:
        if len(data := self._incoming.read(size)) < size:
            raise EOFError
        return data

    def send(self, data: bytes) -> None:
        with self._sending, contextlib.suppress(OSError):  # The worker has gone.
            self._line.sendall(data)

    def answer(self, number: int, done: Future[object]) -> None:
        try:
            data = frame(Answer(number, done.result()))
        except Exception as error:
            data = frame(Answer(number, error=_portable(error)))
        self.send(data)


def _perform(call: bytes) -> object:
    return pickle.loads(call)()


def _portable(error: Exception) -> Exception:
    """Return an error that the worker can unpickle, with the traceback that pickling drops."""
    trace = "".join(traceback.format_exception(error))
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(repr(error))
    copy.add_note(f"In the clerk: {trace}")
    return copy


def main(line: _Line) -> None:
    # It may reach the whole process group, and the worker needs its clerk until it has stopped.
    signal.signal(signal.SIGTERM, lambda *_: None)
    os.nice(NICENESS)

    # Imported late, since the workshop's processes load this module too, and need no Django.
    import django

    from core import broadcast
    from core.database import on_a_thread

    django.setup()
    broadcast.divert(lambda topic, message: line.send(frame(Broadcast(topic, message))))
    gc.freeze()
    # A first click is many short queries, and a job's thread would keep each waiting for 5 ms.
    sys.setswitchinterval(0.0005)
    line.send(b"!")
    while request := line.next_request():
        running = on_a_thread(partial(_perform, request.call), is_job=request.is_job)
        running.add_done_callback(partial(line.answer, request.number))
    workshop.close_all()
    os._exit(0)  # A job that is cut short is made good by its next run.


if __name__ == "__main__":
    main(_Line(socket.socket(fileno=int(sys.argv[1]))))
