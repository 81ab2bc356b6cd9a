"""What of a response file may stand in a message: never a person's id or own words."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from propter._io.tables.table import Table

_PERSONAL = re.compile(
    r"@|[0-9a-f]{12}|(?=[a-z0-9]*\d[a-z]+\d)[a-z0-9]{9}|\d{6}|\bR_\w{8}|\d+\.\d+\.\d+\.\d+", re.I
)
_SHORT_NUMBER = re.compile(r"[+-]?\d{1,4}([.,]\d{1,4})?")
_LONGEST_SHOWN = 70


def is_personal(text: str) -> bool:
    """It looks like an id or an address.

    >>> is_personal("5f8a1b2c3d4e5f6a7b8c9d00"), is_personal("trials.thisRepN")
    (True, False)
    """
    return bool(_PERSONAL.search(text[:1000]))


def heading(table: Table, index: int) -> str:
    """For `column=` and `where=`. In a file with no header, it could be anything."""
    name = table.header[index]
    is_shown = name and len(name) <= _LONGEST_SHOWN and not is_personal(name)
    return name if is_shown else f"number {index + 1}"


def cell_if_harmless(cell: str, expected: Iterable[str] = ()) -> str:
    """A cell in quotes if it is a small number or a slip for something expected, or else "that"."""
    known = [each.lower() for each in expected]
    is_slip = len(cell) <= _LONGEST_SHOWN and get_close_matches(cell.lower(), known, 1, 0.7)
    is_harmless = _SHORT_NUMBER.fullmatch(cell) or (is_slip and "@" not in cell)
    return repr(cell) if is_harmless else "like that"
