"""Tables that could be read, but would likely be misread. Each is refused with its remedy."""

import re
from collections.abc import Collection

import numpy as np

from propter._io.tables.column import Flags, combinations
from propter._io.tables.table import Table, is_missing
from propter._support.errors import InputError
from propter.studies.responses.context import Context
from propter.studies.responses.data import Indices
from propter.studies.responses.matching import is_number
from propter.studies.responses.privacy import heading
from propter.studies.responses.steps import share_of

_EXCLUDING = re.compile(r"(^|_)(exclu|includ|outlier)|^(keep|drop|filter|valid|usable)$")
_CHECKING = re.compile(
    r"(^|_)(attn|attention|catch|comprehension|consent|passed|failed)(_|$)|_complete$|use_.*data"
)
_MOST_CHECK_ANSWERS = 7
_WEIGHTING = re.compile(r"^(n_|num|0$|size)|count|freq|weight|prop|percent|pct|share")
_CHECKBOX = re.compile(r"___\w+$")  # REDCap's column for one option
_RESHAPE = "Save it with one response a row, under participant, scene and response."


def require_no_unused_flag(table: Table, is_kept: Flags, context: Context) -> None:
    """A column that tells some rows from the rest may say which to leave out."""
    for index, key in enumerate(table.keys):
        column = table.columns[index]
        is_check = _CHECKING.search(key) and not context.keeps_the_inattentive
        is_note = key.startswith(("note", "comment", "status"))
        if key in context.selecting or not (is_check or is_note or _EXCLUDING.search(key)):
            continue
        values = [column.values[code] for code in np.unique(column.codes[is_kept])]
        if _EXCLUDING.search(key):
            may_mark = len(values) > 1
        elif is_check:
            may_mark = 1 < sum(not is_missing(own) for own in values) <= _MOST_CHECK_ANSWERS
        else:
            may_mark = any(own.lower().startswith("exclu") for own in values)
        if may_mark:
            name = heading(table, index)
            everyone = " To keep everyone, pass `attention_check=none`." if is_check else ""
            raise InputError(
                f"{table.source}: column {name!r} may mark rows to leave out. Say which to keep, "
                f"with `where={name}=VALUE` or `where={name}!=VALUE`.{everyone}"
            )


def require_no_unused_weight(
    table: Table, units: Indices, is_choice: bool, context: Context
) -> None:
    """With no ids, rows that each give another answer look like a tally."""
    is_each_once = len(combinations(units, table.marks["answer"])[0]) == len(table)
    if "count" in context.chosen or not is_each_once or len(np.unique(units)) == len(table):
        return
    for index, key in enumerate(table.keys):
        column = table.columns[index]
        may_weigh = key and key not in context.used and (is_choice or _WEIGHTING.search(key))
        if may_weigh and share_of(column, is_number) == 1:
            name = heading(table, index)
            raise InputError(
                f"{table.source}: no answer comes twice, as in a tally, so column {name!r} may say "
                f"how many gave it. If it has counts, pass `column=count={name}`. If "
                f"it has shares, "
                "save counts instead. If each row is one response, pass `column=count=none`."
            )


def require_rows_of_people(table: Table, asked: Collection[int], context: Context) -> None:
    """`asked` are the columns whose headings name scenes."""
    if any(_CHECKBOX.search(table.header[index]) for index in asked):
        raise InputError(f"{table.source}: has a column for each option of a question. {_RESHAPE}")
    first = table.columns[0]
    if context.words and asked and 0 not in asked and share_of(first, context.words.exactly) > 0.5:
        raise InputError(
            f"{table.source}: has a row for each word and a column for each scene. Transpose it."
        )


def require_no_numbered_columns(table: Table, one: int, other: int) -> None:
    """As video1 and video2 are, in a row that holds all of a person's trials."""
    if re.sub(r"\d+", "", table.keys[one]) == re.sub(r"\d+", "", table.keys[other]):
        raise InputError(f"{table.source}: has several trials in each row. {_RESHAPE}")


def require_no_scale_in_headings(table: Table) -> None:
    if sum(map(is_number, table.header)) > 2:
        raise InputError(
            f"{table.source}: its headings are numbers, as in a tally of a scale. Save it with a "
            "row for each scene and rating, under scene, rating and count."
        )
