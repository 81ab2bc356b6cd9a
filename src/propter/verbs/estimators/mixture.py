"""The default estimator: each verb has one class, and its own rate of each form.

A class is a Dirichlet distribution over those rates. So a verb seen a thousand times does not
outvote one seen ten times, and a rare verb's rates shrink toward those of the rest.
Counts are verb x form, in the order of `FORMS`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, digamma, gammaln

from propter._support.arrays import Array
from propter.verbs.forms import ANTICAUSATIVE

MOST_CLASSES_TRIED = 4
_CYCLES = 300
_CYCLES_HELD_OUT = 50
_FOLDS = 5
_MOST_VERBS_HELD_OUT = 1000
_PRIOR_RATE = 0.02  # an exponential prior on the shapes keeps a class from shrinking to a point


class _Counts:
    """Each form's count and the total. Special functions run once for each distinct count."""

    def __init__(self, uses: Array) -> None:
        columns = [*uses.T, uses.sum(axis=1)]
        self.distinct = [np.unique(column, return_inverse=True) for column in columns]

    def gains(self, function: np.ufunc, shapes: Array) -> list[Array]:
        """For each column, f(shape + count) - f(shape) as ... x class x verb."""
        by_column = [*np.moveaxis(shapes, -1, 0), shapes.sum(axis=-1)]
        return [
            (function(shape[..., None] + counts) - function(shape)[..., None])[..., verb]
            for shape, (counts, verb) in zip(by_column, self.distinct, strict=True)
        ]

    def posterior(self, weights: Array, shapes: Array) -> tuple[Array, Array]:
        """Memberships as ... x class x verb, and each verb's log likelihood less a constant."""
        *forms, total = self.gains(gammaln, shapes)
        logs = sum(forms) - total + np.log(weights)[..., None]
        top = logs.max(axis=-2, keepdims=True)
        joint = np.exp(logs - top)
        marginal = joint.sum(axis=-2, keepdims=True)
        return joint / marginal, (np.log(marginal) + top)[..., 0, :]


def _unpacked(point: Array) -> tuple[Array, Array]:
    """A point is problem x class x the logs of (weight, each shape)."""
    values = np.exp(np.clip(point, -20, 10))
    return values[..., 0] / values[..., 0].sum(axis=-1, keepdims=True), values[..., 1:]


def _step(point: Array, counts: _Counts, seen: Array) -> tuple[Array, Array]:
    """One step of EM, with Minka's fixed point for the shapes; and the log posterior before it."""
    weights, shapes = _unpacked(point)
    members, logs = counts.posterior(weights, shapes)
    members *= seen[:, None]
    *forms, total = (np.einsum("pkv,pkv->pk", members, g) for g in counts.gains(digamma, shapes))
    moved = np.maximum(shapes * np.stack(forms, axis=-1) / (total + _PRIOR_RATE)[..., None], 0.01)
    shares = (members.sum(axis=-1) + 1) / (seen.sum(axis=-1, keepdims=True) + weights.shape[-1])
    prior = np.log(weights).sum(axis=1) - _PRIOR_RATE * shapes.sum(axis=(1, 2))
    return np.log(np.dstack([shares, moved])), (logs * seen).sum(axis=1) + prior


def _maximise(uses: Array, seen: Array, size: int, cycles: int) -> tuple[Array, Array]:
    """Fit each row of verb weights. It starts from evenly spaced classes, and needs no seed."""
    counts = _Counts(uses)
    intransitive = 1 - (np.arange(size) + 0.5) / size
    start = np.tile((1 - intransitive)[:, None] / 2, uses.shape[1])
    start[:, ANTICAUSATIVE] = intransitive
    point = np.log(np.tile(np.column_stack([np.ones(size), 3.0 * size * start]), (len(seen), 1, 1)))
    for _ in range(cycles):
        # Plain EM crawls, so each two steps are extrapolated (SQUAREM) wherever that helps.
        first, before = _step(point, counts, seen)
        second, after = _step(first, counts, seen)
        change = first - point
        bend = second - 2 * first + point
        lengths = np.square(change).sum(axis=(1, 2)) / (np.square(bend).sum(axis=(1, 2)) + 1e-300)
        stride = np.clip(np.sqrt(lengths), 1, 50)[:, None, None]
        leap, reached = _step(point + 2 * stride * change + stride**2 * bend, counts, seen)
        point = np.where((reached >= after)[:, None, None], leap, second)
        if (np.fmax(reached, after) - before).max() < 1e-4:
            break
    return _unpacked(point)


