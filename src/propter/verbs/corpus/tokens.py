"""Words of CoNLL-U, left in their bytes. A column is decoded only where a rule asks for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from propter._support.errors import InputError
from propter.verbs.corpus.scanning import FIRST_STOP, HEAD, ID, LINE, number_spans, suited

Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Cells:
    """Some rows of a column, as each distinct text and each row's place among those."""

    texts: Sequence[str]
    codes: Rows

    def map(self, function: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        return np.fromiter(map(function, self.texts), dtype, len(self.texts))[self.codes]

    def among(self, words: frozenset[str]) -> Flags:
        return self.map(lambda text: text.lower() in words, bool)

    def tolist(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]


@dataclass(frozen=True, eq=False)
class Tokens:
    """The row after the last word stands for "none", so that a missing part can be looked up."""

    source: str
    data: bytes
    columns: Sequence[str]
    stops: NDArray[np.int32]
    words: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.words)

    @property
    def ids(self) -> NDArray[np.int32]:
        """They start again at 1 with each sentence."""
        return self.words[:, ID]

    @property
    def lines(self) -> NDArray[np.int32]:
        return self.words[:, LINE]

    @cached_property
    def sentence(self) -> Rows:
        return np.asarray(np.cumsum(self.ids == 1) - 1)

    @cached_property
    def head(self) -> Rows:
        """Each word's head as a row."""
        none = len(self)
        heads = self.words[:, HEAD]
        rows = np.where(heads > 0, np.arange(none) - self.ids + heads, none)
        return np.asarray(np.append(rows, none), np.intp)

    @cached_property
    def _first_stops(self) -> Rows:
        return np.asarray(np.append(self.words[:, FIRST_STOP], 0), np.intp)

    def spans(self, column: str, rows: Rows) -> tuple[Rows, Rows]:
        """A column that the file lacks is empty."""
        if column not in self.columns or not len(self):
            return np.zeros(len(rows), np.intp), np.zeros(len(rows), np.intp)
        before = self._first_stops[rows] + self.columns.index(column)
        starts = self.stops[before].astype(np.intp) + 1
        return starts, np.where(rows == len(self), starts, self.stops[before + 1])

    def cells(self, column: str, rows: Rows | None = None) -> Cells:
        starts, ends = self.spans(column, np.arange(len(self) + 1) if rows is None else rows)
        slots = np.full(2 << len(starts).bit_length(), -1, np.int32)
        codes = np.empty(len(starts), np.intp)
        firsts = np.empty(len(starts), np.intp)
        firsts = firsts[
            : suited(number_spans, self.data)(self.data, starts, ends, slots, codes, firsts)
        ]
        spans = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
        try:
            return Cells([self.data[start:end].decode() for start, end in spans], codes)
        except UnicodeError:
            raise InputError(f"{self.source}: not all of it is UTF-8. Save it as that.") from None
