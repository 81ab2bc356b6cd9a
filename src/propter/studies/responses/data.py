"""Responses once they are read: arrays over units, with people as anonymous numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._io.tables.column import Column
from propter._support.arrays import Array
from propter.studies.responses.account import Account

Task = Literal["choices", "listener", "ratings"]
TASKS: tuple[Task, ...] = ("choices", "listener", "ratings")
Indices = NDArray[np.intp]
_FEWEST_PEOPLE = 2


class Unit(NamedTuple):
    """What people were asked about. A listener hears `word`, and weighs `other` against `scene`."""

    scene: str
    candidate: str
    word: str = ""
    other: str = ""


class Summary(NamedTuple):
    """`means` is ... x unit x cell, and `sizes` ... x unit: the responses behind each mean."""

    means: Array
    sizes: Array


class Replicates(NamedTuple):
    """`times` is replicate x person: how often each was drawn, where people were."""

    summary: Summary
    times: NDArray[Any] | None = None


def _numbered_by_answers(codes: Indices, unit: Indices, cell: Indices, value: Array) -> Indices:
    """So that neither ids nor the file's order change a result."""
    _, person = np.unique(codes, return_inverse=True)
    mixed = value.view(np.uint64) + (unit * 1021 + cell).astype(np.uint64)
    for _ in range(2):
        mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
    prints = np.bincount(person, (mixed >> np.uint64(36)).astype(float))
    return np.argsort(np.argsort(prints, kind="stable"))[person]


@dataclass(frozen=True)
class Responses:
    """One entry in each array for each row. A choice is a 1 in its word's cell.

    Cross-validation keeps the units of one `group` together. `spread` is the variance within a
    row that is itself a mean. `unnamed` rows have a person of their own. `labels` are the groups
    to fit apart.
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
    account: Account
    unnamed: int = 0
    labels: Column | None = None

    @classmethod
    def of(
        cls,
        task: Task,
        units: list[Unit],
        groups: list[str],
        cells: list[str],
        rows: tuple[Any, ...],
        people: Column | None,
        labels: Column | None,
        account: Account,
    ) -> "Responses":
        """`rows` are the arrays from `unit` to `spread`. A row of no known person is its own."""
        person = None
        unnamed = 0
        if people is not None:
            is_unnamed = ~people.test(bool)
            unnamed = int(is_unnamed.sum())
            codes = np.where(is_unnamed, len(people.values) + is_unnamed.cumsum(), people.codes)
            person = _numbered_by_answers(codes, *rows[:3])
        if unnamed:
            account.notes.append(f"{unnamed:,} rows name no person. Each counts, as someone's own.")
        unit, cell, value, weight, spread = rows
        return cls(
            task,
            units,
            groups,
            cells,
            unit,
            cell,
            value,
            weight,
            spread,
            person,
            account,
            unnamed,
            labels,
        )

    @property
    def people(self) -> int | None:
        return None if self.person is None else int(self.person.max()) + 1 - self.unnamed

    def description(self) -> str:
        """Of what was read."""
        scenes = len({name for unit in self.units for name in (unit.scene, unit.other) if name})
        lines = self.account.lines()
        sizes = self.summary().sizes
        spread = f"{sizes.min():,.0f}" + (f" to {sizes.max():,.0f}" if np.ptp(sizes) else "")
        people = "1 person" if self.people == 1 else f"{self.people or 0:,} people"
        who = "No column tells people apart" if self.person is None else people
        joint = ";" if self.person is None else " by"
        lines.insert(
            1,
            f"{who}{joint} {scenes:,} scene{'s' * (scenes != 1)}, with {spread} "
            f"response{'s' * (spread != '1')} to each item.",
        )
        return "\n".join(lines)

    def only(self, rows: NDArray[np.bool_]) -> "Responses":
        """With the same units, some of which may then have no response."""
        arrays = ("unit", "cell", "value", "weight", "spread")
        kept: dict[str, Any] = {name: getattr(self, name)[rows] for name in arrays}
        if self.person is not None:
            kept["person"] = np.unique(self.person[rows], return_inverse=True)[1]
        return replace(self, **kept, unnamed=0, labels=None)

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

    def totals_by(self, owner: Indices) -> Callable[[Any], Summary]:
        """A function from weights, problem x owner of some rows, to each problem's summary."""
        from scipy.sparse import csr_array

        count = len(self.units)
        places = (owner, self.unit * len(self.cells) + self.cell)
        shape = (int(owner.max()) + 1, count * len(self.cells))
        totals = csr_array((self.weight * self.value, places), shape)
        sizes = csr_array((self.weight, (owner, self.unit)), (shape[0], count))

        def summary(weights: Any) -> Summary:
            own = [weights @ each for each in (totals, sizes)]
            sums, seen = (each if isinstance(each, np.ndarray) else each.toarray() for each in own)
            return Summary(
                sums.reshape(len(seen), count, -1) / np.maximum(seen, 1)[..., None], seen
            )

        return summary

    def resampled(self, count: int, rng: np.random.Generator) -> Replicates | None:
        """Bootstrap replicates: of people where they are known, else of each unit's responses."""
        means, sizes = self.summary()
        people = 0 if self.person is None else int(self.person.max()) + 1
        if self.person is not None and _FEWEST_PEOPLE <= people <= 0.8 * len(self.person):
            times = np.empty((count, people), np.uint8)
            for own in times:
                own[:] = np.bincount(rng.integers(people, size=people), minlength=people)
            parts = map(self.totals_by(self.person), np.array_split(times, count // 16 + 1))
            return Replicates(Summary(*map(np.concatenate, zip(*parts, strict=True))), times)
        if self.task == "choices":
            counts = rng.multinomial(sizes.astype(np.int64), means, (count, len(sizes)))
            return Replicates(
                Summary(counts / np.maximum(sizes, 1)[:, None], np.tile(sizes, (count, 1)))
            )
        errors = np.sqrt(self.variance_of_means())
        if np.isnan(errors[sizes > 0]).any():
            return None
        errors = np.nan_to_num(errors)
        drawn = rng.normal(means, errors, (count, *means.shape))
        return Replicates(Summary(drawn, np.tile(sizes, (count, 1))))
