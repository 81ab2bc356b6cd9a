"""CoNLL-U as a frame of tokens. Checks run on whole columns, and a slow pass finds the line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import polars as pl

from propter._support.errors import InputError, quoted
from propter.verbs.corpus.pieces import Segment

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_SCHEMA = dict.fromkeys(COLUMNS, pl.String)
_NOT_A_WORD = r"^\d+[-.]\d+$"  # a multiword range, or an empty node
_MOST_PROBLEMS = 20


def _lines(segments: Sequence[Segment]) -> Iterator[tuple[str, int, str]]:
    for source, first, text in segments:
        yield from ((source, n, line) for n, line in enumerate(text.split("\n")[:-1], first))


def _problems(segments: Sequence[Segment]) -> Iterator[str]:
    heads: list[tuple[str, int]] = []
    for source, number, line in (*_lines(segments), ("", 0, "")):
        place = f"{source}, line {number}"
        cells = line.split("\t")
        if not line.strip() or cells[0] == "1":
            for where, head in heads:
                if head > len(heads):
                    yield f"{where}: the head is {head}, but the last word is {len(heads)}. Fix it."
            heads = []
        if not line.strip() or line.startswith("#"):
            continue
        if len(cells) != len(COLUMNS):
            yield f"{place}: has {len(cells)} columns. CoNLL-U has 10, with a tab between each two."
        elif re.match(_NOT_A_WORD, cells[0]):
            continue
        elif cells[0] != str(len(heads) + 1):
            yield f"{place}: the word's id is {quoted(cells[0])}. It should be {len(heads) + 1}."
        elif not re.fullmatch(r"[0-9]{1,9}|_", cells[6]):
            yield f"{place}: the head is {quoted(cells[6])}. It should be a word's number, 0 or _."
        else:
            heads.append((place, int(cells[6].replace("_", "0"))))
            continue
        heads.append((place, 0))


def _columns(*texts: str) -> pl.DataFrame | None:
    """The words, or None if anything looks wrong."""
    try:
        rows = pl.read_csv(
            b"".join(map(str.encode, texts)),
            has_header=False,
            separator="\t",
            quote_char=None,
            comment_prefix="#",
            schema=_SCHEMA,
        )
    except pl.exceptions.PolarsError:
        return None
    rows = rows.with_columns(number=pl.col("id").cast(pl.Int32, strict=False))
    others = rows.filter(pl.col("number").is_null())
    is_blank = pl.all_horizontal(pl.col("id", "form", "misc").is_null())
    if not others.select((is_blank | pl.col("id").str.contains(_NOT_A_WORD)).all()).item():
        return None
    words = rows.drop("deps").filter(pl.col("number").is_not_null()).rechunk()
    heads = words["head"].cast(pl.Int32, strict=False)
    if heads.has_nulls() and words["head"].filter(heads.is_null()).ne_missing("_").any():
        return None
    if words["misc"].has_nulls():
        return None
    return words.drop("misc", "number").with_columns(id=words["number"], head=heads.fill_null(0))


def _is_sound(tokens: pl.DataFrame) -> bool:
    ids = tokens["id"].to_numpy()
    heads = tokens["head"].to_numpy()
    starts = np.flatnonzero(ids == 1)
    if not len(ids):
        return True
    if not len(starts) or starts[0]:
        return False
    lengths = np.diff(starts, append=len(ids))
    in_order = ((ids[1:] == ids[:-1] + 1) | (ids[1:] == 1)).all()
    return bool(
        in_order and heads.min() >= 0 and (np.maximum.reduceat(heads, starts) <= lengths).all()
    )


def _tidied(segments: Sequence[Segment]) -> str:
    """The word lines alone, with empty cells filled."""
    lines = (line for _, _, line in _lines(segments) if line.strip() and not line.startswith("#"))
    return "".join("\t".join(cell or "_" for cell in line.split("\t")) + "\n" for line in lines)


def read_trees(segments: Sequence[Segment]) -> pl.DataFrame:
    """One row a word. `id` starts again at 1 with each sentence, and `head` is an id or 0."""
    # The reader takes its width from the first row, so that must be a whole one.
    blank = "\t" * (len(COLUMNS) - 1) + "\n"
    tokens = _columns(blank, *(segment.text for segment in segments))
    if tokens is None or not _is_sound(tokens):
        problems = list(islice(_problems(segments), _MOST_PROBLEMS))
        if problems:
            raise InputError(*problems)
        tokens = _columns(blank, _tidied(segments))
        if tokens is None:
            raise InputError(f"{segments[0].source}: not CoNLL-U. Check the file.")
    return tokens


def word_places(segments: Sequence[Segment]) -> list[tuple[str, int]]:
    """The file and line of each row of `read_trees`."""
    words = _lines(segments)
    return [(source, n) for source, n, line in words if line.partition("\t")[0].isdecimal()]
