"""Numba for a loop over arrays, kept on disk between runs."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba


def compiled(loop: Callable[..., Any]) -> Any:
    kernel = numba.njit(nogil=True)(loop)
    with suppress(RuntimeError):  # nowhere to keep it
        kernel.enable_caching()
    return kernel
