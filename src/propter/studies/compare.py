"""`compare`: several models of word choice on the same responses and splits."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from propter._io.files import Location
from propter._io.results import Result, Row, format_rows
from propter._io.tables.reading import TableSource
from propter._support import defaults, progress
from propter._support.arguments import checked
from propter._support.defaults import PLOTTED_FORMATS
from propter._support.errors import InputError
from propter._support.workers import Workers
from propter.causation.sources import WorldSource
from propter.core.measuring import as_noises
from propter.language.speaker import Speaker
from propter.studies.fitting.scores import Evaluation, HeldOut, Score, ceiling, evaluate
from propter.studies.fitting.selection import BestOf
from propter.studies.responses.data import Responses
from propter.studies.responses.reading import Reading, ReadingOptions
from propter.studies.study import Contender, Study

BUNDLED = (
    "default",
    "paper",
    "journal",
    "enabled-excludes-how",
    "no-pragmatics",
    "ordinal",
    "force-dynamics",
)
NESTED = "chosen on each training set"


@dataclass(frozen=True)
class Comparison(Result):
    """`chosen` counts the splits in which each model won the inner cross-validation."""

    formats = PLOTTED_FORMATS

    models: dict[str, Evaluation]
    chosen: dict[str, int]
    ceiling: Score
    responses: Responses

    def rows(self) -> list[Row]:
        held = {name: model.held_out for name, model in self.models.items() if model.held_out}
        errors = np.array([each.scores[:, 1] for name, each in held.items() if name != NESTED])
        rows = []
        for name, model in self.models.items():
            row: Row = {"model": name, "r": model.score.r, "rmse": model.score.rmse}
            if name in held:
                row |= _held_out_cells(held[name])
                wins = np.mean(held[name].scores[:, 1] <= errors.min(axis=0))
                row["best_in_splits"] = math.nan if name == NESTED else float(wins)
            shown = (f"{key} {value:.3g}" for key, value in model.parameters.items())
            row["parameters"] = "" if name == NESTED else ", ".join(shown)
            rows.append(row)
        return rows

    def __str__(self) -> str:
        hidden = ("held_out_r_low", "held_out_r_high", "parameters")
        rows = [{key: row[key] for key in row if key not in hidden} for row in self.rows()]
        limit = {"model": "ceiling", "r": self.ceiling.r, "rmse": self.ceiling.rmse}
        lines = [format_rows([*rows, limit]), "", "r and rmse are in sample."]
        held = next(iter(self.models.values())).held_out
        if held:
            lines.append(f"Held-out scores are medians over {held.splits}.")
        if self.chosen:
            wins = ", ".join(f"{name} {count}" for name, count in self.chosen.items())
            lines.append(f"Chosen: {wins}.")
        return "\n".join([*lines, str(self.responses.exclusions)])


def _held_out_cells(held: HeldOut) -> Row:
    low, high = held.r_range
    return {
        "held_out_r": held.r,
        "held_out_r_low": low,
        "held_out_r_high": high,
        "held_out_rmse": held.rmse,
    }


@checked
def compare(
    scenes: WorldSource,
    responses: TableSource,
    *,
    speaker: Sequence[Location | Speaker] = BUNDLED,
    nested: bool = False,
    noise: float | Iterable[float] = (),
    splits: TableSource | None = None,
    folds: int | None = None,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
    **reading: Unpack[ReadingOptions],
) -> Comparison:
    """Fit several models of word choice, and score them on the same responses and splits.

    Parameters
    ----------
    scenes : path, name, scenes or worlds
        What people were asked about. Scenes that nobody rated may be in a speaker's context.
    responses : path, frame or list of dicts
        A table of chosen words, or a folder of them.
    speaker : sequence of names, paths or Speakers
        Speakers with the same words, or "ordinal". Every bundled model by default.
    nested : bool
        Also score the act of picking the best model, by cross-validation in each training set.
    noise : float or iterable of float
        The noise levels to choose from, in degrees. By default, each model has its own.
    splits : path, frame or list of dicts, optional
        A table of split, scene and role. By default, 100 random half splits.
    folds : int, optional
        Use repeated k-fold cross-validation in place of half splits. Not with `splits`.
    samples : int
        Simulations of each counterfactual.
    seed : int
        Seeds the simulations and the splits.
    workers : int, str or Executor, optional
        A number of local workers, a Dask scheduler's address or an executor. Every core by default.
    **reading
        `task`, `candidate`, `column`, `choices`, `items`, `where` and `attention_check`, as
        in `fit`.

    Returns
    -------
    Comparison
        Each model's parameters and scores, in sample and held out, and the data's ceiling.

    Examples
    --------
    >>> counts = [
    ...     {"scene": "preemption", "candidate": "A", "response": "caused", "count": 18},
    ...     {"scene": "preemption", "candidate": "D", "response": "no difference", "count": 20},
    ... ]
    >>> result = compare("preemption", counts, speaker=["paper", "journal"], noise=1.0, samples=50)
    >>> [row["model"] for row in result.rows()]
    ['paper', 'journal']
    """
    sources = [speaker] if isinstance(speaker, str) else (speaker or BUNDLED)
    contenders = [Contender.of(each, noises=as_noises(noise)) for each in sources]
    lexicon = contenders[0].lexicon
    study = Study.load(scenes, responses, lexicon, Reading(**reading), splits, folds, seed)
    if study.responses.task != "choices":
        raise InputError(
            f"These responses are {study.responses.task}, not chosen words. Use `fit`."
        )
    stimuli = study.stimuli(
        (name for each in contenders for name in each.aspects),
        (level for each in contenders for level in each.noises),
        samples,
        seed,
        workers,
    )
    names = []
    seen = Counter[str]()
    for contender in contenders:
        name = contender.name
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    models = [each.model(stimuli, study.responses) for each in contenders]

    evaluations = {}
    chosen = Counter[str]()
    with progress.task("Fitting models", len(models)) as task:
        for name, model in zip(names, models, strict=True):
            evaluations[name] = evaluate(model, study.responses, study.splits)
            task.done += 1
    if nested:
        best = evaluate(BestOf(models, study.responses.groups, seed), study.responses, study.splits)
        chosen.update(names[int(index)] for index in best.split_parameters["choice"])
        evaluations[NESTED] = best
    return Comparison(
        evaluations, dict(chosen.most_common()), ceiling(study.responses), study.responses
    )
