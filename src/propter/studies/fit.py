"""`fit`: one model's parameters, intervals, held-out scores and residuals."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from propter._io.files import Location
from propter._io.tables.reading import TableSource
from propter._support import defaults
from propter._support.arguments import as_list, checked
from propter._support.errors import InputError, require_between
from propter._support.workers import Workers
from propter.causation.sources import WorldSource
from propter.core.measuring import as_noises
from propter.explanation.speakers import ready_speaker
from propter.language.speaker import Speaker
from propter.studies.fit_result import Fit
from propter.studies.fitting.fixed import FixedModel
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.noises import NoiseGrid, Varied, WithKinds
from propter.studies.fitting.ratings import LinearModel, ListenerModel
from propter.studies.fitting.speakers import WIDE_NOISES, SpeakerModel
from propter.studies.record import record_of
from propter.studies.responses.context import Reading, ReadingOptions
from propter.studies.study import RESPONSIBILITY, Contender, Sampling, Study

_MOST_REPLICATES = 10_000


@checked
def fit(
    scenes: WorldSource,
    responses: TableSource,
    *,
    speaker: Location | Speaker = defaults.SPEAKER,
    fixed: bool = False,
    context: str | None = None,
    by: str | None = None,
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
    fixed : bool
        Fit nothing, and score the speaker just as `explain` uses it.
    context : {"study", "own"}, optional
        The scenes against which a fitted speaker weighs its words. By default the study's, unless
        the speaker's own fits clearly better.
    by : str, optional
        Also fit each group of this column apart, or each "person".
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
        Drop that scene, and everyone who did not choose that word for it. "none" keeps those who
        failed the checks of a study from `experiment`.
    question : str or iterable of str
        Some words of the question to fit, in a file that has several.
    repeats : {"first", "all"}, optional
        Which answers count, where a person answered a scene several times.
    missing : number, str or iterable of them
        Codes that mean no answer; or "none".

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
        scenes, responses, contender.lexicon, Reading(**reading, by=by), splits, folds, seed
    )
    task = study.responses.task
    unused = {
        "predictor": predictors and task != "ratings",
        "method": method and (fixed or task != "choices"),
        "fixed": fixed and task != "choices",
        "context": context and (fixed or task != "choices"),
        "vary" if grid else "noise": noises and (fixed or task == "listener"),
    }
    for option, is_unused in unused.items():
        if is_unused:
            raise InputError(f"`{option}=` has no part in this fit of {task}. Leave it out.")
    sampling = Sampling(samples, seed, workers)
    name = contender.name
    model: ResponseModel
    if fixed:
        model = study.held_fixed(contender, study.spoken(contender, sampling))
    elif task == "choices":
        stimuli = study.stimuli(contender.aspects, contender.noises, *sampling, grid)
        spoken = study.spoken(contender, sampling) if contender.speaker else None
        model = contender.model(stimuli, study.responses, context, spoken)
    elif task == "listener":
        model = study.listener(ready_speaker(contender.required_speaker), sampling)
    else:
        noises = noises or WIDE_NOISES
        name = "regression"
        (model,) = study.regressions([predictors or RESPONSIBILITY], noises, sampling, grid)

    reported = WithKinds(model, grid) if grid else model
    inputs = {
        "scenes": scenes,
        "responses": responses,
        "splits": splits,
        "items": reading.get("items"),
    }
    inputs["speaker"] = speaker if contender.speaker and task != "ratings" else None
    options: dict[str, Any] = {
        "fixed": fixed,
        "context": context,
        "by": by,
        "method": method,
        "predictor": predictors,
    }
    options |= {"noise": as_noises(noise), "vary": grid and grid.values, "folds": folds}
    options |= {"bootstrap": bootstrap, "samples": samples, "seed": seed, **reading}
    record = record_of(inputs, options)
    result = Fit.of(name, _how(name, model), reported, study, bootstrap, seed, record)
    if grid:
        edges = grid.at_an_edge(result.parameters)
        notes = (f"The {kind} noise is at the edge of the values tried." for kind in edges)
        result = replace(result, notes=(*result.notes, *notes))
    if isinstance(model, SpeakerModel):
        result = replace(result, context=model.context)
        # The kinds belong to the scenes, and the speaker takes them at level 1.
        kinds = grid.values if grid else ()
        own = {key: value for key, value in result.parameters.items() if key not in kinds}
        return result.with_speaker(model.fitted({"noise": 1.0} | own if grid else own))
    return result


def _how(name: str, model: ResponseModel) -> str:
    if isinstance(model, FixedModel):
        return f"Speaker {name} was held fixed, with its own parameters and context."
    if isinstance(model, SpeakerModel):
        is_grid = model.speaker.method == "grid"
        search = "least squares on a grid" if is_grid else "maximum likelihood"
        whose = "its own context" if model.context == "own" else "the study's scenes as its context"
        doubt = " Its own context fitted about as well, so the intervals allow for either."
        barred = " Words that nobody chose, and that would be false of a scene, were ruled out."
        further = doubt * bool(model.rival) + barred * (model.is_ruled_out is not None)
        return f"Speaker {name} was refitted by {search}, with {whose}.{further}"
    if isinstance(model, ListenerModel):
        return f"Speaker {name} was held fixed, and its listener's link to the scale was fitted."
    if isinstance(model, LinearModel):
        return "The mean ratings were regressed on the predictors by least squares."
    return "An ordinal regression on the aspects was fitted by maximum likelihood."
