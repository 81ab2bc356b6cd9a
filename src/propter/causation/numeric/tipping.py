"""The values of one variable with which, all else as it was, the effect would have failed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from propter._support.arrays import Array
from propter.causation.numeric.trials import holds_under, one_at_a_time
from propter.core.findings import Finding
from propter.models.numeric.interface import NumericModel, Quantity
from propter.models.numeric.priors import Choices, Prior

_POINTS_IF_MONOTONE = 1
_POINTS = (255, 63, 15)  # for up to 16 variables, up to 48, and more
_POINTS_IF_OPAQUE = (63, 9, 9)
_PRECISION = 1e-7  # of a tipping point, relative to its size or to the width first found for it
_PRECISION_IF_OPAQUE = 1e-3
_BESIDE = 1e-9  # relative; whether the least change is enough
_TRIALS_A_ROUND = 512
_MOST_EDGES = 16  # of one variable that are narrowed down
_STEPS_WITHOUT_PRIOR = np.array([0, 1e-3, 0.1, 0.25, 0.5, 0.75, 0.9, 1.1, 1.5, 2, 4, 10, 1e3])

Span = tuple[float, float]


@dataclass
class Tipping:
    """`spans` are where it fails, ends included, the likeliest first. A choice is its own span."""

    spans: list[Span] = field(default_factory=list)
    whether: Finding = field(default_factory=lambda: Finding.undecided("whether"))
    contrast: float | None = None  # a usual value within the first span

    def stops_at(self, value: float) -> bool:
        return any(low <= value <= high for low, high in self.spans)


@dataclass
class _Edge:
    """The effect fails at `inside`, and not at `outside`."""

    index: int
    inside: float
    outside: float
    precision: float
    least: float  # the least change that is tried
    is_whole: bool
    roundest: float | None = None  # a short decimal, just inside which it was seen to fail

    @property
    def is_narrow(self) -> bool:
        return abs(self.inside - self.outside) <= (1 if self.is_whole else self.precision)

    def points(self, count: int) -> Array:
        """From outside inward."""
        even = np.linspace(self.outside, self.inside, count + 2)
        return np.rint(even) if self.is_whole else even

    def boundary(self, actual: float) -> float:
        if self.outside == actual and abs(self.inside - actual) <= self.least and not self.is_whole:
            return actual
        return self.inside if self.roundest is None else self.roundest

    def shortest_decimal(self) -> float:
        low, high = sorted((self.inside, self.outside))
        slack = 1e-11 * max(abs(low), abs(high))
        shortest = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
        return next(own for own in (0.0, *shortest) if low - slack <= own <= high + slack)


def tippings(model: NumericModel, priors: Mapping[int, Prior | None]) -> dict[int, Tipping]:
    grids = {index: _grid(model, index, prior) for index, prior in priors.items()}
    fails = {index: holds == 0 for index, holds in one_at_a_time(model, grids).items()}
    precision = _PRECISION_IF_OPAQUE if model.is_opaque else _PRECISION
    edges = {
        index: _edges(model, index, prior, grids[index], fails[index], precision)
        for index, prior in priors.items()
        if fails[index].any() and not isinstance(prior, Choices)
    }
    few = [edge for own in edges.values() if len(own) <= _MOST_EDGES for edge in own]
    _narrow(model, few)
    _round(model, few)

    found = {}
    for index, prior in priors.items():
        stopping = grids[index][fails[index]]
        if isinstance(prior, Choices):
            spans = [(value, value) for value in stopping.tolist()]
        else:
            actual = model.variables[index].actual
            ends = [edge.boundary(actual) for edge in edges.get(index, ())]
            ends = [-math.inf] * int(fails[index][0]) + ends + [math.inf] * int(fails[index][-1])
            spans = list(zip(ends[::2], ends[1::2], strict=True))
        found[index] = _weighed(model, index, prior, spans, stopping)
    return found


def _is_whole(variable: Quantity, prior: Prior | None) -> bool:
    return prior is not None and prior.is_whole and variable.actual.is_integer()


def _points(model: NumericModel, index: int) -> int:
    count = len(model.upstream)
    points = _POINTS_IF_OPAQUE if model.is_opaque else _POINTS
    return _POINTS_IF_MONOTONE if model.leanings.get(index) else points[(count > 16) + (count > 48)]


def _least_step(actual: float, spread: float) -> float:
    """Well past what comparisons take for rounding."""
    return max(_BESIDE * spread, 1e-11 * abs(actual))


def _grid(model: NumericModel, index: int, prior: Prior | None) -> Array:
    """The prior's quantiles, the actual value, its neighbours, and the way between them."""
    variable = model.variables[index]
    actual = variable.actual
    if prior is None:
        return np.unique([actual, *(actual * _STEPS_WITHOUT_PRIOR)])
    grid = prior.grid(_points(model, index))
    if isinstance(prior, Choices):
        return grid
    values = grid.tolist()
    low, high = values[0], values[-1]
    is_whole = _is_whole(variable, prior)
    step = 1 if is_whole else _least_step(actual, high - low)
    values += (own for own in (actual - step, actual + step) if low <= own <= high)
    if not low <= actual <= high:
        values += np.linspace(min(max(actual, low), high), actual, 5).tolist()
    return np.array(sorted({actual, *(map(round, values) if is_whole else values)}), float)


