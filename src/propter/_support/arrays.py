"""The array type and the correlations that several parts of propter share."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def correlation(first: Array, second: Array) -> float:
    """Pearson's r, or NaN where either side is constant."""
    if not first.size or np.ptp(first) < 1e-12 or np.ptp(second) < 1e-12:
        return math.nan
    return float(np.corrcoef(first.ravel(), second.ravel())[0, 1])


def ranks(values: Array) -> Array:
    """From 1 up, with ties averaged.

    >>> ranks(np.array([5.0, 1.0, 5.0]))
    array([2.5, 1. , 2.5])
    """
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[level])


def spearman(first: Array, second: Array) -> float:
    return correlation(ranks(first), ranks(second))
