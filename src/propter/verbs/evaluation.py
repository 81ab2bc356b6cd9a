"""Estimates against a scale of spontaneous occurrence."""

import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from propter._io.results import format_rows
from propter._io.tables.reading import read_table
from propter._io.tables.table import to_number
from propter._support.arrays import spearman
from propter._support.errors import InputError, choose
from propter.verbs.estimates import CLASSES, Verb
from propter.verbs.names import VERB_COLUMNS, VerbList, members, read_verbs, tidy_name

# Haspelmath's (1993) scale as Samardžić and Merlo print it, most spontaneous first.
HASPELMATH = (
    *("boil", "dry", "wake up", "sink", "learn/teach", "melt", "stop", "turn", "dissolve", "burn"),
    *("fill", "finish", "begin", "spread", "roll", "develop", "rise/raise", "improve", "rock"),
    *("connect", "change", "gather", "open", "break", "close", "split"),
)
_PAPER_CUTS = {2: ("turn",), 3: ("stop", "open")}
_PERMUTATIONS = 10_000


@dataclass(frozen=True)
class Evaluation:
    """A confusion matrix has the scale's classes as rows and the estimator's as columns.

    `best` moves the cuts to agree most, as the paper does, which flatters any classifier. `p` is
    how often shuffled classes do as well by that measure.
    """

    verbs: int
    scale: tuple[str, ...]
    missing: tuple[str, ...]
    class_sizes: dict[str, int]
    best: int
    best_cuts: tuple[str, ...]
    best_confusion: list[list[int]]
    p: float
    fixed: int
    fixed_cuts: tuple[str, ...]
    fixed_confusion: list[list[int]]
    rho: float

    def __str__(self) -> str:
        def table(heading: str, confusion: list[list[int]]) -> str:
            rows = [
                {heading: name} | dict(zip(self.class_sizes, counts, strict=True))
                for name, counts in zip(self.class_sizes, confusion, strict=True)
            ]
            return format_rows(rows)

        sizes = ", ".join(f"{count} {name}" for name, count in self.class_sizes.items())
        fixed = " and ".join(self.fixed_cuts)
        best = " and ".join(self.best_cuts)
        lines = [
            f"Fixed cut, after {fixed}: {self.fixed} of {self.verbs} agree.",
            table("scale", self.fixed_confusion),
            f"Best cut, after {best}: {self.best} agree, permutation p = {self.p:.4f}.",
            table("scale", self.best_confusion),
            f"Class sizes: {sizes}. Spearman's rho: {self.rho:.3f}.",
        ]
        if self.missing:
            lines.append(f"Not counted: {', '.join(self.missing)}.")
        return "\n".join(lines)


def read_scale(source: VerbList) -> list[str]:
    """Verbs from the most spontaneous on: by a `rank` column if there is one, else as listed."""
    if isinstance(source, str) and source.lower() == "haspelmath":
        return list(HASPELMATH)
    names = read_verbs(source)
    if isinstance(source, str | os.PathLike):
        table = read_table(source, (*VERB_COLUMNS, "rank"))
        rank = table.find(["rank"])
        if rank is not None:
            verb = table.require(VERB_COLUMNS)
            ranked = {}
            for row, cells in enumerate(table.rows):
                try:
                    ranked[tidy_name(cells[verb])] = to_number(cells[rank])
                except InputError as error:
                    raise InputError(f"{table.place(row)}: {error}") from None
            names.sort(key=ranked.__getitem__)
    return names


def _best_agreement(labels: NDArray[np.intp], size: int) -> NDArray[np.intp]:
    """For each row of labels, the most that any cuts get right, no class being empty."""
    best = (labels == 0).cumsum(axis=1)
    for label in range(1, size):
        hits = (labels == label).cumsum(axis=1)
        before = np.maximum.accumulate(best - hits, axis=1)
        best = hits + np.pad(before[:, :-1], ((0, 0), (1, 0)), constant_values=-labels.shape[1] * 2)
    return np.asarray(best[:, -1])


def _confusion(labels: NDArray[np.intp], cuts: Sequence[int], size: int) -> NDArray[np.intp]:
    truth = np.searchsorted(cuts, np.arange(len(labels)), side="left")
    return np.bincount(truth * size + labels, minlength=size * size).reshape(size, size)


def evaluate(
    verbs: Sequence[Verb], scale: Sequence[str], size: int, cuts: Sequence[str] = (), seed: int = 0
) -> Evaluation:
    """`cuts` names the last verb of each class but the last. By default they split evenly."""
    known = {frozenset(members(each.verb)): each for each in verbs if each.uses}
    found = {}
    for name in scale:
        # A bare verb's counts take in its particle verbs.
        verb = known.get(frozenset(members(name))) or known.get(frozenset(name.split()[:1]))
        if verb:
            found[name] = verb
    if len(found) <= size:
        raise InputError("Too few of the scale's verbs have counts. Count them with `verbs=`.")
    if not cuts:
        even = [scale[len(scale) * part // size - 1] for part in range(1, size)]
        cuts = _PAPER_CUTS[size] if tuple(scale) == HASPELMATH else even
    ends = sorted(scale.index(choose("verb in the scale", tidy_name(name), scale)) for name in cuts)
    if len(ends) != size - 1:
        raise InputError(f"`cut=`: {size} classes need {size - 1} cut(s), not {len(ends)}.")
    fixed = [sum(name in found for name in scale[: end + 1]) - 1 for end in ends]

    names = list(found)
    labels = np.array([CLASSES[size].index(str(v.event_class)) for v in found.values()])
    hits = (labels == np.arange(size)[:, None]).cumsum(axis=1).tolist()

    def agreement(places: tuple[int, ...]) -> int:
        """How many verbs agree with cuts at these places, less a constant."""
        return sum(hits[label][cut] - hits[label + 1][cut] for label, cut in enumerate(places))

    best = max(itertools.combinations(range(len(labels) - 1), size - 1), key=agreement)
    best_confusion = _confusion(labels, best, size)
    fixed_confusion = _confusion(labels, fixed, size)
    rng = np.random.default_rng(abs(seed))
    shuffled = rng.permuted(np.tile(labels, (_PERMUTATIONS, 1)), axis=1)
    as_good = np.count_nonzero(_best_agreement(shuffled, size) >= best_confusion.trace())
    external = np.array([verb.external for verb in found.values()])
    return Evaluation(
        len(found),
        tuple(each.verb for each in found.values()),
        tuple(name for name in scale if name not in found),
        dict(zip(CLASSES[size], np.bincount(labels, minlength=size).tolist(), strict=True)),
        int(best_confusion.trace()),
        tuple(names[cut] for cut in best),
        best_confusion.tolist(),
        (int(as_good) + 1) / (_PERMUTATIONS + 1),
        int(fixed_confusion.trace()),
        tuple(scale[end] for end in ends),
        fixed_confusion.tolist(),
        spearman(external, np.arange(len(found), dtype=float)),
    )
