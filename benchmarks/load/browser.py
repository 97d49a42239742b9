"""As much of a browser as a server can feel: cookies, kept connections, gzip and a cache."""

import asyncio
import gzip
import random
import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit

CONNECTIONS = 6
RETRY_SECONDS = 1

_STATIC_IN_HTML = re.compile(r'(?:href|src)="(/static/[^"]+)"')
_STATIC_IN_SCRIPT = re.compile(r'"(/static/[^"]+\.\w+)"')
_URL_IN_CSS = re.compile(r'url\("(?!data:)([^"]+)"\)')

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class GaveUp(Exception):
    """The site gave an answer that trying again would not mend."""


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes

    @property
    def text(self) -> str:
        zipped = self.headers.get("content-encoding") == "gzip"
        return (gzip.decompress(self.body) if zipped else self.body).decode()


class Browser:
    """One visitor to the site at `origin`. What goes wrong is added to `failures`, by cause."""

    def __init__(self, origin: str, failures: Counter[str], cookie: str = "") -> None:
        self.origin = origin
        self.failures = failures
        self._cookies = dict([cookie.split("=", 1)] if cookie else [])
        self._cached: set[str] = set()
        self._idle: list[Connection] = []
        self._turns = asyncio.Semaphore(CONNECTIONS)

    @property
    def cookie(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self._cookies.items())

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    async def fetch(self, path: str, form: dict[str, str] | None = None) -> Response:
        """GET, or POST a form. A busy site is asked again when it says, as its page would."""
        while True:
            try:
                response = await self._ask(path, form)
            except (OSError, EOFError):
                self.failures["connection lost"] += 1
                await asyncio.sleep(RETRY_SECONDS)
                continue
            if response.status < 400:
                return response
            if response.status != 503:
                raise GaveUp(f"HTTP {response.status}")
            self.failures["HTTP 503"] += 1
            wait = int(response.headers.get("retry-after", RETRY_SECONDS))
            await asyncio.sleep(wait * random.uniform(1, 1.5))

    async def visit(self, path: str) -> str:
        """Load a page, through any redirects, with the static files that are not yet cached."""
        response = await self.fetch(path)
        while "location" in response.headers:
            response = await self.fetch(response.headers["location"])
        page = response.text
        await self._load(_STATIC_IN_HTML.findall(page))
        return page

    async def install_service_worker(self) -> None:
        """Fetch the offline page, and those of its files that are not yet cached."""
        script = (await self.fetch("/service-worker.js")).text
        await self.fetch("/offline/")
        await self._load(_STATIC_IN_SCRIPT.findall(script))

    async def _load(self, paths: list[str]) -> None:
        wanted = sorted(set(paths) - self._cached)
        self._cached.update(wanted)
        files = await asyncio.gather(*map(self.fetch, wanted))
        for path, file in zip(wanted, files, strict=True):
            if path.endswith(".css"):
                await self._load([urljoin(path, name) for name in _URL_IN_CSS.findall(file.text)])

    async def _ask(self, path: str, form: dict[str, str] | None) -> Response:
        address, body = urlsplit(self.origin), urlencode(form or {})
        lines = [
            f"{'POST' if form else 'GET'} {path} HTTP/1.1",
            f"Host: {address.netloc}",
            "Accept-Encoding: gzip",
            f"Cookie: {self.cookie}",
        ]
        if form:
            lines += [
                f"Origin: {self.origin}",
                "Content-Type: application/x-www-form-urlencoded",
                f"Content-Length: {len(body)}",
            ]
        async with self._turns:
            while self._idle and self._idle[-1][0].at_eof():
                self._idle.pop()[1].close()
            if self._idle:
                reader, writer = self._idle.pop()
            else:
                reader, writer = await asyncio.open_connection(address.hostname, address.port)
            try:
                writer.write("\r\n".join([*lines, "", body]).encode())
                response = await self._read(reader)
            except BaseException:
                writer.close()
                raise
            if response.headers.get("connection") == "close":
                writer.close()
            else:
                self._idle.append((reader, writer))
        return response

    async def _read(self, reader: asyncio.StreamReader) -> Response:
        status, *lines = (
            (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
        )
        headers = {}
        for line in lines:
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip()
            if name.lower() == "set-cookie":
                self._keep_cookie(value.strip())
        if headers.get("transfer-encoding") == "chunked":
            body = b""
            while size := int(await reader.readuntil(b"\r\n"), 16):
                body += (await reader.readexactly(size + 2))[:-2]
            await reader.readexactly(2)
        else:
            body = await reader.readexactly(int(headers.get("content-length", 0)))
        return Response(int(status.split()[1]), headers, body)

    def _keep_cookie(self, header: str) -> None:
        name, _, value = header.partition(";")[0].partition("=")
        if "max-age=0" in header.lower():
            self._cookies.pop(name, None)
        else:
            self._cookies[name] = value
