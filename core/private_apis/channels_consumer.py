"""Channels' consumer without its loop, and its router's one error."""

from channels.generic.websocket import AsyncWebsocketConsumer

from core.asgi import Receive, Scope, Send


class OwnLoopConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """The stock loop makes a task and a thread hop for each message, which costs most of the
    message rate. With one source of events and no database connection held, neither is needed.
    """

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope, self.base_send = scope, send
        await self.run(receive, send)

    async def run(self, receive: Receive, send: Send) -> None:
        """Serve the socket, from its handshake to its end."""
        raise NotImplementedError


def is_unknown_route(error: ValueError) -> bool:
    """`URLRouter` has no exception of its own for this."""
    return "No route found" in str(error)
