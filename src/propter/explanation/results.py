"""What `explain` returns."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from propter._io.results import ResultList, Row, views
from propter._support.defaults import EXPLANATION_FORMATS
from propter.core.answers import Answer, Judgement, Role
from propter.core.findings import Finding
from propter.core.measuring import Aspects
from propter.core.world import World
from propter.language.english import summary
from propter.language.english.effects import Effect, effect_of
from propter.language.english.reasons import reasons_for
from propter.language.english.sentences import Words, headline, name_of, sentence_for
from propter.language.speaker import Speaker


@dataclass(frozen=True)
class Cause:
    """One candidate, with its sentence and a sentence for each reason.

    `words` gives the probability that a person picks each word, and `word` is the likeliest.
    `said` holds the same under the names that fit the outcome, such as "prevented" in a miss.
    Where the candidate's part is undecided, they are NaN and None.
    """

    said: dict[str, float]
    aspects: Aspects
    judgement: Judgement = field(repr=False)
    answer: Answer = field(repr=False, compare=False)
    effect: Effect = field(repr=False)
    lexicon: Words = field(repr=False, compare=False)

    @cached_property
    def sentence(self) -> str:
        return sentence_for(self.answer, self.judgement, self.effect, self.lexicon)

    @cached_property
    def reasons(self) -> tuple[str, ...]:
        return tuple(reasons_for(self.answer, self.judgement, self.effect).values())

    @property
    def candidate(self) -> str:
        return self.judgement.candidate.name

    @property
    def word(self) -> str | None:
        return self.judgement.word

    @property
    def words(self) -> dict[str, float]:
        return dict(self.judgement.words)

    @property
    def verb(self) -> str | None:
        """`word`, under the name that fits the outcome."""
        return self.word and max(self.said, key=self.said.__getitem__)

    @property
    def role(self) -> Role:
        return self.judgement.role

    @property
    def matters(self) -> bool:
        """It is known to have decided or shaped the outcome."""
        return self.judgement.matters

    @property
    def findings(self) -> dict[str, Finding]:
        return dict(self.judgement.findings)

    @property
    def is_cause(self) -> bool | None:
        """It is part of an actual cause, as `check` says. None is undecided."""
        return self.judgement.findings["cause"].verdict

    @property
    def chain(self) -> tuple[str, ...]:
        """In a causal model, the variables from it to the effect. Empty if it is no cause."""
        finding = self.judgement.findings.get("chain")
        return finding.names if finding else ()

    @property
    def pertinence(self) -> float | None:
        """The default measure's score, where candidates had to be ranked by it."""
        finding = self.judgement.findings.get("pertinence")
        return finding.value if finding else None

    def about_its_variable(self) -> Row:
        candidate = self.judgement.candidate
        if candidate.is_thing:
            return {"is_cause": self.is_cause}
        return {
            "is_cause": self.is_cause,
            "value": candidate.value,
            "observed": candidate.belief is None,
            "probability": 1.0 if candidate.belief is None else candidate.belief,
        }

    def document(self) -> dict[str, Any]:
        keys = (
            "candidate",
            "sentence",
            "word",
            "words",
            "reasons",
            "role",
            "matters",
            "pertinence",
        )
        entry = {key: getattr(self, key) for key in keys} | self.about_its_variable()
        if not self.judgement.candidate.is_thing:
            entry["chain"] = self.chain
        entry |= {"verb": self.verb, "close_words": self.judgement.close_words}
        entry["aspects"] = self.aspects.values
        entry["findings"] = [finding.document() for finding in self.judgement.findings.values()]
        return entry

    def __str__(self) -> str:
        lines = [self.sentence, *self.reasons, summary.word_choice(self.said) if self.word else ""]
        return "\n  ".join(filter(None, lines))


