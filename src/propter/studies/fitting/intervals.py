"""Each parameter's 95% interval, and which parameters the data do not identify."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from propter._support.arrays import Array
from propter.studies.fitting.model import Interval, Reach


class Uncertainty(NamedTuple):
    """A parameter that was set has no interval. An unidentified one has its whole range."""

    intervals: dict[str, Interval]
    unidentified: tuple[str, ...]


def _tail(people: int | None) -> float:
    """A few people's bootstrap is too narrow, so go further out (Hesterberg 2015)."""
    if people is None:
        return 0.025
    from scipy.special import stdtrit

    return NormalDist().cdf(math.sqrt(people / (people - 1)) * stdtrit(people - 1, 0.025))


def _whole_steps(low: float, high: float, steps: Sequence[float]) -> Interval:
    """A value from a list stands for everything nearer to it than to its neighbours."""
    below = max((step for step in steps if step < low - 1e-9), default=low)
    above = min((step for step in steps if step > high + 1e-9), default=high)
    return round((below + low) / 2, 10), round((high + above) / 2, 10)


def uncertainty_of(
    estimates: Mapping[str, float],
    replicates: Mapping[str, Array] | None,
    steps: Mapping[str, Sequence[float]],
    reaches: Mapping[str, Reach],
    people: int | None,
) -> Uncertainty:
    """A bootstrap cannot move a parameter that nothing pulls on, so `reaches` widens it."""
    unidentified = tuple(name for name, own in reaches.items() if all(own.is_open))
    intervals = {}
    tail = _tail(people) if replicates else 0.0
    for name, values in (replicates or {}).items():
        if len(steps.get(name, ())) == 1:
            continue
        method = "inverted_cdf" if name in steps else "weibull"
        low, high = np.quantile(values, [tail, 1 - tail], method=method).tolist()  # type: ignore[call-overload]
        low, high = min(low, estimates[name]), max(high, estimates[name])
        low, high = _whole_steps(low, high, steps.get(name, ()))
        if name in reaches:
            limits, (is_open_below, is_open_above) = reaches[name]
            low = limits[0] if is_open_below else low
            high = limits[1] if is_open_above else high
        intervals[name] = low, high
    return Uncertainty(intervals, unidentified)
