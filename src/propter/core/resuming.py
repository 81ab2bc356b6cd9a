"""The sums of finished samples, kept on disk when a cluster is lost, so that a rerun resumes."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import numpy as np

from propter._io.files import cache_folder, replacing
from propter._support.arrays import Array
from propter._support.errors import InputError

# By world, noise level, candidate and aspect: the samples' sum, and that of their squares.
Sums = dict[tuple[int, float, str, str], Array]


@dataclass
class Tally:
    """The sums of the first so many `blocks` of samples."""

    sums: Sums = field(default_factory=dict)
    blocks: int = 0

    def add(self, more: Sums) -> None:
        self.sums |= {key: self.sums.get(key, 0) + own for key, own in more.items()}
        self.blocks += 1


@contextmanager
def kept_tally(question: Iterable[str]) -> Iterator[Tally]:
    """`question` must hold everything that decides the samples."""
    from importlib.metadata import version  # which is slow to import, and seldom needed

    digest = hashlib.sha256(json.dumps([version("propter"), *question]).encode()).hexdigest()
    path = cache_folder() / "unfinished" / f"{digest[:32]}.json"
    tally = Tally()
    with suppress(OSError, ValueError):
        blocks, rows = json.loads(path.read_bytes())
        tally = Tally({tuple(key): np.array(own) for key, own in rows}, blocks)
    try:
        yield tally
    except InputError:
        rows = [(key, own.tolist()) for key, own in tally.sums.items()]
        with suppress(OSError, InputError):  # that costs only the chance to resume
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_text(json.dumps([tally.blocks, rows]))
        raise
    with suppress(OSError):
        path.unlink()
