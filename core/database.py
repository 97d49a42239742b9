"""Database work for code that runs on the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections

P = ParamSpec("P")
T = TypeVar("T")

DATABASE_AWAY = (OperationalError, InterfaceError)

PLAYER_THREADS = 4
JOB_THREADS = 4

# Channels' own helper shares one thread among all consumers, so one slow call holds up the rest.
_threads = ThreadPoolExecutor(max_workers=PLAYER_THREADS, thread_name_prefix="database")
_job_threads = ThreadPoolExecutor(max_workers=JOB_THREADS, thread_name_prefix="job")


def releasing_connection(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Call `work`, then hand this thread's connection back, as the end of a request does."""
    try:
        return work(*args, **kwargs)
    finally:
        close_old_connections()


def on_a_thread(call: Callable[[], T], *, is_job: bool = False) -> Future[T]:
    return (_job_threads if is_job else _threads).submit(releasing_connection, call)


async def in_database(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Run ORM code on a thread that neither serves pages nor writes moves."""
    return await asyncio.wrap_future(on_a_thread(partial(work, *args, **kwargs)))
