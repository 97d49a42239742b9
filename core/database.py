"""Database work for code that runs on the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections

P = ParamSpec("P")
T = TypeVar("T")

DATABASE_AWAY = (OperationalError, InterfaceError)

# Channels' own helper shares one thread among all consumers, so one slow call holds up the rest.
_threads = ThreadPoolExecutor(max_workers=4, thread_name_prefix="database")


def releasing_connection(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Call `work`, then hand this thread's connection back, as the end of a request does."""
    try:
        return work(*args, **kwargs)
    finally:
        close_old_connections()


async def in_database(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Run ORM code on a thread that neither serves pages nor writes moves."""
    return await asyncio.wrap_future(_threads.submit(releasing_connection, work, *args, **kwargs))
