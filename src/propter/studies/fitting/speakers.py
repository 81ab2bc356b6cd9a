"""A speaker as a model of forced choices."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter._support.errors import InputError
from propter.language.lexicon import Parameter
from propter.language.rsa import Reasoning
from propter.language.speaker import Speaker
from propter.studies.fitting.likelihood import is_as_good
from propter.studies.fitting.model import Reach, ResponseModel, Trained
from propter.studies.fitting.optimise import Loss, Optimiser
from propter.studies.fitting.stimuli import Stimuli
from propter.studies.responses.data import Indices, Replicates, Summary

PAPER_NOISES = tuple(level / 10 for level in range(5, 17))
WIDE_NOISES = (*(level / 10 for level in range(2, 21)), 2.5, 3.0)
MOST_GRID_POINTS = 500_000
_MOST_STARTS = 300
_LAMBDAS = (0.01, 1e6)
_LAPSE = Parameter(value=0.05, range=(1e-6, 1.0), grid=(0.05,))


def _values(parameter: Parameter, shares: Array) -> tuple[float, ...]:
    low, high = parameter.range
    return tuple((low + shares * (high - low)).round(10).tolist())


class SpeakerModel(ResponseModel):
    """The optimiser sees the logarithm of lambda, whose scale depends on the context's size.

    The `context` is the "study"'s scenes, or the speaker's "own" as it stands. `pinned` parameters
    keep the value given. A word that `is_ruled_out` of a unit is not said of it. `rival` is the
    same speaker in the other context, if that fits as well.
    """

    def __init__(
        self,
        speaker: Speaker,
        stimuli: Stimuli,
        context: str = "study",
        is_ruled_out: NDArray[np.bool_] | None = None,
        pinned: Mapping[str, float] | None = None,
    ) -> None:
        self.speaker = speaker
        self.context = context
        self.is_ruled_out = is_ruled_out
        self.pinned = pinned or {}
        self.rival: SpeakerModel | None = None
        is_only_rated = speaker.context_of == "rated" or context == "own"
        self.stimuli = stimuli.only_rated() if is_only_rated else stimuli
        self.sums = None
        if context == "own":
            self.sums = [[level[word] for word in speaker.words] for level in speaker.context]
        self.free = dict(speaker.lexicon.parameters)
        if speaker.method == "likelihood" and speaker.rule == "power":
            self.free["lapse"] = _LAPSE  # or one use of a false word would make the data impossible
        loss: Loss = "likelihood" if speaker.method == "likelihood" else "squares"
        self.optimiser = Optimiser(self._predict, loss, len(stimuli.noises))

    def _lambdas(self) -> Array:
        if self.speaker.depth == 0:
            return np.arange(1, 15, 0.5)
        if self.speaker.rule == "power":
            return np.arange(0.5, 3.1, 0.25)
        return np.geomspace(0.25, 4, 25) * (
            sum(self.sums[-1]) if self.sums else len(self.stimuli.rows)
        )

    @property
    def steps(self) -> Mapping[str, Sequence[float]]:
        steps: dict[str, Sequence[float]] = {"noise": self.stimuli.noises.tolist()}
        if self.speaker.method == "grid":
            tenths = np.arange(1, 10) / 10
            steps |= {name: each.grid or _values(each, tenths) for name, each in self.free.items()}
            steps["lambda"] = self._lambdas().tolist()
        return steps | {name: [value] for name, value in self.pinned.items()}

    def _limits(self) -> dict[str, tuple[float, float]]:
        limits = {name: each.range for name, each in self.free.items()} | {"lambda": _LAMBDAS}
        return limits | {name: (min(own), max(own)) for name, own in self.steps.items()}

    def reaches(self, data: Summary, best: Trained) -> dict[str, Reach]:
        """Refit with each parameter at each end of its range."""

        def is_open(name: str, end: float) -> bool:
            stimuli = self.stimuli.at([end]) if name == "noise" else self.stimuli
            other = SpeakerModel(
                self.speaker, stimuli, self.context, self.is_ruled_out, {name: end}
            ).train(data)
            return is_as_good(other.predictions, best.predictions, data)

        return {
            name: Reach((low, high), (is_open(name, low), is_open(name, high)))
            for name, (low, high) in self._limits().items()
            if low < high
        }

    def _grid(self) -> Array:
        axes = [self.steps[name] for name in self.free]
        axes.append(np.log(self.steps["lambda"]).tolist())
        size = math.prod(map(len, axes))
        if size > MOST_GRID_POINTS:
            raise InputError(
                f"Speaker {self.speaker.name} has a grid of {size:,} points, and the limit is "
                f"{MOST_GRID_POINTS:,}. Shorten its grids, or use `method=likelihood`."
            )
        return np.array(list(itertools.product(*axes)))

    def _starts(self) -> Array:
        """A coarse grid, or a sample of it. The speaker's own values may have seen the data."""
        axes = [_values(each, np.array([0.2, 0.5, 0.8])) for each in self.free.values()]
        if "lapse" in self.free:
            axes[-1] = (_LAPSE.value,)
        lambdas = np.log(self._lambdas())
        axes.append(tuple(np.linspace(lambdas[0], lambdas[-1], 5)))
        for place, name in enumerate([*self.free, "lambda"]):
            if name in self.pinned:
                axes[place] = (
                    math.log(self.pinned[name]) if name == "lambda" else self.pinned[name],
                )
        if math.prod(map(len, axes)) <= _MOST_STARTS:
            return np.array(list(itertools.product(*axes)))
        rng = np.random.default_rng(0)
        return np.column_stack([rng.choice(axis, _MOST_STARTS) for axis in axes])

    def _reason(self, points: Array, level: Indices) -> Reasoning:
        lexicon = self.speaker.lexicon
        stimuli = self.stimuli
        values = {name: points[:, index, None, None] for index, name in enumerate(self.free)}
        aspects = {name: stimuli.aspects[name][level] for name in lexicon.aspects}
        meanings = lexicon.meanings(aspects, values, stimuli.present, own_only=True)
        shape = (len(points), len(stimuli.rows))
        # Words are the outer axis in memory, so that sums over them are whole-array additions.
        by_word = np.array([np.broadcast_to(meaning[..., 0], shape) for meaning in meanings])
        stacked = np.moveaxis(by_word, 0, -1)
        optimality = np.exp(points[:, -1, None, None])
        return self.speaker.reason_within(stacked, optimality, None, self.sums, values.get("lapse"))

    def _predict(self, points: Array, level: Indices) -> Array:
        chances = self._reason(points, level).speakers[-1][:, : self.stimuli.rated]
        if self.is_ruled_out is None:
            return chances
        kept = (chances + 1e-300) * ~self.is_ruled_out
        return np.asarray(kept / kept.sum(axis=-1, keepdims=True))

    def train(self, problems: Summary) -> Trained:
        if self.speaker.method == "grid":
            points, level = self.optimiser.on_grid(self._grid(), problems)
        else:
            limits = self._limits()
            ranges = [*(limits[name] for name in self.free), np.log(limits["lambda"])]
            points, level = self.optimiser.continuous(self._starts(), np.array(ranges).T, problems)
        parameters = {
            "noise": self.stimuli.noises[level],
            **dict(zip(self.free, points.T, strict=False)),
            "lambda": np.exp(points[:, -1]).round(10),
        }
        return Trained(parameters, self.optimiser.predictions(points, level, problems))

    def train_on_replicates(self, replicates: Replicates) -> dict[str, Array]:
        """What the data leave open about the context is left open about the parameters."""
        own = super().train_on_replicates(replicates)
        others = self.rival.train_on_replicates(replicates) if self.rival else {}
        return {name: np.append(values, others.get(name, [])) for name, values in own.items()}

    def fitted(self, parameters: Mapping[str, float]) -> Speaker:
        """The speaker with these values, and with the context of the fit as its fixed one."""
        point = [*(parameters[name] for name in self.free), math.log(parameters["lambda"])]
        level = np.flatnonzero(self.stimuli.noises == parameters["noise"])
        update = {
            "for_models": None,
            "noise": parameters["noise"],
            "optimality": parameters["lambda"],
            "lapse": parameters.get("lapse", self.speaker.lapse),
            "parameters": {name: parameters[name] for name in self.speaker.lexicon.parameters},
        }
        reasoning = self._reason(np.array([point]), level)
        return self.speaker.model_copy(update=update).with_context(reasoning)
