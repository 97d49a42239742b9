"""A helper process. It ends when its worker's socket closes."""

import argparse
import ctypes
import os
import signal
import socket
import sys
from functools import partial

from core.loading import loading_code
from core.offload import priority
from core.offload.helpers import link

PR_SET_PDEATHSIG = 1


@loading_code()
def _set_up_django(worker: link.Link, connections: int) -> None:
    # Imported late, since most helpers need no Django.
    import django
    from django.urls import get_resolver

    from core import broadcast
    from core.db.connections import limit_connections

    limit_connections(connections)
    django.setup()
    get_resolver().reverse_dict  # noqa: B018  # Loads the views, which the first visitor would.
    broadcast.divert(partial(worker.tell, broadcast.publish_on_loop))
    # A call is many short queries, and after each a busy thread would keep it waiting for 5 ms.
    sys.setswitchinterval(0.001)


def _die_with_the_worker() -> None:
    """A frozen helper would not see its socket close, and would keep its locks for good."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("name", help="only to be seen in a list of processes")
    for option in ("--line", "--niceness", "--connections"):
        parser.add_argument(option, type=int, required=True)
    options = parser.parse_args()
    # These may reach the whole process group, and a worker needs its helpers until it has stopped.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)
    _die_with_the_worker()
    priority.drop_inherited()
    link.worker = link.Link(socket.socket(fileno=options.line))
    if options.connections:
        _set_up_django(link.worker, options.connections)
    priority.lower_for_helper(options.niceness)
    link.worker.serve()
    os._exit(0)  # A job that is cut short is made good by its next run.


if __name__ == "__main__":
    main()
