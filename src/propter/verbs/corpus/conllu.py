"""Reading and checking CoNLL-U, and CoNLL-U Plus. Every step works on whole columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from propter._support.errors import InputError, quoted
from propter.verbs.corpus.cells import Cells, Rows, whole_number
from propter.verbs.corpus.pieces import COLUMNS, Segment
from propter.verbs.corpus.tokens import NO_HEAD, Lines, Tokens

Problem = tuple[int, str]
"""A line, from 0, and what is wrong with it."""

_MOST_PROBLEMS = 20
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a multiword range, or an empty node
_PADDING = 8  # blank lines at the end, beyond one for each column
_TAB, _NEWLINE, _SPACE, _HASH = b"\t\n #"


def place_of(segments: Sequence[Segment], lines: Sequence[int]) -> list[tuple[str, int]]:
    """The file and line of these lines of the joined segments."""
    starts = np.cumsum([0, *(each.content.count(b"\n") for each in segments[:-1])])
    owners = np.searchsorted(starts, lines, "right") - 1
    return [
        (segments[owner].source, segments[owner].line + line - int(starts[owner]))
        for owner, line in zip(owners.tolist(), lines, strict=True)
    ]


def _refuse(problems: Iterator[Problem], segments: Sequence[Segment]) -> None:
    found = sorted(islice(problems, _MOST_PROBLEMS))
    if found:
        places = place_of(segments, [line for line, _ in found])
        pairs = zip(places, found, strict=True)
        raise InputError(*(f"{file}, line {at}: {what}" for (file, at), (_, what) in pairs))


def _stops(data: bytes) -> tuple[Rows, Rows]:
    """The places of the tabs and newlines, and which of those are the newlines."""
    text = np.frombuffer(data, np.uint8)
    stops = np.flatnonzero(text <= _NEWLINE)
    marks = text.take(stops)
    if marks.min() < _TAB:  # a control character is part of its cell
        stops = stops[marks >= _TAB]
        marks = text.take(stops)
    return stops, np.flatnonzero(marks == _NEWLINE)


def _filled_lines(text: Lines, line_ends: Rows) -> Rows:
    """Those that are neither blank nor comments."""
    places = text.stops.take(line_ends)
    leading = np.frombuffer(text.data, np.uint8).take(places[:-1] + 1)
    is_filled = (leading != _HASH) & (leading != _NEWLINE)
    for line in np.flatnonzero(is_filled & (leading <= _SPACE)).tolist():
        is_filled[line] = bool(text.data[places[line] : places[line + 1]].strip())
    return np.flatnonzero(is_filled)


def _bad_widths(lines: Rows, widths: Rows, wanted: int) -> Iterator[Problem]:
    for place in np.flatnonzero(widths != wanted):
        fix = f"It should have {wanted}, with a tab between each two."
        yield int(lines[place]), f"has {widths[place]} columns. {fix}"


def _bad_cells(tokens: Tokens, ids: Cells, heads: Cells) -> Iterator[Problem]:
    expected = np.append(1, tokens.ids[:-1] + 1)[: len(tokens)]
    wrong = np.flatnonzero((tokens.ids != expected) & (tokens.ids != 1))
    for row in wrong[np.diff(wrong, prepend=-2) > 1]:  # the next word's fault only echoes it
        given = quoted(ids.texts[ids.codes[row]])
        yield int(tokens.lines[row]), f"the word's id is {given}. It should be {expected[row]}."
    for row in np.flatnonzero(heads.map(lambda text: text != "_" and whole_number(text) < 0, bool)):
        given = quoted(heads.texts[heads.codes[row]])
        yield int(tokens.lines[row]), f"the head is {given}. It should be a word's number, 0 or _."


def _bad_trees(tokens: Tokens) -> Iterator[Problem]:
    sizes = np.diff(np.flatnonzero(tokens.ids == 1), append=len(tokens))
    lengths = sizes.repeat(sizes)
    too_far = np.flatnonzero(tokens.heads > lengths)
    for row in too_far:
        what = f"the head is {tokens.heads[row]}, but the last word is {lengths[row]}. Fix it."
        yield int(tokens.lines[row]), what
    if len(too_far):
        return
    ancestor = tokens.head
    for _ in range(int(sizes.max(initial=0)).bit_length()):  # each round doubles the climb
        ancestor = ancestor.take(ancestor)
        if ancestor.min() == len(tokens):
            return
    looping = np.unique(ancestor[ancestor != len(tokens)])
    for row in looping[np.unique(tokens.sentence[looping], return_index=True)[1]]:
        what = (
            f"the heads form a cycle through word {tokens.ids[row]}, so this is no tree. Fix one."
        )
        yield int(tokens.lines[row]), what


def read_trees(segments: Sequence[Segment], columns: Sequence[str] = COLUMNS) -> Tokens:
    padding = b"\n" * (len(columns) + _PADDING)
    data = b"".join([b"\n", *(segment.content for segment in segments), padding])
    stops, line_ends = _stops(data)
    text = Lines(segments[0].source if segments else "", data, columns, stops)
    lines = _filled_lines(text, line_ends)
    firsts = line_ends.take(lines)
    _refuse(_bad_widths(lines, line_ends[1:].take(lines) - firsts, len(columns)), segments)

    ids = text.cells("id", firsts)
    words = np.flatnonzero(ids.map(lambda text: not _NOT_A_WORD.fullmatch(text), bool))
    ids = Cells(ids.texts, ids.codes.take(words))
    firsts = firsts.take(words)
    heads = text.cells("head", firsts)
    tokens = Tokens(
        text,
        np.append(firsts, len(stops) - len(padding)),
        ids.map(whole_number, np.intp),
        heads.map(lambda text: NO_HEAD if text == "_" else whole_number(text), np.intp),
        lines.take(words),
    )
    _refuse(_bad_cells(tokens, ids, heads), segments)
    _refuse(_bad_trees(tokens), segments)
    return tokens
