"""Django's database sessions, proof against a cookie that the database would refuse."""

from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # PostgreSQL cannot compare text that holds a NUL, and no real key has one.
        super().__init__(None if "\0" in (session_key or "") else session_key)
