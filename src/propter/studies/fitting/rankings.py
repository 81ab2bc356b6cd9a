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
    names, question = group_numbers(questions)
    correlations = []
    hits = 0.0
    for number in range(len(names)):
        members = question == number
        measured = scores[members]
        people = ratings[members]
        if np.ptp(people) > 0:
            correlations.append(np.nan_to_num(spearman(measured, people)))
            hits += float((people[measured == measured.max()] == people.max()).mean())
    mean = float(np.mean(correlations)) if correlations else math.nan
    return Agreement(mean, hits, len(correlations))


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
    by_answer = np.split(responses.value[order], sizes.cumsum()[:-1].astype(int))
    for row, descending in zip(rows, by_answer, strict=True):
        for percent in _MAJORITIES:
            majority = math.ceil(len(descending) * percent / 100)
            row[f"majority_{percent}"] = float(descending[majority - 1])
    if responses.person is not None:
        # A sheet is one person's ratings for one question. One sort ranks within every sheet.
        question = group_numbers(responses.groups)[1][responses.unit]
        sheet = question * len(order) + responses.person
        level = np.unique(-responses.value, return_inverse=True)[1]
        sheet = np.unique(sheet, return_inverse=True)[1] * len(order)
        keys = np.sort(sheet + level)
        place = 1 + np.searchsorted(keys, sheet + level) - np.searchsorted(keys, sheet)
        for row, total in zip(rows, np.bincount(responses.unit, place).tolist(), strict=True):
            row["mean_rank"] = total / row["n"]
    return rows
