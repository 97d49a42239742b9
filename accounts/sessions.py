"""Django's database sessions, proof against a cookie that the database would refuse."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # PostgreSQL cannot compare text that holds a NUL, and no real key has one.
        super().__init__(None if "\0" in (session_key or "") else session_key)

    def _get_session_from_db(self) -> Session | None:
        # Every page and socket asks, and the ORM takes longer to write this than to have it run.
        query = "SELECT * FROM django_session WHERE session_key = %s"
        for session in Session.objects.raw(query, [self.session_key]):
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None
