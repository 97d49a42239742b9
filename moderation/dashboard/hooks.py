"""How `ops`, which is above this app, tells admin of the server. It registers in `receivers.py`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Server:
    report: dict[str, str]
    """What `/healthz` answers."""
    workers: int
    sockets: int


ServerProbe = Callable[[], Awaitable[Server]]

server_probes: list[ServerProbe] = []


def server_probe(probe: ServerProbe) -> ServerProbe:
    """Supply the server's state. It runs on a worker's loop, and must answer within seconds."""
    server_probes.append(probe)
    return probe
