"""One language's side of a piece: its trees, and where each word stands in the text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from propter.verbs.corpus.alignment import words_of
from propter.verbs.corpus.cells import Rows
from propter.verbs.corpus.checkpoints import Checkpoints
from propter.verbs.corpus.conllu import read_trees
from propter.verbs.corpus.mending import with_mended_lemmas
from propter.verbs.corpus.parsing import parser_for
from propter.verbs.corpus.pieces import Piece, Segment
from propter.verbs.language import language_for
from propter.verbs.trees import Trees
from propter.verbs.uses import Rules

_PARSED_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel")
_ENOUGH_TO_JUDGE = 1000  # words


@dataclass(frozen=True)
class Plan:
    """What every piece is to yield. `splitting` is how each alignment cut raw text into words."""

    language: str
    models: Mapping[str, str]
    verbs: tuple[str, ...] | None
    rules: Rules
    concordance: bool
    all_tokens: bool = False
    checkpoints: Checkpoints | None = None
    splitting: Mapping[str, str] = field(default_factory=dict)
    verb_links_only: bool = True


class Side:
    """Of raw text, only the `wanted` segments are parsed."""

    def __init__(self, piece: Piece, language: str, wanted: Sequence[bool], plan: Plan) -> None:
        self.piece = piece
        if piece.is_parsed:
            self.tokens = read_trees(piece.segments, piece.columns)
            self.trees = Trees(self.tokens)
            starts_file = bool(piece.segments) and piece.segments[0].line == 1
            if starts_file or len(self.tokens) > _ENOUGH_TO_JUDGE:
                self.trees.require_known_scheme()
            return
        pairs = zip(piece.segments, wanted, strict=True)
        texts = [segment.text if keep else "" for segment, keep in pairs]
        model = plan.models[language]
        assert plan.checkpoints is not None
        self._parse = plan.checkpoints.frame(
            [model, *texts], lambda: parser_for(model).parse(texts)
        )
        # A parse is read as any other trees are, so that the rules meet one kind of token.
        cells = with_mended_lemmas(self._parse, language_for(language)).select(_PARSED_COLUMNS)
        cells = cells.with_columns(pl.col(pl.String).str.replace_all("[\t\n]", " "))
        lines = cells.write_csv(separator="\t", include_header=False, quote_style="never")
        self.tokens = read_trees([Segment("", 1, lines.encode())], _PARSED_COLUMNS)
        self.trees = Trees(self.tokens)

    @cached_property
    def segment(self) -> Rows:
        """Each token's segment. In parallel text, a segment of trees is one sentence."""
        return self.tokens.sentence if self.piece.is_parsed else np.asarray(self._parse["segment"])

    @cached_property
    def position(self) -> Rows:
        """A word's id in trees, and in raw text its first character's place in the segment."""
        return np.asarray(
            self.tokens.ids if self.piece.is_parsed else self._parse["offset"], np.intp
        )

    def slots(self, rows: Sequence[int], splitting: str) -> list[int]:
        """Where an alignment counts these tokens of one segment, or -1 for none."""
        none = len(self.tokens)
        if self.piece.is_parsed:
            return [int(self.position[row]) - 1 if row < none else -1 for row in rows]
        text = self.piece.segments[self.segment[rows[0]]].text
        ends = [word.end() for word in re.finditer(splitting, text)]
        return [
            int(np.searchsorted(ends, self.position[row], "right")) if row < none else -1
            for row in rows
        ]

    def length(self, segment: int, splitting: str) -> int:
        return len(words_of(self.piece.segments[segment].text, self.piece.is_parsed, splitting))
