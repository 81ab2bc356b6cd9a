"""Spreading work. Jobs never depend on who runs them, so neither do results."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from propter import progress
from propter.errors import require_between

Workers = int | Executor | None
"""A number of local workers, an executor of the user's, or None for every core."""

Job = TypeVar("Job")
Done = TypeVar("Done")
_MOST_WORKERS = 1024
_JOBS_IN_FLIGHT = 256


def local_count(workers: int | None) -> int:
    if workers is not None:
        require_between("--workers", workers, 1, _MOST_WORKERS)
        return workers
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _executor(workers: Workers, local: Callable[[int], Executor]) -> Iterator[Executor | None]:
    if isinstance(workers, Executor):
        yield workers
    elif (count := local_count(workers)) == 1:
        yield None
    else:
        executor = local(count)
        try:
            yield executor
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


def _in_order(
    executor: Executor, function: Callable[[Job], Done], jobs: Iterable[Job], in_flight: int
) -> Iterator[Done]:
    # Unlike `Executor.map`, this draws jobs only as results are taken, so memory stays bounded.
    pending: deque[Future[Done]] = deque()
    try:
        for job in jobs:
            pending.append(executor.submit(function, job))
            if len(pending) >= in_flight:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def run_jobs(
    function: Callable[[Job], Done],
    jobs: Iterable[Job],
    workers: Workers,
    description: str,
    total: int | None = None,
    local: Callable[[int], Executor] = ThreadPoolExecutor,
    in_flight: int = _JOBS_IN_FLIGHT,
) -> Iterator[Done]:
    """Yield each job's result, in order."""
    with _executor(workers, local) as executor, progress.task(description, total) as task:
        results = (
            map(function, jobs)
            if executor is None
            else _in_order(executor, function, jobs, in_flight)
        )
        for result in results:
            task.done += 1
            yield result
