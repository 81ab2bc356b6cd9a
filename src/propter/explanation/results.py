"""What `explain` returns."""

import html
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from propter._io.results import ResultList, Row
from propter._support.defaults import EXPLANATION_FORMATS
from propter.core.measuring import Aspects
from propter.core.world import World

_MOST_SHOWN = 12


@dataclass(frozen=True)
class Cause:
    """`words` gives the probability that a person picks each word; `word` is the likeliest.

    It `matters` if it decided or shaped the outcome, and is worded so. `pertinence` is the default
    measure's score, where several such had to be ranked.
    """

    candidate: str
    sentence: str
    word: str
    words: dict[str, float]
    reasons: tuple[str, ...]
    aspects: Aspects
    matters: bool
    pertinence: float | None = None

    def __str__(self) -> str:
        likely = sorted(self.words.items(), key=lambda item: -item[1])
        shares = ", ".join(f"{word.replace('_', ' ')} {share:.0%}" for word, share in likely)
        return "\n  ".join([self.sentence, *self.reasons, f"Word choice: {shares}."])


@dataclass(frozen=True)
class Explanation:
    """One world's candidates, most pertinent first. `sentence` is the answer to "why?".

    `why_not` says how the candidate that the user named stands to that answer.
    """

    scene: str
    outcome: bool
    sentence: str
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    named: str | None
    why_not: str | None
    world: World = field(repr=False, compare=False)

    def document(self) -> dict[str, Any]:
        causes = [vars(cause) | {"aspects": cause.aspects.values} for cause in self.causes]
        heading = {"scene": self.scene, "outcome": self.outcome, "sentence": self.sentence}
        return heading | {"causes": causes, "why_not": self.why_not, "notes": self.notes}

    def __str__(self) -> str:
        shown = [cause for cause in self.causes if self.named in (None, cause.candidate)]
        leads = not self.why_not and shown and shown[0].sentence == self.sentence
        lines = [None if leads else self.sentence, self.why_not, *map(str, shown[:_MOST_SHOWN])]
        if len(shown) > _MOST_SHOWN:
            lines.append(
                f"{len(shown) - _MOST_SHOWN} less pertinent candidates are in --json and -o."
            )
        return "\n".join(filter(None, [*lines, *self.notes]))


@dataclass(frozen=True)
class Explanations(ResultList[Explanation]):
    """As a table, one row for each scene and candidate. As `.html`, a page that replays them."""

    formats = EXPLANATION_FORMATS

    seed: int

    def rows(self) -> list[Row]:
        return [
            {"scene": each.scene, "outcome": each.outcome, "candidate": cause.candidate}
            | {"rank": rank, "sentence": cause.sentence, "word": cause.word}
            | {f"p_{word}": share for word, share in cause.words.items()}
            | cause.aspects.values
            for each in self
            for rank, cause in enumerate(each.causes, 1)
        ]

    def document(self) -> Any:
        return [each.document() for each in self]

    def to_html(self) -> str:
        from propter.views.report import report

        return report(self)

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
        return "\n\n".join(f"Scene {each.scene}\n{each}" for each in self)
