"""Each person answers each question once. Where one did not, the file must show why."""

import numpy as np
from numpy.typing import NDArray

from propter._io.tables.column import Column, combinations
from propter._io.tables.table import Table
from propter._support.errors import InputError, choose
from propter.studies.responses.context import Context
from propter.studies.responses.privacy import heading

_MOST_LEVELS = 12  # of a column that may tell questions or blocks apart


def once_each(
    table: Table, units: NDArray[np.intp], answers: Column, context: Context
) -> NDArray[np.bool_]:
    """Which rows to keep. The table has the mark person, which is blank where that is unknown."""
    people = table.marks["person"]
    first, _ = combinations(people, units)
    is_kept = ~people.test(bool)
    is_kept[first] = True
    rule = context.options.repeats and choose(
        "rule for repeats", context.options.repeats, ("first", "all")
    )
    if is_kept.all() or rule == "all":
        return np.ones(len(table), bool)
    is_named = people.test(bool)

    def distinct(*others: Column) -> int:
        own = (column.codes[is_named] for column in (people, *others))
        return len(combinations(units[is_named], *own)[0])

    repeats = int(np.count_nonzero(~is_kept))
    sittings = table.marks.get("session", table.marks.get("file"))
    is_second_sitting = (
        sittings and distinct(sittings) == is_named.sum() and 3 * repeats <= len(table)
    )
    if rule or is_second_sitting or distinct(answers, *table.columns) == distinct():
        reason = "a person's later answers" if rule or is_second_sitting else "copies of other rows"
        context.account.rows[reason] += repeats
        count = len(np.unique(people.codes[~is_kept]))
        who = "One person was" if count == 1 else f"{count:,} people were"
        context.account.notes.append(f"{who} in the file more than once, and counted once.")
        return is_kept

    splitting = (
        index
        for index, column in enumerate(table.columns)
        if table.keys[index] not in context.used
        and len(column.values) <= _MOST_LEVELS
        and distinct(column) == is_named.sum()
    )
    index = next(splitting, None)
    fix = "Name the column that tells them apart with `column=`, or use"
    if index is not None:
        name = heading(table, index)
        fix = f"Column {name!r} tells them apart: pick its rows with `where={name}=VALUE`. Or use"
    raise InputError(
        f"{table.place(int(is_kept.argmin()))}: this person has answered this scene before, as "
        f"have {repeats - 1:,} more rows. {fix} `repeats=first` or `repeats=all`."
    )


def require_a_tally(table: Table, cells: NDArray[np.intp], context: Context) -> None:
    """It counts each thing once, or once in each file or batch."""
    unused = [
        own for own, key in zip(table.columns, table.keys, strict=True) if key not in context.used
    ]
    batches = [Column.filled("", len(table)), *filter(None, [table.marks.get("file")]), *unused]
    has_a_column_a_word = "heading" in table.marks
    if has_a_column_a_word or any(_is_once_in_each(cells, own) for own in batches):
        return
    index = context.find(table, "count")
    assert index is not None
    name = heading(table, index)
    raise InputError(
        f"{table.source}: column {name!r} is headed as a count, but rows repeat as "
        f"single responses "
        f"do. Say which it is, with `column=count={name}` or `column=count=none`."
    )


def _is_once_in_each(cells: NDArray[np.intp], batches: Column) -> bool:
    is_full = 4 * len(cells) >= 3 * len(np.unique(cells)) * len(batches.values)
    return is_full and len(combinations(cells, batches)[0]) == len(cells)
