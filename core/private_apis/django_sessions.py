"""Django's database sessions, read by a query of ours. Every page and socket reads one."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from core.private_apis.django_queries import compiled_once


@compiled_once
def _sessions(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)


class QuickSessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        for session in _sessions(self.session_key or ""):
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None
