"""The two loops that touch every byte of CoNLL-U. They are compiled, unless the text is short."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.typing import NDArray

Numbers = NDArray[Any]

FIRST_STOP, ID, HEAD, LINE = range(4)
"""The columns of `words`."""
WIDTH, NOT_NEXT, BAD_HEAD, FAR_HEAD, CYCLE = range(5)
"""The kinds of problem."""
NO_HEAD = -1
_WORTH_COMPILING = 200_000  # bytes; loading Numba takes as long as Python needs for these
_TAB, _NEWLINE, _SPACE, _HASH, _DASH, _DOT, _ZERO, _UNDERSCORE = b"\t\n #-.0_"


def scan(
    data: bytes, layout: tuple[int, int, int], stops: Numbers, words: Numbers, problems: Numbers
) -> tuple[int, int, int]:
    """Note each tab and line's end in `stops`, and fill a row of `words` for each word.

    `data` ends with a newline. `layout` is the number of columns, then the id's and the head's.
    A problem is its line, its kind and a number. Returns how many stops, words and problems.
    """
    width, id_column, head_column = layout
    stops[0] = -1
    stop_count = 1
    word_count = 0
    problem_count = 0
    next_id = 1
    place = 0
    line = -1
    while place < len(data) and problem_count < len(problems):
        line += 1
        start = place
        first = stop_count - 1
        byte = 0
        while byte != _NEWLINE:  # with no branch on tabs, which the processor cannot foresee
            byte = data[place]
            stops[stop_count] = place
            stop_count += (byte == _TAB) | (byte == _NEWLINE)
            place += 1
        if data[start] == _HASH:
            continue
        while start < place and data[start] <= _SPACE:
            start += 1
        if start == place:
            next_id = 1
            continue

        kind = -1
        detail = stop_count - 1 - first
        number = next_id
        head = 0
        if detail != width:
            kind = WIDTH
        else:
            at = stops[first + id_column] + 1
            end = stops[first + id_column + 1]
            number = 0
            while 0 <= data[at] - _ZERO <= 9 and number < 10**8:
                number = 10 * number + data[at] - _ZERO
                at += 1
            if data[at] in (_DASH, _DOT) and 0 <= data[at + 1] - _ZERO <= 9:
                continue  # a multiword range, or an empty node
            is_next = at == end and (number == next_id or number == 1)

            begin = at = stops[first + head_column] + 1
            end = stops[first + head_column + 1]
            while 0 <= data[at] - _ZERO <= 9 and head < 10**8:
                head = 10 * head + data[at] - _ZERO
                at += 1
            if not is_next:
                kind = NOT_NEXT
                detail = number = next_id
            elif end == begin + 1 and data[begin] == _UNDERSCORE:
                head = NO_HEAD
            elif at != end or at == begin:
                kind = BAD_HEAD
        if kind >= 0:
            problems[problem_count, 0] = line
            problems[problem_count, 1] = kind
            problems[problem_count, 2] = detail
            problem_count += 1
        words[word_count, FIRST_STOP] = first
        words[word_count, ID] = number
        words[word_count, HEAD] = head
        words[word_count, LINE] = line
        word_count += 1
        next_id = number + 1
    return stop_count, word_count, problem_count


def number_spans(
    data: bytes, starts: Numbers, ends: Numbers, slots: Numbers, codes: Numbers, firsts: Numbers
) -> int:
    """Give equal spans of `data` equal `codes`. Returns how many differ; `firsts` has one of each.

    `slots` is a hash table of -1s, whose length is a power of two above the number of spans.
    """
    count = 0
    for span in range(len(starts)):
        start = starts[span]
        length = ends[span] - start
        digest = 0
        for place in range(start, start + length):
            digest = (digest * 1021 + data[place]) & 0x7FFFFFFF
        slot = (digest * 2654435761 >> 24) & (len(slots) - 1)
        while slots[slot] >= 0:
            other = firsts[slots[slot]]
            if ends[other] - starts[other] == length:
                same = 0
                while same < length and data[start + same] == data[starts[other] + same]:
                    same += 1
                if same >= length:
                    break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot] = count
            firsts[count] = span
            count += 1
        codes[span] = slots[slot]
    return count


@cache
def _compiled(loop: Callable[..., Any]) -> Any:
    from propter._support.compiling import compiled

    return compiled(loop)


def suited(loop: Callable[..., Any], data: bytes) -> Any:
    return _compiled(loop) if len(data) > _WORTH_COMPILING else loop
