"""Reading and checking CoNLL-U, and CoNLL-U Plus."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from propter._support.errors import InputError, quoted
from propter.verbs.corpus import scanning
from propter.verbs.corpus.pieces import COLUMNS, Segment
from propter.verbs.corpus.tokens import Tokens

_MOST_PROBLEMS = 20


def _faults_of_trees(tokens: Tokens) -> Iterator[tuple[int, int, int]]:
    lengths = np.bincount(tokens.sentence)[tokens.sentence]
    too_far = np.flatnonzero(tokens.words[:, scanning.HEAD] > lengths)
    for row in too_far:
        yield int(tokens.lines[row]), scanning.FAR_HEAD, int(lengths[row])
    if len(too_far):
        return
    ancestor = tokens.head
    for _ in range(int(lengths.max(initial=0)).bit_length()):  # each round doubles the climb
        ancestor = ancestor[ancestor]
    looping = np.unique(ancestor[ancestor != len(tokens)])
    for row in looping[np.unique(tokens.sentence[looping], return_index=True)[1]]:
        yield int(tokens.lines[row]), scanning.CYCLE, int(tokens.ids[row])


def _message(kind: int, number: int, line: bytes, columns: Sequence[str]) -> str:
    cells = dict(zip(columns, line.decode(errors="replace").split("\t"), strict=False))
    if kind == scanning.WIDTH:
        return f"has {number} columns. It should have {len(columns)}, with a tab between each two."
    if kind == scanning.NOT_NEXT:
        return f"the word's id is {quoted(cells['id'])}. It should be {number}."
    if kind == scanning.BAD_HEAD:
        return f"the head is {quoted(cells['head'])}. It should be a word's number, 0 or _."
    if kind == scanning.FAR_HEAD:
        return f"the head is {cells['head']}, but the last word is {number}. Fix it."
    return f"the heads form a cycle through word {number}, so this is no tree. Fix one."


def place_of(segments: Sequence[Segment], lines: Sequence[int]) -> list[tuple[str, int]]:
    """The file and line of these lines of the joined segments."""
    starts = np.cumsum([0, *(each.content.count(b"\n") for each in segments[:-1])])
    owners = np.searchsorted(starts, lines, "right") - 1
    return [
        (segments[owner].source, segments[owner].line + line - int(starts[owner]))
        for owner, line in zip(owners.tolist(), lines, strict=True)
    ]


def read_trees(segments: Sequence[Segment], columns: Sequence[str] = COLUMNS) -> Tokens:
    data = b"".join(segment.content for segment in segments)
    # Pages that are never written cost nothing, so room is made for the worst case.
    stops = np.empty(len(data) + 2, np.int32)
    words = np.empty((len(data) // len(columns) + _MOST_PROBLEMS, 4), np.int32)
    problems = np.empty((_MOST_PROBLEMS, 3), np.int32)
    layout = len(columns), columns.index("id"), columns.index("head")
    scan = scanning.suited(scanning.scan, data)
    stop_count, word_count, problem_count = scan(data, layout, stops, words, problems)
    source = segments[0].source if segments else ""
    tokens = Tokens(source, data, columns, stops[:stop_count], words[:word_count])
    faults = problems[:problem_count].tolist() or list(
        islice(_faults_of_trees(tokens), _MOST_PROBLEMS)
    )
    if faults:
        lines = data.split(b"\n")
        places = place_of(segments, [line for line, _, _ in faults])
        raise InputError(
            *(
                f"{file}, line {at}: {_message(kind, number, lines[line], columns)}"
                for (file, at), (line, kind, number) in zip(places, faults, strict=True)
            )
        )
    return tokens
