"""Responses once they are read: arrays over units, with people as anonymous numbers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array

Task = Literal["choices", "listener", "ratings"]
TASKS: tuple[Task, ...] = ("choices", "listener", "ratings")
Indices = NDArray[np.intp]


class Unit(NamedTuple):
    """What people were asked about. A listener hears `word`, and weighs `other` against `scene`."""

    scene: str
    candidate: str
    word: str = ""
    other: str = ""


@dataclass(frozen=True)
class Exclusions:
    """How many rows and people were dropped, by reason."""

    rows: dict[str, int]
    people: dict[str, int]

    def __str__(self) -> str:
        parts = [f"{count} people ({reason})" for reason, count in self.people.items()]
        parts += [f"{count} rows ({reason})" for reason, count in self.rows.items()]
        return f"Dropped {', '.join(parts)}." if parts else "Nothing was dropped."


class Summary(NamedTuple):
    """`means` is ... x unit x cell, and `sizes` ... x unit: the responses behind each mean."""

    means: Array
    sizes: Array


@dataclass(frozen=True)
class Responses:
    """One entry in each array for each row. A choice is a 1 in its word's cell.

    Cross-validation keeps the units of one `group` together. `spread` is the variance within a
    row that is itself a mean.
    """

    task: Task
    units: list[Unit]
    groups: list[str]
    cells: list[str]
    unit: Indices
    cell: Indices
    value: Array
    weight: Array
    spread: Array
    person: Indices | None
    exclusions: Exclusions

    @property
    def people(self) -> int | None:
        return None if self.person is None else int(self.person.max()) + 1

    def _total(self, values: Array) -> Array:
        shape = (len(self.units), len(self.cells))
        index = self.unit * shape[1] + self.cell
        return np.bincount(index, values, shape[0] * shape[1]).reshape(shape).astype(float)

    def summary(self, weight: Array | None = None) -> Summary:
        weight = self.weight if weight is None else weight
        sizes = self._total(weight).sum(axis=1)
        return Summary(self._total(weight * self.value) / np.maximum(sizes, 1)[:, None], sizes)

    def variance_of_means(self) -> Array:
        """The sampling variance of each mean; NaN where one response cannot tell."""
        means, sizes = self.summary()
        squares = self._total(self.weight * self.value**2 + (self.weight - 1) * self.spread)
        with np.errstate(invalid="ignore", divide="ignore"):
            variance = (squares / sizes[:, None] - means**2) / (sizes[:, None] - 1)
        return np.where(sizes[:, None] > 1, np.maximum(variance, 0), np.nan)

    def resampled(self, count: int, rng: np.random.Generator) -> Summary | None:
        """Bootstrap replicates: of people where they are known, else of each unit's responses."""
        means, sizes = self.summary()
        people = self.people or 0
        if self.person is not None and people > 1:
            draws = rng.multinomial(people, np.full(people, 1 / people), count)
            replicates = [self.summary(self.weight * times[self.person]) for times in draws]
            return Summary(*map(np.array, zip(*replicates, strict=True)))
        if self.task == "choices":
            counts = rng.multinomial(sizes.astype(np.int64), means, (count, len(sizes)))
            return Summary(counts / sizes[:, None], np.tile(sizes, (count, 1)))
        errors = np.sqrt(self.variance_of_means())
        if np.isnan(errors).any():
            return None
        return Summary(rng.normal(means, errors, (count, *means.shape)), np.tile(sizes, (count, 1)))
