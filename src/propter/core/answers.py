"""An answer: findings ordered by pertinence, with a word for each. It holds no English."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from propter.core.candidates import Candidate
from propter.core.findings import Finding
from propter.core.outcomes import Outcome

NEAR_TIE = 0.05  # in the share of people who pick a word

Role = Literal["needed", "part", "close", "shaped", "undecided", "none"]
"""It alone made the difference; it did with others, or would have; it did only under noise; it
changed only how things went; that is not known; or it played no part."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """`words` is the chance that a person picks each word. An undecided candidate gets no word."""

    candidate: Candidate
    role: Role
    word: str | None
    words: Mapping[str, float]
    findings: Mapping[str, Finding]

    @property
    def matters(self) -> bool:
        return self.role in ("needed", "part", "close", "shaped")

    @property
    def close_words(self) -> list[str]:
        """The other words that people are about as likely to pick."""
        if self.word is None:
            return []
        least = self.words[self.word] - NEAR_TIE
        return [word for word, own in self.words.items() if own >= least and word != self.word]

    def value(self, kind: str) -> float:
        """A finding's number, or 0 where there is no such finding."""
        return self.findings[kind].value if kind in self.findings else 0.0


@dataclass(frozen=True)
class WordGrounds:
    """`truths` says how true each word is of a candidate, if the speaker was asked.

    `turns` gives, for an aspect, the word that would win were it otherwise, and `alone` the one
    that would with no rival. `is_overruled` says that the speaker's own choice misstated its part.
    """

    truths: Mapping[str, float] = field(default_factory=dict)
    turns: Mapping[str, str] = field(default_factory=dict)
    alone: str | None = None
    is_overruled: bool = False


@dataclass(frozen=True)
class Answer:
    """The most pertinent candidate comes first.

    `is_certain` is false where a network leaves open what happened, or what would have.
    `is_exhaustive` is false where there were too many removals to try them all.
    `has_events` is false for a world in which a chain of events might go unseen.
    `is_cut_short` is true where time ran out before the outcome was settled.
    `links` are the variables that chains pass through but that are no candidates, and
    `fixed_cause` is one of them that is a cause where no candidate is.
    `passed_over` is a candidate that is more pertinent than the first, but less of a cause.
    `tied` are the others that are as pertinent as the first.
    `needed_roots` are the roots without each of which the effect would have failed.
    `accounts` are findings about what happened as a whole.
    """

    outcome: Outcome
    judgements: tuple[Judgement, ...]
    links: Mapping[str, Candidate] = field(default_factory=dict)
    is_certain: bool = True
    is_exhaustive: bool = True
    has_events: bool = True
    is_cut_short: bool = False
    fixed_cause: str | None = None
    passed_over: str | None = None
    tied: tuple[str, ...] = ()
    needed_roots: tuple[str, ...] = ()
    accounts: tuple[Finding, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Judgement]:
        return {judgement.candidate.name: judgement for judgement in self.judgements}

    @property
    def main(self) -> Judgement | None:
        """What the headline names: a cause or, where the evidence leaves that open, a suspect."""
        if not self.judgements:
            return None
        first = self.judgements[0]
        is_suspect = first.role == "undecided" and not self.is_certain
        is_suspect = is_suspect and first.value("whether") != 0
        return first if first.matters or is_suspect else None

    @property
    def direct_cause(self) -> Judgement | None:
        """Who broke it: the best cause with nothing in between."""
        return next((each for each in self._decisive if each.value("direct") == 1), None)

    @property
    def distal_cause(self) -> Judgement | None:
        """Who caused it to break: the best cause that was not direct, if there is one."""
        indirect = (each for each in self._decisive if each.value("direct") != 1)
        return next(indirect, self.direct_cause)

    @property
    def _decisive(self) -> list[Judgement]:
        return [each for each in self.judgements if each.role in ("needed", "part")]

    def subject(self, name: str) -> Candidate:
        """A candidate, a link or the effect, by name."""
        if name in self.by_name:
            return self.by_name[name].candidate
        return self.links.get(name, self.outcome.about)
