"""`predict`: how a scene's outcome is distributed under noise."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any

import numpy as np

from propter._io.results import ResultList, Row, format_rows
from propter._support import defaults
from propter._support.arguments import checked
from propter._support.arrays import Array
from propter._support.errors import InputError, require_between
from propter._support.workers import Workers, run_jobs
from propter.core.aspects import stream_seed
from propter.core.measuring import BLOCK, MOST_NOISE
from propter.core.world import Draws
from propter.physics.reading import SceneSource, load_scenes, removable
from propter.physics.runs import SceneRuns

_MOST_SAMPLES = 10**7  # each is kept
_QUANTILES = {"low": 0.05, "median": 0.5, "high": 0.95}


@dataclass(frozen=True)
class Prediction:
    """One target's outcome in each sample: true or false, or a number.

    `expected_count` is the sum of the means over the scene's targets. `unfinished` is the share of
    samples in which time ran out while the outcome was still open.
    """

    scene: str
    target: str
    without: tuple[str, ...]
    expected_count: float | None
    unfinished: float
    values: Array = field(repr=False, compare=False)

    @property
    def mean(self) -> float:
        """The outcome's probability, or a number's mean over the samples that have one."""
        finite = self.values[np.isfinite(self.values)]
        return float(finite.mean()) if len(finite) else math.nan

    def row(self) -> Row:
        row: Row = {"scene": self.scene, "target": self.target, "without": " ".join(self.without)}
        finite = self.values[np.isfinite(self.values)]
        known = finite if len(finite) else np.array([math.nan])
        error = float(known.std() / math.sqrt(len(known)))
        if self.values.dtype == bool:
            row |= {"probability": self.mean, "se": error, "expected_count": self.expected_count}
        else:
            row |= {"mean": self.mean, "se": error, "sd": float(known.std())}
            row |= {name: float(np.quantile(known, share)) for name, share in _QUANTILES.items()}
            row["never"] = 1 - len(finite) / len(self.values)
        return row | {"unfinished": self.unfinished}


class Predictions(ResultList[Prediction]):
    """As a table, one row for each scene and target. Its picture shows the distributions."""

    formats = defaults.PLOTTED_FORMATS

    def rows(self) -> list[Row]:
        return [each.row() for each in self]

    def __str__(self) -> str:
        rows = self.rows()
        hidden = {"expected_count"}
        hidden |= {
            key
            for key in ("without", "never", "unfinished")
            if not any(row.get(key) for row in rows)
        }
        lines = [format_rows([{k: v for k, v in row.items() if k not in hidden} for row in rows])]
        for scene, members in groupby(self, key=lambda each: each.scene):
            first, *others = members
            if others and first.expected_count is not None:
                count = f"{first.expected_count:.2f} of {len(others) + 1}"
                lines.append(f"In scene {scene}, the expected count is {count}.")
        if "unfinished" not in hidden:
            lines.append("An unfinished sample ran out of time, and counts as it then stood.")
        return "\n".join(lines)


def _sample(job: tuple[SceneRuns, frozenset[str], Draws]) -> dict[str, tuple[Any, int]]:
    runs, removed, draws = job
    samples = runs.sample(removed, {}, draws)
    found = {}
    for target, condition in runs.layout.conditions.items():
        values = samples.value(condition)
        found[target] = values, int(np.count_nonzero(samples.is_open(condition)))
    return found


@checked
def predict(
    scenes: SceneSource,
    *,
    without: str | Iterable[str] = (),
    hypothetical: bool = False,
    noise: float | None = None,
    samples: int = defaults.SAMPLES,
    scene: str | Iterable[str] | None = None,
    seed: int = 0,
    workers: Workers = None,
) -> Predictions:
    """What will happen, what would happen, or what would have happened, under noise.

    Parameters
    ----------
    scenes, scene
        As for `load_scenes`.
    without
        Parts to leave out, wherever they appear. A body that `could` have shot takes its shot,
        and a door that `slides` does the opposite of what it did.
        With none, nothing has been seen yet, and noise applies from the start.
    hypothetical
        Ask "would it?", not knowing how chance events turn out, in place of "would it have?".
    noise
        The noise level, as for `aspects`.
    samples, seed, workers
        As for `explain`.

    Returns
    -------
    Predictions
        One `Prediction` for each scene and target.

    Examples
    --------
    >>> predict("launch", without="A")[0].mean
    0.0
    """
    require_between("`samples=`", samples, 1, _MOST_SAMPLES)
    require_between("`noise=`", noise or 0, 0, MOST_NOISE)
    loaded = load_scenes(scenes, scene)
    removals = removable(loaded, without)
    if all(set(each.targets) <= set(own) for each, own in zip(loaded, removals, strict=True)):
        raise InputError(
            "`without=` removes the target, so nothing is left to predict. Name another."
        )
    blocks = [range(samples)[start : start + BLOCK] for start in range(0, samples, BLOCK)]

    def jobs() -> Iterable[tuple[SceneRuns, frozenset[str], Draws]]:
        for each, removed in zip(loaded, removals, strict=True):
            runs = SceneRuns(each)
            level = runs.usual_noise if noise is None else noise
            draws = Draws(
                range(0), stream_seed(seed), level, hypothetical=hypothetical or not without
            )
            yield from ((runs, frozenset(removed), draws._replace(samples=own)) for own in blocks)

    results = run_jobs(_sample, jobs(), workers, "Simulating", len(loaded) * len(blocks))
    found = []
    for each, removed in zip(loaded, removals, strict=True):
        parts = list(islice(results, len(blocks)))
        targets = [target for target in each.targets if target not in removed]
        values = {name: np.concatenate([part[name][0] for part in parts]) for name in targets}
        is_counted = all(own.dtype == bool for own in values.values())
        count = sum(float(own.mean()) for own in values.values()) if is_counted else None
        for name, own in values.items():
            unfinished = sum(part[name][1] for part in parts) / samples
            found.append(Prediction(str(each.name), name, removed, count, unfinished, own))
    return Predictions(tuple(found))
