"""Means, spreads and sums that a spreadsheet has under its people's rows."""

import re
from collections.abc import Collection

import numpy as np

from propter._io.tables.column import Column, Flags
from propter._io.tables.table import Table, column_key
from propter.studies.responses.matching import leading_number

_SURE_LABELS = re.compile(
    r"means?|average|avg|median|sd|std?_?(dev)?|standard_deviation|sem?|sum|total|variance|count"
    r"|mittelwert|durchschnitt|summe|moyenne|promedio|gemiddelde"
)
SUMMARIES = "means or sums of the responses"
# The weaker labels could be a person's name or initials, and so count only beside a strong one.
_STRONG = re.compile(
    r"((grand|overall|group)_)?(means?|averages?|avg|median|totals?|mittelwert|durchschnitt|moyenne"
    r"|promedio|gemiddelde)(_\D+)?"
)
_WEAKER = re.compile(rf"({_SURE_LABELS.pattern}|se|min|max|minimum|maximum|(valid_)?n)(_\D+)?")
_MOST_ROWS = 10
_FEWEST_ABOVE = 3
_LEAST_EVIDENCE = 3  # matching decimal places, with one more a column for an odd label


def is_labelled_a_summary(ids: Column) -> Flags:
    is_strong = ids.test(lambda own: _STRONG.fullmatch(column_key(own)))
    if not is_strong.any():
        return is_strong
    return is_strong | ids.test(lambda own: _WEAKER.fullmatch(column_key(own)) or own.endswith("%"))


def _is_of_those_above(numbers: np.ndarray, row: int, is_labelled_oddly: bool) -> bool:
    """Round numbers could match by chance, so they need a label that is unlike the ids."""
    own = numbers[row]
    filled = ~np.isnan(own) & (np.count_nonzero(~np.isnan(numbers[:row]), axis=0) > 1)
    own = own[filled]
    above = numbers[:row, filled]
    decimals = next((n for n in range(3) if np.allclose(own, own.round(n))), 3)
    evidence = len(own) * (decimals + is_labelled_oddly)
    if evidence < _LEAST_EVIDENCE or not (is_labelled_oddly or decimals > 1):
        return False
    spreads = (np.nanstd(above, axis=0, ddof=1), np.nanstd(above, axis=0))
    summaries = (np.nanmean(above, axis=0), np.nansum(above, axis=0), *spreads)
    return any((abs(own - each) <= 0.51 * 10.0**-decimals).all() for each in summaries)


def first_summary(table: Table, asked: Collection[int]) -> int:
    """The row at which they begin, or the table's length. `asked` are the columns of responses."""
    columns = (table.columns[index] for index in asked)
    numbers = np.column_stack(
        [np.array(list(map(leading_number, own.values)), float)[own.codes] for own in columns]
    )
    labels = None if 0 in asked else table.columns[0]
    has_ids = labels is not None and all(
        re.search(r"\d", labels[row]) for row in range(min(len(table), _FEWEST_ABOVE))
    )
    for row in range(max(_FEWEST_ABOVE, len(table) - _MOST_ROWS), len(table)):
        label = "" if labels is None else labels[row]
        is_own = labels is not None and labels.counts()[labels.codes[row]] == 1
        if is_own and _SURE_LABELS.fullmatch(column_key(label)):
            return row
        if _is_of_those_above(numbers, row, has_ids and not re.search(r"\d", label)):
            return row
    return len(table)
