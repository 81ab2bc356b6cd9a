"""Scoring a model: in sample, held out, and against the data's own reliability."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from propter._support.arrays import Array, correlation
from propter.studies.fitting.intervals import uncertainty_of
from propter.studies.fitting.likelihood import bic, log_likelihood
from propter.studies.fitting.model import Interval, ResponseModel, Trained
from propter.studies.fitting.splits import Splits
from propter.studies.responses.data import Replicates, Responses, Summary


class Score(NamedTuple):
    r: float
    rmse: float


def score(predictions: Array, observed: Array) -> Score:
    return Score(
        correlation(predictions, observed), math.sqrt(np.square(predictions - observed).mean())
    )


def percentiles(values: Array, *shares: float) -> list[float]:
    known = values[~np.isnan(values)]
    return np.percentile(known, shares).tolist() if len(known) else [math.nan] * len(shares)


def interval(values: Array, coverage: float = 95) -> Interval:
    low, high = percentiles(values, 50 - coverage / 2, 50 + coverage / 2)
    return low, high


@dataclass(frozen=True)
class HeldOut:
    """Medians over the splits, and ranges that hold 90%. `scores` is round x (r, RMSE)."""

    r: float
    rmse: float
    r_range: Interval
    rmse_range: Interval
    splits: str
    scores: Array

    @classmethod
    def of(cls, predictions: Array, observed: Array, splits: Splits) -> "HeldOut":
        """`predictions` is split x unit x cell, each split's from its own training set."""
        rounds = []
        for number in np.unique(splits.round):
            members = splits.round == number
            split, unit = np.nonzero(splits.test[members])
            rounds.append(score(predictions[members][split, unit], observed[unit]))
        scores = np.array(rounds)
        r, rmse = scores.T
        medians = (percentiles(r, 50)[0], percentiles(rmse, 50)[0])
        return cls(*medians, interval(r, 90), interval(rmse, 90), splits.description, scores)


def ceiling(responses: Responses) -> Score:
    """What the true means would score against these noisy ones."""
    noise = responses.variance_of_means().mean()
    total = responses.summary().means.var()
    if np.isnan(noise) or not total:
        return Score(math.nan, math.nan)
    return Score(math.sqrt(max(0.0, 1 - noise / total)), math.sqrt(noise))


def hiding(summary: Summary, seen: Array | np.ndarray) -> Summary:
    """One problem for each row of `seen`. Hidden units' data are blanked, so none can leak."""
    return Summary(summary.means * seen[..., None], summary.sizes * seen)


@dataclass(frozen=True)
class Evaluation:
    """`set_parameters` were not fitted. Without replicates, no interval or doubt is worked out."""

    parameters: dict[str, float]
    predictions: Array
    score: Score
    held_out: HeldOut | None
    split_parameters: dict[str, Array]
    intervals: dict[str, Interval]
    unidentified: tuple[str, ...]
    set_parameters: tuple[str, ...]
    log_likelihood: float
    bic: float

    @property
    def fitted_count(self) -> int:
        return len(self.parameters) - len(self.set_parameters)


def evaluate(
    model: ResponseModel,
    responses: Responses,
    splits: Splits | None,
    replicates: Replicates | None = None,
    is_whole: bool = True,
    looks_for_doubts: bool = False,
) -> Evaluation:
    """Unless it `is_whole`, the responses are only some of those that the model was built on."""
    summary = responses.summary()
    seen = np.ones((1, len(responses.units)), bool)
    problems = hiding(summary, np.vstack([seen, splits.train]) if splits else seen)
    data = Summary(problems.means[:1], problems.sizes[:1])
    parameters, predictions = (
        model.train(problems) if is_whole else model.train_on_people(problems, None)
    )
    estimates = {name: float(values[0]) for name, values in parameters.items()}

    best = Trained({name: values[:1] for name, values in parameters.items()}, predictions[:1])
    reaches = model.reaches(data, best) if replicates or looks_for_doubts else {}
    drawn = model.train_on_replicates(replicates) if replicates else None
    people = responses.people if (responses.people or 0) > 1 else None
    uncertainty = uncertainty_of(estimates, drawn, model.steps, reaches, people)
    set_parameters = tuple(name for name in estimates if len(model.steps.get(name, ())) == 1)
    likelihood = log_likelihood(predictions[0], responses)
    return Evaluation(
        estimates,
        predictions[0],
        score(predictions[0], summary.means),
        HeldOut.of(predictions[1:], summary.means, splits) if splits else None,
        {name: values[1:] for name, values in parameters.items()},
        *uncertainty,
        set_parameters,
        likelihood,
        bic(likelihood, len(estimates) - len(set_parameters), responses),
    )
