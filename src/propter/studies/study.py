"""A study: scenes, people's responses to them, and the splits on which models are scored."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from propter._io.files import Location
from propter._io.results import Result
from propter._io.tables.reading import TableSource
from propter._support.errors import InputError, choose
from propter._support.workers import Workers
from propter.causation.sources import WorldSource, load_worlds
from propter.core.aspects import CORE
from propter.core.world import World
from propter.explanation.infer import word_likelihoods
from propter.explanation.speakers import ready_speaker, speaker_for
from propter.language.lexicon import Lexicon
from propter.language.soft_logic import aspects_in, formula_problems, soft_value
from propter.language.speaker import Method, Speaker, load_speaker
from propter.studies.fitting.fixed import FixedModel, Spoken, spoken_words
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.noises import NoiseGrid
from propter.studies.fitting.ordinal import OrdinalModel
from propter.studies.fitting.ratings import LinearModel, ListenerModel
from propter.studies.fitting.scores import evaluate
from propter.studies.fitting.speakers import PAPER_NOISES, WIDE_NOISES, SpeakerModel
from propter.studies.fitting.splits import Splits, chosen_splits
from propter.studies.fitting.stimuli import Stimuli, stimuli_for
from propter.studies.responses.context import Reading
from propter.studies.responses.data import Responses
from propter.studies.responses.reading import read_responses

ORDINAL = "ordinal"
_DECISIVE = 3.0  # in log-likelihood, or odds of 20 to 1
# The counterfactual simulation model of Gerstenberg et al. (2021).
RESPONSIBILITY = ("whether * difference", "how * difference", "sufficient_alone * difference")
_METHODS: tuple[Method, ...] = ("grid", "likelihood")


class Sampling(NamedTuple):
    samples: int
    seed: int
    workers: Workers


def distinct_names(names: Iterable[str]) -> list[str]:
    """
    >>> distinct_names(["paper", "mine", "paper"])
    ['paper', 'mine', 'paper (2)']
    """
    seen = Counter[str]()
    found = []
    for name in names:
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found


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

    @property
    def required_speaker(self) -> Speaker:
        if self.speaker is None:
            raise InputError(
                "The ordinal regression can only be fitted to chosen words. Pick a speaker."
            )
        return self.speaker

    def require_words(self, responses: Responses) -> None:
        if list(self.lexicon.words) != responses.cells:
            raise InputError(
                f"Speaker {self.name} has other words than {', '.join(responses.cells)}. "
                "Compare only speakers with the same words, in the same order."
            )

    def model(
        self,
        stimuli: Stimuli,
        responses: Responses,
        context: str | None = None,
        spoken: Spoken | None = None,
    ) -> ResponseModel:
        """With no `context`, it is the study's, unless the speaker's own fits clearly better.

        If nobody chose a word that `explain` rules out, as with `respond`, the model never does.
        """
        self.require_words(responses)
        stimuli = stimuli.at(self.noises)
        if self.speaker is None:
            return OrdinalModel(stimuli, responses)
        wanted = context and choose("context", context, ("study", "own"))
        ruled_out = spoken.is_ruled_out if spoken and spoken.is_ruled_out.any() else None
        if ruled_out is not None and responses.summary().means[ruled_out].any():
            ruled_out = None
        in_the_study = SpeakerModel(self.speaker, stimuli, "study", ruled_out)
        if wanted == "study" or not self.speaker.depth:
            return in_the_study
        ready = self.speaker.model_copy(update={"context": ready_speaker(self.speaker).context})
        in_its_own = SpeakerModel(ready, stimuli, "own", ruled_out)
        if wanted == "own":
            return in_its_own
        usual, own = (
            evaluate(each, responses, None).log_likelihood for each in (in_the_study, in_its_own)
        )
        if own > usual + _DECISIVE:
            return in_its_own
        in_the_study.rival = in_its_own if own > usual - _DECISIVE else None
        return in_the_study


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
        responses = responses.to_table() if isinstance(responses, Result) else responses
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
        units = self.responses.units
        return stimuli_for(self.worlds, units, aspects, noises, samples, seed, workers, grid)

    def spoken(self, contender: Contender, sampling: Sampling) -> Spoken:
        contender.require_words(self.responses)
        return spoken_words(
            self.worlds, self.responses.units, contender.required_speaker, *sampling
        )

    def held_fixed(self, contender: Contender, spoken: Spoken) -> FixedModel:
        return FixedModel(speaker_for(self.worlds, contender.required_speaker), spoken.chances)

    def listener(self, speaker: Speaker, sampling: Sampling) -> ListenerModel:
        """The speaker stays as it is, and only the link to the rating scale is fitted."""
        units = self.responses.units
        position = {world.title: index for index, world in enumerate(self.worlds)}
        asked = [
            (position[scene], unit.candidate)
            for unit in units
            for scene in (unit.scene, unit.other)
        ]
        likelihoods = word_likelihoods(speaker, self.worlds, asked, *sampling)
        heard = np.repeat([speaker.words.index(unit.word) for unit in units], 2)
        totals = np.array([speaker.imagined_total(word) for word in speaker.words])
        first, second = (likelihoods / totals)[np.arange(len(heard)), heard].reshape(-1, 2).T
        ratings = self.responses.value
        if ratings.min() < 0 or 1 < ratings.max() <= 10 or ratings.max() > 100:
            raise InputError(
                f"The listener ratings run from {ratings.min():g} to {ratings.max():g}. "
                "Rescale them to run from 0 to 1, or from 0 to 100."
            )
        return ListenerModel(second - first, scale=100 if ratings.max() > 1 else 1)

    def regressions(
        self,
        sets: Sequence[Sequence[str]],
        noises: Sequence[float],
        sampling: Sampling,
        grid: NoiseGrid | None = None,
    ) -> list[LinearModel]:
        """One for each set of predictors."""
        every = list({text: None for own in sets for text in own})
        problems = [f"`predictor=`: {own}" for text in every for own in formula_problems(text)]
        if problems:
            raise InputError(*problems)
        stimuli = self.stimuli(aspects_in(every), noises, *sampling, grid).only_rated()
        shape = (len(stimuli.noises), *stimuli.present.shape)
        values = {
            text: np.broadcast_to(soft_value(text, stimuli.aspects, stimuli.present), shape)[..., 0]
            for text in every
        }
        return [LinearModel({text: values[text] for text in own}, stimuli.noises) for own in sets]
