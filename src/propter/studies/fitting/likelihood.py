"""How likely a model makes the responses."""

import math

import numpy as np

from propter._support.arrays import Array
from propter.studies.responses.data import Responses, Summary

LEAST_CHANCE = 1e-4  # simulations cannot tell a rarer word from an impossible one
TOLERATED = 1.92  # the fall in log-likelihood that a 95% interval allows


def logs_of(chances: Array) -> Array:
    return np.log(np.maximum(chances, LEAST_CHANCE))


def log_likelihood(predictions: Array, responses: Responses) -> float:
    """Of chosen words; or of ratings, as normal about the predictions with one fitted deviation."""
    means, sizes = responses.summary()
    if responses.task == "choices":
        return float((means * sizes[:, None] * logs_of(predictions)).sum())
    errors = responses.value - predictions[responses.unit, 0]
    within = np.nan_to_num((responses.weight - 1) * responses.spread).sum()
    variance = (responses.weight @ errors**2 + within) / sizes.sum()
    return (
        float(-sizes.sum() / 2 * (math.log(2 * math.pi * variance) + 1)) if variance else math.inf
    )


def bic(log_likelihood: float, fitted: int, responses: Responses) -> float:
    """The lower the better. `fitted` counts the parameters."""
    count = fitted + (responses.task != "choices")
    return count * math.log(responses.weight.sum()) - 2 * log_likelihood


def is_as_good(other: Array, best: Array, data: Summary) -> bool:
    """Whether so many chosen words could hardly tell these predictions from the best."""
    loss = (best * (logs_of(best) - logs_of(other))).sum(axis=-1)
    return bool((loss * data.sizes).sum() < TOLERATED)


def unidentified_columns(design: Array) -> list[bool]:
    """Those of a regression that the others could stand in for."""
    scaled = design / np.maximum(np.abs(design).max(axis=0), 1e-12)
    sizes, directions = np.linalg.eigh(scaled.T @ scaled)
    return list((np.abs(directions[:, sizes < 1e-10 * sizes.max()]) > 1e-4).any(axis=1))
