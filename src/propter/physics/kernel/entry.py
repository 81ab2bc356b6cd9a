"""The kernel's one entry point, compiled once and kept on disk."""

import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba

from propter._support import progress
from propter.physics.kernel import records
from propter.physics.kernel.jit import OPTIONS
from propter.physics.kernel.records import Records
from propter.physics.kernel.rollout import roll_out
from propter.physics.kernel.touches import Space

_loading = threading.Lock()


def _entry_for(sources: str) -> Callable[..., int]:
    def entry(
        batch: Records,
        rules: Records,
        request: Records,
        roles: Records,
        parts: Records,
        pairs: Records,
        states: Records,
        memories: Records,
        contacts: Records,
        close: Records,
        due: Records,
        travelled: Records,
        jumps: Records,
        expected: Records,
        events: Records,
        samples: Records,
        paths: Records,
    ) -> int:
        # Numba's cache misses edits in other files, but it does key on a closure's contents.
        _ = sources
        space = Space(
            parts, pairs, states, memories, contacts, close, due, travelled, jumps, expected, events
        )
        return roll_out(batch[0], rules[0], request[0], roles, space, samples, paths)

    return entry


@cache
def _compile() -> Any:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    entry = _entry_for(digest.hexdigest())
    r, real = records, numba.float64
    leading = (r.BATCH, r.RULES, r.REQUEST, r.ROLE, r.PART, r.PAIR, r.STATE, r.MEMORY, r.CONTACT)
    arrays = [*map(numba.from_dtype, leading), numba.int64, real, real, real]
    arrays += map(numba.from_dtype, (r.EVENT, r.EVENT, r.SAMPLE))
    signature = (*(element[::1] for element in arrays), real[:, :, :, ::1])

    kernel = numba.njit(nogil=True, **OPTIONS)(entry)
    with progress.task("Compiling the physics engine, on first use only"):
        try:
            kernel.enable_caching()
            kernel.compile(signature)
        except (RuntimeError, OSError):  # nowhere to keep it: compile for this run alone
            if not kernel.signatures:
                kernel = numba.njit(signature, nogil=True, **OPTIONS)(entry)
    kernel.disable_compile()
    return kernel


def compiled() -> Any:
    with _loading:
        return _compile()
