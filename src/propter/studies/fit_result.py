"""What `fit` returns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from propter._io.results import Result, Row, format_rows
from propter._support import defaults
from propter._support.arrays import Array
from propter._support.errors import InputError
from propter.language.speaker import Speaker
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.scores import HeldOut, Interval, Score, ceiling, evaluate
from propter.studies.fitting.splits import Splits
from propter.studies.responses.data import Responses

_WORST_SHOWN = 4


@dataclass(frozen=True, eq=False)
class Fit(Result):
    """`r` and `rmse` are in sample. As a table, one row for each scene and word, or rating.

    `speaker` is the fitted speaker, which `write("name.yaml")` saves.
    """

    formats = defaults.FIT_FORMATS

    model: str
    parameters: dict[str, float]
    intervals: dict[str, Interval]
    r: float
    rmse: float
    held_out: HeldOut | None
    ceiling: Score
    responses: Responses
    predictions: Array
    observed_intervals: Array
    notes: tuple[str, ...]
    speaker: Speaker | None = None

    @classmethod
    def of(
        cls,
        name: str,
        model: ResponseModel,
        responses: Responses,
        splits: Splits | None,
        bootstrap: int,
        seed: int,
        noises: Sequence[float] = (),
    ) -> "Fit":
        rng = np.random.default_rng(abs(seed))
        replicates = responses.resampled(bootstrap, rng) if bootstrap else None
        fitted = evaluate(model, responses, splits, replicates)
        bounds = np.full((2, *fitted.predictions.shape), math.nan)
        if replicates:
            means = np.where(replicates.sizes[..., None] > 0, replicates.means, math.nan)
            bounds = np.nanpercentile(means, [2.5, 97.5], axis=0)
        notes = [] if splits else ["There are too few scenes to hold any out."]
        if len(noises) > 1 and fitted.parameters.get("noise") in (min(noises), max(noises)):
            notes.append("The noise is at the edge of the levels tried. Try more with --noise.")
        return cls(
            name,
            fitted.parameters,
            fitted.intervals,
            *fitted.score,
            fitted.held_out,
            ceiling(responses),
            responses,
            fitted.predictions,
            bounds,
            tuple(notes),
        )

    def with_speaker(self, speaker: Speaker) -> "Fit":
        description = f"Fitted to {self._amount()}; in sample, r = {self.r:.3f}."
        return replace(self, speaker=speaker.model_copy(update={"description": description}))

    def _amount(self) -> str:
        data = self.responses
        people = f" from {data.people} people" if data.people else ""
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
            "parameters": self.parameters,
            "intervals": self.intervals,
            "r": self.r,
            "rmse": self.rmse,
            "held_out": {key: getattr(held, key, None) for key in scores},
            "ceiling": self.ceiling._asdict(),
            "responses": int(data.weight.sum()),
            "people": data.people,
            "dropped": {"rows": data.exclusions.rows, "people": data.exclusions.people},
            "notes": self.notes,
            "residuals": self.rows(),
        }

    def _write(self, path: Path, extension: str) -> None:
        if extension not in (".yaml", ".yml"):
            super()._write(path, extension)
        elif self.speaker:
            self.speaker.dump(path)
        else:
            raise InputError("Only a speaker saves as YAML. Save this fit as JSON or as a table.")

    def __str__(self) -> str:
        parameters = []
        for name, value in self.parameters.items():
            row: Row = {"parameter": name, "value": value}
            if name in self.intervals:
                row["95% low"], row["95% high"] = self.intervals[name]
            parameters.append(row)
        scores: list[Row] = [{"score": "in sample", "r": self.r, "rmse": self.rmse}]
        lines = []
        held = self.held_out
        if held:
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
        heading = f"Model {self.model}, fitted to {self._amount()}. {self.responses.exclusions}"
        footer = "\n".join([*lines, *self.notes])
        return "\n\n".join([heading, format_rows(parameters), format_rows(scores), footer])
