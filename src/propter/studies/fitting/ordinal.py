"""The paper's baseline: a cumulative logit on the aspects, with an intercept for each person."""

from collections.abc import Mapping, Sequence

import numpy as np

from propter._support import progress
from propter._support.arrays import Array
from propter._support.errors import InputError
from propter.core.aspects import CORE
from propter.studies.fitting.likelihood import unidentified_columns
from propter.studies.fitting.model import ANY_NUMBER, Reach, ResponseModel, Trained
from propter.studies.fitting.optimise import Optimiser
from propter.studies.fitting.stimuli import Stimuli
from propter.studies.responses.data import Indices, Responses, Summary

_LIMIT = 30.0  # a small training set can separate perfectly
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


def logistic(values: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _at_least(score: Array, cuts: Array) -> Array:
    """P(word k or a stronger one). Words run from strongest to weakest, so the cuts fall."""
    return logistic(score[..., None] - cuts)


def _shares(at_least: Array) -> Array:
    return np.maximum(np.diff(at_least, axis=-1, prepend=0.0, append=1.0), 1e-300)


class OrdinalModel(ResponseModel):
    """A point is the slopes, the highest cut, the gaps down to the others, and perhaps the SD.

    The noise level is chosen without the intercepts, which then join by Gauss-Hermite quadrature.
    """

    def __init__(self, stimuli: Stimuli, responses: Responses) -> None:
        if responses.task != "choices":
            raise InputError("The ordinal regression is a model of chosen words. Pick a speaker.")
        self.noises = stimuli.noises
        self.words = responses.cells
        self.features = np.stack([stimuli.aspects[n][:, : stimuli.rated, 0] for n in CORE], axis=-1)
        self.answers = None
        if responses.person is not None and (responses.people or 0) > 1:
            from scipy.sparse import csr_array

            cell = responses.unit * len(self.words) + responses.cell
            shape = (int(responses.person.max()) + 1, len(responses.units) * len(self.words))
            self.answers = csr_array((responses.weight, (responses.person, cell)), shape)

    def _cuts(self, points: Array) -> Array:
        first = len(CORE)
        steps = points[..., first : first + len(self.words) - 1]
        return np.asarray(2 * steps[..., :1] - steps.cumsum(axis=-1))

    def _predict(self, points: Array, level: Indices) -> Array:
        score = (self.features[level] * points[:, None, : len(CORE)]).sum(axis=-1)
        return _shares(_at_least(score, self._cuts(points)[:, None]))

    def _by_node(self, point: Array, features: Array) -> Array:
        score = features @ point[: len(CORE)] + point[-1] * _NODES[:, None]
        return _at_least(score, self._cuts(point))

    def _loss(
        self, point: Array, features: Array, seen: Array, times: Array
    ) -> tuple[float, Array]:
        """Minus the log likelihood of the units in `seen`, and its gradient."""
        assert self.answers is not None
        at_least = self._by_node(point, features)
        shares = _shares(at_least)
        by_person = self.answers @ (np.log(shares) * seen[:, None]).reshape(len(_NODES), -1).T
        top = by_person.max(axis=1, keepdims=True)
        joint = np.exp(by_person - top) * _NODE_WEIGHTS
        marginal = joint.sum(axis=1, keepdims=True)
        expected = (self.answers.T @ (times * joint / marginal)).T.reshape(shares.shape) * seen[
            :, None
        ]
        pull = -np.diff(expected / shares, axis=-1) * at_least * (1 - at_least)
        by_score = pull.sum(axis=-1)
        by_cut = -pull.sum(axis=(0, 1))
        by_step = -by_cut[::-1].cumsum()[::-1]
        by_step[0] *= -1
        gradient = [*by_score.sum(axis=0) @ features, *by_step, by_score.sum(axis=1) @ _NODES]
        return -float((times * (np.log(marginal) + top)).sum()), -np.array(gradient)

    @property
    def steps(self) -> Mapping[str, Sequence[float]]:
        return {"noise": self.noises.tolist()}

    def reaches(self, data: Summary, best: Trained) -> dict[str, Reach]:
        features = self.features[self.noises.tolist().index(best.parameters["noise"][0])]
        seen = features[data.sizes[0] > 0]
        is_shifting, *unknown = unidentified_columns(np.column_stack([np.ones(len(seen)), seen]))
        names = [name for name, own in zip(CORE, unknown, strict=True) if own]
        names += (name for name in best.parameters if is_shifting and name.startswith("cut_"))
        return dict.fromkeys(names, ANY_NUMBER)

    def train(self, problems: Summary) -> Trained:
        people = 0 if self.answers is None else self.answers.shape[0]
        return self.train_on_people(problems, np.ones((len(problems.sizes), people)))

    def train_on_people(self, problems: Summary, times: Array | None) -> Trained:
        gaps = len(self.words) - 2
        start = np.array([[0.0] * len(CORE) + [gaps / 2] + [1.0] * gaps])
        bounds = [(-_LIMIT, _LIMIT)] * (len(CORE) + 1) + [(1e-3, _LIMIT)] * gaps
        optimiser = Optimiser(self._predict, "likelihood", len(self.noises))
        points, level = optimiser.continuous(start, np.array(bounds).T, problems)
        spread = {}
        if self.answers is not None and times is not None:
            points = np.column_stack([points, np.full(len(points), 0.5)])
            self._add_intercepts(points, level, [*bounds, (0.0, 10.0)], problems, times)
            spread["participant_sd"] = points[:, -1]
        predictions = optimiser.predictions(points, level, problems)  # for the typical person
        cuts = {f"cut_{w}": cut for w, cut in zip(self.words, self._cuts(points).T, strict=False)}
        slopes = dict(zip(CORE, points.T, strict=False))
        return Trained({"noise": self.noises[level], **slopes, **cuts, **spread}, predictions)

    def _add_intercepts(
        self,
        points: Array,
        level: Indices,
        bounds: list[tuple[float, float]],
        problems: Summary,
        times: Array,
    ) -> None:
        from scipy.optimize import minimize

        with progress.task("Fitting participant intercepts", len(points)) as task:
            for index, sizes in enumerate(problems.sizes):
                features = self.features[level[index]]
                given = (features, (sizes > 0) * 1.0, times[index, :, None])
                points[index] = minimize(
                    self._loss, points[index], given, jac=True, bounds=bounds
                ).x
                task.done += 1
