"""`fit`: one model's parameters, intervals, held-out scores and residuals."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from propter._io.files import Location
from propter._io.tables.reading import TableSource
from propter._support import defaults
from propter._support.arguments import as_list, checked
from propter._support.errors import InputError, require_between
from propter._support.workers import Workers
from propter.causation.sources import WorldSource
from propter.core.measuring import as_noises
from propter.explanation.infer import word_likelihoods
from propter.explanation.speakers import ready_speaker
from propter.language.soft_logic import aspects_in, formula_problems, soft_value
from propter.language.speaker import Speaker
from propter.studies.fit_result import Fit
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.noises import NoiseGrid, Varied, WithKinds
from propter.studies.fitting.ratings import LinearModel, ListenerModel
from propter.studies.fitting.speakers import WIDE_NOISES, SpeakerModel
from propter.studies.responses.reading import Reading, ReadingOptions
from propter.studies.study import Contender, Study

# The counterfactual simulation model of Gerstenberg et al. (2021).
RESPONSIBILITY = ("whether * difference", "how * difference", "sufficient_alone * difference")
_MOST_REPLICATES = 10_000


@checked
def fit(
    scenes: WorldSource,
    responses: TableSource,
    *,
    speaker: Location | Speaker = defaults.SPEAKER,
    method: str | None = None,
    predictor: str | Iterable[str] = (),
    noise: float | Iterable[float] = (),
    vary: Varied = (),
    splits: TableSource | None = None,
    folds: int | None = None,
    bootstrap: int = defaults.BOOTSTRAP,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
    **reading: Unpack[ReadingOptions],
) -> Fit:
    """Fit chosen words with a speaker, a listener's ratings with one, or ratings with predictors.

    The file's columns tell which, unless `task` does.

    Parameters
    ----------
    scenes : path, name, scenes or worlds
        What people were asked about. Scenes that nobody rated may be in the speaker's context.
    responses : path, frame or list of dicts
        A table of responses, or a folder of them.
    speaker : name, path or Speaker
        The speaker to fit, or "ordinal" for the ordinal regression on chosen words.
    method : {"grid", "likelihood"}, optional
        How to fit chosen words. The speaker's own method by default.
    predictor : str or iterable of str
        Formulas over aspects to regress ratings on. By default, those of Gerstenberg et al. (2021).
    noise : float or iterable of float
        The noise levels to choose from. The listener task keeps the speaker's own.
    vary : mapping, or "KIND=VALUE,VALUE" texts
        Fit kinds of the scenes' noise in place of its level, as in ``{"position": [3, 6, 9]}``.
    splits : path, frame or list of dicts, optional
        A table of split, scene and role. By default, 100 random half splits.
    folds : int, optional
        Use repeated k-fold cross-validation in place of half splits. Not with `splits`.
    bootstrap : int
        Replicates for the 95% intervals, or 0 for no intervals.
    samples : int
        Simulations of each counterfactual.
    seed : int
        Seeds the simulations, the splits and the bootstrap.
    workers : int, str or Executor, optional
        A number of local workers, a Dask scheduler's address or an executor. Every core by default.
    task : {"choices", "listener", "ratings"}, optional
        The kind of response. By default "ratings" if there is a `predictor`, else the columns tell.
    candidate : str, optional
        Who responses are about where no column says. "A" by default.
    column : mapping, or "ROLE=NAME" texts
        Which column plays a role, as in ``{"scene": "clip"}``.
    choices : str or sequence of str
        The buttons' words in order, for responses that are button numbers.
    items : path, frame or list of dicts, optional
        A table that adds columns to the responses, matched on a column that both have.
    where : mapping, or "COLUMN=VALUE" texts
        Use only the rows that have these values.
    attention_check : mapping, or "SCENE=WORD" texts
        Drop that scene, and everyone who did not choose that word for it.

    Returns
    -------
    Fit
        Parameters and intervals, scores in sample and held out, the data's ceiling, each item's
        residuals and, where a speaker was fitted to chosen words, that speaker.

    Examples
    --------
    >>> ratings = [
    ...     {"scene": "preemption", "candidate": "A", "rating": 90},
    ...     {"scene": "preemption", "candidate": "D", "rating": 10},
    ... ]
    >>> result = fit("preemption", ratings, predictor="direct", noise=1.0)
    >>> round(result.parameters["intercept"]), round(result.parameters["direct"])
    (10, 80)
    """
    require_between("`bootstrap=`", bootstrap, 0, _MOST_REPLICATES)
    noises = as_noises(noise)
    grid = NoiseGrid.of(vary) if vary else None
    if grid and noises:
        raise InputError("`vary=` fits the noise by kind, and `noise=` as a whole. Keep one.")
    noises = grid.levels if grid else noises
    predictors = as_list(predictor)
    contender = Contender.of(speaker, method, noises)
    if predictors:
        reading["task"] = reading.get("task") or "ratings"
    study = Study.load(
        scenes, responses, contender.lexicon, Reading(**reading), splits, folds, seed
    )
    task = study.responses.task
    unused = {
        "predictor": predictors and task != "ratings",
        "method": method and task != "choices",
        "vary" if grid else "noise": noises and task == "listener",
    }
    for option, is_unused in unused.items():
        if is_unused:
            raise InputError(f"`{option}=` has no part in fitting {task}. Leave it out.")
    sampling = (samples, seed, workers)
    name = contender.name
    model: ResponseModel
    if task == "choices":
        noises = tuple(contender.noises)
        model = contender.model(
            study.stimuli(contender.aspects, noises, *sampling, grid), study.responses
        )
    elif task == "listener":
        model = listener_model(study, ready_speaker(speaker), *sampling)
    else:
        noises = noises or WIDE_NOISES
        name = "regression"
        model = _regression(study, predictors or RESPONSIBILITY, noises, *sampling, grid)

    reported = WithKinds(model, grid) if grid else model
    result = Fit.of(name, reported, study.responses, study.splits, bootstrap, seed, noises)
    if grid:
        edges = grid.at_an_edge(result.parameters)
        notes = (f"The {kind} noise is at the edge of the values tried." for kind in edges)
        result = replace(result, notes=(*result.notes, *notes))
    if isinstance(model, SpeakerModel):
        # The kinds belong to the scenes, and the speaker takes them at level 1.
        kinds = grid.values if grid else ()
        own = {key: value for key, value in result.parameters.items() if key not in kinds}
        return result.with_speaker(model.fitted({"noise": 1.0} | own if grid else own))
    return result


def listener_model(
    study: Study, speaker: Speaker, samples: int, seed: int, workers: Workers
) -> ListenerModel:
    """The speaker stays as it is, and only the link to the rating scale is fitted."""
    units = study.responses.units
    position = {world.title: index for index, world in enumerate(study.worlds)}
    asked = [
        (position[scene], unit.candidate) for unit in units for scene in (unit.scene, unit.other)
    ]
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
    grid: NoiseGrid | None,
) -> LinearModel:
    problems = [
        f"`predictor=`: {problem}" for text in predictors for problem in formula_problems(text)
    ]
    if problems:
        raise InputError(*problems)
    stimuli = study.stimuli(
        aspects_in(predictors), noises, samples, seed, workers, grid
    ).only_rated()
    shape = (len(stimuli.noises), *stimuli.present.shape)
    values = {
        text: np.broadcast_to(soft_value(text, stimuli.aspects, stimuli.present), shape)[..., 0]
        for text in predictors
    }
    return LinearModel(values, stimuli.noises)
