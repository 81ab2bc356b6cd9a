"""The kernel's entry point. Each of its two forms is compiled on first use, and kept on disk."""

import gc
import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
import numpy as np

from propter._support import progress
from propter.physics.kernel import records
from propter.physics.kernel.caching import compile_with_cache
from propter.physics.kernel.jit import OPTIONS, keep_small
from propter.physics.kernel.records import Records, Space
from propter.physics.kernel.references import reference_to
from propter.physics.kernel.rollout import roll_out
from propter.physics.kernel.vectors import Block, Blocks

_loading = threading.Lock()


def _entry_for(sources: str) -> Callable[..., int]:
    def entry(
        blocks: Blocks, rules: Records, request: Records, batch: Records, *arrays: Records
    ) -> int:
        # Numba's cache misses edits in other files, but it does key on a closure's contents.
        _ = sources
        keep_small()
        return roll_out(blocks, reference_to(Space(rules[0], request[0], batch[0], *arrays)))

    return entry


def _signature(in_blocks: bool) -> Any:
    """In the order of `Space`'s fields."""

    def array(element: Any, axes: int = 1) -> Any:
        return numba.types.Array(numba.from_dtype(np.dtype(element)), axes, "C")

    r = records
    rest = [*map(array, (r.PART, r.CORNER, r.PAIR, r.ROLE)), array(r.LAUNCH, 2), array(r.EVENT)]
    rest += map(
        array,
        (
            r.STATE,
            np.float64,
            r.MEMORY,
            r.SCHEDULE,
            r.INDEX,
            r.INDEX,
            r.INDEX,
            np.uint8,
            np.uint8,
            np.uint8,
        ),
    )
    rest += [
        array(r.EVENT),
        array(r.SAMPLE),
        array(np.int32, 2),
        array(r.STANCE, 2),
        array(r.STANCE, 3),
    ]
    return (
        numba.typeof(Block(0) if in_blocks else None),
        *map(array, (r.RULES, r.REQUEST, r.BATCH)),
        numba.types.Tuple(rest),
    )


@contextmanager
def _without_collection() -> Iterator[None]:
    """Compiling makes millions of objects that stay alive, so seeking garbage only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
def _compile(in_blocks: bool) -> Any:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    entry = _entry_for(digest.hexdigest())
    kernel = numba.njit(nogil=True, **OPTIONS)(entry)
    with progress.task("Compiling the physics engine, on first use only"), _without_collection():
        try:
            compile_with_cache(kernel, _signature(in_blocks))
        except (RuntimeError, OSError):  # nowhere to keep it: compile for this run alone
            if not kernel.signatures:
                kernel = numba.njit(_signature(in_blocks), nogil=True, **OPTIONS)(entry)
    kernel.disable_compile()
    return kernel


def compiled(in_blocks: bool) -> Callable[..., int]:
    """It takes the fields of a `Space`, with each single record as an array of one."""
    with _loading:
        return partial(_compile(in_blocks), Block(0) if in_blocks else None)