@dataclass(frozen=True)
class Mixture:
    """Classes run from internal to external. `shapes` is class x form."""

    weights: Array
    shapes: Array

    @classmethod
    def fit(cls, uses: Array, size: int) -> "Mixture":
        distinct, times = np.unique(uses[uses.any(axis=1)], axis=0, return_counts=True)
        (weights,), (shapes,) = _maximise(distinct, times[None].astype(float), size, _CYCLES)
        order = np.argsort(-shapes[:, ANTICAUSATIVE] / shapes.sum(axis=1))
        return cls(weights[order], shapes[order])

    def classes(self, uses: Array) -> Array:
        return _Counts(uses).posterior(self.weights, self.shapes)[0].T

    def _posteriors(self, uses: Array) -> tuple[Array, Array, Array]:
        """Verb x class: its membership, and the shapes of its rate of implying a causer."""
        shapes = uses[:, None] + self.shapes
        alone = shapes[..., ANTICAUSATIVE]
        return self.classes(uses), shapes.sum(axis=-1) - alone, alone

    def majorities(self, uses: Array) -> Array:
        """Verb x 2: the chance that under half of its uses imply a causer, or over half."""
        members, caused, alone = self._posteriors(uses)
        under = np.clip((members * betainc(caused, alone, 0.5)).sum(axis=1), 0, 1)
        return np.column_stack([under, 1 - under])

    def rates(self, uses: Array) -> Array:
        """Verb x (mean, low, high): the chance that a use implies a causer, with a 95% interval."""
        members, caused, alone = self._posteriors(uses)
        edge = np.zeros((2, len(uses), 1))
        width = 1.0
        for _ in range(16):  # bisection
            width /= 2
            below = (members * betainc(caused, alone, edge + width)).sum(axis=-1, keepdims=True)
            edge += width * (below < np.array([0.025, 0.975])[:, None, None])
        mean = (members * caused / (alone + caused)).sum(axis=1)
        low, high = edge[..., 0]
        return np.column_stack([mean, np.minimum(low, mean), np.maximum(high + width, mean)])


class Support(NamedTuple):
    """Held-out log likelihood for each verb, as a gain over one class, and its standard error."""

    classes: int
    gain: float
    error: float


def class_support(uses: Array) -> tuple[int | None, list[Support]]:
    """The fewest classes that predict unseen verbs within one standard error of the best."""
    uses = uses[uses.any(axis=1)]
    uses = uses[np.lexsort(uses.T)][:: len(uses) // _MOST_VERBS_HELD_OUT + 1]
    if len(uses) < 2 * _FOLDS:
        return None, []
    fold = np.arange(len(uses)) % _FOLDS
    seen = (fold != np.arange(_FOLDS)[:, None]).astype(float)
    sizes = range(1, MOST_CLASSES_TRIED + 1)
    fits = (_maximise(uses, seen, size, _CYCLES_HELD_OUT) for size in sizes)
    logs = np.array([_Counts(uses).posterior(*fit)[1][fold, np.arange(len(uses))] for fit in fits])
    shortfalls = logs[logs.sum(axis=1).argmax()] - logs
    gains = logs - logs[0]
    root = len(uses) ** 0.5
    supported = 1 + int(np.argmax(shortfalls.mean(axis=1) <= shortfalls.std(axis=1) / root))
    rows = zip(sizes, gains.mean(axis=1).tolist(), (gains.std(axis=1) / root).tolist(), strict=True)
    return supported, [Support(*row) for row in rows]
