"""Samardžić and Merlo (2014), from bundled counts or from the raw corpora."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from propter._io.files import Location
from propter._io.tables.reading import read_table
from propter._support.errors import InputError
from propter._support.workers import Workers
from propter.studies.replications.report import Figure, Replication
from propter.verbs.counting import count
from propter.verbs.counts import Counts, read_counts
from propter.verbs.evaluation import HASPELMATH, Evaluation
from propter.verbs.fitting import fit
from propter.verbs.names import members

BUNDLED = {
    name: Path(__file__).with_name("counts") / f"{name}.csv"
    for name in ("monolingual", "bilingual")
}
# Table 1, with classes in the order internal, unspecified, external.
_PUBLISHED = {
    ("monolingual", 2): [[8, 0], [4, 14]],
    ("bilingual", 2): [[8, 0], [4, 14]],
    ("monolingual", 3): [[6, 1, 0], [4, 7, 5], [0, 0, 3]],
    ("bilingual", 3): [[6, 1, 0], [4, 9, 3], [0, 0, 3]],
}
_LEVIN = "verb-lists/levin_1_1_2_1.tsv"
_NOTES = (
    "The corpora differ. The paper used the English-German part of Europarl, with other parsers. "
    "Here the monolingual counts are from all of English Europarl, and the bilingual ones from "
    "eight mixed English-German corpora: news, captions, dialogue and a little Europarl.",
    "The paper moves the cuts to agree most, by which a constant classifier scores 25 of 26. So "
    "read each figure with its class sizes, p and fixed cut. A matrix's rows are the scale's "
    "classes, from internal to external.",
)


def recount(
    data: Path, workers: Workers = None, cache: Location | None = None
) -> dict[str, Counts]:
    """Count Levin's alternating verbs and Haspelmath's, by the paper's rules."""
    for name in ("europarl-en", "parallel-en-de", _LEVIN):
        if not (data / name).exists():
            raise InputError(f"{data}: holds no {name}. Leave out `data=` to use bundled counts.")
    levin = read_table(data / _LEVIN, ("verb", "alternates"))
    listed = levin.column(levin.require(["verb"]))
    marks = levin.column(levin.require(["alternates"]))
    alternating = {verb for verb, mark in zip(listed, marks, strict=True) if mark == "1"}
    pooled = {member.partition(" ")[0] for name in HASPELMATH for member in members(name)}
    verbs = [*HASPELMATH, *sorted(alternating - pooled)]
    parallel = sorted((data / "parallel-en-de").glob("*.tsv*"))
    by_paper = partial(
        count, verbs=verbs, language="en", rules="paper", workers=workers, cache=cache
    )
    return {
        "monolingual": by_paper(data / "europarl-en"),
        "bilingual": by_paper(parallel, translation="de"),
    }


def _matrix(rows: list[list[int]]) -> str:
    return " / ".join(" ".join(map(str, row)) for row in rows)


def _figures(table: str, found: Evaluation, published: list[list[int]] | None) -> Iterator[Figure]:
    agreement = None
    confusion = None
    sizes = None
    if published:
        agreement = sum(row[place] for place, row in enumerate(published))
        confusion = _matrix(published)
        sizes = _matrix([[sum(column) for column in zip(*published, strict=True)]])
    best_cuts = f"after {' and '.join(found.best_cuts)}"
    fixed_cuts = f"after {' and '.join(found.fixed_cuts)}"
    yield Figure(table, f"best cut, of {found.verbs}", agreement, found.best, best_cuts)
    yield Figure(table, "confusion", confusion, _matrix(found.best_confusion))
    yield Figure(table, "class sizes", sizes, _matrix([list(found.class_sizes.values())]))
    yield Figure(table, "fixed cut", None, found.fixed, fixed_cuts)
    yield Figure(table, "rho", None, found.rho)
    yield Figure(table, "permutation p", None, found.p)


def replicate(data: Location | None, seed: int, workers: Workers) -> Replication:
    if data is None:
        counts = {name: read_counts(path) for name, path in BUNDLED.items()}
    else:
        counts = recount(Path(data), workers)
    versions = [("paper", *key) for key in _PUBLISHED] + [("default", name, 2) for name in BUNDLED]
    figures: list[Figure] = []
    for estimator, name, size in versions:
        fitted = fit(counts[name], estimator=estimator, classes=size, scale="haspelmath", seed=seed)
        assert fitted.evaluation
        published = _PUBLISHED[name, size] if estimator == "paper" else None
        table = f"{estimator.capitalize()}, {name}, {size} classes"
        figures += _figures(table, fitted.evaluation, published)
    title = (
        "Samardžić and Merlo (2014), Likelihood of external causation in the structure of events"
    )
    return Replication(title, tuple(figures), _NOTES)
