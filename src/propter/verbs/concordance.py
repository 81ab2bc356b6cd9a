"""Each use with its arguments, its sentence and where that stands."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from propter.verbs.corpus.conllu import place_of
from propter.verbs.forms import LEFT_OUT
from propter.verbs.sides import Side

_COMMENT = re.compile(rb"^#[ \t]*([^=\n]+?)[ \t]*=[ \t]*(.*?)[ \t]*$", re.MULTILINE)
_SHOWN_APART = ("text", "sent_id", "newdoc id", "global.columns")
_CLOSES_UP = re.compile(r" (?=[,.;:!?)%]|n't\b|'(s|re|ve|ll|d|m)\b)|(?<=\() ")
_LONGEST_CLIMB = 12  # doublings


def _joined(words: Sequence[str]) -> str:
    return _CLOSES_UP.sub("", " ".join(words))


def _contexts(side: Side, rows: Sequence[int]) -> Iterator[tuple[str, int, str, str, str]]:
    """File, line, and the sentence before, at and after each token."""
    tokens = side.tokens
    forms = tokens.cells("form").tolist()
    # A segment may hold several sentences, so a sentence is what shares the verb's root.
    every = np.arange(len(tokens))
    root = np.where(tokens.head[:-1] == len(tokens), every, tokens.head[:-1])
    for _ in range(_LONGEST_CLIMB):
        root = root[root]
    first = np.full(len(root), len(root))
    last = np.zeros(len(root), int)
    np.minimum.at(first, root, every)
    np.maximum.at(last, root, every)
    spans = zip(rows, first[root[rows]].tolist(), last[root[rows]].tolist(), strict=True)
    if side.piece.is_parsed:
        places = place_of(side.piece.segments, tokens.lines[rows].tolist())
        for place, (row, start, end) in zip(places, spans, strict=True):
            right = _joined(["", *forms[row + 1 : end + 1]])
            yield (*place, _joined([*forms[start:row], ""]), forms[row], right)
        return
    offsets = side.position.tolist()
    for row, start, end in spans:
        segment = side.piece.segments[side.segment[row]]
        text = segment.text
        right = text[offsets[row] + len(forms[row]) : offsets[end] + len(forms[end])]
        yield segment.source, segment.line, text[offsets[start] : offsets[row]], forms[row], right


def _comments(side: Side) -> pl.DataFrame:
    """Each sentence's id, its other comments, and the document if one begins there."""
    tokens = side.tokens
    starts = tokens.text.stops[tokens.firsts[:-1][tokens.ids == 1]]
    notes: list[dict[str, str]] = [{} for _ in range(len(starts) + 1)]
    found = list(_COMMENT.finditer(tokens.text.data)) if side.piece.is_parsed else []
    for sentence, each in zip(
        np.searchsorted(starts, [each.start() for each in found]), found, strict=True
    ):
        notes[sentence][each[1].decode(errors="replace")] = each[2].decode(errors="replace")
    rows = [
        (
            own.get("sent_id"),
            own.get("newdoc id"),
            "; ".join(f"{key} = {own[key]}" for key in own if key not in _SHOWN_APART) or None,
        )
        for own in notes
    ]
    schema = dict.fromkeys(("sentence", "document", "metadata"), pl.String)
    return pl.DataFrame(rows, schema, orient="row").with_columns(pl.col("document").forward_fill())


def lines_of(
    uses: pl.DataFrame, side: Side, languages: Sequence[str]
) -> tuple[pl.DataFrame, str | None]:
    """The concordance of a piece, and the last document that begins in it."""
    rows = uses["row"].to_numpy()
    schema = {"file": pl.String, "line": pl.Int64}
    schema |= dict.fromkeys(("left", "word", "right"), pl.String)
    contexts = pl.DataFrame(list(_contexts(side, rows.tolist())), schema, orient="row")
    comments = _comments(side)
    is_counted = pl.col("reason").is_null()
    shown = uses.select(
        pl.col("verb").fill_null(pl.col("name")),
        pl.when(is_counted).then(pl.col("form").cast(pl.String)).otherwise(pl.lit(LEFT_OUT)),
        "reason",
        "agent",
        "clausal",
        *(f"{language}_{part}" for language in languages for part in ("verb", "form")),
        *(
            pl.Series(part, side.tokens.cells("form", uses[part].to_numpy()).tolist(), pl.String)
            for part in ("subject", "object")
        ),
        position=pl.Series(side.position[rows], dtype=pl.Int64),
    )
    table = shown.hstack(comments[side.tokens.sentence[rows]]).hstack(contexts)
    return table, comments["document"][-1]
