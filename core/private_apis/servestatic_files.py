"""ServeStatic's table of files, served without its threads. Ours are all small."""

import contextlib

from servestatic import ServeStaticASGI

from core.asgi import Receive, Scope, Send


class SmallFiles(ServeStaticASGI):  # type: ignore[misc]
    """The stock server makes a thread for each file, and hops to it for each block."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (file := self.files.get(scope["path"])) is None:
            await self.application(scope, receive, send)
            return
        asked = {
            f"HTTP_{name.decode('latin-1').upper().replace('-', '_')}": value.decode("latin-1")
            for name, value in scope["headers"]
        }
        response, body = file.get_response(scope["method"], asked), b""
        if response.file:
            with contextlib.closing(response.file):
                body = response.file.read()
        headers = [(n.encode(), v.encode()) for n, v in response.headers if v is not None]
        status = int(response.status)
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})
