"""A file, a frame or a folder of files, as one table."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from propter._io.tables.column import Column
from propter._io.tables.reading import FORMATS, TableSource, read_table
from propter._io.tables.table import Table
from propter._support import progress
from propter._support.errors import InputError
from propter.studies.responses.context import Context
from propter.studies.responses.privacy import is_personal
from propter.studies.responses.software import psiturk, qualtrics

_NO_DATA = re.compile(r"readme|metadata$|dataset_description$|eventdata$|questiondata$", re.I)


def files_of(source: TableSource) -> list[Path] | None:
    """Those of a folder, in order of name. None for any other source."""
    if not (isinstance(source, str | os.PathLike) and Path(source).is_dir()):
        return None
    folder = Path(source)
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in FORMATS
        and path.is_file()
        and not any(part.startswith((".", "~$", "__")) for part in path.relative_to(folder).parts)
        and not _NO_DATA.match(path.stem)
    ]
    if not files:
        raise InputError(f"{source}: holds no table. Files should end in {', '.join(FORMATS)}.")
    return files


def _read(source: TableSource, name: str, known: Collection[str], context: Context) -> Table:
    try:
        table = replace(read_table(source, known), source=name)
    except InputError as error:
        if not isinstance(source, str | os.PathLike):
            raise
        raise InputError(
            *(own.replace(str(Path(source)), name) for own in error.problems)
        ) from None
    if table.has_total:
        context.account.rows["a total"] += 1
    table = psiturk.unpacked(table, context)
    return qualtrics.without_headings(table, context) if qualtrics.wrote(table) else table


def read_source(source: TableSource, known: Collection[str], context: Context) -> Table:
    """A folder's files are often named after people, so messages number them."""
    files = files_of(source)
    if files is None:
        name = str(source) if isinstance(source, str | os.PathLike) else "table"
        return _read(source, "the file" if is_personal(Path(name).name) else name, known, context)
    tables = []
    problems: list[str] = []
    with progress.task("Reading responses", len(files)) as task:
        for number, file in enumerate(files, 1):
            try:
                tables.append(_read(file, f"{source}, file {number} by name", known, context))
            except InputError as error:
                problems += error.problems
            task.done += 1
    if problems:
        raise InputError(*problems)
    return _joined(str(source), tables)


def _joined(source: str, tables: Sequence[Table]) -> Table:
    headings = {key: name for own in tables for key, name in zip(own.keys, own.header, strict=True)}

    def part(table: Table, key: str) -> Column:
        index = table.find([key]) if table.keys.count(key) > 1 and key else None
        index = table.keys.index(key) if index is None and key in table.keys else index
        return Column.filled("", len(table)) if index is None else table.columns[index]

    columns = [Column.joined(part(table, key) for table in tables) for key in headings]
    files = Column.joined(Column.filled(table.source, len(table)) for table in tables)
    numbers = np.concatenate([table.numbers for table in tables])
    return Table(source, list(headings.values()), columns, numbers, {"file": files})
