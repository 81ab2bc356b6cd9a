"""The aspects of the things that people were asked about, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from propter._support.arrays import Array
from propter.core.measuring import Aspects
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
