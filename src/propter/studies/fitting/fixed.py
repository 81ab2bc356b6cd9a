"""A speaker held fixed: the words just as `explain` gives them."""

from collections.abc import Mapping, Sequence

import numpy as np

from propter._support import defaults
from propter._support.arrays import Array
from propter._support.workers import Workers
from propter.core.world import World
from propter.explanation.explain import explain
from propter.explanation.speakers import ready_speaker, speaker_for
from propter.language.speaker import Speaker
from propter.studies.fitting.model import ResponseModel, Trained
from propter.studies.responses.data import Summary, Unit


def spoken_words(
    worlds: Sequence[World],
    units: Sequence[Unit],
    speaker: Speaker,
    samples: int,
    seed: int,
    workers: Workers,
) -> Array:
    """Unit x word. Where `explain` leaves a candidate undecided, the speaker alone chooses."""
    asked = {unit.scene for unit in units}
    worlds = [world for world in worlds if asked & {world.name, world.title}]
    voice = speaker_for(worlds, ready_speaker(speaker))
    count = None if samples == defaults.SAMPLES else samples
    found: dict[tuple[str, str], list[list[float]]] = {}
    for each in explain(worlds, speaker=speaker, samples=count, seed=seed, workers=workers):
        for place, cause in enumerate(each.causes):
            words = [cause.words[word] for word in speaker.words]
            if cause.word is None and any(unit.candidate == cause.candidate for unit in units):
                meanings = voice.meanings([own.aspects for own in each.causes])
                words = voice.reason(meanings).speakers[-1][place].tolist()
            for name in {each.scene, each.title}:  # a scene with several targets has their mean
                found.setdefault((name, cause.candidate), []).append(words)
    return np.array([np.mean(found[unit.scene, unit.candidate], axis=0) for unit in units])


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
