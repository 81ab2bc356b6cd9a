"""Long work declares itself here. Whoever is listening, such as the command line, shows it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic


@dataclass(eq=False)
class Task:
    description: str
    total: int | None
    done: int = 0
    started: float = field(default_factory=monotonic)


_running: list[Task] = []


def running() -> list[Task]:
    """The tasks under way, outermost first."""
    return list(_running)


@contextmanager
def task(description: str, total: int | None = None) -> Iterator[Task]:
    current = Task(description, total)
    _running.append(current)
    try:
        yield current
    finally:
        _running.remove(current)
