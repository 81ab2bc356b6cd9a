"""Finished parses and alignments on disk, so that an interrupted run resumes."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from propter._io.files import Location, cache_folder, replacing
from propter._support.errors import InputError


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:32]


@dataclass(frozen=True)
class Checkpoints:
    """Files are named by a digest of their input, so a stale one is never used."""

    folder: Path

    def frame(self, inputs: Iterable[object], compute: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        path = self.folder / f"{digest(inputs)}.parquet"
        with suppress(OSError, pl.exceptions.PolarsError):
            return pl.read_parquet(path.read_bytes())
        frame = compute()
        # A checkpoint that cannot be written costs only the chance to resume.
        with suppress(InputError, pl.exceptions.PolarsError), replacing(path) as draft:
            frame.write_parquet(draft)
        return frame


@contextmanager
def checkpoints(run: Iterable[object], keep: Location | None) -> Iterator[Checkpoints]:
    """In `keep`, or else in a private folder that is deleted once the run succeeds."""
    folder = Path(keep) if keep else cache_folder() / "unfinished" / digest(run)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(0, "Permission denied")
    except OSError as error:
        if keep:
            raise InputError(
                f"{keep}: cannot be written ({error.strerror}). Check `cache=`."
            ) from None
        with tempfile.TemporaryDirectory() as temporary:
            yield Checkpoints(Path(temporary))
        return
    try:
        yield Checkpoints(folder.resolve())
    except InputError:
        with suppress(OSError):
            folder.rmdir()  # if nothing was finished
        raise
    if not keep:
        shutil.rmtree(folder, ignore_errors=True)
