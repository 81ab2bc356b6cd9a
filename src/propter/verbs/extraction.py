"""One piece of a corpus, turned into tallies and concordance lines. This is what workers run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from propter.verbs.corpus.alignment import read_links, words_of
from propter.verbs.corpus.checkpoints import Checkpoints
from propter.verbs.corpus.conllu import read_trees, word_places
from propter.verbs.corpus.parsing import parser_for
from propter.verbs.corpus.pieces import Piece, Segment
from propter.verbs.names import Listed, use_name
from propter.verbs.uses import FORM, counted, find_uses

ARGUMENT_BUCKETS = 512
_LETTERS = re.compile(r"[a-z]+")


@dataclass(frozen=True)
class Plan:
    """What every piece is to yield. `splitting` is how each alignment cut raw text into words."""

    language: str
    models: Mapping[str, str]
    verbs: tuple[str, ...] | None
    left_out: tuple[str, ...]
    concordance: bool
    checkpoints: Checkpoints | None = None
    splitting: Mapping[str, str] = field(default_factory=dict)
    verb_links_only: bool = False


class Translated(NamedTuple):
    piece: Piece
    links: Sequence[Segment]


class Job(NamedTuple):
    plan: Plan
    piece: Piece
    translations: Mapping[str, Translated]


class Found(NamedTuple):
    """`tally` counts uses by verb and forms, and `arguments` the words in each of their roles."""

    words: int
    tally: pl.DataFrame
    arguments: pl.DataFrame
    concordance: pl.DataFrame | None


@cache
def _listed(verbs: tuple[str, ...]) -> tuple[Listed, frozenset[str]]:
    listed = Listed(verbs)
    return listed, listed.english_forms()


class _Side:
    """One language's tokens. Of raw text, only the `wanted` segments are parsed."""

    def __init__(self, piece: Piece, language: str, wanted: Sequence[bool], plan: Plan) -> None:
        self.piece = piece
        if piece.is_parsed:
            self.tokens = read_trees(piece.segments)
        else:
            texts = [
                segment.text if keep else ""
                for segment, keep in zip(piece.segments, wanted, strict=True)
            ]
            model = plan.models[language]
            saved = plan.checkpoints
            assert saved is not None
            self.tokens = saved.frame([model, *texts], lambda: parser_for(model).parse(texts))

    @cached_property
    def sentence(self) -> np.ndarray:
        return np.asarray((self.tokens["id"] == 1).cum_sum().cast(pl.Int64) - 1)

    @cached_property
    def segment(self) -> np.ndarray:
        """Each token's segment. In parallel text, a segment of trees is one sentence."""
        return np.asarray(self.sentence if self.piece.is_parsed else self.tokens["segment"])

    def slots(self, rows: Sequence[int], splitting: str) -> list[int]:
        """Where an alignment counts these tokens of one segment. -1 stays -1."""
        if self.piece.is_parsed:
            return [self.tokens["id"][row] - 1 if row >= 0 else -1 for row in rows]
        text = self.piece.segments[self.segment[rows[0]]].text
        ends = [word.end() for word in re.finditer(splitting, text)]
        offsets = self.tokens["offset"]
        return [int(np.searchsorted(ends, offsets[r], "right")) if r >= 0 else -1 for r in rows]

    def length(self, segment: int, splitting: str) -> int:
        return len(words_of(self.piece.segments[segment].text, self.piece.is_parsed, splitting))

    def contexts(self, rows: Sequence[int]) -> Iterator[tuple[str, int, str, str, str]]:
        """File, line, and the sentence before, at and after each token."""
        forms = self.tokens["form"].fill_null("").to_list()
        heads = self.tokens["head"].to_list()
        ids = self.tokens["id"].to_list()
        places = word_places(self.piece.segments) if self.piece.is_parsed else []
        # A segment may hold several sentences, so a sentence is what shares the verb's root.
        parents = [row - ids[row] + head if head else row for row, head in enumerate(heads)]
        root = np.array(parents, int)
        for _ in range(12):
            root = root[root]
        first = np.full(len(root), len(root))
        last = np.zeros(len(root), int)
        np.minimum.at(first, root, np.arange(len(root)))
        np.maximum.at(last, root, np.arange(len(root)))
        offsets = [] if self.piece.is_parsed else self.tokens["offset"].to_list()
        for row in rows:
            start = first[root[row]]
            end = last[root[row]]
            if places:
                left = _joined([*forms[start:row], ""])
                right = _joined(["", *forms[row + 1 : end + 1]])
                yield (*places[row], left, forms[row], right)
            else:
                source, line, text = self.piece.segments[self.segment[row]]
                right = text[offsets[row] + len(forms[row]) : offsets[end] + len(forms[end])]
                yield source, line, text[offsets[start] : offsets[row]], forms[row], right


def _joined(words: Sequence[str]) -> str:
    return re.sub(r" (?=[,.;:!?)%]|n't\b|'(s|re|ve|ll|d|m)\b)|(?<=\() ", "", " ".join(words))


