"""Cells of a table in bytes, read a whole column at a time and eight bytes at a step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]

_MASKS = np.array([256**length - 1 for length in range(9)], np.uint64)
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)
_MOST_STEPS = 32  # a cell is told by its length and first 256 bytes
_MOST_DIGITS = 8


@dataclass(frozen=True)
class Cells:
    """Some rows of a column, as each distinct text and each row's place among those."""

    texts: Sequence[str]
    codes: Rows

    def map(self, function: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        return np.fromiter(map(function, self.texts), dtype, len(self.texts)).take(self.codes)

    def among(self, words: frozenset[str]) -> Flags:
        found = map(words.__contains__, map(str.lower, self.texts))
        return np.fromiter(found, bool, len(self.texts)).take(self.codes)

    def tolist(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]


def keys_of(data: bytes, starts: Rows, lengths: Rows) -> Keys:
    """A 64-bit hash of each cell, exact up to eight bytes. Seven more bytes must follow the
    last.
    """
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    keys = (eights[starts] & _MASKS.take(lengths, mode="clip")) * _SCRAMBLER
    longer = np.flatnonzero(lengths > 8)
    starts = starts.take(longer)
    left = lengths.take(longer)
    digests = keys.take(longer) + left.astype(np.uint64)
    for _ in range(_MOST_STEPS - 1):
        if not len(longer):
            break
        starts = starts + 8
        left = left - 8
        digests ^= digests >> np.uint64(29)
        digests = (digests + (eights[starts] & _MASKS.take(left, mode="clip"))) * _SCRAMBLER
        keys[longer] = digests
        unfinished = np.flatnonzero(left > 8)
        longer, starts, left, digests = (
            own.take(unfinished) for own in (longer, starts, left, digests)
        )
    return np.asarray(keys)


def distinct(keys: Keys) -> tuple[Rows, Rows]:
    """A row for each distinct key, and each row's place among those. Only clashes are sorted."""
    bits = min(len(keys).bit_length() + 1, 15)
    slots = (keys >> np.uint64(64 - bits)).view(np.intp)
    table = np.full(1 << bits, -1)
    table[slots] = np.arange(len(keys))
    taken = np.flatnonzero(table >= 0)
    rows = table.take(taken)
    table[taken] = np.arange(len(taken))
    codes = table.take(slots)
    clashing = np.flatnonzero(keys.take(rows).take(codes) != keys)
    _, firsts, places = np.unique(keys.take(clashing), return_index=True, return_inverse=True)
    codes[clashing] = len(rows) + places
    return np.append(rows, clashing.take(firsts)), codes


def decoded(data: bytes, starts: Rows, lengths: Rows) -> Cells:
    rows, codes = distinct(keys_of(data, starts, lengths))
    # Each cell with the byte after it, made a tab, so that one call decodes them all.
    sizes = lengths.take(rows) + 1
    ends = sizes.cumsum()
    places = np.arange(sizes.sum()) + (starts.take(rows) - ends + sizes).repeat(sizes)
    joined = np.frombuffer(data, np.uint8).take(places)
    joined[ends - 1] = ord("\t")
    return Cells(joined.tobytes().decode().split("\t")[:-1], codes)


def whole_number(text: str) -> int:
    """Or -1."""
    return int(text) if text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS else -1
