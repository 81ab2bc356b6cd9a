"""What `fit` returns."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from propter._io.results import Result, Row, format_rows
from propter._support import defaults
from propter._support.arrays import Array
from propter._support.errors import InputError
from propter.language.speaker import Speaker
from propter.studies.fitting.groups import fits_by_group
from propter.studies.fitting.model import Interval, ResponseModel
from propter.studies.fitting.scores import HeldOut, Score, ceiling, evaluate
from propter.studies.methods import data_sentences, fit_sentences, page
from propter.studies.responses.data import Responses
from propter.studies.study import Study

_WORST_SHOWN = 4
_MOST_GROUPS_SHOWN = 40


@dataclass(frozen=True, eq=False)
class Fit(Result):
    """`r` and `rmse` are in sample. As a table, one row for each scene and word, or rating.

    `how` says what was done, and `methods` says it all for a paper. `speaker` is the fitted
    speaker, which `write("name.yaml")` saves. `groups` has a row for each that was fitted apart.
    """

    formats = defaults.FIT_FORMATS

    model: str
    how: str
    parameters: dict[str, float]
    intervals: dict[str, Interval]
    unidentified: tuple[str, ...]
    set_parameters: tuple[str, ...]
    r: float
    rmse: float
    log_likelihood: float
    bic: float
    held_out: HeldOut | None
    ceiling: Score
    responses: Responses
    predictions: Array
    observed_intervals: Array
    groups: tuple[Row, ...]
    notes: tuple[str, ...]
    methods: str
    record: dict[str, Any]
    context: str | None = None
    speaker: Speaker | None = None

    @classmethod
    def of(
        cls,
        name: str,
        how: str,
        model: ResponseModel,
        study: Study,
        bootstrap: int,
        seed: int,
        record: dict[str, Any],
    ) -> "Fit":
        responses = study.responses
        rng = np.random.default_rng(abs(seed))
        replicates = responses.resampled(bootstrap, rng) if bootstrap else None
        fitted = evaluate(model, responses, study.splits, replicates, looks_for_doubts=True)
        bounds = np.full((2, *fitted.predictions.shape), math.nan)
        if replicates:
            means, sizes = replicates.summary
            means = np.where(sizes[..., None] > 0, means, math.nan)
            bounds = np.nanpercentile(means, [2.5, 97.5], axis=0)
        notes = [] if study.splits else ["There are too few scenes to hold any out."]
        noises = model.steps.get("noise", [0.0]) if "noise" not in fitted.unidentified else [0.0]
        if len(noises) > 1 and fitted.parameters.get("noise") in (min(noises), max(noises)):
            notes.append("The noise is at the edge of the levels tried. Try more with --noise.")
        if fitted.unidentified:
            names = ", ".join(fitted.unidentified)
            notes.append(f"These data do not identify {names}: any value fits about as well.")
        groups = (
            fits_by_group(model, responses, fitted.unidentified, bootstrap, seed)
            if responses.labels
            else ()
        )
        sentences = [
            *data_sentences(responses, record),
            *fit_sentences(how, fitted, responses, bootstrap),
        ]
        return cls(
            name,
            how,
            fitted.parameters,
            fitted.intervals,
            fitted.unidentified,
            fitted.set_parameters,
            *fitted.score,
            fitted.log_likelihood,
            fitted.bic,
            fitted.held_out,
            ceiling(responses),
            responses,
            fitted.predictions,
            bounds,
            tuple(groups),
            tuple(notes),
            " ".join(sentences),
            record | {"parameters": fitted.parameters | dict.fromkeys(fitted.unidentified)},
        )

    @property
    def is_fixed(self) -> bool:
        return len(self.set_parameters) == len(self.parameters)

    def with_speaker(self, speaker: Speaker) -> "Fit":
        description = f"Fitted to {self._amount()}; in sample, r = {self.r:.3f}."
        return replace(self, speaker=speaker.model_copy(update={"description": description}))

    def _amount(self) -> str:
        data = self.responses
        people = (
            f" from {data.people:,} {'person' if data.people == 1 else 'people'}"
            if data.people
            else ""
        )
        return f"{data.weight.sum():,.0f} responses{people} on {len(data.units)} items"

    def rows(self) -> list[Row]:
        data = self.responses
        means, sizes = data.summary()
        columns = np.stack([means, *self.observed_intervals, self.predictions], axis=-1).tolist()
        rows = []
        for unit, size, by_cell in zip(data.units, sizes, columns, strict=True):
            asked = {key: value for key, value in unit._asdict().items() if value}
            for cell, (mean, low, high, predicted) in zip(data.cells, by_cell, strict=True):
                row: Row = dict(asked)
                if data.task == "choices":
                    row["word"] = cell
                row |= {"n": int(size), "people": mean, "people_low": low, "people_high": high}
                row |= {"model": predicted, "residual": mean - predicted}
                rows.append(row)
        return rows

    def document(self) -> Any:
        held = self.held_out
        data = self.responses
        scores = ("r", "rmse", "r_range", "rmse_range", "splits")
        return {
            "model": self.model,
            "task": data.task,
            "fixed": self.is_fixed,
            "context": self.context,
            "parameters": self.parameters,
            "intervals": self.intervals,
            "unidentified": self.unidentified,
            "log_likelihood": self.log_likelihood,
            "bic": self.bic,
            "r": self.r,
            "rmse": self.rmse,
            "held_out": {key: getattr(held, key, None) for key in scores},
            "ceiling": self.ceiling._asdict(),
            "responses": int(data.weight.sum()),
            "people": data.people,
            "dropped": {"rows": data.account.rows, "people": data.account.people},
            "read": data.account.document(),
            "groups": self.groups,
            "methods": self.methods,
            "record": self.record,
            "notes": self.notes,
            "residuals": self.rows(),
        }

    def _write(self, path: Path, extension: str) -> None:
        if extension == ".md":
            path.write_text(page(self.methods, self.record), encoding="utf-8")
        elif extension not in (".yaml", ".yml"):
            super()._write(path, extension)
        elif self.speaker:
            self.speaker.dump(path)
        else:
            raise InputError(
                "Only a refitted speaker saves as YAML. Save this fit as JSON or as a table."
            )

    def __str__(self) -> str:
        parameters = []
        for name, value in self.parameters.items():
            row: Row = {"parameter": name, "value": value}
            if name in self.unidentified:
                row |= {"value": None, "note": "not identified"}
            elif name in self.intervals:
                row["95% low"], row["95% high"] = self.intervals[name]
            elif name in self.set_parameters:
                row["note"] = "set"
            parameters.append(row)
        order = ("parameter", "value", "95% low", "95% high", "note")
        keys = [key for key in order if any(key in row for row in parameters)]
        parameters = [
            {key: row.get(key, "" if key == "note" else None) for key in keys} for row in parameters
        ]
        scores: list[Row] = [
            {
                "score": "held fixed" if self.is_fixed else "in sample",
                "r": self.r,
                "rmse": self.rmse,
            }
        ]
        lines = [f"Log-likelihood {self.log_likelihood:,.1f}; BIC {self.bic:,.1f}."]
        held = self.held_out
        if held and not self.is_fixed:
            scores.append({"score": "held out", "r": held.r, "rmse": held.rmse})
            low, high = held.r_range
            lines.append(f"Held out: medians over {held.splits}; r {low:.3f} to {high:.3f} in 90%.")
        scores.append({"score": "ceiling", **self.ceiling._asdict()})
        errors = np.square(self.predictions - self.responses.summary().means).sum(axis=1)
        worst = [
            f"{self.responses.groups[index]} ({errors[index] / errors.sum():.0%})"
            for index in (-errors).argsort()[:_WORST_SHOWN]
            if errors[index] > 0
        ]
        if worst:
            lines.append(f"Most of the squared error: {', '.join(worst)}.")
        heading = (
            f"Model {self.model}, {'scored on' if self.is_fixed else 'fitted to'} "
            f"{self._amount()}.\n{self.how}"
        )
        footer = "\n".join([*lines, *self.notes])
        tables = [parameters, scores, *filter(None, [list(self.groups[:_MOST_GROUPS_SHOWN])])]
        if len(self.groups) > _MOST_GROUPS_SHOWN:
            footer = f"--json has all {len(self.groups):,} groups.\n{footer}"
        return "\n\n".join(
            [heading, self.responses.description(), *map(format_rows, tables), footer]
        )
