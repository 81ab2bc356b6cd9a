"""A table of text cells, and reading numbers out of them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from propter._io.tables.column import Column, Rows
from propter._support.errors import InputError, quoted, suggest

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "undefined", "-", "."})
_GROUPED = re.compile(r"\d{1,3}([,.' \u00a0\u202f])\d{3}(\1\d{3})*", re.ASCII)


def column_key(name: str) -> str:
    """
    >>> column_key(" Participant ID ")
    'participant_id'
    """
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


@dataclass(frozen=True, eq=False)
class Table:
    """`numbers` gives each row's number in its file, as an editor or a spreadsheet shows it.

    `marks` are further columns, which a reader has worked out. One named "file" tells rows' files.
    `has_total` says that the file ended in a row of totals, which is not among these.
    """

    source: str
    header: Sequence[str]
    columns: Sequence[Column]
    numbers: NDArray[np.intp]
    marks: Mapping[str, Column] = field(default_factory=dict)
    has_total: bool = False

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.header]

    @cached_property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells() for column in self.columns), strict=True))

    def place(self, row: int) -> str:
        source = self.marks["file"][row] if "file" in self.marks else self.source
        return f"{source}, row {self.numbers[row]}"

    def column(self, index: int) -> list[str]:
        return self.columns[index].cells()

    def find(self, names: Iterable[str]) -> int | None:
        """The column with the first of these names that the table has."""
        for key in map(column_key, names):
            found = [index for index, heading in enumerate(self.keys) if heading == key]
            if any(self.columns[twin].differs(self.columns[found[0]]).any() for twin in found[1:]):
                raise InputError(f"{self.source}: two columns are named {key!r}. Rename one.")
            if found:
                return found[0]
        return None

    def require(self, names: Sequence[str]) -> int:
        index = self.find(names)
        if index is None:
            hint = suggest(names[0], filter(None, self.keys))
            raise InputError(f"{self.source}: there is no column {names[0]!r}. {hint}")
        return index

    def keep(self, rows: Rows) -> "Table":
        if rows.dtype == bool and rows.all():
            return self
        columns = [column.take(rows) for column in self.columns]
        marks = {name: column.take(rows) for name, column in self.marks.items()}
        return Table(self.source, self.header, columns, self.numbers[rows], marks)

    def marked(self, **marks: Column) -> "Table":
        return replace(self, marks={**self.marks, **marks})

    def with_column(self, name: str, column: Column) -> "Table":
        """In place of any of that name."""
        kept = self.without(i for i, key in enumerate(self.keys) if key == column_key(name))
        return replace(kept, header=[*kept.header, name], columns=[*kept.columns, column])

    def without(self, indices: Iterable[int]) -> "Table":
        kept = sorted(set(range(len(self.header))).difference(indices))
        header = [self.header[index] for index in kept]
        return replace(self, header=header, columns=[self.columns[index] for index in kept])


def to_number(cell: str) -> float:
    """A finite number, with a decimal point or comma. The error's message lacks a place.

    >>> to_number("0,5"), to_number("50%")
    (0.5, 0.5)
    """
    text = cell.replace("\u2212", "-").replace(",", ".").lstrip("'")
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or "_" in text:
        raise InputError(f"{quoted(cell)} is not a number. Correct it, or leave the cell empty.")
    return value


def to_count(cell: str) -> int:
    """A whole number from 0 up, with or without thousands separators.

    >>> to_count("1,234"), to_count("12.0")
    (1234, 12)
    """
    if re.fullmatch(r"[1-9]\d{0,2}[.,]000", cell):
        raise InputError(f"{cell!r} could be {cell[:-4]} or {cell[:-4]}000. Write one of those.")
    grouped = _GROUPED.fullmatch(cell) and not cell.startswith("0")
    value = to_number(re.sub(r"\D", "", cell) if grouped else cell)
    if not (0 <= value < 1e15 and value.is_integer()):
        raise InputError(f"{quoted(cell)} is not a count. Give a whole number from 0 up.")
    return int(value)