def _edges(
    model: NumericModel,
    index: int,
    prior: Prior | None,
    grid: Array,
    fails: Array,
    precision: float,
) -> list[_Edge]:
    edges = []
    variable = model.variables[index]
    least = 2 * _least_step(variable.actual, grid[-1] - grid[0])
    for place in np.flatnonzero(fails[1:] != fails[:-1]).tolist():
        low, high = grid[place : place + 2].tolist()
        width = max(precision * (high - low), least)
        inside, outside = (low, high) if fails[place] else (high, low)
        edges.append(_Edge(index, inside, outside, width, least, _is_whole(variable, prior)))
    return edges


def _narrow(model: NumericModel, edges: list[_Edge]) -> None:
    while edges := [edge for edge in edges if not edge.is_narrow]:
        count = min(max(_TRIALS_A_ROUND // len(edges), 15), 255)
        points = [edge.points(count) for edge in edges]
        values: dict[int, list[Array]] = {}
        for edge, own in zip(edges, points, strict=True):
            values.setdefault(edge.index, []).append(own)
        results = one_at_a_time(model, {i: np.concatenate(own) for i, own in values.items()})
        rows = {index: iter(own.reshape(-1, count + 2)) for index, own in results.items()}
        for edge, own in zip(edges, points, strict=True):
            holds = next(rows[edge.index])[:-1] != 0
            holds[0] = True
            last = int(np.flatnonzero(holds)[-1])
            if (edge.outside, edge.inside) == (own[last], own[last + 1]):
                edge.is_whole = False  # floats can be no closer
                edge.precision = math.inf
            edge.outside, edge.inside = own[last : last + 2].tolist()


def _round(model: NumericModel, edges: list[_Edge]) -> None:
    """So that 90 is not 89.99999, where that is true."""
    tried = []
    for edge in edges:
        if not (edge.is_whole or edge.outside == model.variables[edge.index].actual):
            decimal = edge.shortest_decimal()
            step = _least_step(decimal, abs(edge.inside - edge.outside))
            tried.append((edge, decimal, decimal + math.copysign(step, edge.inside - edge.outside)))
    holds = holds_under(model, [{edge.index: inside} for edge, _, inside in tried])
    for (edge, decimal, _), own in zip(tried, holds.tolist(), strict=True):
        edge.roundest = decimal if own == 0 else None


def _weighed(
    model: NumericModel, index: int, prior: Prior | None, spans: list[Span], stopping: Array
) -> Tipping:
    actual = model.variables[index].actual
    if prior is None:
        return Tipping(sorted(spans, key=lambda span: min(abs(end - actual) for end in span)))
    own = prior.chance_of(actual)
    chances = {
        span: prior.chance_between(*span) - own * (span[0] <= actual <= span[1]) for span in spans
    }
    if own < 1:
        whether = sum(chances.values()) / (1 - own)
    else:  # every other value is unheard of, so they share alike
        whether = len(spans) / max(len(prior.grid(1)) - 1, 1)
    whether = 1.0 if whether > 1 - 1e-12 else whether
    finding = Finding("whether", whether)
    if not (isinstance(prior, Choices) or model.leanings.get(index)):
        # A narrow span may hide between two points of the grid.
        error = math.sqrt(max(len(spans), 1)) / _points(model, index)
        finding = Finding("whether", whether, "sampled", error)
    if not spans:
        return Tipping(whether=finding)
    spans = sorted(spans, key=lambda span: -chances[span])
    within = stopping[(stopping >= spans[0][0]) & (stopping <= spans[0][1])]
    within = within if len(within) else stopping
    return Tipping(spans, finding, float(within[np.abs(within - prior.usual).argmin()]))
