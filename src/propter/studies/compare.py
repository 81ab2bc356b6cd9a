"""`compare`: several models on the same responses and splits."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from propter._io.files import Location
from propter._io.results import Result, Row, format_rows
from propter._io.tables.reading import TableSource
from propter._support import defaults, progress
from propter._support.arguments import as_list, checked
from propter._support.errors import InputError
from propter._support.workers import Workers
from propter.causation.sources import WorldSource
from propter.core.measuring import as_noises
from propter.explanation.speakers import ready_speaker
from propter.language.speaker import Speaker
from propter.studies import methods
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.scores import Evaluation, HeldOut, Score, ceiling, evaluate
from propter.studies.fitting.selection import BestOf
from propter.studies.fitting.speakers import WIDE_NOISES, SpeakerModel
from propter.studies.record import record_of
from propter.studies.responses.context import Reading, ReadingOptions
from propter.studies.responses.data import Responses
from propter.studies.study import RESPONSIBILITY, Contender, Sampling, Study, distinct_names

BUNDLED = (
    "default",
    "paper",
    "journal",
    "enabled-excludes-how",
    "no-pragmatics",
    "ordinal",
    "force-dynamics",
)
REGRESSIONS = (
    RESPONSIBILITY[:1],
    RESPONSIBILITY[:2],
    RESPONSIBILITY,
    ("how",),
    ("sufficient_alone",),
)
NESTED = "chosen on each training set"


@dataclass(frozen=True)
class Comparison(Result):
    """`models` are refitted, unless `is_fixed`. `fixed` has each speaker held fixed beside them.

    `contexts` says whose context each speaker was refitted in. `chosen` counts the splits in which
    each model won the inner cross-validation.
    """

    formats = defaults.COMPARISON_FORMATS

    models: dict[str, Evaluation]
    fixed: dict[str, Evaluation]
    is_fixed: bool
    contexts: dict[str, str]
    chosen: dict[str, int]
    ceiling: Score
    responses: Responses
    record: dict[str, Any]

    def _ranked(self) -> list[tuple[float, str, str]]:
        own = "held fixed" if self.is_fixed else "refitted"
        found = [(each.bic, name, own) for name, each in self.models.items() if name != NESTED]
        return sorted(found + [(each.bic, name, "held fixed") for name, each in self.fixed.items()])

    @property
    def best(self) -> str:
        """The model with the lowest BIC, held fixed or refitted."""
        return self._ranked()[0][1]

    @property
    def verdict(self) -> str:
        (least, name, how), *rest = self._ranked()
        rival = next((each for each in rest if each[1] != name), None)
        if rival is None:
            return f"There is one model, {name}, {how}."
        gap = rival[0] - least
        doubt = ", which is too little to tell them apart" if not gap >= 2 else ""
        return f"Best by BIC: {name}, {how}. It leads {rival[1]}, {rival[2]}, by {gap:.1f}{doubt}."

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
            if name != NESTED:
                row |= {"log_likelihood": model.log_likelihood, "bic": model.bic}
            if name in self.fixed:
                row |= {"fixed_r": self.fixed[name].score.r, "fixed_bic": self.fixed[name].bic}
            row |= {"best": name == self.best, "fixed": self.is_fixed}
            row["context"] = self.contexts.get(name)
            shown = (f"{key} {value:.3g}" for key, value in model.parameters.items())
            row["parameters"] = "" if name == NESTED else ", ".join(shown)
            rows.append(row)
        return rows

    def _what_was_done(self) -> Iterator[str]:
        if self.is_fixed:
            yield "Each speaker is held fixed, just as `explain` uses it, so nothing is in sample."
            return
        yield "Each model is refitted to these responses, so r, rmse and bic are in sample."
        if self.contexts:
            own = [name for name, context in self.contexts.items() if context == "own"]
            if own:
                yield f"Refitted in its own context: {', '.join(own)}."
            if len(own) < len(self.contexts):
                yield (
                    f"{'The other speakers' if own else 'Speakers'} take these scenes as "
                    f"their context."
                )
        if self.fixed:
            yield "The `fixed` columns are for the speaker just as `explain` uses it."
        held = next(iter(self.models.values())).held_out
        if held:
            yield f"Held-out scores are medians over {held.splits}."

    @property
    def methods(self) -> str:
        """A paragraph for a paper."""
        sentences = methods.data_sentences(self.responses, self.record)
        names = ", ".join(name for name in self.models if name != NESTED)
        done = [own for own in self._what_was_done() if "columns" not in own]
        if self.fixed:
            done.append("Each speaker was also scored with its stored parameters held fixed.")
        scores = (f"{name}, {how}, {bic:.1f}" for bic, name, how in self._ranked())
        done.append(f"The BICs were: {'; '.join(scores)}.")
        return " ".join([*sentences, f"We compared these models: {names}.", *done, self.verdict])

    def _write(self, path: Path, extension: str) -> None:
        if extension == ".md":
            path.write_text(methods.page(self.methods, self.record), encoding="utf-8")
        else:
            super()._write(path, extension)

    def __str__(self) -> str:
        hidden = {"held_out_r_low", "held_out_r_high", "held_out_rmse", "log_likelihood"}
        hidden |= {"parameters", "best", "fixed", "context"}
        hidden |= {"held_out_r"} if self.is_fixed else set()
        rows = [{key: row[key] for key in row if key not in hidden} for row in self.rows()]
        for row in rows:
            row |= {
                key: round(own) for key, own in row.items() if "bic" in key and math.isfinite(own)
            }
        limit = {"model": "ceiling", "r": self.ceiling.r, "rmse": self.ceiling.rmse}
        lines = [format_rows([*rows, limit]), "", self.verdict, *self._what_was_done()]
        if self.chosen:
            wins = ", ".join(f"{name} {count}" for name, count in self.chosen.items())
            lines.append(f"Chosen: {wins}.")
        return "\n".join([*lines, "", self.responses.description()])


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
    predictors: str | Iterable[str] = (),
    fixed: bool = False,
    context: str | None = None,
    nested: bool = False,
    noise: float | Iterable[float] = (),
    splits: TableSource | None = None,
    folds: int | None = None,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
    **reading: Unpack[ReadingOptions],
) -> Comparison:
    """Score several models on the same responses and splits.

    Parameters
    ----------
    scenes, responses, context, noise, splits, folds, samples, seed, workers, **reading
        As for `fit`.
    speaker : sequence of names, paths or Speakers
        For chosen words or a listener's ratings: speakers with the same words, or "ordinal". Every
        bundled model by default.
    predictors : str or iterable of str
        For ratings: each is one regression, with its formulas between semicolons.
    fixed : bool
        Only hold the speakers fixed. By default they are also refitted.
    nested : bool
        Also score the act of picking the best model, by cross-validation in each training set.

    Returns
    -------
    Comparison
        Each model's parameters and scores, in sample and held out; the `best`; the data's ceiling.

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
    is_usual = not speaker or tuple(speaker) == BUNDLED
    noises = as_noises(noise)
    contenders = [Contender.of(each, noises=noises) for each in speaker or BUNDLED]
    regressions = [[own.strip() for own in each.split(";")] for each in as_list(predictors)]
    if regressions:
        reading["task"] = reading.get("task") or "ratings"
    study = Study.load(
        scenes, responses, contenders[0].lexicon, Reading(**reading), splits, folds, seed
    )
    task = study.responses.task
    if is_usual and (fixed or task == "listener"):
        contenders = [each for each in contenders if each.speaker]
    unused = {
        "predictors": regressions and task != "ratings",
        "speaker": not is_usual and task == "ratings",
        "fixed": fixed and task != "choices",
        "context": context and (fixed or task != "choices"),
        "noise": noises and (fixed or task == "listener"),
    }
    for option in filter(unused.get, unused):
        raise InputError(f"`{option}=` has no part in this comparison of {task}. Leave it out.")

    sampling = Sampling(samples, seed, workers)
    names = distinct_names(each.name for each in contenders)
    held_fixed: dict[str, ResponseModel] = {}
    models: list[ResponseModel]
    if task == "ratings":
        sets = regressions or REGRESSIONS
        names = distinct_names("; ".join(each) for each in sets)
        models = [*study.regressions(sets, noises or WIDE_NOISES, sampling)]
    elif task == "listener":
        models = [
            study.listener(ready_speaker(each.required_speaker), sampling) for each in contenders
        ]
    elif fixed:
        models = [study.held_fixed(each, study.spoken(each, sampling)) for each in contenders]
    else:
        aspects = (name for each in contenders for name in each.aspects)
        stimuli = study.stimuli(
            aspects, (level for each in contenders for level in each.noises), *sampling
        )
        models = []
        for name, each in zip(names, contenders, strict=True):
            spoken = study.spoken(each, sampling) if each.speaker else None
            models.append(each.model(stimuli, study.responses, context, spoken))
            if spoken:
                held_fixed[name] = study.held_fixed(each, spoken)

    evaluations = {}
    chosen = Counter[str]()
    with progress.task("Fitting models", len(models)) as fitting:
        for name, model in zip(names, models, strict=True):
            evaluations[name] = evaluate(model, study.responses, study.splits)
            fitting.done += 1
    if nested:
        best = evaluate(BestOf(models, study.responses.groups, seed), study.responses, study.splits)
        chosen.update(names[int(index)] for index in best.split_parameters["choice"])
        evaluations[NESTED] = best
    inputs = {
        "scenes": scenes,
        "responses": responses,
        "splits": splits,
        "items": reading.get("items"),
    }
    speakers = zip(names, speaker or BUNDLED, strict=False) if not is_usual else ()
    inputs |= {f"speaker {name}": own for name, own in speakers if own != "ordinal"}
    options: dict[str, Any] = {
        "predictors": predictors,
        "fixed": fixed,
        "context": context,
        "nested": nested,
    }
    options |= {"noise": noises, "folds": folds, "samples": samples, "seed": seed, **reading}
    return Comparison(
        evaluations,
        {name: evaluate(model, study.responses, None) for name, model in held_fixed.items()},
        fixed,
        {
            n: own.context
            for n, own in zip(names, models, strict=True)
            if isinstance(own, SpeakerModel)
        },
        dict(chosen.most_common()),
        ceiling(study.responses),
        study.responses,
        record_of(inputs, options),
    )
