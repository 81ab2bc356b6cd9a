"""Probabilistic measures of how much a cause has to do with an effect."""

from collections.abc import Callable

import numpy as np

from propter._support.arrays import Array
from propter.causation.pertinence.estimates import Estimates


def likelihood(p: Estimates) -> Array:
    return p.given_cause[:, 0]


def maximum_a_posteriori(p: Estimates) -> Array:
    return p.given_cause[:, 0] * p.cause


def log_ratio(p: Estimates) -> Array:
    return np.log2(p.given_cause[:, 0] / p.given_no_cause[:, 0])


def raise_in_probability(p: Estimates) -> Array:
    """P(E | C) - P(E | not C), in a form that keeps its digits when both are near 0 or 1."""
    with_it = p.given_cause
    without = p.given_no_cause
    return np.asarray(with_it[:, 0] * without[:, 1] - without[:, 0] * with_it[:, 1])


def normalised_difference(p: Estimates) -> Array:
    return raise_in_probability(p) / (p.given_cause[:, 0] + p.given_no_cause[:, 0])


def effect_size(p: Estimates) -> Array:
    """Quillien and Lucas (2023): the standardised effect of C on E across possible worlds."""
    change = raise_in_probability(p)
    return np.where(change == 0, 0, change * np.sqrt(p.cause * p.no_cause / p.effect.prod(axis=1)))


def necessity(p: Estimates) -> Array:
    """The share of E's chance that C accounts for."""
    change = np.maximum(raise_in_probability(p), 0)
    return np.where(change == 0, 0, change / p.given_cause[:, 0])


def sufficiency(p: Estimates) -> Array:
    """The chance that C brings E about where it would not have come."""
    change = np.maximum(raise_in_probability(p), 0)
    return np.where(change == 0, 0, change / p.given_no_cause[:, 1])


def necessity_sufficiency(p: Estimates, but_for: Array) -> Array:
    """Icard, Kominsky and Knobe (2017): necessity counts as far as the cause is abnormal.

    It counts only if C passes the but-for test here.
    """
    return np.asarray(p.no_cause * but_for * necessity(p) + p.cause * sufficiency(p))


def lift(p: Estimates) -> Array:
    """The log of P(E | C) / P(E), or 0 if that is less: the surprise at E that C takes away."""
    return np.asarray(
        np.log1p(np.maximum(p.no_cause * raise_in_probability(p), 0) / p.effect[:, 0])
    )


BAYESIAN: dict[str, Callable[[Estimates], Array]] = {
    "likelihood": likelihood,
    "map": maximum_a_posteriori,
    "log-ratio": log_ratio,
    "normalised-difference": normalised_difference,
}
