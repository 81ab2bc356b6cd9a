"""What each measure, with each setting of its parameters, predicts for one set of judgments."""

import itertools
import math
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from propter._support.arguments import as_mapping
from propter._support.arrays import Array
from propter._support.errors import InputError, quoted, suggest
from propter.causation.pertinence import default, published
from propter.causation.pertinence.scoring import Scorer
from propter.models.interface import CausalModel
from propter.studies.benchmarking.sets import Judgments

Theory = Callable[..., Mapping[str, float]]
Setting = dict[str, Any]

_STABILITIES = (0.2, 0.35, 0.5)
_WEIGHTS = ((0.4, 0.6, 0.8), (0, 0.1, 0.2, 0.4), (0, 0.2, 0.4, 0.6), (0, 0.075, 0.15, 0.3))


class Scored(NamedTuple):
    """Pearson's r with people: as the measure ships, and for each of its `settings`."""

    r: float
    by_setting: Array


def settings_of(measure: str) -> list[Setting]:
    """What a fold may choose from. A weight of 0 drops its term, so it chooses the form too."""
    if measure == "default":
        grid = itertools.product(_STABILITIES, *_WEIGHTS)
        return [dict(zip(("stability", *default.TERMS), own, strict=True)) for own in grid]
    if measure == "stable-effect-size":
        return [{"stability": own} for own in (*_STABILITIES, published.STABILITY)]
    return []


def _scores(scorer: Scorer, measure: str) -> Array:
    """Candidate x (as it ships, and then each setting)."""
    columns = [scorer.scores(measure)[0][:, None]]
    if measure == "default":
        weights = np.array(list(itertools.product(*_WEIGHTS))).T
        for stability in _STABILITIES:
            terms, factor = default.terms(scorer, stability)
            columns.append(factor[0][:, None] * np.exp(terms[0] @ weights))
    elif measure == "stable-effect-size":
        with np.errstate(all="ignore"):
            settings = settings_of(measure)
            columns += [
                published.effect_size(scorer, own["stability"]).T[:, :1] for own in settings
            ]
    return np.hstack(columns)


def _asked(judgments: Judgments) -> dict[str, list[int]]:
    """By model, the variables that some item asks about."""
    asked: dict[str, dict[int, None]] = {}
    for item in judgments.items:
        for name in item.worlds:
            index = item.variable_in(judgments.models[name])
            if index is not None:
                asked.setdefault(name, {})[index] = None
    return {name: list(indices) for name, indices in asked.items()}


def _correlations(
    judgments: Judgments, scores: Mapping[tuple[str, int], Array], width: int
) -> Array:
    """One r for each column of scores. What has none scores 0, and a constant has r = 0."""
    predicted = np.zeros((len(judgments.items), width))
    finite = [own[np.isfinite(own)] for own in scores.values()]
    low, high = (extreme(np.concatenate([[0], *finite])) for extreme in (np.min, np.max))
    for row, item in enumerate(judgments.items):
        for name, weight in item.worlds.items():
            index = item.variable_in(judgments.models[name])
            if index is not None and (name, index) in scores:
                predicted[row] += weight * np.clip(scores[name, index], low, high)
    predicted = np.nan_to_num(predicted)
    largest = np.abs(predicted).max(axis=0)
    predicted /= np.where(largest > 0, largest, 1)
    if judgments.kind == "choice":
        _, question = np.unique([item.question for item in judgments.items], return_inverse=True)
        predicted = np.maximum(predicted, 0)
        totals = np.zeros((question.max() + 1, width))
        np.add.at(totals, question, predicted)
        predicted /= np.maximum(totals[question], 1e-300)
    predicted -= predicted.mean(axis=0)
    people = judgments.people["rating"] - judgments.people["rating"].mean()
    spread = np.linalg.norm(predicted, axis=0)
    r = people @ predicted / np.maximum(spread * np.linalg.norm(people), 1e-300)
    return np.asarray(np.where(spread > 1e-9, r, 0.0))


def score_measures(judgments: Judgments, measures: Sequence[str]) -> dict[str, Scored]:
    """As `rank` does, only the parts of actual causes get a score."""
    scores: dict[str, dict[tuple[str, int], Array]] = {measure: {} for measure in measures}
    for name, indices in _asked(judgments).items():
        scorer = Scorer(judgments.models[name], indices)
        for measure in measures:
            for index, own in zip(indices, _scores(scorer, measure), strict=True):
                if not scorer.model.is_certain or scorer.witnesses.get(index, True):
                    scores[measure][name, index] = own
    found = {}
    for measure in measures:
        r = _correlations(judgments, scores[measure], 1 + len(settings_of(measure)))
        found[measure] = Scored(float(r[0]), r[1:])
    return found


def score_theory(
    judgments: Judgments, name: str, theory: Theory, settings: Sequence[Setting]
) -> Scored:
    """With settings, the first stands for the theory as it is."""
    scores = {}
    for model_name, indices in _asked(judgments).items():
        model = judgments.models[model_name]
        answers = [_answer(name, theory, model, setting) for setting in settings or [{}]]
        for index in indices:
            own = [answer.get(model.names[index], 0) for answer in answers]
            scores[model_name, index] = np.array(own, float)
    r = _correlations(judgments, scores, len(settings) or 1)
    return Scored(float(r[0]), r[: len(settings)])


def _answer(name: str, theory: Theory, model: CausalModel, setting: Setting) -> dict[str, Any]:
    assert model.source is not None
    try:
        given = theory(model.source.model_copy(deep=True), **setting)  # it may change its copy
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = "" if frame.filename == __file__ else f" ({frame.filename}, line {frame.lineno})"
        case = f"{model.name} with {setting}" if setting else model.name
        raise InputError(f"{name} failed on {case}: {error!r}{place}") from error
    answer = as_mapping(f"For {model.name}, the answer of {name}", given)
    for candidate, score in answer.items():
        if candidate not in model.index:
            hint = suggest(str(candidate), model.names)
            raise InputError(f"{name} scores {candidate!r}, which {model.name} lacks. {hint}")
        if not (isinstance(score, int | float) and math.isfinite(score)):
            raise InputError(
                f"For {model.name}, {name} gives {candidate} {quoted(score)}. "
                "A score is a finite number; leave the variable out to give it 0."
            )
    return answer
