"""Models of graded ratings: a regression on predictors, and the listener's choice of scene."""

from collections.abc import Mapping

import numpy as np

from propter._support.arrays import Array
from propter.studies.fitting.model import Trained
from propter.studies.fitting.optimise import Optimiser
from propter.studies.fitting.ordinal import logistic
from propter.studies.responses.data import Indices, Summary


class LinearModel:
    """Least squares on predictors, each noise level x unit. The level is fitted too."""

    def __init__(self, predictors: Mapping[str, Array], noises: Array | None = None) -> None:
        self.names = ["intercept", *predictors]
        self.noises = noises
        columns = np.broadcast_arrays(1.0, *predictors.values())
        self.design = np.stack(columns, axis=-1)

    def train(self, problems: Summary) -> Trained:
        seen = problems.sizes > 0
        ratings = problems.means[..., 0]
        least = np.full(len(seen), np.inf)
        level = np.zeros(len(seen), np.intp)
        slopes = np.zeros((len(seen), len(self.names)))
        predictions = np.zeros(seen.shape)
        for index, design in enumerate(self.design):
            gram = np.einsum("pu,ui,uj->pij", seen, design, design, optimize=True)
            moments = ((ratings * seen) @ design)[..., None]
            solved = (np.linalg.pinv(gram, rcond=1e-12, hermitian=True) @ moments)[..., 0]
            fitted = solved @ design.T
            errors = (np.square(fitted - ratings) * seen).sum(axis=1)
            better = errors < least
            least[better] = errors[better]
            level[better] = index
            slopes[better] = solved[better]
            predictions[better] = fitted[better]
        noise = {} if self.noises is None else {"noise": self.noises[level]}
        parameters = noise | dict(zip(self.names, slopes.T, strict=True))
        return Trained(parameters, predictions[..., None])


class ListenerModel:
    """A rating is logistic(beta x the listener's preference for the second scene), scaled."""

    def __init__(self, preference: Array, scale: float) -> None:
        self.preference = preference
        self.scale = scale

    def _predict(self, points: Array, level: Indices) -> Array:
        return self.scale * logistic(np.exp(points) * self.preference)[..., None]

    def train(self, problems: Summary) -> Trained:
        optimiser = Optimiser(self._predict, "squares", 1)
        starts = np.linspace(-2, 12, 29)[:, None]
        bounds = np.array([[-10.0], [20.0]])
        points, level = optimiser.continuous(starts, bounds, problems)
        return Trained({"beta": np.exp(points[:, 0])}, self._predict(points, level))
