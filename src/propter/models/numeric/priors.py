"""What a root might have been: a distribution, past values, or a few choices."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from propter._support.arrays import Array

IMPLAUSIBLE = 0.001  # a value further out in a tail is no serious alternative; set, not fitted
_TAILS = (1e-9, 1e-6, 1e-4, IMPLAUSIBLE, 0.004, 0.012)


class Prior(ABC):
    is_whole = False  # it takes only whole numbers

    @property
    @abstractmethod
    def usual(self) -> float:
        """The median or, of choices, the likeliest."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int) -> Array: ...

    @abstractmethod
    def grid(self, points: int) -> Array:
        """About so many values in rising order, equally likely apart, and some far out."""

    @abstractmethod
    def up_to(self, value: float) -> float:
        """The chance of this value or less."""

    @abstractmethod
    def over(self, value: float) -> float:
        """Kept apart from `up_to`, since one minus a chance near 1 would lose its digits."""

    def chance_between(self, low: float, high: float) -> float:
        """Ends included."""
        under = float(np.nextafter(low, -np.inf))
        if low > self.usual:
            return max(self.over(under) - self.over(high), 0.0)
        return max(self.up_to(high) - self.up_to(under), 0.0)

    def chance_of(self, value: float) -> float:
        return self.chance_between(value, value)

    def is_plausible(self, value: float) -> bool:
        return self.tail(value) >= 0.99 * IMPLAUSIBLE

    def instead_of(self, value: float) -> float:
        """What it is contrasted with, where that must be one value."""
        return self.usual

    def tail(self, value: float) -> float:
        """The chance of a value as far out, on the same side."""
        ends = (value, np.inf) if value > self.usual else (-np.inf, value)
        return self.chance_between(*ends)


@cache
def levels(points: int) -> tuple[float, ...]:
    """The quantiles of a grid. The middle one is the median."""
    even = np.arange(1, points + 1) / (points + 1)
    return tuple(sorted({*even.tolist(), *_TAILS, *(1 - tail for tail in _TAILS)}))


@dataclass(frozen=True)
class Distribution(Prior):
    """`quantiles` takes the levels as a tuple, so that a family can keep its standard ones."""

    median: float
    sample: Callable[[np.random.Generator, int], Array]
    quantiles: Callable[[tuple[float, ...]], Array]
    cdf: Callable[[float], float]
    survival: Callable[[float], float]
    is_whole: bool = False

    @property
    def usual(self) -> float:
        return self.median

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        return self.sample(rng, count)

    def grid(self, points: int) -> Array:
        return self.quantiles(levels(points))

    def up_to(self, value: float) -> float:
        return float(self.cdf(value))

    def over(self, value: float) -> float:
        return float(self.survival(value))

    def chance_of(self, value: float) -> float:
        return super().chance_of(value) if self.is_whole else 0.0


class PastValues(Prior):
    def __init__(self, values: Array) -> None:
        self.values = np.sort(values)
        self.is_whole = bool((values == np.rint(values)).all())

    @cached_property
    def usual(self) -> float:
        return float(self.values[(len(self.values) - 1) // 2])

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        return self.values[rng.integers(len(self.values), size=count)]

    def grid(self, points: int) -> Array:
        places = (np.array(levels(points)) * len(self.values)).astype(int)
        return np.asarray(self.values[places])

    def up_to(self, value: float) -> float:
        return int(self.values.searchsorted(value, side="right")) / len(self.values)

    def over(self, value: float) -> float:
        return 1 - self.up_to(value)


@dataclass(frozen=True)
class Choices(Prior):
    """Every value is listed, and none lies in between."""

    values: Array
    chances: Array

    @classmethod
    def among(cls, drawn: Array, *also: float) -> "Choices":
        values = np.union1d(drawn, also)
        counts = np.bincount(values.searchsorted(drawn), minlength=len(values))
        return cls(values, counts / max(len(drawn), 1))

    @property
    def usual(self) -> float:
        return float(self.values[self.chances.argmax()])

    def others(self, value: float) -> list[float]:
        """The likeliest first."""
        ordered = self.values[np.argsort(-self.chances, kind="stable")]
        return [each for each in ordered.tolist() if each != value]

    def is_plausible(self, value: float) -> bool:
        return True

    def instead_of(self, value: float) -> float:
        return next(iter(self.others(value)), value)

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        return self.values[self.chances.cumsum()[:-1].searchsorted(rng.random(count), "right")]

    def grid(self, points: int) -> Array:
        return np.sort(self.values)

    def up_to(self, value: float) -> float:
        return float(self.chances[self.values <= value].sum())

    def over(self, value: float) -> float:
        return float(self.chances[self.values > value].sum())

    def chance_of(self, value: float) -> float:
        return float(self.chances[self.values == value].sum())
