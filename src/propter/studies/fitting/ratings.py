"""Models of graded ratings: a regression on predictors, and the listener's choice of scene."""

from collections.abc import Mapping, Sequence

import numpy as np

from propter._support.arrays import Array
from propter.studies.fitting.likelihood import unidentified_columns
from propter.studies.fitting.model import ANY_NUMBER, Reach, ResponseModel, Trained
from propter.studies.fitting.optimise import Optimiser
from propter.studies.fitting.ordinal import logistic
from propter.studies.responses.data import Indices, Summary


class LinearModel(ResponseModel):
    """Least squares on predictors, each noise level x unit. The level is fitted too."""

    def __init__(self, predictors: Mapping[str, Array], noises: Array | None = None) -> None:
        self.names = ["intercept", *predictors]
        self.noises = noises
        columns = np.broadcast_arrays(1.0, *predictors.values())
        self.design = np.stack(columns, axis=-1)

    @property
    def steps(self) -> Mapping[str, Sequence[float]]:
        return {} if self.noises is None else {"noise": self.noises.tolist()}

    def reaches(self, data: Summary, best: Trained) -> dict[str, Reach]:
        levels = self.steps.get("noise", [0.0])
        level = levels.index(best.parameters["noise"][0]) if self.noises is not None else 0
        designs = self.design[:, data.sizes[0] > 0]
        unknown = unidentified_columns(designs[level])
        found = {name: ANY_NUMBER for name, own in zip(self.names, unknown, strict=True) if own}
        if len(levels) > 1 and not np.ptp(designs, axis=0).any():
            found["noise"] = Reach((min(levels), max(levels)), (True, True))
        return found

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


class ListenerModel(ResponseModel):
    """A rating is logistic(beta x the listener's preference for the second scene), scaled."""

    def __init__(self, preference: Array, scale: float) -> None:
        self.preference = preference
        self.scale = scale

    def reaches(self, data: Summary, best: Trained) -> dict[str, Reach]:
        is_silent = not np.abs(self.preference[data.sizes[0] > 0]).max() > 1e-12
        return {"beta": Reach((0.0, np.inf), (True, True))} if is_silent else {}

    def _predict(self, points: Array, level: Indices) -> Array:
        return self.scale * logistic(np.exp(points) * self.preference)[..., None]

    def train(self, problems: Summary) -> Trained:
        optimiser = Optimiser(self._predict, "squares", 1)
        starts = np.linspace(-2, 12, 29)[:, None]
        bounds = np.array([[-10.0], [20.0]])
        points, level = optimiser.continuous(starts, bounds, problems)
        return Trained({"beta": np.exp(points[:, 0])}, self._predict(points, level))