def _with_verbs(uses: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    """Add `verb`, the row that each use counts toward. Unlisted ones go."""
    listed = _listed(plan.verbs)[0] if plan.verbs else None
    rows = []
    for lemma, particle in uses.select("lemma", "particle").unique().iter_rows():
        name = use_name(lemma, particle, plan.language == "en")
        verbs = listed.rows_for(name) if listed else [name]
        rows += [(lemma, particle, verb) for verb in verbs]
    names = pl.DataFrame(
        rows, dict.fromkeys(("lemma", "particle", "verb"), pl.String), orient="row"
    )
    return uses.join(names, on=["lemma", "particle"], maintain_order="left")


def _with_translation(
    uses: pl.DataFrame, source: _Side, language: str, translated: Translated, plan: Plan
) -> pl.DataFrame:
    """Keep the uses that a finite verb translates: a verb, subject or object must link."""
    splitting = plan.splitting[language]
    wanted = np.zeros(len(translated.piece.segments), bool)
    wanted[source.segment[uses["row"].to_numpy()]] = True
    target = _Side(translated.piece, language, wanted.tolist(), plan)
    options: dict[int, list[tuple[list[int], str, str]]] = {}
    finite = find_uses(target.tokens).filter("finite")
    finite = finite.select("row", "subject", "object", "lemma", "form")
    for *parts, lemma, form in finite.iter_rows():
        segment = target.segment[parts[0]]
        if wanted[segment]:
            options.setdefault(segment, []).append((target.slots(parts, splitting), lemma, form))

    chosen: list[tuple[str | None, str | None]] = []
    for parts in map(list, uses.select("row", "subject", "object").iter_rows()):
        segment = source.segment[parts[0]]
        source_slots = source.slots(parts, splitting)
        lengths = source.length(segment, splitting), target.length(segment, splitting)
        links = read_links(translated.links[segment], lengths)
        best = (False, 0)
        chosen.append((None, None))
        for target_slots, lemma, form in options.get(segment, ()):
            verbs_link = (source_slots[0], target_slots[0]) in links
            link_count = sum((i, j) in links for i in source_slots for j in target_slots)
            strength = (verbs_link, link_count)
            if strength > best and (verbs_link or not plan.verb_links_only):
                best = strength
                chosen[-1] = (lemma, form)
    schema = {f"{language}_verb": pl.String(), f"{language}_form": FORM}
    return uses.hstack(pl.DataFrame(chosen, schema, orient="row")).drop_nulls(list(schema))


def _arguments(uses: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """Words are hashed into a few buckets, so that the table stops growing with the corpus."""
    active = uses.filter(
        ~pl.col("clausal") & ~pl.col("subjectless") & (pl.col("form") != "passive")
    )
    transitive = active.filter(form="causative")
    intransitive = active.filter(pl.col("form") != "causative")
    roles = (
        intransitive["verb", "subject"],
        transitive["verb", "subject"],
        transitive["verb", "object"],
    )
    frames = [
        rows.select(
            "verb", role=pl.lit(role, pl.UInt8), word=tokens["lemma"].gather(rows.to_series(1))
        )
        for role, rows in enumerate(roles)
    ]
    bucket = (pl.col("word").hash(seed=0) % ARGUMENT_BUCKETS).cast(pl.UInt16)
    return pl.concat(frames).group_by("verb", "role", bucket=bucket).agg(n=pl.len().cast(pl.Int64))


def extract(job: Job) -> Found:
    plan, piece, translations = job
    wanted = [True] * len(piece.segments)
    if plan.verbs and plan.language == "en" and not piece.is_parsed:
        forms = _listed(plan.verbs)[1]
        wanted = [
            not forms.isdisjoint(_LETTERS.findall(each.text.lower())) for each in piece.segments
        ]
    source = _Side(piece, plan.language, wanted, plan)
    asked = (*plan.left_out, "agent") if plan.concordance else plan.left_out
    uses = _with_verbs(counted(find_uses(source.tokens, asked), plan.left_out), plan)
    for language, translated in translations.items():
        uses = _with_translation(uses, source, language, translated, plan)

    forms_in = [f"{language}_form" for language in translations]
    concordance = None
    if plan.concordance:
        schema = {"file": pl.String, "line": pl.Int64}
        schema |= dict.fromkeys(("left", "word", "right"), pl.String)
        contexts = pl.DataFrame(list(source.contexts(uses["row"].to_list())), schema, orient="row")
        shown = [f"{language}_{part}" for language in translations for part in ("verb", "form")]
        concordance = uses.select("verb", "form", "agent", "clausal", *shown).hstack(contexts)
    if piece.is_parsed:
        words = len(source.tokens)
    else:
        words = sum(len(segment.text.split()) for segment in piece.segments)
    tally = uses.group_by("verb", "form", *forms_in).agg(n=pl.len().cast(pl.Int64))
    return Found(words, tally, _arguments(uses, source.tokens), concordance)
