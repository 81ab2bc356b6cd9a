"""Numba's cache on disk, rebuilt if it is damaged."""

import hashlib
from pathlib import Path
from typing import Any


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def _record_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")


def compile_with_cache(kernel: Any, signature: Any) -> None:
    """Damaged machine code would crash the process, so each file has a checksum beside it."""
    kernel.enable_caching()
    folder = Path(kernel.stats.cache_path)
    for path in folder.glob("entry.*.nb[ci]"):
        if _record_of(path).exists() and _record_of(path).read_bytes() != _digest(path):
            path.unlink(missing_ok=True)
    try:
        kernel.compile(signature)
    except OSError:
        raise
    except Exception:  # damage from before a checksum was written, which can raise anything
        kernel.recompile()  # this empties the cache
        kernel.compile(signature)
    if kernel.stats.cache_misses:
        for path in folder.glob("entry.*.nb[ci]"):
            _record_of(path).write_bytes(_digest(path))
