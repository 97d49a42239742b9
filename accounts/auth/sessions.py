"""Django's database sessions, proof against a cookie that the database would refuse."""

from core.private_apis.django_sessions import QuickSessionStore


class SessionStore(QuickSessionStore):  # The class's name is in the salt of stored sessions.
    def __init__(self, session_key: str | None = None) -> None:
        # PostgreSQL cannot compare text that holds a NUL, and no real key has one.
        super().__init__(None if "\0" in (session_key or "") else session_key)
