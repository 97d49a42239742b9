"""Heavy computation, in other processes, where it cannot hold the server's interpreter lock."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def _prepare_process(niceness: int) -> None:
    os.nice(niceness)
    # Ctrl-C reaches the whole process group; the server decides when its helpers end.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


class Workshop:
    """A pool of processes that start on first use. Work must be picklable and need no Django."""

    def __init__(self, *, processes: int, niceness: int) -> None:
        self._processes = processes
        self._niceness = niceness
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    def _submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        with self._lock:
            if self._pool:
                try:
                    return self._pool.submit(work, *args, **kwargs)
                except BrokenProcessPool:
                    self._pool.shutdown(wait=False)
            self._pool = ProcessPoolExecutor(
                self._processes,
                # Forking a process that has threads can copy a held lock.
                multiprocessing.get_context("spawn"),
                initializer=_prepare_process,
                initargs=(self._niceness,),
            )
            return self._pool.submit(work, *args, **kwargs)

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await asyncio.wrap_future(self._submit(work, *args, **kwargs))
        except BrokenProcessPool:  # A process was killed; a new pool gets one more try.
            return await asyncio.wrap_future(self._submit(work, *args, **kwargs))

    def run_blocking(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """As `run`, for a view, a service or a job."""
        try:
            return self._submit(work, *args, **kwargs).result()
        except BrokenProcessPool:
            return self._submit(work, *args, **kwargs).result()

    def close(self) -> None:
        """Drop what is queued, and wait for what is running."""
        with self._lock:
            pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(cancel_futures=True)


# Separate pools, so that a huge Custom board or a review never queues ahead of a first click.
quick = Workshop(processes=2, niceness=2)
slow = Workshop(processes=2, niceness=10)
background = Workshop(processes=1, niceness=15)


def close_all() -> None:
    for pool in (quick, slow, background):
        pool.close()
