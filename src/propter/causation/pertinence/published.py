"""The field's counterfactual measures, each as its authors define it."""

from functools import cache

import numpy as np

from propter._support.arrays import Array
from propter.causation.actual.halpern import smallest_containing
from propter.causation.pertinence import measures
from propter.causation.pertinence.possibilities import Possibilities

STABILITY = 0.73  # as Quillien and Lucas (2023) fitted it
_MOST_QUADRATURE_POINTS = 32  # exact up to 63 roots
_MOST_CAUSES_MET = 200
_EFFORT = 20_000  # causes met for each candidate, times the square of the candidates


def effect_size(worlds: Possibilities, stability: float = 0.0) -> Array:
    p = worlds.estimates(worlds.stable_tables(stability))
    return worlds.where_explanatory(measures.effect_size(p), p)


def stable_effect_size(worlds: Possibilities) -> Array:
    return effect_size(worlds, STABILITY)


def necessity_sufficiency(worlds: Possibilities) -> Array:
    tables = worlds.stable_tables(0)
    p = worlds.estimates(tables)
    scores = measures.necessity_sufficiency(p, worlds.but_for_shares(tables))
    return worlds.where_explanatory(scores, p)


def responsibility(worlds: Possibilities) -> Array:
    """Halpern (2016): 1 over the fewest variables changed and held in a cause that it is part of.

    Where that search is cut short, it is a lower bound.
    """
    degrees = np.full(len(worlds.candidates), np.nan)
    searched = sum(1 for own in worlds.witnesses.values() if own and own.size > 2)
    limit = min(max(_EFFORT // max(searched, 1) ** 2, 1), _MOST_CAUSES_MET)
    for column, index in enumerate(worlds.candidates):
        witness = worlds.witnesses.get(index)
        if witness is None:
            degrees[column] = 0 if index in worlds.witnesses else np.nan
            continue
        size = witness.size
        if size > 2:  # only a but-for cause has a smaller witness than two
            smallest, _ = smallest_containing(worlds.model.equations, index, limit)
            size = min(size, smallest.size) if smallest else size
        degrees[column] = 1 / size
    return degrees[None]


def criticality_pivotality(worlds: Possibilities, pivotality: Array) -> Array:
    """Lagnado, Gerstenberg and Zultan (2013), with equal weights.

    Criticality is for the success, also where that failed.
    """
    p = worlds.estimates(worlds.stable_tables(0))
    is_loss = worlds.model.nodes[worlds.model.effect].is_absence
    criticality = measures.sufficiency(p) if is_loss else measures.necessity(p)
    return worlds.where_explanatory((criticality + pivotality) / 2, p)


@cache
def _quadrature(count: int) -> list[tuple[float, float]]:
    """Gauss-Legendre points between 0 and 1, with their weights."""
    points, weights = np.polynomial.legendre.leggauss(count)
    return list(zip(((points + 1) / 2).tolist(), (weights / 2).tolist(), strict=True))


def shapley(worlds: Possibilities) -> Array:
    """Each root's Shapley value, where a set is worth P(E) with its members as they were.

    It is an integral over stability (Owen 1972). Other variables have none.
    """
    total = np.zeros((1, len(worlds.candidates)))
    count = min(max(len(worlds.roots) + 1, 2) // 2, _MOST_QUADRATURE_POINTS)
    for stability, weight in _quadrature(count):
        p = worlds.estimates(worlds.stable_tables(stability))
        total = total + weight * p.no_cause * measures.raise_in_probability(p) / (1 - stability)
    return np.where([index in worlds.priors for index in worlds.candidates], total, np.nan)
