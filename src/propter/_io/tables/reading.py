"""CSV, TSV, xlsx, Parquet and JSON files as tables."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, repeat, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from propter._io.files import Location, decode, read_unpacked
from propter._io.tables.column import Column, ColumnBuilder
from propter._io.tables.table import Table, column_key, to_number
from propter._support.errors import InputError

MOST_BYTES = 256 * 2**20
MOST_CELLS = 30_000_000
TEXT_FORMATS = (".csv", ".tsv", ".txt", ".tab")
FORMATS = (*TEXT_FORMATS, ".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl")
_SEPARATORS = ",\t;|"
_TITLE_ROWS = 50
_ROWS_AT_ONCE = 512  # few enough to be gone before the garbage collector looks twice
_NEXT_VALUE = re.compile(r"\S")
_RECORDS = re.compile(r'\s*\[?\s*\{\s*"')

Numbered = tuple[int, list[str]]
TableSource = Location | Any
"""A file, a Polars or pandas frame, or a list of dicts."""


def read_table(source: TableSource, known: Collection[str] = ()) -> Table:
    """Read a table. `known` holds column keys that help to tell its header from a title."""
    if not isinstance(source, str) and not hasattr(source, "__fspath__"):
        return _table("table", _from_memory(source), known)
    path = Path(source)
    content = read_unpacked(path, MOST_BYTES)
    extension = path.suffix.lower()
    if extension in (".xlsx", ".xls", ".ods"):
        return _table(*_from_workbook(path, content, known), known)
    if extension == ".parquet":
        return _table(str(path), _from_parquet(path, content), known)
    text = unicodedata.normalize("NFKC", decode(content, path))
    del content  # a large file would be in memory three times over
    if extension in (".json", ".jsonl") or _RECORDS.match(text):
        return _table(str(path), _from_records(_json_records(path, text)), known)
    return _table(str(path), _from_text(path, text), known)


def table_of(source: str, records: list[Mapping[str, Any]]) -> Table:
    """The keys are the header, whatever they are."""
    rows = _from_records(records)
    _, header = next(rows)
    columns, numbers, _ = _columns(source, rows)
    return Table(source, header, columns, numbers)


def _text(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _from_rows(rows: Iterable[Iterable[Any]], start: int) -> Iterator[Numbered]:
    return ((number, list(map(_text, row))) for number, row in enumerate(rows, start))


def _from_records(records: list[Mapping[str, Any]]) -> Iterator[Numbered]:
    header = list({key: None for record in records for key in record})
    yield 0, list(map(str, header))
    yield from _from_rows((map(record.get, header) for record in records), 1)


def _from_memory(table: Any) -> Iterator[Numbered]:
    if hasattr(table, "to_dicts"):
        return _from_records(table.to_dicts())
    return _from_records(table.to_dict("records") if hasattr(table, "to_dict") else list(table))


def _json_records(path: Path, text: str) -> list[Mapping[str, Any]]:
    """One value, or several in a row, as JATOS joins each person's."""
    decoder = json.JSONDecoder()
    found = []
    end = 0
    try:
        while start := _NEXT_VALUE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            found.append(value)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error}). Check that the file is whole.") from None
    for _ in range(3):  # a list of people, each a list of trials or {"trials": [...]}
        found = [item for value in found for item in _unwrapped(value)]
    if not all(isinstance(record, dict) for record in found):
        raise InputError(f"{path}: not a table. It should be a list of objects, one for each row.")
    return found


def _unwrapped(value: Any) -> list[Any]:
    """The items of a list, or of the list that is all an object holds. Else the value alone."""
    if isinstance(value, dict) and len(value) == 1:
        (only,) = value.values()
        if isinstance(only, list):
            return only
    return value if isinstance(value, list) else [value]


def _too_large(source: object) -> InputError:
    return InputError(
        f"{source}: unpacks past the limit of {MOST_CELLS:,} cells or "
        f"{MOST_BYTES // 2**20} MB. Split it, or remove unused columns."
    )


def _from_parquet(path: Path, content: bytes) -> Iterator[Numbered]:
    import polars as pl

    try:
        lazy = pl.scan_parquet(content)
        if lazy.select(pl.len()).collect().item() * len(lazy.collect_schema()) > MOST_CELLS:
            raise _too_large(path)
        frame = lazy.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(f"{path}: not a whole Parquet file. Save it again.") from None
    yield 0, frame.columns
    yield from _from_rows(frame.iter_rows(), 1)


def _from_workbook(
    path: Path, content: bytes, known: Collection[str]
) -> tuple[str, list[Numbered]]:
    import fastexcel

    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise _too_large(path)
        book = fastexcel.read_excel(content)
        frames = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except (fastexcel.FastExcelError, zipfile.BadZipFile):
        raise InputError(f"{path}: not a whole workbook. Save it again, or as CSV.") from None
    sheets = {name: list(_from_rows(frame.iter_rows(), 1)) for name, frame in frames.items()}
    filled = {name: rows for name, rows in sheets.items() if rows}
    scores = {
        name: max(_known_count(cells, known) for _, cells in rows[:_TITLE_ROWS])
        for name, rows in filled.items()
    }
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise InputError(
            f"{path}: sheets {', '.join(best)} could each be the table. Save each as "
            f"a file of its own."
        )
    if not best:
        return str(path), []
    return f"{path}, sheet {best[0]}", filled[best[0]]


