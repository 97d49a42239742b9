"""A time limit on a query that the client keeps. Psycopg has one only in its `wait`."""

from typing import Any, ClassVar

import psycopg

QUERY_SECONDS = 30


class ImpatientConnection(psycopg.Connection[Any]):
    """PostgreSQL's own time-outs are kept by the server, so a frozen one keeps none of them."""

    seconds: ClassVar[float] = QUERY_SECONDS

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        if timeout is not None:
            return super().wait(gen, interval, timeout)
        try:
            return super().wait(gen, interval, self.seconds)
        except psycopg.errors._WaitTimeout:
            self.pgconn.finish()
            raise psycopg.OperationalError(f"No answer in {self.seconds} seconds.") from None
