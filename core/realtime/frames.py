"""A socket's messages as JSON text, and the two that every socket sends."""

import orjson

from core.broadcast import Message
from core.refusals import LARGEST_INTEGER, Refusal

LARGEST_MESSAGE = 1024


def encode(message: Message) -> str:
    return orjson.dumps(message).decode()


def decode(frame: str | None) -> Message:
    """Return the JSON object in a text frame, or refuse it."""
    if frame is None:
        raise Refusal("malformed", "Send JSON in a text frame, not a binary one.")
    if len(frame) > LARGEST_MESSAGE or len(frame.encode()) > LARGEST_MESSAGE:
        raise Refusal("too_large", f"A message may have at most {LARGEST_MESSAGE:,} bytes.")
    try:
        message = orjson.loads(frame.removeprefix("\ufeff"))
    except orjson.JSONDecodeError as error:
        raise Refusal("malformed", f"That is not JSON: {error}.") from None
    if not isinstance(message, dict):
        raise Refusal("malformed", "A message must be a JSON object.")
    return message


def pong(ping: Message) -> Message:
    sent = ping.get("t")
    return {"type": "pong", "t": sent if isinstance(sent, int | float) else None}


def error_message(refusal: Refusal, cause: Message) -> Message:
    error = {"type": "error", "code": refusal.code, "message": refusal.message, **refusal.details}
    if isinstance(game := cause.get("game"), str):
        error["game"] = game
    if type(move_id := cause.get("id")) is int and 0 <= move_id <= LARGEST_INTEGER:
        error["id"] = move_id
    return error
