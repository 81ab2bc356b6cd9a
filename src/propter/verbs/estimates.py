"""Each verb's class and likelihood of external causation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from propter._io.results import Row
from propter._support.arrays import Array

if TYPE_CHECKING:
    from propter.verbs.estimators.genres import GenreModel
    from propter.verbs.estimators.mixture import Mixture

CLASSES = {2: ("internal", "external"), 3: ("internal", "unspecified", "external")}


@dataclass(frozen=True)
class Verb:
    """`external` runs from 0 to 1, and `low` and `high` bound its 95% interval.

    A verb that is never used, or that a lexicon lacks, has None throughout.
    """

    verb: str
    event_class: str | None = None
    external: float | None = None
    low: float | None = None
    high: float | None = None
    class_probability: float | None = None
    uses: int = 0
    alternates: bool | None = None

    def row(self) -> Row:
        return {
            ("class" if key == "event_class" else key): value for key, value in vars(self).items()
        }


def estimated(
    names: Sequence[str],
    classes: Array,
    rates: Sequence[Sequence[float | None]],
    uses: Sequence[int],
) -> list[Verb]:
    labels = CLASSES[classes.shape[1]]
    verbs = []
    for name, chances, (mean, low, high), count in zip(names, classes, rates, uses, strict=True):
        label = labels[int(chances.argmax())]
        verbs.append(Verb(name, label, mean, low, high, float(chances.max()), count))
    return verbs


def by_genres(model: "GenreModel", names: Sequence[str], uses: Array, classes: Array) -> list[Verb]:
    """`uses` is verb x genre x form."""
    totals = uses.sum(axis=(1, 2)).round().astype(np.int64).tolist()
    return estimated(names, classes, model.estimates(uses).tolist(), totals)


def by_mixture(mixture: "Mixture", names: Sequence[str], uses: Array, classes: Array) -> list[Verb]:
    totals = uses.sum(axis=1).round().astype(np.int64).tolist()
    return estimated(names, classes, mixture.rates(uses).tolist(), totals)
