"""Agreement in order, within each question, and the summaries of Sileno and Dessalles (2018)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from propter._io.results import Row
from propter._support.arrays import Array, spearman
from propter.studies.fitting.splits import group_numbers
from propter.studies.responses.data import Responses

_MAJORITIES = (51, 75)


def comparable(scores: Array) -> Array:
    """Undefined scores count as lowest, and scores that differ only by rounding as tied."""
    finite = [float(f"{score:.10g}") for score in scores.tolist()]
    return np.nan_to_num(finite, nan=-np.inf, posinf=np.inf, neginf=-np.inf)


class Agreement(NamedTuple):
    """`top` counts the questions whose best-scored answer people rate best; ties share credit."""

    spearman: float
    top: float
    questions: int


def agreement(scores: Array, ratings: Array, questions: Sequence[str]) -> Agreement:
    """A measure that ties all of a question's answers has a Spearman of 0 there."""
    scores = comparable(scores)
    (names, question) = group_numbers(questions)
    correlations = []
    hits = 0.0
    for members in (question == number for number in range(len(names))):
        own = scores[members]
        people = ratings[members]
        if np.ptp(people) > 0:
            correlations.append(np.nan_to_num(spearman(own, people)))
            hits += float((people[own == own.max()] == people.max()).mean())
    return Agreement(
        float(np.mean(correlations)) if correlations else math.nan, hits, len(correlations)
    )


def summaries(responses: Responses) -> list[Row]:
    """For each answer: its mean rating and, given each person's own, its majorities and mean rank.

    A majority is the highest rating that so many people gave at least. A person's rank for an
    answer is 1 plus the number of the question's answers that they rated higher.
    """
    means, sizes = responses.summary()
    deviations = np.sqrt(responses.variance_of_means()[:, 0] * sizes)
    rows: list[Row] = [
        {
            "question": unit.scene,
            "candidate": unit.candidate,
            "n": int(size),
            "mean": mean,
            "sd": sd,
        }
        for unit, size, mean, sd in zip(
            responses.units, sizes, means[:, 0].tolist(), deviations.tolist(), strict=True
        )
    ]
    if (responses.weight > 1).any() or sizes.max() == 1:
        return rows
    order = np.lexsort((-responses.value, responses.unit))
    for row, own in zip(
        rows, np.split(responses.value[order], sizes.cumsum()[:-1].astype(int)), strict=True
    ):
        row |= {f"majority_{m}": float(own[math.ceil(len(own) * m / 100) - 1]) for m in _MAJORITIES}
    if responses.person is not None:
        sheet = group_numbers(responses.groups)[1][responses.unit] * len(order) + responses.person
        level = np.unique(-responses.value, return_inverse=True)[1]
        sheet = np.unique(sheet, return_inverse=True)[1] * len(order)
        keys = np.sort(sheet + level)
        place = 1 + np.searchsorted(keys, sheet + level) - np.searchsorted(keys, sheet)
        for row, total in zip(rows, np.bincount(responses.unit, place).tolist(), strict=True):
            row["mean_rank"] = total / row["n"]
    return rows
