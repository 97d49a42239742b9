"""Django's database sessions, proof against a cookie that the database would refuse."""

from django.contrib.auth import SESSION_KEY

from core.private_apis.django_sessions import QuickSessionStore

UNFINISHED_SIGN_IN_AGE = 24 * 3600


class SessionStore(QuickSessionStore):  # The class's name is in the salt of stored sessions.
    def __init__(self, session_key: str | None = None) -> None:
        # PostgreSQL cannot compare text that holds a NUL, and no real key has one.
        super().__init__(None if "\0" in (session_key or "") else session_key)

    def get_session_cookie_age(self) -> int:
        # Anybody can begin a sign-in, and each that is given up leaves a row.
        return super().get_session_cookie_age() if SESSION_KEY in self else UNFINISHED_SIGN_IN_AGE
