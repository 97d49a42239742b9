import json
import logging

import pytest

from ops.monitoring.logs import JsonFormatter, TextFormatter


def record(message, error=None):
    failure = error and (type(error), error, None)
    return logging.LogRecord("site", logging.ERROR, "", 0, message, (), failure)


@pytest.mark.parametrize("formatter", [TextFormatter, JsonFormatter])
@pytest.mark.parametrize(
    "leak",
    [
        "cannot reach postgres://ada:hunter2@db/mines",
        "cannot reach redis://:hunter2@cache",
        "Internal Server Error: /accounts/password/reset/key/1-hunter2/",
        "Internal Server Error: /accounts/confirm-email/hunter2/",
        "<WebRequest uri=/accounts/login/?code=hunter2 clientproto=HTTP/1.1>",
        "DETAIL: Failing row contains (1, hunter2).",
        "the key is key-hunter2-key",
    ],
)
def test_secrets_are_taken_out_of_messages_and_tracebacks(formatter, leak, monkeypatch):
    monkeypatch.setenv("BEACONFIELD_SECRET_KEY", "key-hunter2-key")
    line = formatter().format(record(leak, ValueError(leak)))
    assert "hunter2" not in line
    assert line.count("[hidden]") == 2


def test_a_message_cannot_forge_a_second_line():
    message = 'ada\n{"level": "error"}'
    [line] = JsonFormatter().format(record(message, ValueError("two\nlines"))).splitlines()
    assert json.loads(line)["message"] == message
