"""Stops Daphne from storing a request of any size before the site has seen it."""

from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest

LARGEST_BODY = 8 * 2**20
_EXPLANATION = f"A request may have at most {LARGEST_BODY // 2**20} MiB.\n".encode()
_REFUSAL = (
    b"HTTP/1.1 413 Content Too Large\r\nContent-Type: text/plain\r\nConnection: close\r\n"
    b"Content-Length: %d\r\n\r\n%s" % (len(_EXPLANATION), _EXPLANATION)
)


class _BoundedRequest(WebRequest):  # type: ignore[misc]
    _received = 0
    _refused = False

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
