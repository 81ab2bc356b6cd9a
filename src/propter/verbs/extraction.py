"""One piece of a corpus, turned into tallies and concordance lines. This is what workers run."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from propter.verbs.concordance import lines_of
from propter.verbs.corpus.pieces import Piece
from propter.verbs.corpus.tokens import Tokens
from propter.verbs.forms import CAUSATIVE, PASSIVE
from propter.verbs.language import language_for
from propter.verbs.names import Listed
from propter.verbs.sides import Plan, Side
from propter.verbs.translations import Translated, with_translation
from propter.verbs.uses import REASON, find_uses

_BUCKET_BITS = 9
_LETTERS = re.compile(r"[a-z]+")


class Job(NamedTuple):
    plan: Plan
    piece: Piece
    translations: Mapping[str, Translated]


class Found(NamedTuple):
    """`tally` counts uses by verb and forms, and `arguments` the words in each of their roles.

    `tokens` counts verb tokens by the reason to leave them out, which is None if they count.
    """

    source: str
    words: int
    tokens: dict[str | None, int]
    tally: pl.DataFrame
    arguments: pl.DataFrame
    concordance: pl.DataFrame | None
    last_document: str | None


@cache
def _listed(verbs: tuple[str, ...], language: str) -> Listed:
    return Listed(verbs, language_for(language).without_reflexive)


@cache
def _english_forms(verbs: tuple[str, ...]) -> frozenset[str]:
    return Listed(verbs).english_forms()


def _with_verbs(uses: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    """Add `verb`, the row that each use counts toward. A use that counts toward two has two
    rows.
    """
    if not plan.verbs:
        return uses.with_columns(verb="name")
    listed = _listed(plan.verbs, plan.language)
    rows = [(name, verb) for name in uses["name"].unique() for verb in listed.rows_for(name)]
    names = pl.DataFrame(rows, dict.fromkeys(("name", "verb"), pl.String), orient="row")
    uses = uses.join(names, on="name", how="left", maintain_order="left")
    unlisted = pl.when(pl.col("verb").is_null()).then(pl.lit("not_listed", REASON))
    return uses.with_columns(reason=pl.coalesce(unlisted, "reason"))


def _arguments(uses: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """Words are hashed into a few buckets, so that the table stops growing with the corpus."""
    form = uses["form"].to_physical().to_numpy()
    subject = uses["subject"].to_numpy()
    is_active = (form != PASSIVE) & ~uses["clausal"].to_numpy() & (subject != len(tokens))
    alone = np.flatnonzero(is_active & (form != CAUSATIVE))
    transitive = np.flatnonzero(is_active & (form == CAUSATIVE))
    words = np.concatenate(
        [subject[alone], subject[transitive], uses["object"].to_numpy()[transitive]]
    )
    buckets = tokens.hashes("lemma", words) >> np.uint64(64 - _BUCKET_BITS)
    return pl.DataFrame(
        {
            "verb": uses["verb"].gather(np.concatenate([alone, transitive, transitive])),
            "role": np.arange(3, dtype=np.uint8).repeat([len(alone), *[len(transitive)] * 2]),
            "bucket": buckets.astype(np.uint16),
            "n": np.ones(len(words), np.int64),
        }
    )


def extract(job: Job) -> Found:
    plan, piece, translations = job
    wanted = [True] * len(piece.segments)
    if plan.verbs and plan.language == "en" and not piece.is_parsed:
        forms = _english_forms(plan.verbs)
        wanted = [
            not forms.isdisjoint(_LETTERS.findall(each.text.lower())) for each in piece.segments
        ]
    source = Side(piece, plan.language, wanted, plan)
    uses = find_uses(source.trees, language_for(plan.language), plan.rules, plan.concordance)
    uses = _with_verbs(uses, plan)
    for language, translated in translations.items():
        uses = with_translation(uses, source, language, translated, plan)

    counted = uses.filter(uses["reason"].is_null())
    concordance = None
    document = None
    if plan.concordance:
        shown = (
            uses.filter(pl.col("reason").ne_missing("not_listed")) if plan.all_tokens else counted
        )
        concordance, document = lines_of(shown, source, list(translations))
    if piece.is_parsed:
        words = len(source.tokens)
    else:
        words = sum(len(segment.text.split()) for segment in piece.segments)
    reasons = (
        uses["reason"].filter(uses["row"].is_first_distinct()) if plan.verbs else uses["reason"]
    )
    forms_in = [f"{language}_form" for language in translations]
    return Found(
        piece.segments[0].source if piece.segments else "",
        words,
        dict(reasons.value_counts().iter_rows()),
        counted.select("verb", "form", *forms_in, n=pl.lit(1, pl.Int64)),
        _arguments(counted, source.tokens),
        concordance,
        document,
    )
