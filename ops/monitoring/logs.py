"""Log lines for people or for machines, with secrets taken out of both."""

import json
import logging
import os
import re
from datetime import UTC, datetime

HIDDEN = "[hidden]"
_SECRET_VARIABLE = re.compile(r"BEACONFIELD_.*(SECRET|TOKEN|PASSWORD)")
_SECRET_PATTERNS = (
    re.compile(r"(://[^:/\s]*:)\S+(?=@)"),  # A password in an address, which may hold an @.
    re.compile(r"(\bpassword=)[^\s&]+"),  # The same as an option.
    re.compile(r"(/(?:reset/key|confirm-email)/)[^/\s]+"),  # A link sent by mail.
    re.compile(r"(/(?:invite|welcome|setup)/)[^/\s]+"),  # A link that lets somebody in.
    re.compile(r"(/\?)[^\s'\"]+"),  # A query string.
    re.compile(r"(Failing row contains ).*"),  # PostgreSQL quotes the row that it refuses.
    re.compile(r"(Key \(session_key\)=)\S+"),
)


class TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", "%H:%M:%S", style="{")
        self._secrets = [
            value.strip()
            for name, value in os.environ.items()
            if _SECRET_VARIABLE.match(name) and len(value.strip()) >= 8
        ]

    def scrub(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        for pattern in _SECRET_PATTERNS:
            text = pattern.sub(rf"\1{HIDDEN}", text)
        return text

    def format(self, record: logging.LogRecord) -> str:
        return self.scrub(super().format(record))


class JsonFormatter(TextFormatter):
    """One object a line. A call adds its own keys with `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        scrubbed = {k: self.scrub(v) if isinstance(v, str) else v for k, v in entry.items()}
        return json.dumps(scrubbed, default=str)
