"""A study: scenes, people's responses to them, and the splits on which models are scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from propter._io.files import Location
from propter._io.tables.reading import TableSource
from propter._support.errors import InputError, choose
from propter._support.workers import Workers
from propter.causation.sources import WorldSource, load_worlds
from propter.core.aspects import CORE
from propter.core.measuring import Settings, measure
from propter.core.world import World
from propter.language.lexicon import Lexicon
from propter.language.speaker import Method, Speaker, load_speaker
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.ordinal import OrdinalModel
from propter.studies.fitting.speakers import PAPER_NOISES, WIDE_NOISES, SpeakerModel
from propter.studies.fitting.splits import Splits, chosen_splits
from propter.studies.fitting.stimuli import Stimuli
from propter.studies.responses.data import Responses
from propter.studies.responses.reading import Reading, read_responses

ORDINAL = "ordinal"
_METHODS: tuple[Method, ...] = ("grid", "likelihood")


@dataclass(frozen=True)
class Contender:
    """A model of word choice: a speaker or, with none, the ordinal regression."""

    name: str
    speaker: Speaker | None
    noises: Sequence[float]

    @classmethod
    def of(
        cls, source: Location | Speaker, method: str | None = None, noises: Sequence[float] = ()
    ) -> "Contender":
        if isinstance(source, str) and source.lower() == ORDINAL:
            return cls(ORDINAL, None, noises or PAPER_NOISES)
        speaker = load_speaker(source)
        if method:
            speaker = speaker.model_copy(update={"method": choose("method", method, _METHODS)})
        usual = PAPER_NOISES if speaker.method == "grid" else WIDE_NOISES
        return cls(
            speaker.name, speaker, noises or (usual if speaker.free_noise else [speaker.noise])
        )

    @property
    def lexicon(self) -> Lexicon:
        return (self.speaker or load_speaker("paper")).lexicon

    @property
    def aspects(self) -> Sequence[str]:
        return self.speaker.lexicon.aspects if self.speaker else CORE

    def model(self, stimuli: Stimuli, responses: Responses) -> ResponseModel:
        if list(self.lexicon.words) != responses.cells:
            raise InputError(
                f"Speaker {self.name} has other words than {', '.join(responses.cells)}. "
                "Compare only speakers with the same words, in the same order."
            )
        own = stimuli.at(self.noises)
        return SpeakerModel(self.speaker, own) if self.speaker else OrdinalModel(own, responses)


@dataclass(frozen=True)
class Study:
    worlds: list[World]
    responses: Responses
    splits: Splits | None

    @classmethod
    def load(
        cls,
        scenes: WorldSource,
        responses: TableSource,
        lexicon: Lexicon | None,
        reading: Reading,
        splits: TableSource | None = None,
        folds: int | None = None,
        seed: int = 0,
    ) -> "Study":
        worlds = load_worlds(scenes)
        candidates = {world.name: world.candidates for world in worlds}
        read = read_responses(responses, candidates, lexicon, reading)
        return cls(worlds, read, chosen_splits(read.groups, list(candidates), splits, folds, seed))

    def stimuli(
        self,
        aspects: Iterable[str],
        noises: Iterable[float],
        samples: int,
        seed: int,
        workers: Workers,
    ) -> Stimuli:
        names = tuple(dict.fromkeys(aspects)) or ("moving",)
        settings = Settings(names, np.unique([*noises]).tolist(), samples, seed)
        return Stimuli.of(measure(self.worlds, settings, workers), self.responses.units)
