"""Spreading work. Jobs never depend on who runs them, so neither do results."""

import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from propter._support import progress
from propter._support.errors import InputError, require_between
from propter._support.extras import require_extra

Workers = int | str | Executor | None
"""A number of local workers, a Dask scheduler's address, an executor, or None for every core."""

Job = TypeVar("Job")
Done = TypeVar("Done")
_MOST_WORKERS = 1024
_JOBS_IN_FLIGHT = 256
_LARGEST_BATCH = 64
_SECONDS_TO_CONNECT = 10
_SECONDS_TO_CLOSE = 2


class Pool(NamedTuple):
    """A lost scheduler never finishes its futures, so whoever waits must ask `is_alive`."""

    executor: Executor
    is_alive: Callable[[], bool] = lambda: True


def local_count(workers: int | None) -> int:
    if workers is not None:
        require_between("`workers=`", workers, 1, _MOST_WORKERS)
        return workers
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def jobs_in_flight(workers: Workers) -> int:
    """For large jobs: just enough to keep every worker busy."""
    if isinstance(workers, str | Executor):
        return _JOBS_IN_FLIGHT // 2
    return local_count(workers) + 1


def _follow_parent(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent does, however that is."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def local_processes(count: int) -> Executor:
    """Unlike the standard pool, loky's does not run the user's script again in each worker."""
    from loky import ProcessPoolExecutor

    one_thread = dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    pool: Executor = ProcessPoolExecutor(
        count, initializer=_follow_parent, initargs=(os.getpid(),), env=one_thread
    )
    return pool


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    """Dask itself reruns the jobs of a worker that dies."""
    require_extra("cluster", "--cluster", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            f"--cluster: no scheduler answers at {address}. Start one with `dask scheduler`, or "
            "check that this command has its TLS certificate."
        ) from None
    try:
        with progress.task(f"Waiting for a worker at {address}"):
            client.wait_for_workers(1)
        yield Pool(client.get_executor(pure=False), lambda: client.status == "running")
    except Exception:
        if client.status == "running":
            raise
        raise InputError(
            f"--cluster: the scheduler at {address} was lost. Start it, and run this again. "
            "Counts of verbs and of aspects resume where they stopped."
        ) from None
    finally:
        # Closing a client that is trying to reconnect logs a traceback, which says nothing more.
        quiet = logging.getLogger("distributed.client")
        was_disabled = quiet.disabled
        quiet.disabled = True
        with suppress(OSError):
            client.close(timeout=_SECONDS_TO_CLOSE)
        quiet.disabled = was_disabled


@contextmanager
def _pool(workers: Workers, local: Callable[[int], Executor]) -> Iterator[Pool | None]:
    if isinstance(workers, Executor):
        yield Pool(workers)
    elif isinstance(workers, str):
        with _cluster(workers) as pool:
            yield pool
    elif local_count(workers) == 1:
        yield None
    else:
        executor = local(local_count(workers))
        try:
            yield Pool(executor)
        finally:
            executor.shutdown(wait=False)


def _awaited(future: Future[Done], pool: Pool) -> Done:
    # Once Polars is loaded, Ctrl-C no longer wakes an endless wait.
    while not future.done():
        if not pool.is_alive():
            raise ConnectionError
        wait([future], timeout=0.1)
    return future.result()


def _in_order(
    pool: Pool, function: Callable[[Job], Done], jobs: Iterable[Job], in_flight: int
) -> Generator[Done, None, None]:
    # Unlike `Executor.map`, this draws jobs only as results are taken, so memory stays bounded.
    pending: deque[Future[Done]] = deque()
    try:
        for job in jobs:
            pending.append(pool.executor.submit(function, job))
            if len(pending) >= in_flight:
                yield _awaited(pending.popleft(), pool)
        while pending:
            yield _awaited(pending.popleft(), pool)
    finally:
        for future in pending:
            future.cancel()


def _run_batch(function: Callable[[Job], Done], jobs: list[Job]) -> list[Done]:
    return list(map(function, jobs))


def run_jobs(
    function: Callable[[Job], Done],
    jobs: Iterable[Job],
    workers: Workers,
    description: str | None,
    total: int | None = None,
    local: Callable[[int], Executor] = ThreadPoolExecutor,
    in_flight: int = _JOBS_IN_FLIGHT,
) -> Generator[Done, None, None]:
    """Yield each job's result, in order. With no `description`, the caller shows the progress."""
    shown = (
        progress.task(description, total) if description else nullcontext(progress.Task("", total))
    )
    with _pool(workers, local) as pool, shown as task, ExitStack() as stack:
        results: Iterable[Done] = map(function, jobs)
        if pool is not None:
            # Sending a job costs a millisecond on a cluster, so many small ones travel together.
            size = min(_LARGEST_BATCH, (total or 0) // _JOBS_IN_FLIGHT + 1)
            left = iter(jobs)
            batches = iter(lambda: list(islice(left, size)), [])
            done = _in_order(pool, partial(_run_batch, function), batches, in_flight)
            results = chain.from_iterable(stack.enter_context(closing(done)))
        for result in results:
            task.done += 1
            yield result
