"""The tables in a study's folder."""

import math
from pathlib import Path

from propter._io.tables.reading import FORMATS, read_table
from propter._io.tables.table import Table, is_missing, to_number
from propter._support.errors import InputError, quoted


def table_in(folder: Path, stem: str) -> Table | None:
    found = [path for path in sorted(folder.glob(f"{stem}.*")) if path.suffix.lower() in FORMATS]
    if len(found) > 1:
        raise InputError(f"{folder}: holds both {found[0].name} and {found[1].name}. Keep one.")
    return read_table(found[0], ("question", "candidate", "set")) if found else None


def numbers_in(
    table: Table,
    column: int | None,
    between: tuple[float, float] = (-math.inf, math.inf),
    optional: bool = False,
) -> list[float]:
    """An `optional` column, or cell, may be missing, and is then NaN."""
    if column is None:
        return [math.nan] * len(table)
    name = table.keys[column]
    low, high = between
    numbers = []
    problems = []
    for row, cell in enumerate(table.column(column)):
        try:
            numbers.append(to_number(cell))
        except InputError:
            numbers.append(math.nan)
            if not is_missing(cell):
                problems.append(f"{table.place(row)}: {quoted(cell)} is not a number. Correct it.")
            elif not optional:
                problems.append(f"{table.place(row)}: has no {name}. Give it, or remove the row.")
        if numbers[-1] < low or numbers[-1] > high:
            problems.append(
                f"{table.place(row)}: {name} is {cell}. Give it from {low} to {high}, or with a %."
            )
    if problems:
        raise InputError(*problems)
    return numbers
