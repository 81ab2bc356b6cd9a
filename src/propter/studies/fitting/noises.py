"""Fitting the kinds of a scene's noise, each on a grid of its own."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from propter._support.arrays import Array
from propter._support.errors import InputError, choose, quoted
from propter.core.world import World
from propter.studies.fitting.model import Reach, ResponseModel, Trained
from propter.studies.responses.data import Summary

if TYPE_CHECKING:
    from propter.physics.scene import Scene

Varied = Mapping[str, float | Iterable[float]] | str | Iterable[str]
_MOST_SETTINGS = 2000


def _values(kind: str, given: Any) -> list[float]:
    listed = given.split(",") if isinstance(given, str) else given
    try:
        return sorted({*map(float, listed if isinstance(listed, Iterable) else [listed])})
    except (TypeError, ValueError):
        raise InputError(
            f"`vary=`: {quoted(given)} is no list of numbers. Write {kind}=2,4,6."
        ) from None


@dataclass(frozen=True)
class NoiseGrid:
    """Its settings are numbered from 1, and stand in for noise levels."""

    values: dict[str, list[float]]

    @classmethod
    def of(cls, given: Varied) -> "NoiseGrid":
        from propter.physics.scene import Noise

        texts = [given] if isinstance(given, str) else given
        pairs = (
            texts.items()
            if isinstance(texts, Mapping)
            else (text.partition("=")[::2] for text in texts)
        )
        values: dict[str, list[float]] = {}
        for written, own in pairs:
            kind = choose("kind of noise", written.strip(), Noise.model_fields)
            if kind in values:
                raise InputError(f"`vary=` names {kind} twice. List its values once.")
            values[kind] = _values(kind, own)
        count = math.prod(map(len, values.values()))
        if not 0 < count <= _MOST_SETTINGS:
            raise InputError(
                f"`vary=` gives {count:,} settings. Give from 1 to {_MOST_SETTINGS:,}."
            )
        return cls(values)

    @property
    def settings(self) -> list[dict[str, float]]:
        return [dict(zip(self.values, own, strict=True)) for own in product(*self.values.values())]

    @property
    def levels(self) -> tuple[float, ...]:
        return tuple(map(float, range(1, len(self.settings) + 1)))

    def require_effects(self, worlds: Sequence[Sequence[Mapping[str, float]]]) -> None:
        """Each world's aspects, by setting and then by candidate. A kind must change some."""
        shape = [len(own) for own in self.values.values()]
        tables = [
            np.array([[*row.values()] for row in own]).reshape(*shape, -1) for own in worlds if own
        ]
        for axis, kind in enumerate(self.values):
            if shape[axis] > 1 and not any(np.diff(own, axis=axis).any() for own in tables):
                raise InputError(
                    f"`vary=`: {kind} noise changes no predictor in these scenes. Leave it out."
                )

    def at_an_edge(self, parameters: Mapping[str, float]) -> list[str]:
        return [
            kind
            for kind, own in self.values.items()
            if len(own) > 1 and parameters[kind] in (own[0], own[-1]) and parameters[kind] > 0
        ]


def _with_noise(scene: "Scene", setting: Mapping[str, float]) -> "Scene":
    """`position` keeps to the axes along which the scene has any."""
    from propter.physics.scene import Noise

    keys = (scene.noise or Noise()).model_dump()
    axes = keys["position"] if any(keys["position"]) else (1, 1)
    keys |= setting
    if "position" in setting:
        keys["position"] = [setting["position"] * bool(axis) for axis in axes]
    return scene.model_copy(update={"noise": Noise(**keys)})


def under(setting: Mapping[str, float], worlds: Sequence[World]) -> list[World]:
    from propter.physics.world import SceneWorld, worlds_of

    scenes = {world.name: world.scene for world in worlds if isinstance(world, SceneWorld)}
    if len(scenes) < len({world.name for world in worlds}):
        raise InputError("`vary=` is for scenes, which alone have kinds of noise. Leave it out.")
    return [world for scene in scenes.values() for world in worlds_of(_with_noise(scene, setting))]


@dataclass(frozen=True)
class WithKinds(ResponseModel):
    """A model whose fitted `noise` is a setting's number, reported as that setting."""

    model: ResponseModel
    grid: NoiseGrid

    @property
    def steps(self) -> Mapping[str, Sequence[float]]:
        return {**self.model.steps, **self.grid.values}

    def train(self, problems: Summary) -> Trained:
        return self._by_kind(*self.model.train(problems))

    def train_on_people(self, problems: Summary, times: Array | None) -> Trained:
        return self._by_kind(*self.model.train_on_people(problems, times))

    def reaches(self, data: Summary, best: Trained) -> dict[str, Reach]:
        found = self.model.reaches(data, self.model.train(data))
        return {name: own for name, own in found.items() if name != "noise"}

    def _by_kind(self, parameters: dict[str, Array], predictions: Array) -> Trained:
        others = {name: own for name, own in parameters.items() if name != "noise"}
        chosen = (
            np.asarray(parameters.get("noise", np.ones(len(predictions)))).round().astype(int) - 1
        )
        settings = self.grid.settings
        kinds = {
            kind: np.array([each[kind] for each in settings])[chosen] for kind in self.grid.values
        }
        return Trained(kinds | others, predictions)
