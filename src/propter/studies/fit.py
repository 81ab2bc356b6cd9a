"""`fit`: one model's parameters, intervals, held-out scores and residuals."""

from collections.abc import Iterable, Sequence
from typing import Unpack

import numpy as np

from propter._io.files import Location
from propter._io.tables.reading import TableSource
from propter._support import defaults
from propter._support.errors import InputError, require_between
from propter._support.pairs import as_list
from propter._support.workers import Workers
from propter.causation.sources import WorldSource
from propter.core.measuring import as_noises
from propter.explanation.infer import word_likelihoods
from propter.explanation.speakers import ready_speaker
from propter.language.soft_logic import aspects_in, formula_problems, soft_value
from propter.language.speaker import Speaker
from propter.studies.fit_result import Fit
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.ratings import LinearModel, ListenerModel
from propter.studies.fitting.speakers import WIDE_NOISES, SpeakerModel
from propter.studies.responses.reading import Reading, ReadingOptions
from propter.studies.study import Contender, Study

# The counterfactual simulation model of Gerstenberg et al. (2021).
RESPONSIBILITY = ("whether * difference", "how * difference", "sufficient_alone * difference")
_MOST_REPLICATES = 10_000


def fit(
    scenes: WorldSource,
    responses: TableSource,
    *,
    speaker: Location | Speaker = defaults.SPEAKER,
    method: str | None = None,
    predictor: str | Iterable[str] = (),
    noise: float | Iterable[float] = (),
    splits: TableSource | None = None,
    folds: int | None = None,
    bootstrap: int = defaults.BOOTSTRAP,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
    **reading: Unpack[ReadingOptions],
) -> Fit:
    """Fit chosen words with a speaker, a listener's ratings with one, or ratings with predictors.

    The file's columns tell which, unless `task` does. `noise` lists the levels to choose from.
    """
    require_between("`bootstrap=`", bootstrap, 0, _MOST_REPLICATES)
    noises = as_noises(noise)
    predictors = as_list(predictor)
    contender = Contender.of(speaker, method, noises)
    if predictors:
        reading["task"] = reading.get("task") or "ratings"
    study = Study.load(
        scenes, responses, contender.lexicon, Reading(**reading), splits, folds, seed
    )
    sampling = (samples, seed, workers)
    name = contender.name
    model: ResponseModel
    if study.responses.task == "choices":
        noises = tuple(contender.noises)
        model = contender.model(
            study.stimuli(contender.aspects, noises, *sampling), study.responses
        )
    elif study.responses.task == "listener":
        model = listener_model(study, ready_speaker(speaker), *sampling)
    else:
        noises = noises or WIDE_NOISES
        name = "regression"
        model = _regression(study, predictors or RESPONSIBILITY, noises, *sampling)

    result = Fit.of(name, model, study.responses, study.splits, bootstrap, seed, noises)
    if isinstance(model, SpeakerModel):
        return result.with_speaker(model.fitted(result.parameters))
    return result


def listener_model(
    study: Study, speaker: Speaker, samples: int, seed: int, workers: Workers
) -> ListenerModel:
    """The speaker stays as it is, and only the link to the rating scale is fitted."""
    units = study.responses.units
    position = {w.name: i for i, w in enumerate(study.worlds)}
    asked = [(position[scene], u.candidate) for u in units for scene in (u.scene, u.other)]
    likelihoods = word_likelihoods(speaker, study.worlds, asked, samples, seed, workers)
    heard = np.repeat([speaker.words.index(unit.word) for unit in units], 2)
    totals = np.array([speaker.imagined_total(word) for word in speaker.words])
    first, second = (likelihoods / totals)[np.arange(len(heard)), heard].reshape(-1, 2).T
    ratings = study.responses.value
    if ratings.min() < 0 or 1 < ratings.max() <= 10 or ratings.max() > 100:
        raise InputError(
            f"The listener ratings run from {ratings.min():g} to {ratings.max():g}. "
            "Rescale them to run from 0 to 1, or from 0 to 100."
        )
    return ListenerModel(second - first, scale=100 if ratings.max() > 1 else 1)


def _regression(
    study: Study,
    predictors: Sequence[str],
    noises: Sequence[float],
    samples: int,
    seed: int,
    workers: Workers,
) -> LinearModel:
    if problems := [
        f"`predictor=`: {each}" for text in predictors for each in formula_problems(text)
    ]:
        raise InputError(*problems)
    stimuli = study.stimuli(aspects_in(predictors), noises, samples, seed, workers).only_rated()
    shape = (len(stimuli.noises), *stimuli.present.shape)
    values = {
        text: np.broadcast_to(soft_value(text, stimuli.aspects, stimuli.present), shape)[..., 0]
        for text in predictors
    }
    return LinearModel(values, stimuli.noises)
