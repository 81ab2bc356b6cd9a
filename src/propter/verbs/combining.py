"""What the pieces of a corpus yielded, added up."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import polars as pl

from propter.verbs.alternation import alternating_verbs
from propter.verbs.corpus.pieces import Piece
from propter.verbs.corrections import TOKEN_KEY, corrected
from propter.verbs.counts import Counts
from propter.verbs.extraction import Found, Job, extract
from propter.verbs.language import language_for
from propter.verbs.lexicon import alternating
from propter.verbs.sides import Plan
from propter.verbs.translations import Translated
from propter.verbs.uses import FORM, REASON

_ROWS_BETWEEN_MERGES = 100_000


class _Sum:
    """Frames of counts, merged whenever they have grown enough for that to be worth it."""

    def __init__(self) -> None:
        self.frames: list[pl.DataFrame] = []
        self.waiting = 0

    def add(self, frame: pl.DataFrame) -> None:
        self.frames.append(frame)
        self.waiting += len(frame)
        if self.waiting > max(_ROWS_BETWEEN_MERGES, len(self.frames[0])):
            self.frames = [_merged(*self.frames)]
            self.waiting = 0


def _merged(*frames: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(frames).group_by(pl.exclude("n")).agg(pl.sum("n"))


def _reflexive_pairs(verbs: Iterable[str], language: str) -> dict[str, str]:
    """A lemma that holds its reflexive joins the bare verb, if the corpus has such a verb."""
    names = set(verbs)
    bare = {name: language_for(language).without_reflexive(name) for name in names}
    return {name: other for name, other in bare.items() if other != name and other in names}


def _in_order(tally: pl.DataFrame) -> list[str]:
    totals = tally.group_by("verb").agg(pl.sum("n")).sort("n", "verb", descending=[True, False])
    return totals["verb"].to_list()


def combined(
    results: Iterable[Found], plan: Plan, languages: Sequence[str], genres: Mapping[str, str]
) -> Counts:
    """`genres` has each file's genre, or is empty."""
    nothing = Piece(True, [])
    empty = extract(Job(plan, nothing, dict.fromkeys(languages, Translated(nothing, []))))
    words = 0
    tokens = Counter[str | None]()
    tallies = _Sum()
    arguments = _Sum()
    lines = []
    documents: dict[str, str | None] = {}
    for found in chain([empty], results):
        genre = [pl.lit(genres.get(found.source), pl.String).alias("genre")] if genres else []
        words += found.words
        tokens.update(found.tokens)
        tallies.add(found.tally.select("verb", *genre, pl.exclude("verb")))
        arguments.add(found.arguments)
        if found.concordance is not None:
            begun = pl.col("document").fill_null(pl.lit(documents.get(found.source), pl.String))
            lines.append(
                found.concordance.with_columns(begun).select("verb", *genre, pl.exclude("verb"))
            )
            documents[found.source] = found.last_document or documents.get(found.source)

    tally = _merged(*tallies.frames)
    pairs = {} if plan.verbs else _reflexive_pairs(tally["verb"].unique(), plan.language)
    paired = pl.col("verb").replace(pairs)
    tally = _merged(tally.with_columns(paired)).sort(pl.exclude("n"))
    roles = _merged(*(frame.with_columns(paired) for frame in arguments.frames))
    return Counts(
        plan.verbs or _in_order(tally),
        tally,
        alternating_verbs(roles, alternating() if plan.language == "en" else ()),
        words=words,
        concordance=pl.concat(lines).with_columns(paired) if lines else None,
        counted=tokens.pop(None, 0),
        left_out={str(reason): count for reason, count in tokens.most_common()},
    )


def with_corrections(counts: Counts, corrections: pl.DataFrame, plan: Plan) -> Counts:
    assert counts.concordance is not None
    lines = corrected(counts.concordance, corrections)
    keys = [name for name in counts.tally.columns if name != "n"]
    # A use with no translation has no cell to count in, whatever its own form.
    untranslated = pl.when(pl.any_horizontal(pl.col(keys).is_null())).then(
        pl.lit("untranslated", REASON)
    )
    lines = lines.with_columns(reason=pl.coalesce("reason", untranslated))
    kept = lines.filter(pl.col("reason").is_null())
    tally = kept.group_by(keys).agg(n=pl.len().cast(pl.Int64)).cast({"form": FORM}).sort(keys)
    reasons = Counter(lines.unique(TOKEN_KEY)["reason"].to_list())
    reasons["not_listed"] += counts.left_out.get("not_listed", 0)
    return replace(
        counts,
        verbs=list(dict.fromkeys([*(plan.verbs or ()), *_in_order(tally)])),
        tally=tally,
        concordance=lines,
        counted=reasons.pop(None, 0),
        left_out=dict((+reasons).most_common()),
    )
