"""Raw text through a spaCy model, as the same frame of tokens that CoNLL-U gives."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from propter._support.errors import InputError
from propter._support.extras import require_extra

_BATCH = 48
_LONGEST = 10_000  # characters parsed at once
_RULE_BASED = ("attribute_ruler", "lemmatizer")
_TAGGING = ("form", "xpos", "upos", "feats", "lemma")


def default_model(language: str) -> str:
    genre = "web" if language in ("en", "zh") else "news"
    return f"{language}_core_{genre}_sm"


def require_model(model: str, language: str) -> None:
    require_extra("text", "Parsing raw text", "spacy", "simplemma", "threadpoolctl")
    if not Path(model).is_dir() and not (model.isidentifier() and find_spec(model)):
        raise InputError(
            f"The text is read as {language!r}, and the spaCy model {model} is not installed. "
            f"Run: python -m spacy download {model}  "
            "(or name a model's folder with `model=`)"
        )


class Parser:
    """Twice as fast as the model's own pipeline, with the same trees.

    NumPy's BLAS beats the bundled one, and rule-based components run once for each distinct
    tagged word and not for each token.
    """

    def __init__(self, model: str) -> None:
        import spacy
        from thinc.api import NumpyOps, set_current_ops

        set_current_ops(NumpyOps(use_blis=False))
        try:
            self.nlp = spacy.load(model, exclude=["ner", "senter"])
        except (OSError, ValueError) as error:
            raise InputError(f"{model}: not a spaCy model ({error}). Check `model=`.") from None
        factories = {name: self.nlp.get_pipe_meta(name).factory for name in self.nlp.pipe_names}
        if "parser" not in factories.values():
            raise InputError(f"{model}: has no dependency parser. Use a model that has.")
        self.by_word = [name for name, factory in factories.items() if factory in _RULE_BASED]
        self.finish = cache(self._finish)

    def _finish(self, form: int, *tags: int) -> tuple[str, ...]:
        from spacy.tokens import Doc

        doc = Doc(self.nlp.vocab, [self.nlp.vocab.strings[form]])
        doc.from_array(["TAG", "POS", "MORPH", "LEMMA"], np.array([tags], np.uint64))
        for name in self.by_word:
            doc = self.nlp.get_pipe(name)(doc)
        return doc[0].text, doc[0].tag_, doc[0].pos_, str(doc[0].morph), doc[0].lemma_

    def parse(self, texts: Sequence[str]) -> pl.DataFrame:
        """`segment` is each token's place in `texts`, and `offset` its place in that text."""
        from threadpoolctl import threadpool_limits

        parts = [(index, *part) for index, text in enumerate(texts) for part in _parts(text)]
        wanted = ["ORTH", "TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD", "IDX"]
        with threadpool_limits(1):
            docs = self.nlp.pipe(
                (text for _, _, text in parts), batch_size=_BATCH, disable=self.by_word
            )
            arrays = [doc.to_array(wanted) for doc in docs]
        table = np.concatenate([np.empty((0, len(wanted)), np.uint64), *arrays])
        lengths = np.array([len(array) for array in arrays], int)
        ids = np.arange(1, len(table) + 1) - (lengths.cumsum() - lengths).repeat(lengths)
        to_head = table[:, 6].view(np.int64)
        offsets = table[:, 7].view(np.int64)

        numbers: dict[tuple[int, ...], int] = {}
        word = [numbers.setdefault(tuple(key), len(numbers)) for key in table[:, :5].tolist()]
        schema = dict.fromkeys(_TAGGING, pl.String)
        words = pl.DataFrame([self.finish(*key) for key in numbers], schema, orient="row")
        labels, label = np.unique(table[:, 5], return_inverse=True)
        names = pl.Series(
            [self.nlp.vocab.strings[each] for each in labels.tolist()], dtype=pl.String
        )
        return words[pl.Series(word, dtype=pl.UInt32)].with_columns(
            id=pl.Series(ids, dtype=pl.Int32),
            head=pl.Series(np.where(to_head == 0, 0, ids + to_head), dtype=pl.Int32),
            deprel=names.gather(label),
            segment=np.array([index for index, _, _ in parts], int).repeat(lengths),
            offset=offsets + np.array([start for _, start, _ in parts], int).repeat(lengths),
        )


def _parts(text: str) -> Iterator[tuple[int, str]]:
    """A text in parts short enough to parse, cut between sentences where it can be."""
    start = len(text) - len(text.lstrip())
    while len(text) - start > _LONGEST:
        ends: list[Any] = list(re.finditer(r"[.!?]\s+", text[start : start + _LONGEST]))
        end = start + (ends[-1].end() if ends else _LONGEST)
        yield start, text[start:end]
        start = end
    rest = text[start:].rstrip()
    if rest:
        yield start, rest


@cache
def parser_for(model: str) -> Parser:
    return Parser(model)
