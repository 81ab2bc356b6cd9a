"""Why a word won: how true each word is, and what would have made another win."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from propter._support.arrays import Array
from propter.core.answers import Answer, Judgement, WordGrounds
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE
from propter.explanation.from_models import role_of
from propter.explanation.word_choice import Vocabulary

# These aspects say what kind of case it is, and are no features of the candidate.
_OF_THE_CASE = ("happened", "numeric", "targets", "wanted")
_OF_BODIES = ("moving", "impact", "contact", "tendency", "concordance")


def is_telling(aspect: str, answer: Answer) -> bool:
    return aspect not in _OF_THE_CASE and (answer.has_events or aspect not in _OF_BODIES)


@dataclass(frozen=True)
class WordInquiry:
    """Asks the speaker again, with one thing otherwise at a time."""

    answer: Answer
    vocabulary: Vocabulary
    is_of_a_model: bool

    @cached_property
    def _considered(self) -> dict[str, Judgement]:
        """In a model, the speaker weighs only the causes."""
        every = self.answer.by_name.items()
        return {name: own for name, own in every if own.matters or not self.is_of_a_model}

    @cached_property
    def _aspects(self) -> dict[str, Array]:
        return {
            aspect: np.nan_to_num([own.value(aspect) for own in self._considered.values()])
            for aspect in self.vocabulary.speaker.lexicon.aspects
        }

    def grounds(self, name: str) -> WordGrounds:
        judgement = self.answer.by_name[name]
        if name not in self._considered or judgement.word is None:
            return WordGrounds()
        place = list(self._considered).index(name)
        flipped = [aspect for aspect in self._aspects if is_telling(aspect, self.answer)]
        # A row for things as they are, one for each aspect flipped, and one with no rival.
        rows = {key: np.tile(own, (len(flipped) + 2, 1)) for key, own in self._aspects.items()}
        for row, aspect in enumerate(flipped, 1):
            rows[aspect][row, place] = rows[aspect][row, place] < DECISIVE
            rows[aspect][-1, np.arange(len(self._considered)) != place] = 0
        meanings = self.vocabulary.speaker.meanings_of(rows, len(self._considered))
        meanings = np.broadcast_to(meanings, (len(flipped) + 2, *meanings.shape[-2:]))[:, place]
        actual, *turned, alone = (
            self._said(chances, judgement, {key: own[row, place] for key, own in rows.items()})
            for row, chances in enumerate(self.vocabulary.choices(meanings))
        )
        truths = dict(zip(self.vocabulary.words, meanings[0].tolist(), strict=True))
        if actual != judgement.word:
            return WordGrounds(truths, is_overruled=True)
        turns = {aspect: own for aspect, own in zip(flipped, turned, strict=True) if own != actual}
        return WordGrounds(truths, turns, alone if alone != actual else None)

    def _said(self, chances: Array, judgement: Judgement, aspects: Mapping[str, float]) -> str:
        if self.is_of_a_model:
            findings = {**judgement.findings}
            findings |= {kind: Finding(kind, value) for kind, value in aspects.items()}
            role = role_of(findings)
            chances = self.vocabulary.among_the_true(
                chances, role, findings, judgement.candidate.is_event
            )
        return self.vocabulary.words[int(chances.argmax())]
