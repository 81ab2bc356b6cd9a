"""A column of text cells. Each distinct text is kept, and looked at, only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int32]
Flags = NDArray[np.bool_]
Rows = NDArray[Any]
"""Row numbers, or a flag for each row."""


class ColumnBuilder:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._parts: list[Codes] = [np.empty(0, np.int32)]

    def add(self, cells: Iterable[str]) -> Codes:
        self._parts.append(np.fromiter(map(self._numbers.__getitem__, cells), np.int32))
        return self._parts[-1]

    def add_column(self, column: "Column") -> None:
        self._parts[-1] = self.add(column.values)[column.codes]

    def finish(self) -> "Column":
        return Column(list(self._numbers), np.concatenate(self._parts))


@dataclass(frozen=True, eq=False)
class Column:
    """
    >>> Column.of(["a", "B", "A"]).map(str.lower).values
    ['a', 'b']
    """

    values: Sequence[str]
    codes: Codes

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        builder = ColumnBuilder()
        builder.add(cells)
        return builder.finish()

    @classmethod
    def filled(cls, value: str, length: int) -> "Column":
        return cls([value], np.zeros(length, np.int32))

    @classmethod
    def numbering(cls, numbers: NDArray[Any]) -> "Column":
        distinct, codes = np.unique(numbers, return_inverse=True)
        return cls(list(map(str, distinct.tolist())), codes.astype(np.int32))

    @classmethod
    def joined(cls, parts: Iterable["Column"]) -> "Column":
        builder = ColumnBuilder()
        for part in parts:
            builder.add_column(part)
        return builder.finish()

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def cells(self) -> list[str]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.values))

    def map(self, function: Callable[[str], str]) -> "Column":
        mapped = Column.of(map(function, self.values))
        return Column(mapped.values, mapped.codes[self.codes])

    def test(self, function: Callable[[str], object]) -> Flags:
        return np.fromiter(map(bool, map(function, self.values)), bool)[self.codes]

    def take(self, rows: Rows) -> "Column":
        """Texts that no row holds any more are gone."""
        codes = self.codes[rows]
        is_used = np.zeros(len(self.values), bool)
        is_used[codes] = True
        if is_used.all():
            return Column(self.values, codes)
        values = list(map(self.values.__getitem__, np.flatnonzero(is_used).tolist()))
        return Column(values, (is_used.cumsum(dtype=np.int32) - 1)[codes])

    def where(self, flags: Flags, other: "Column") -> "Column":
        """Its own cell where flagged, and elsewhere the other's."""
        rows = np.arange(len(self))
        return Column.joined([self, other]).take(np.where(flags, rows, rows + len(self)))

    def differs(self, other: "Column") -> Flags:
        own, others = np.split(Column.joined([self, other]).codes, 2)
        return np.asarray(own != others)


def combinations(*columns: Column | NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first row of each distinct combination of cells or codes, and each row's combination."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        codes = column.codes if isinstance(column, Column) else column
        if key.max(initial=0) > 2**31:
            key = np.unique(key, return_inverse=True)[1]
        key = key * (int(codes.max(initial=0)) + 1) + codes
    _, first, inverse = np.unique(key, return_index=True, return_inverse=True)
    return first, inverse


def combined(function: Callable[..., str], *columns: Column) -> Column:
    """A function of each row's cells, called once for each combination."""
    first, inverse = combinations(*columns)
    found = Column.of(map(function, *(column.take(first).cells() for column in columns)))
    return Column(found.values, found.codes[inverse])
