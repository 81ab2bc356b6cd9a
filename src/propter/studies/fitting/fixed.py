"""A speaker held fixed: the words just as `explain` gives them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._support import defaults
from propter._support.arrays import Array
from propter._support.workers import Workers
from propter.core.world import World
from propter.explanation.explain import explain
from propter.explanation.speakers import ready_speaker, speaker_for
from propter.explanation.word_choice import Vocabulary
from propter.language.speaker import Speaker
from propter.studies.fitting.model import ResponseModel, Trained
from propter.studies.responses.data import Summary, Unit


class Spoken(NamedTuple):
    """Each is unit x word. `explain` rules a word out where it would be false."""

    chances: Array
    is_ruled_out: NDArray[np.bool_]


def spoken_words(
    worlds: Sequence[World],
    units: Sequence[Unit],
    speaker: Speaker,
    samples: int,
    seed: int,
    workers: Workers,
) -> Spoken:
    """Where `explain` leaves a candidate undecided, the speaker alone chooses."""
    asked = {(unit.scene, unit.candidate) for unit in units}
    scenes = {unit.scene for unit in units}
    worlds = [world for world in worlds if scenes & {world.name, world.title}]
    voice = speaker_for(worlds, ready_speaker(speaker))
    count = None if samples == defaults.SAMPLES else samples
    found: dict[tuple[str, str], list[Array]] = {}
    for each in explain(worlds, speaker=speaker, samples=count, seed=seed, workers=workers):
        if not each.causes:
            continue
        freely = Vocabulary(voice).choices_for([cause.findings for cause in each.causes])
        for cause, own in zip(each.causes, freely, strict=True):
            said = np.array([cause.words[word] for word in speaker.words]) if cause.word else own
            # A scene with several targets has their mean.
            for key in asked & {(each.scene, cause.candidate), (each.title, cause.candidate)}:
                found.setdefault(key, []).append(np.array([said, own]))
    chances, freely = np.stack([np.mean(found[unit[:2]], axis=0) for unit in units], axis=1)
    return Spoken(chances, (chances == 0) & (freely > 0))


def values_of(speaker: Speaker) -> dict[str, float]:
    own = {
        name: speaker.parameters.get(name, each.value)
        for name, each in speaker.lexicon.parameters.items()
    }
    lapse = {"lapse": speaker.lapse} if speaker.lapse else {}
    return {"noise": speaker.noise, **own, **lapse, "lambda": speaker.optimality}


class FixedModel(ResponseModel):
    def __init__(self, speaker: Speaker, predictions: Array) -> None:
        self.values = values_of(speaker)
        self.predictions = predictions

    @property
    def steps(self) -> Mapping[str, Sequence[float]]:
        return {name: [value] for name, value in self.values.items()}

    def train(self, problems: Summary) -> Trained:
        count = len(problems.sizes)
        parameters = {name: np.full(count, value) for name, value in self.values.items()}
        return Trained(parameters, np.tile(self.predictions, (count, 1, 1)))
