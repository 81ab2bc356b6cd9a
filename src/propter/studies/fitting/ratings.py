"""Models of graded ratings: a regression on predictors, and the listener's choice of scene."""

from collections.abc import Mapping

import numpy as np

from propter.studies.fitting.model import Trained
from propter.studies.fitting.optimise import Optimiser
from propter.studies.fitting.ordinal import logistic
from propter.studies.responses.data import Array, Indices, Summary


class LinearModel:
    """Least squares on predictors, each noise level x unit. The level is fitted too."""

    def __init__(self, predictors: Mapping[str, Array], noises: Array | None = None) -> None:
        self.names, self.noises = ["intercept", *predictors], noises
        columns = np.broadcast_arrays(1.0, *predictors.values())
        self.design = np.stack(columns, axis=-1)

    def train(self, problems: Summary) -> Trained:
        seen, ratings = problems.sizes > 0, problems.means[..., 0]
        least, level = np.full(len(seen), np.inf), np.zeros(len(seen), np.intp)
        slopes, predictions = np.zeros((len(seen), len(self.names))), np.zeros(seen.shape)
        for index, design in enumerate(self.design):
            gram = np.einsum("pu,ui,uj->pij", seen, design, design, optimize=True)
            moments = ((ratings * seen) @ design)[..., None]
            own = (np.linalg.pinv(gram, rcond=1e-12, hermitian=True) @ moments)[..., 0]
            fitted = own @ design.T
            errors = (np.square(fitted - ratings) * seen).sum(axis=1)
            better = errors < least
            least[better], level[better] = errors[better], index
            slopes[better], predictions[better] = own[better], fitted[better]
        noise = {} if self.noises is None else {"noise": self.noises[level]}
        parameters = noise | dict(zip(self.names, slopes.T, strict=True))
        return Trained(parameters, predictions[..., None])


class ListenerModel:
    """A rating is logistic(beta x the listener's preference for the second scene), scaled."""

    def __init__(self, preference: Array, scale: float) -> None:
        self.preference, self.scale = preference, scale

    def _predict(self, points: Array, level: Indices) -> Array:
        return self.scale * logistic(np.exp(points) * self.preference)[..., None]

    def train(self, problems: Summary) -> Trained:
        optimiser = Optimiser(self._predict, "squares", 1)
        starts, bounds = np.linspace(-2, 12, 29)[:, None], np.array([[-10.0], [20.0]])
        points, level = optimiser.continuous(starts, bounds, problems)
        return Trained({"beta": np.exp(points[:, 0])}, self._predict(points, level))
