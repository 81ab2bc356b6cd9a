"""Showing long work on standard error. Quick work shows nothing."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from propter._support import progress

_PATIENCE = 1.0
_SECONDS_BETWEEN_LOG_LINES = 10.0


def _slow_task() -> progress.Task | None:
    slow = [task for task in progress.running() if monotonic() - task.started > _PATIENCE]
    return slow[-1] if slow else None


def _log(finished: threading.Event) -> None:
    last = None
    logged_at = 0.0
    while not finished.wait(0.2):
        task = _slow_task()
        if task and (task is not last or monotonic() - logged_at > _SECONDS_BETWEEN_LOG_LINES):
            share = f" {task.done / task.total:.0%}" if task.total else ""
            print(f"{task.description}...{share}", file=sys.stderr, flush=True)
            last = task
            logged_at = monotonic()


def _animate(finished: threading.Event) -> None:
    while not _slow_task():
        if finished.wait(0.2):
            return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        shown = None
        bar = display.add_task("")
        while not finished.wait(0.1):
            task = _slow_task()
            if task is None:
                continue
            if task is not shown:
                display.remove_task(bar)
                shown = task
                bar = display.add_task(escape(task.description), total=task.total)
            display.update(bar, completed=task.done)


@contextmanager
def showing_progress() -> Iterator[None]:
    finished = threading.Event()
    show = _animate if sys.stderr.isatty() else _log
    watcher = threading.Thread(target=show, args=(finished,), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
