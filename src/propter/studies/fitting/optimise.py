"""Grid search and bounded Gauss-Newton, for many small problems at once.

A loss is a sum over units, so one matrix product scores a whole grid on every problem.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from propter._support import progress
from propter._support.arrays import Array
from propter.studies.responses.data import Indices, Summary

Loss = Literal["squares", "likelihood"]
Predict = Callable[[Array, Indices], Array]
"""From point x parameter values, and each point's noise level, to point x unit x cell."""

_FLOOR = 1e-12
_CELLS_AT_ONCE = 100_000  # small enough to stay in the processor's cache
_LEVELS_REFINED = 3
_MOST_ITERATIONS = 60
_STEP = 1e-6


@dataclass(frozen=True)
class Optimiser:
    predict: Predict
    loss: Loss
    levels: int

    def _chunks(self, count: int, problems: Summary, copies: int = 1) -> list[slice]:
        size = max(8, _CELLS_AT_ONCE // (problems.means[0].size * copies))
        return [slice(start, start + size) for start in range(0, count, size)]

    def _terms(self, predictions: Array) -> Array:
        """With `_coefficients`, the two sides of a dot product that is the loss plus a constant."""
        flat = predictions.reshape(len(predictions), -1)
        if self.loss == "likelihood":
            return np.log(np.maximum(flat, _FLOOR))
        return np.hstack([flat, np.square(predictions).sum(axis=2)])

    def _coefficients(self, problems: Summary) -> Array:
        means, sizes = problems
        if self.loss == "likelihood":
            return np.asarray(-(means * sizes[..., None]).reshape(len(means), -1))
        seen = sizes > 0
        return np.hstack([(-2 * means * seen[..., None]).reshape(len(means), -1), seen])

    def search(self, grid: Array, problems: Summary) -> tuple[Indices, Array]:
        """Each problem's best grid point at each noise level, and its loss."""
        coefficients = self._coefficients(problems)
        best = np.zeros((len(coefficients), self.levels), np.intp)
        least = np.full(best.shape, np.inf)
        with progress.task("Searching the grid", self.levels) as task:
            for level in range(self.levels):
                for chunk in self._chunks(len(grid), problems):
                    predictions = self.predict(grid[chunk], np.array([level]))
                    losses = coefficients @ self._terms(predictions).T
                    lowest = losses.min(axis=1)
                    better = lowest < least[:, level]
                    least[better, level] = lowest[better]
                    best[better, level] = chunk.start + losses[better].argmin(axis=1)
                task.done += 1
        return best, least

    def on_grid(self, grid: Array, problems: Summary) -> tuple[Array, Indices]:
        best, losses = self.search(grid, problems)
        level = losses.argmin(axis=1)
        return grid[best[np.arange(len(best)), level]], level

    def continuous(self, starts: Array, bounds: Array, problems: Summary) -> tuple[Array, Indices]:
        """Refine the best start, then choose the noise level again, until that settles."""
        points, level = self.on_grid(starts, problems)
        todo = np.arange(len(points))
        with progress.task("Fitting"):
            for _ in range(self.levels):
                unsettled = Summary(problems.means[todo], problems.sizes[todo])
                points[todo], losses = self._refine(points[todo], level[todo], bounds, unsettled)
                if self.levels == 1:
                    break
                moved, rival, rival_losses = self._best_rival(
                    points[todo], level[todo], bounds, unsettled
                )
                better = rival_losses < losses - 1e-9
                todo = todo[better]
                points[todo] = moved[better]
                level[todo] = rival[better]
                if not len(todo):
                    break
        return points, level

    def _best_rival(
        self, points: Array, level: Indices, bounds: Array, problems: Summary
    ) -> tuple[Array, Indices, Array]:
        """Refit at the other noise levels that look best from here, and keep the best of them."""
        count = min(_LEVELS_REFINED - 1, self.levels - 1)
        rows = np.arange(len(points))
        losses = np.column_stack(
            [self._losses(points, np.array([each]), problems) for each in range(self.levels)]
        )
        losses[rows, level] = np.inf
        rivals = losses.argsort(axis=1)[:, :count].T
        refits = [self._refine(points, rival, bounds, problems) for rival in rivals]
        moved = np.array([fit[0] for fit in refits])
        losses = np.array([fit[1] for fit in refits])
        best = losses.argmin(axis=0)
        return moved[best, rows], rivals[best, rows], losses[best, rows]

    def _losses(self, points: Array, level: Indices, problems: Summary) -> Array:
        losses = np.empty(len(points))
        for chunk in self._chunks(len(points), problems):
            chunk_level = level if len(level) == 1 else level[chunk]
            terms = self._terms(self.predict(points[chunk], chunk_level))
            chunk_problems = Summary(problems.means[chunk], problems.sizes[chunk])
            losses[chunk] = np.einsum("ij,ij->i", terms, self._coefficients(chunk_problems))
        return losses

    def _slopes(
        self, points: Array, level: Indices, bounds: Array, problems: Summary
    ) -> tuple[Array, Array]:
        """The direction of descent, and the Gauss-Newton (or Fisher) curvature."""
        count, size = points.shape
        descent = np.empty((count, size))
        curvature = np.empty((count, size, size))
        for chunk in self._chunks(count, problems):
            here = points[chunk]
            sizes = problems.sizes[chunk, :, None]
            centre = self.predict(here, level[chunk])
            steps = np.where(here + _STEP > bounds[1], -_STEP, _STEP)
            derivatives = [
                (self.predict(here + steps * axis, level[chunk]) - centre) / step[:, None, None]
                for axis, step in zip(np.eye(size), steps.T, strict=True)
            ]
            jacobian = np.stack(derivatives, axis=1).reshape(len(here), size, -1)
            weights = sizes / np.maximum(centre, _FLOOR) if self.loss == "likelihood" else sizes > 0
            weighted = jacobian * np.broadcast_to(weights, centre.shape).reshape(len(here), 1, -1)
            residuals = (problems.means[chunk] - centre).reshape(len(here), -1, 1)
            descent[chunk] = (weighted @ residuals)[..., 0]
            curvature[chunk] = weighted @ jacobian.transpose(0, 2, 1)
        return descent, curvature

    def _refine(
        self, points: Array, level: Indices, bounds: Array, problems: Summary
    ) -> tuple[Array, Array]:
        losses = self._losses(points, level, problems)
        points = points.copy()
        damping = np.full(len(points), 1e-3)
        todo = np.arange(len(points))
        tolerance = 1e-4 if self.loss == "likelihood" else 1e-10
        for _ in range(_MOST_ITERATIONS):
            here = points[todo]
            unsettled = Summary(problems.means[todo], problems.sizes[todo])
            descent, curvature = self._slopes(here, level[todo], bounds, unsettled)
            held_low = (here <= bounds[0]) & (descent < 0)
            held_high = (here >= bounds[1]) & (descent > 0)
            free = ~(held_low | held_high)
            curvature *= free[:, :, None] & free[:, None, :]
            # The floor keeps still a parameter that the data say nothing about.
            diagonal = np.einsum("ijj->ij", curvature)
            floor = 1e-4 * diagonal.max(axis=1, keepdims=True) + 1e-9
            ridge = (diagonal + floor) * damping[todo, None] + 1e-6 * floor
            curvature += ridge[:, :, None] * np.eye(points.shape[1])
            move = np.linalg.solve(curvature, (descent * free)[..., None])[..., 0]
            tried = np.clip(here + move, *bounds)
            tried_losses = self._losses(tried, level[todo], unsettled)
            better = tried_losses < losses[todo]
            points[todo[better]] = tried[better]
            losses[todo[better]] = tried_losses[better]
            damping[todo] = np.where(better, damping[todo] / 5, np.maximum(damping[todo] * 10, 0.1))
            todo = todo[(move * descent).sum(axis=1) > tolerance]
            if not len(todo):
                break
        return points, losses

    def predictions(self, points: Array, level: Indices, problems: Summary) -> Array:
        chunks = self._chunks(len(points), problems)
        return np.concatenate([self.predict(points[chunk], level[chunk]) for chunk in chunks])
