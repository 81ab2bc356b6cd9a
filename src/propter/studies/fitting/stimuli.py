"""The aspects of the things that people were asked about, as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from propter._support import progress
from propter._support.arrays import Array
from propter._support.workers import Workers
from propter.core.findings import Finding
from propter.core.measuring import Aspects, Settings, measure
from propter.core.world import World
from propter.studies.fitting.noises import NoiseGrid, under
from propter.studies.responses.data import Unit


@dataclass(frozen=True)
class Stimuli:
    """`aspects[name]` is noise level x row x candidate, and a row's own candidate comes first.

    The rows are the rated units, then one for each scene that nobody rated, which a speaker's
    context may include. `present` is 0 where a scene has fewer candidates than others.
    """

    rows: list[Unit]
    rated: int
    noises: Array
    aspects: dict[str, Array]
    present: Array

    @classmethod
    def of(cls, measured: Sequence[Sequence[Aspects]], units: Sequence[Unit]) -> "Stimuli":
        by_scene = {records[0].scene: records for records in measured if records}
        first = next(iter(by_scene.values()))
        noises = list(dict.fromkeys(each.noise for each in first))
        names = list(first[0].values)
        usual = {unit.candidate for unit in units}
        rated = {unit.scene for unit in units}
        rows = list(units)
        for scene, records in by_scene.items():
            if scene not in rated:
                named = [each.candidate for each in records if each.candidate in usual]
                rows.append(Unit(scene, named[0] if named else records[0].candidate))

        width = max(map(len, by_scene.values())) // len(noises)
        values = np.zeros((len(names), len(noises), len(rows), width))
        present = np.zeros((len(rows), width))
        for row, unit in enumerate(rows):
            ordered = sorted(
                by_scene[unit.scene], key=lambda each: each.candidate != unit.candidate
            )
            ordered.sort(key=lambda each: noises.index(each.noise))
            table = np.array([list(each.values.values()) for each in ordered], float)
            count = len(ordered) // len(noises)
            values[:, :, row, :count] = table.reshape(len(noises), count, -1).transpose(2, 0, 1)
            present[row, :count] = 1
        return cls(
            rows, len(units), np.array(noises), dict(zip(names, values, strict=True)), present
        )

    def at(self, noises: Sequence[float]) -> "Stimuli":
        levels = [self.noises.tolist().index(noise) for noise in noises]
        aspects = {name: values[levels] for name, values in self.aspects.items()}
        return Stimuli(self.rows, self.rated, self.noises[levels], aspects, self.present)

    def only_rated(self) -> "Stimuli":
        count = self.rated
        aspects = {name: values[:, :count] for name, values in self.aspects.items()}
        return Stimuli(self.rows[:count], count, self.noises, aspects, self.present[:count])


def stimuli_for(
    worlds: Sequence[World],
    units: Sequence[Unit],
    aspects: Iterable[str],
    noises: Iterable[float],
    samples: int,
    seed: int,
    workers: Workers,
    grid: NoiseGrid | None = None,
) -> Stimuli:
    """A `grid`'s settings take the place of the noise levels."""
    names = tuple(dict.fromkeys(aspects)) or ("moving",)
    if grid is None:
        settings = Settings(names, np.unique([*noises]).tolist(), samples, seed)
        measured = measure(worlds, settings, workers)
    else:
        measured = [[] for _ in worlds]
        settings = Settings(names, (1.0,), samples, seed)
        with progress.task("Trying kinds of noise", len(grid.levels)) as task:
            for level, setting in zip(grid.levels, grid.settings, strict=True):
                found = measure(under(setting, worlds), settings, workers)
                for own, more in zip(measured, found, strict=True):
                    own += (replace(each, noise=level) for each in more)
                task.done += 1
        grid.require_effects([[each.values for each in own] for own in measured])
    return Stimuli.of(_by_title(worlds, measured), units)


def _by_title(worlds: Sequence[World], measured: Sequence[list[Aspects]]) -> list[list[Aspects]]:
    """Each world's aspects under its title and, for a scene with several targets, their means."""
    titled = []
    pooled: dict[str, dict[tuple[float, str], list[Aspects]]] = {}
    for world, own in zip(worlds, measured, strict=True):
        is_one_of_several = world.title != world.name
        titled.append(
            [replace(each, scene=world.title) for each in own] if is_one_of_several else own
        )
        for each in own if is_one_of_several else ():
            pooled.setdefault(world.name, {}).setdefault((each.noise, each.candidate), []).append(
                each
            )
    return titled + [list(map(_mean, groups.values())) for groups in pooled.values()]


def _mean(targets: Sequence[Aspects]) -> Aspects:
    findings = {
        name: Finding(name, fmean(each.findings[name].value for each in targets), "sampled")
        for name in targets[0].findings
    }
    return replace(targets[0], findings=findings)