def _separator(text: str) -> str:
    """The separator that splits most of the first rows into the same, largest, number of cells."""
    sample = text[:100_000]

    def regularity(separator: str) -> tuple[int, int]:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
        widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_SEPARATORS, key=regularity)


def _from_text(path: Path, text: str) -> Iterator[Numbered]:
    if len(text) > MOST_CELLS and text.count(_separator(text)) + text.count("\n") > MOST_CELLS:
        raise _too_large(path)
    csv.field_size_limit(max(csv.field_size_limit(), 2**24))  # jsPsych stores whole pages in cells
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=_separator(text), skipinitialspace=True)
    number = last = 1
    try:
        for cells in reader:
            yield number, cells
            last, number = number, reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {number}: {error}. Check the quotes.") from None
    if number > last + 1 and text.count('"') % 2:
        raise InputError(
            f"{path}, row {last}: a quote opens here and never closes. Check the quotes."
        )


def _known_count(cells: Iterable[str], known: Collection[str]) -> int:
    keys = {column_key(cell[:100]) for cell in cells}
    return sum(key in known for key in keys)


def _header_position(top: list[Numbered], known: Collection[str]) -> int:
    """The first row that is about as full as the data. A known column name outweighs fullness."""
    filled = [sum(map(bool, cells)) for _, cells in top]
    usual = sorted(filled)[len(filled) // 2]
    wide = [index for index, count in enumerate(filled) if count >= usual - 1 and count * 2 > usual]
    named = [
        index
        for index, (_, cells) in enumerate(top[: wide[0] + 4])
        if _known_count(cells, known) >= min(2, usual)
    ]
    if not named:
        return wide[0]
    return min(named[0], wide[0]) if filled[wide[0]] > 2 else named[0]


def _columns(source: str, numbered: Iterator[Numbered]) -> tuple[list[Column], Any, Any]:
    """With each row's number, and how many cells it had."""
    builders: list[ColumnBuilder] = []
    numbers = [np.empty(0, np.intp)]
    widths = [np.empty(0, np.intp)]
    done = 0
    while batch := list(islice(numbered, _ROWS_AT_ONCE)):
        own, rows = zip(*batch, strict=True)
        numbers.append(np.array(own))
        widths.append(np.fromiter(map(len, rows), np.intp))
        if (done + len(rows)) * max(len(builders), widths[-1].max()) > MOST_CELLS:
            raise _too_large(source)
        while len(builders) < widths[-1].max():
            builders.append(ColumnBuilder())
            builders[-1].add(repeat("", done))
        for builder, cells in zip_longest(builders, zip_longest(*rows, fillvalue="")):
            builder.add(cells or repeat("", len(rows)))
        done += len(rows)
    columns = [builder.finish().map(str.strip) for builder in builders]
    return columns, np.concatenate(numbers), np.concatenate(widths)


def _ends_in_a_total(columns: list[Column], body: np.ndarray) -> bool:
    """The label is not enough, since "total" is also a verb.

    Its numbers must be sums. With none, it must leave blank what every other row fills.
    """
    if column_key(columns[0][body[-1]]) not in ("total", "totals", "grand_total", "all"):
        return False
    sums = []
    has_a_gap = False
    for column in columns[1:]:
        *above, last = column.take(body).cells()
        has_a_gap |= not last and all(above)
        with suppress(InputError):
            sums.append(np.isclose(sum(to_number(cell or "0") for cell in above), to_number(last)))
    return bool(2 * sum(sums) > len(sums)) if sums else has_a_gap


def _table(source: str, numbered: Iterable[Numbered], known: Collection[str]) -> Table:
    columns, numbers, widths = _columns(source, iter(numbered))
    is_kept = np.zeros(len(numbers), bool)
    for column in columns:
        is_kept |= column.test(bool)
    if not is_kept.any():
        raise InputError(f"{source}: the table is empty. Check that it was saved.")
    is_kept &= ~columns[0].test(lambda cell: cell.startswith("```"))
    top = [
        (row, [column[row] for column in columns[: widths[row]]])
        for row in np.flatnonzero(is_kept)[:_TITLE_ROWS].tolist()
    ]
    start, header = top[_header_position(top, known)] if top else (0, [])
    is_header = np.ones(len(numbers), bool)  # joined files repeat it
    for column in columns:
        is_header &= column.codes == column.codes[start]
    is_kept &= ~is_header
    body = np.flatnonzero(is_kept[start:]) + start
    has_total = bool(len(body)) and _ends_in_a_total(columns[: len(header)], body)
    if has_total:
        body = body[:-1]
    is_one_longer = len(body) and (widths[body] == len(header) + 1).all()
    if is_one_longer and columns[len(header)].test(bool)[body].all():
        header = ["", *header]  # R's write.table gives row names no heading
    long = {row for column in columns[len(header) :] for row in body[column.test(bool)[body]]}
    if long:
        fix = "Put quotes round a cell that holds the separator."
        raise InputError(
            *(
                f"{source}, row {numbers[n]}: has more cells than the header. {fix}"
                for n in sorted(long)
            )
        )
    kept = [own.take(body) for own in columns[: len(header)]]
    return Table(source, header, kept, numbers[body], has_total=has_total)
