"""A study: scenes, people's responses to them, and the splits on which models are scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from propter._io.files import Location
from propter._io.tables.reading import TableSource
from propter._support import progress
from propter._support.errors import InputError, choose
from propter._support.workers import Workers
from propter.causation.sources import WorldSource, load_worlds
from propter.core.aspects import CORE
from propter.core.findings import Finding
from propter.core.measuring import Aspects, Settings, measure
from propter.core.world import World
from propter.language.lexicon import Lexicon
from propter.language.speaker import Method, Speaker, load_speaker
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.noises import NoiseGrid, under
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
        candidates: dict[str, dict[str, None]] = {}
        for world in worlds:  # a scene with several targets may be asked about as a whole, too
            for name in (world.name, world.title):
                candidates.setdefault(name, {}).update(dict.fromkeys(world.candidates))
        targets: dict[str, dict[str, str]] = {}
        for world in worlds:
            targets.setdefault(world.name, {})[world.target] = world.title
        read = read_responses(responses, candidates, lexicon, reading, targets=targets)
        # Its targets are held out together.
        scenes_of = {world.title: world.name for world in worlds}
        groups = [scenes_of.get(group, group) for group in read.groups]
        names = list(dict.fromkeys(scenes_of.values()))
        return cls(worlds, read, chosen_splits(groups, names, splits, folds, seed))

    def stimuli(
        self,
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
            measured = measure(self.worlds, settings, workers)
        else:
            measured = [[] for _ in self.worlds]
            settings = Settings(names, (1.0,), samples, seed)
            with progress.task("Trying kinds of noise", len(grid.levels)) as task:
                for level, setting in zip(grid.levels, grid.settings, strict=True):
                    found = measure(under(setting, self.worlds), settings, workers)
                    for own, more in zip(measured, found, strict=True):
                        own += (replace(each, noise=level) for each in more)
                    task.done += 1
            grid.require_effects([[each.values for each in own] for own in measured])
        return Stimuli.of(_by_title(self.worlds, measured), self.responses.units)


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
