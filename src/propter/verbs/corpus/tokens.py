"""Words of CoNLL-U, left in their bytes. A column is decoded only where a rule asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from propter._support.errors import InputError
from propter.verbs.corpus.cells import Cells, Keys, Rows, decoded, keys_of

NO_HEAD = -1


@dataclass(frozen=True, eq=False)
class Lines:
    """`stops` are the places of the tabs and newlines in `data`, which begins with a newline."""

    source: str
    data: bytes
    columns: Sequence[str]
    stops: Rows

    def spans(self, column: str, firsts: Rows) -> tuple[Rows, Rows]:
        """Each cell's start and length, in the lines after these stops. One that is absent is
        empty.
        """
        if column not in self.columns:
            return np.zeros_like(firsts), np.zeros_like(firsts)
        place = self.columns.index(column)
        starts = self.stops[place:].take(firsts) + 1
        return starts, self.stops[place + 1 :].take(firsts) - starts

    def cells(self, column: str, firsts: Rows) -> Cells:
        try:
            return decoded(self.data, *self.spans(column, firsts))
        except UnicodeError:
            raise InputError(f"{self.source}: not all of it is UTF-8. Save it as that.") from None


@dataclass(frozen=True, eq=False)
class Tokens:
    """The row after the last word stands for "none", so that a missing part can be looked up.

    `firsts` is the stop before each word's line, and before blank lines for "none". `ids` start
    again at 1 with each sentence, and `heads` are ids, 0 or `NO_HEAD`.
    """

    text: Lines
    firsts: Rows
    ids: Rows
    heads: Rows
    lines: Rows

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def sentence(self) -> Rows:
        return np.asarray(np.cumsum(self.ids == 1) - 1)

    @cached_property
    def head(self) -> Rows:
        """Each word's head as a row."""
        none = len(self)
        rows = np.where(self.heads > 0, np.arange(none) - self.ids + self.heads, none)
        return np.asarray(np.append(rows, none), np.intp)

    def hashes(self, column: str, rows: Rows) -> Keys:
        return keys_of(self.text.data, *self.text.spans(column, self.firsts.take(rows)))

    def cells(self, column: str, rows: Rows | None = None) -> Cells:
        return self.text.cells(column, self.firsts if rows is None else self.firsts.take(rows))