@dataclass(frozen=True)
class Explanation:
    """One world's candidates, most pertinent first. `sentence` is the answer to "why?".

    `why_not` says how the candidate that the user `named` stands to that answer.
    """

    scene: str
    outcome: bool
    sentence: str
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    named: str | None
    why_not: str | None
    in_full: bool = field(repr=False)
    words: Words = field(repr=False)
    answer: Answer = field(repr=False)
    world: World = field(repr=False, compare=False)
    explain_next: Callable[[str], "Explanation"] = field(repr=False, compare=False)

    @classmethod
    def of(
        cls,
        world: World,
        answer: Answer,
        measured: Sequence[Aspects],
        words: Words,
        named: str | None,
        in_full: bool,
        explain_next: Callable[[str], "Explanation"],
    ) -> Self:
        effect = effect_of(answer.outcome)
        aspects = {each.candidate: each for each in measured}
        names = {word: name_of(word, answer.outcome.happened, words) for word in words}
        causes = (
            Cause(
                {names[word]: share for word, share in judgement.words.items()},
                aspects[judgement.candidate.name],
                judgement,
                answer,
                effect,
                words,
            )
            for judgement in answer.judgements
        )
        return cls(
            world.name,
            answer.outcome.happened,
            headline(answer, effect, words),
            tuple(causes),
            tuple(summary.notes_on(answer)),
            named,
            summary.why_not(answer, named) if named else None,
            in_full,
            words,
            answer,
            world,
            explain_next,
        )

    def why(self, name: str) -> "Explanation":
        """Why that, in turn: the explanation of a variable's being as it was."""
        return self.explain_next(name)

    @property
    def title(self) -> str:
        return self.world.title

    @property
    def lexical(self) -> str | None:
        """The candidate that answers "who broke it?"."""
        cause = self.answer.direct_cause
        return cause.candidate.name if cause else None

    @property
    def periphrastic(self) -> str | None:
        """The candidate that answers "who caused it to break?"."""
        cause = self.answer.distal_cause
        return cause.candidate.name if cause else None

    def document(self) -> dict[str, Any]:
        heading: dict[str, Any] = {
            "scene": self.scene,
            "outcome": self.outcome,
            "sentence": self.sentence,
        }
        heading["target"] = self.world.target
        heading |= {"lexical": self.lexical, "periphrastic": self.periphrastic}
        heading["tied"] = self.answer.tied
        if self.answer.accounts:
            heading["accounts"] = [finding.document() for finding in self.answer.accounts]
        causes = [cause.document() for cause in self.causes]
        return heading | {"causes": causes, "why_not": self.why_not, "notes": self.notes}

    def __str__(self) -> str:
        if not (self.in_full or self.named):
            brief = summary.in_brief(self.answer, effect_of(self.answer.outcome), self.words)
            return "\n".join([brief, *self.notes])
        shown = [cause for cause in self.causes if self.in_full or cause.candidate == self.named]
        leads = shown and shown[0].sentence == self.sentence
        blocks = list(map(str, shown)) if leads else [self.sentence, *map(str, shown)]
        blocks[1:1] = [self.why_not] if self.why_not else []
        return "\n".join([*blocks, *self.notes])


@dataclass(frozen=True)
class Explanations(ResultList[Explanation]):
    """As a table, one row for each scene and candidate. As `.html`, a page that replays them.

    `source` is the name of the file that was explained, without its folder.
    """

    formats = EXPLANATION_FORMATS

    seed: int
    speaker: Speaker = field(repr=False, compare=False)
    samples: int | None = None
    source: str | None = None

    def rows(self) -> list[Row]:
        rows = []
        for each in self:
            for rank, cause in enumerate(each.causes, 1):
                row = {"scene": each.scene, "outcome": each.outcome, "candidate": cause.candidate}
                row["target"] = each.world.target
                row |= {"rank": rank, "sentence": cause.sentence, "word": cause.word}
                row["verb"] = cause.verb
                row |= {f"p_{word}": share for word, share in cause.words.items()}
                row |= {**cause.aspects.values, "role": cause.role, **cause.about_its_variable()}
                if "value" in row:
                    row |= {"value": str(row["value"]), "chain": " -> ".join(cause.chain)}
                rows.append(row)
        return rows

    def document(self) -> Any:
        return [each.document() for each in self]

    def to_html(self) -> str:
        return views().page(self)

    def _write(self, path: Path, extension: str) -> None:
        if extension == ".html":
            path.write_text(self.to_html(), encoding="utf-8")
        else:
            super()._write(path, extension)

    def _repr_html_(self) -> str:
        look = "width:100%;height:820px;border:0"
        page = html.escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" style="{look}" srcdoc="{page}"></iframe>'

    def __str__(self) -> str:
        if len(self) == 1:
            return str(self[0])
        return "\n\n".join(f"Scene {each.title}\n{each}" for each in self)
