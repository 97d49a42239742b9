"""Bounds on what Daphne stores and does for one connection before the site has seen any of it.

Daphne has no setting for these, so we subclass its Twisted protocols.
"""

import asyncio
import time
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol

from core.asgi import LARGEST_BODY

_EXPLANATION = f"A request may have at most {LARGEST_BODY // 2**20} MiB.\n".encode()
_REFUSAL = (
    b"HTTP/1.1 413 Content Too Large\r\nContent-Type: text/plain\r\nConnection: close\r\n"
    b"Content-Length: %d\r\n\r\n%s" % (len(_EXPLANATION), _EXPLANATION)
)

# A socket is read no faster than this. A frame counts for more than its bytes, as it costs more.
SOCKET_BYTES_A_SECOND = 256 * 2**10
SOCKET_BYTE_BURST = 3 * 2**20
FRAME_BYTES = 1024
MOST_UNSENT_BYTES = 2**20


class _BoundedRequest(WebRequest):  # type: ignore[misc]
    _received = 0
    _refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Twisted would parse every form, on the event loop, for nobody, and fail on odd charsets.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._refuse_past(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        self._refuse_past(self._received)
        if not self._refused:
            super().handleContentChunk(data)

    def process(self) -> None:
        if not self._refused:
            super().process()

    def _refuse_past(self, size: int) -> None:
        if size > LARGEST_BODY and not self._refused:
            self._refused = True
            self.channel.transport.write(_REFUSAL)
            self.channel.loseConnection()


class BoundedHTTPFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: Any) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = _BoundedRequest
        return protocol


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    """Daphne queues all that a client sends, and all that it does not read."""

    _owed = 0.0
    _owed_at = 0.0
    _unsent: int | None = None
    """What has been written since the transport's buffer filled, while it stays full."""

    def onOpen(self) -> None:
        super().onOpen()
        # In place of the HTTP channel, which would stop reading whenever the buffer filled.
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, True)

    def onFrameBegin(self) -> Any:
        self._owed += FRAME_BYTES
        return super().onFrameBegin()

    def dataReceived(self, data: bytes) -> None:
        now = time.monotonic()
        self._owed = max(0, self._owed - (now - self._owed_at) * SOCKET_BYTES_A_SECOND) + len(data)
        self._owed_at = now
        super().dataReceived(data)
        if self._owed > SOCKET_BYTE_BURST:
            self.transport.pauseProducing()
            seconds = (self._owed - SOCKET_BYTE_BURST) / SOCKET_BYTES_A_SECOND
            asyncio.get_running_loop().call_later(seconds, self.transport.resumeProducing)

    def sendData(self, data: bytes, *args: Any, **kwargs: Any) -> None:
        if self._unsent is not None:
            self._unsent += len(data)
            if self._unsent > MOST_UNSENT_BYTES:
                self.dropConnection(abort=True)
                return
        super().sendData(data, *args, **kwargs)
        # Twisted would wait for the loop's next turn, which is long in a rush. If this write fails
        # or is partial, it still tries then.
        if self._unsent is None and self.transport.connected and not self.transport.disconnecting:
            self.transport.doWrite()

    def pauseProducing(self) -> None:
        self._unsent = self._unsent or 0

    def resumeProducing(self) -> None:
        self._unsent = None

    def stopProducing(self) -> None:
        pass
