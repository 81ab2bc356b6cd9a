"""A user's rows, as arrays, pandas or Polars, to a matrix of floats and back again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from propter._support.arguments import as_plain
from propter._support.arrays import Array
from propter._support.errors import InputError, quoted, suggest
from propter.models.numeric.arithmetic import Codes

MISSING = "missing"


def _library(data: Any) -> str:
    return type(data).__module__.partition(".")[0]


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType") or value != value


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _text(value: Any) -> str:
    """A table keeps a date as its midnight."""
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def columns_of(background: Any) -> tuple[list[Any] | None, list[Any]]:
    """The headings, if there are any, and each column as an array."""
    if hasattr(background, "columns"):
        headings = list(background.columns)
        if len(set(map(str, headings))) < len(headings):
            raise InputError("`background=` has two columns of one name. Rename one.")
        if _library(background) == "pandas":
            return headings, [background[each].to_numpy() for each in headings]
        return headings, [np.array(background[each].to_list(), object) for each in headings]
    if isinstance(background, Sequence) and background and isinstance(background[0], Mapping):
        if any(row.keys() != background[0].keys() for row in background):
            raise InputError("The rows of `background=` have different keys. Give each the same.")
        background = {key: [row[key] for row in background] for key in background[0]}
    if isinstance(background, Mapping):
        columns = [np.array(as_plain(own), object) for own in background.values()]
        if len({own.shape for own in columns}) == 1 and columns[0].ndim == 1:
            return list(background), columns
    else:
        table = background if isinstance(background, np.ndarray) else np.array(background, object)
        if table.ndim == 2:
            return None, list(table.T)
    raise InputError(
        "`background=` should be a table: a row for each case, a column for each input."
    )


def row_of(case: Any, names: Sequence[str], is_named: bool) -> list[Any]:
    """The case's values in the columns' order. Where both have names, they are matched by name."""
    if hasattr(case, "columns"):
        if len(case) != 1:
            raise InputError(f"`case=` has {len(case):,} rows. Pass the one to explain.")
        headings, columns = columns_of(case)
        case = {key: own[0] for key, own in zip(headings or (), columns, strict=True)}
    case = as_plain(case)
    if isinstance(case, Mapping):
        given = {str(key): as_plain(value) for key, value in case.items()}
        for name in names if is_named else ():
            if name not in given:
                raise InputError(f"`case=` has no {name!r}. {suggest(name, given)}")
        case = [given[name] for name in names] if is_named else list(given.values())
    if isinstance(case, list | tuple) and len(case) == 1 and isinstance(case[0], list | tuple):
        case = case[0]
    if not isinstance(case, list | tuple) or len(case) != len(names):
        raise InputError(
            f"`case=` is {quoted(case)}. It should have {len(names)} values, as `background=` has."
        )
    return list(map(as_plain, case))


@dataclass
class Column:
    """`originals` gives the user's own object for each code that stands for no plain number."""

    name: str
    coded: Array  # the case first, and then the background
    originals: dict[float, Any]
    dtype: Any

    @classmethod
    def of(cls, name: str, own: Any, past: Any, codes: Codes) -> "Column":
        if past.dtype.kind in "fiub" and _is_number(own):
            coded = np.append(float(own), past)
            if np.isfinite(coded).all():
                dtype = past.dtype if np.array(own).astype(past.dtype) == own else float
                return cls(name, coded, {}, dtype)
        values = [own, *map(as_plain, past.astype(object))]
        present = [value for value in values if not _is_missing(value)]
        is_numeric = all(map(_is_number, present))
        if not is_numeric and all(map(_is_number, present[1:])):
            raise InputError(f"`case=` has {quoted(own)} for {name}, which is otherwise a number.")
        originals = {}
        coded = np.empty(len(values))
        for row, value in enumerate(values):
            if is_numeric and not _is_missing(value) and np.isfinite(value):
                coded[row] = value
            else:
                coded[row] = codes.code(MISSING if _is_missing(value) else _text(value))
                originals[float(coded[row])] = value
        if originals:
            return cls(name, coded, originals, float if is_numeric else object)
        return cls(name, coded, {}, np.array(values).dtype)

    @property
    def is_boolean(self) -> bool:
        return not self.originals and bool(((self.coded == 0) | (self.coded == 1)).all())

    def decoded(self, coded: Array) -> Any:
        if not self.originals:
            is_lossy = np.dtype(self.dtype).kind in "iu" and (coded != np.rint(coded)).any()
            return coded if is_lossy else coded.astype(self.dtype, copy=False)
        values = [self.originals.get(code, code) for code in coded.tolist()]
        if self.dtype is float:
            values = [np.nan if _is_missing(value) else value for value in values]
        return np.array(values, self.dtype)


def as_given(background: Any, headings: Any, columns: Sequence[Column], rows: Array) -> Any:
    """Coded rows, in the kind of table that the background came in."""
    is_frame = hasattr(background, "columns")
    if not (is_frame or any(column.originals for column in columns)):
        is_whole = np.dtype(getattr(background, "dtype", float)).kind in "iub"
        return rows.astype(background.dtype) if is_whole and not (rows % 1).any() else rows
    decoded = [column.decoded(own) for column, own in zip(columns, rows.T, strict=True)]
    if not is_frame:
        return np.stack(decoded, axis=1)
    data = dict(zip(headings, decoded, strict=True))
    if _library(background) == "pandas":
        table = type(background)(data)
        own_types = {
            heading: dtype
            for heading, dtype in background.dtypes.items()
            if not isinstance(dtype, np.dtype) or dtype.kind in "mM"
        }
        return table.astype(own_types) if own_types else table
    for heading, column in zip(headings, columns, strict=True):
        if column.originals:
            data[heading] = [None if _is_missing(each) else each for each in data[heading].tolist()]
    return type(background)(data, schema=background.schema, strict=False)
