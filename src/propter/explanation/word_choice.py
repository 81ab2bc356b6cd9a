"""A speaker's choice of word, among those that are true of a candidate."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from propter._support.arrays import Array
from propter.core.answers import Role
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE
from propter.language.speaker import Speaker


class Vocabulary:
    """A lexicon does not say what its words are for, so the speaker is asked."""

    def __init__(self, speaker: Speaker) -> None:
        self.speaker = speaker
        self.words = speaker.words

    def choices(self, meanings: Array) -> Array:
        """Candidate x word."""
        return self.speaker.reason(meanings).speakers[-1]

    def choices_for(self, findings: Sequence[Mapping[str, Finding]]) -> Array:
        """As `choices`. An undecided aspect counts as absent, which can only weaken a word."""
        aspects = {
            name: np.nan_to_num([own[name].value for own in findings])
            for name in self.speaker.lexicon.aspects
        }
        return self.choices(self.speaker.meanings_of(aspects, len(findings)))

    def _choice_with(self, *holding: str) -> Array:
        names = self.speaker.lexicon.aspects
        aspects = {name: np.array([float(name in holding)]) for name in names}
        return np.asarray(self.choices(self.speaker.meanings_of(aspects, 1))[0])

    @cached_property
    def idle(self) -> int:
        """The word for what has no aspect at all: "made no difference"."""
        return int(self._choice_with().argmax())

    @cached_property
    def shaping(self) -> int:
        """The word for what changes only how things go: "affected"."""
        chances = self._choice_with("how", "impact", "moving", "direct", "happened").copy()
        chances[self.idle] = -1
        return int(chances.argmax())

    def among_the_true(
        self, chances: Array, role: Role, findings: Mapping[str, Finding], is_event: bool = False
    ) -> Array:
        """A speaker gives a false word some chance, and a weak one too. An explanation must not.

        What is no part of a cause made no difference. What was needed did more than affect, and
        what was neither needed nor enough did no more. A part may be said to have made none only
        if it did not act in time, nothing hung on it, and a better cause stands beside it.
        """

        def value(kind: str, otherwise: float) -> float:
            return findings[kind].value if kind in findings else otherwise

        allowed = np.zeros(len(chances), bool)
        if role == "none":
            allowed[self.idle] = True
        else:
            allowed[:] = role == "needed" or value("sufficient", 0) == 1
            allowed[self.shaping] = role != "needed" or len(chances) == 2
            has_acted = (is_event or value("how", 0)) and not value("late", 0)
            is_spare = not (has_acted or value("whether", 0) or value("but_for", 0))
            allowed[self.idle] = is_spare and value("prominence", 1) < DECISIVE
        kept = chances * allowed
        return np.asarray(kept / kept.sum() if kept.any() else allowed / allowed.sum())

    def pick(self, chances: Sequence[float]) -> tuple[str, dict[str, float]]:
        words = dict(zip(self.words, chances, strict=True))
        return max(words, key=words.__getitem__), words
