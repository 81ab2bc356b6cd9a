"""Reshaping that several kinds of file need."""

from collections.abc import Callable, Mapping

import numpy as np

from propter._io.tables.column import Column, Flags
from propter._io.tables.table import Table, is_missing
from propter.studies.responses.context import Context
from propter.studies.responses.matching import is_number

_FIRST_TRIED = 200  # of a column's distinct cells, before the rest are worth trying


def share_of(column: Column, test: Callable[[str], object]) -> float:
    """Of the cells that hold anything, the share that pass the test."""
    commonest = np.argsort(-column.counts(), kind="stable")[:_FIRST_TRIED].tolist()
    if not any(test(column.values[code]) for code in commonest):
        return 0.0
    passes = column.test(test)
    return float(passes.sum() / (passes | ~column.test(is_missing)).sum())


def names_scenes(column: Column, context: Context) -> bool:
    """Mostly, and by more than a bare number."""
    return share_of(column, lambda cell: not is_number(cell) and context.scenes.find(cell)) >= 0.5


def carried_forward(column: Column, is_own: Flags, table: Table) -> Column:
    """A question on its own screen is about the last clip that its sitting showed."""
    rows = np.arange(len(column))
    last = np.maximum.accumulate(np.where(is_own, rows, -1))
    sessions = table.marks["session"].codes
    has_one = (last >= 0) & (sessions[last] == sessions)
    return column.take(last).where(has_one, Column.filled("", len(column)))


def melted(table: Table, answers: Mapping[int, str]) -> Table:
    """A row for each cell of these columns, marked with that `answer` and its `heading`."""
    count = len(table)
    across = np.arange(count * len(answers)).reshape(-1, count or 1).T.ravel()
    answer = Column.joined(table.columns[index] for index in answers).take(across)
    headings = Column.of(answers.values()).take(np.tile(np.arange(len(answers)), count))
    long = table.without(answers).keep(np.repeat(np.arange(count), len(answers)))
    return long.marked(answer=answer, heading=headings)
