"""Choosing among models as part of training, so that held-out scores include the choice."""

from collections.abc import Sequence

import numpy as np

from propter._support import progress
from propter.studies.fitting.model import ResponseModel, Trained
from propter.studies.fitting.splits import group_numbers
from propter.studies.responses.data import Summary

_INNER_FOLDS = 5


class BestOf(ResponseModel):
    """For each problem, the model with the least squared error in an inner cross-validation.

    Its one parameter, `choice`, is that model's place in the list.
    """

    def __init__(self, models: Sequence[ResponseModel], groups: Sequence[str], seed: int) -> None:
        self.models = models
        self.group = group_numbers(groups)[1]
        self.seed = seed

    def _folds(self, problems: Summary) -> np.ndarray:
        """Problem x unit: each visible unit's inner fold, and -1 for a hidden one."""
        rng = np.random.default_rng(abs(self.seed))
        folds = np.full(problems.sizes.shape, -1)
        for unit_folds, seen in zip(folds, problems.sizes > 0, strict=True):
            visible, position = np.unique(self.group[seen], return_inverse=True)
            unit_folds[seen] = rng.permutation(len(visible))[position] % _INNER_FOLDS
        return folds

    def train(self, problems: Summary) -> Trained:
        held = self._folds(problems) == np.arange(_INNER_FOLDS)[:, None, None]
        seen = np.concatenate([np.ones_like(held[:1]), ~held])  # the problem itself comes first
        means = problems.means * seen[..., None]
        sizes = problems.sizes * seen
        batch = Summary(means.reshape(-1, *means.shape[2:]), sizes.reshape(-1, sizes.shape[2]))
        errors = []
        predictions = []
        with progress.task("Choosing among models", len(self.models)) as task:
            for model in self.models:
                outer, *inner = model.train(batch).predictions.reshape(means.shape)
                squares = np.square(inner - problems.means).sum(axis=3)
                errors.append((squares * held).sum(axis=(0, 2)))
                predictions.append(outer)
                task.done += 1
        choice = np.argmin(errors, axis=0)
        chosen = np.array(predictions)[choice, np.arange(len(choice))]
        return Trained({"choice": choice.astype(float)}, chosen)
