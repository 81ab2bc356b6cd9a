"""A table of text cells, and reading numbers out of them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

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


@dataclass(frozen=True)
class Table:
    """`numbers` gives each row's number in its file, as an editor or a spreadsheet shows it."""

    source: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Sequence[int]

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.header]

    def place(self, row: int) -> str:
        return f"{self.source}, row {self.numbers[row]}"

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def find(self, names: Iterable[str]) -> int | None:
        """The column with the first of these names that the table has."""
        for key in map(column_key, names):
            found = [index for index, heading in enumerate(self.keys) if heading == key]
            if any(self.column(twin) != self.column(found[0]) for twin in found[1:]):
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

    def keep(self, rows: Iterable[int]) -> "Table":
        kept = list(rows)
        cells = [self.rows[row] for row in kept]
        numbers = [self.numbers[row] for row in kept]
        return Table(self.source, self.header, cells, numbers)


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
