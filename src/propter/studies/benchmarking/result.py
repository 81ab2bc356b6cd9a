"""What `benchmark` returns."""

import math
from dataclasses import dataclass, field
from typing import Any

from propter._io.results import Result, Row, format_rows
from propter._support.defaults import PLOTTED_FORMATS
from propter.causation.pertinence.scoring import MEASURES

_HEADING_LETTERS = 8


@dataclass(frozen=True)
class Standing:
    """One measure or theory. `sources` holds each source's mean r over its `sets`.

    With `variants` to choose from, `held_out` is each source's r under the setting that does best
    on the others, and `parameters` is the best on all. With none, nothing is fitted.
    """

    name: str
    sets: dict[str, float]
    sources: dict[str, float]
    held_out: dict[str, float] = field(default_factory=dict)
    variants: int = 0
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def mean(self) -> float:
        return _mean(self.sources)

    @property
    def held_out_mean(self) -> float:
        return _mean(self.held_out)


@dataclass(frozen=True)
class WordScore:
    """`held_out` is the count with the speaker fitted to the other sets, if it is fitted."""

    speaker: str
    set: str
    items: int
    agreed: int
    held_out: int | None


@dataclass(frozen=True)
class Benchmark(Result):
    """As a table, one row for each measure and set, and for each speaker and set."""

    formats = PLOTTED_FORMATS

    measures: tuple[Standing, ...]
    published: Standing
    ceiling: Standing
    words: tuple[WordScore, ...]
    source_of: dict[str, str]
    speaker_parameters: dict[str, float]
    own_sets: dict[str, str]  # how each of the user's sets was read

    def __getitem__(self, name: str) -> Standing:
        return {each.name: each for each in self.measures}[name]

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        for each in (*self.measures, self.published, self.ceiling):
            for name, r in each.sets.items():
                source = self.source_of[name]
                row = {"model": each.name, "set": name, "source": source, "r": r}
                rows.append(
                    row
                    | {
                        "source_r": each.sources[source],
                        "held_out_source_r": each.held_out.get(source),
                    }
                )
        for own in self.words:
            counts = {"items": own.items, "agreed": own.agreed, "held_out_agreed": own.held_out}
            rows.append(
                {"model": own.speaker, "set": own.set, "source": self.source_of[own.set]} | counts
            )
        return rows

    def document(self) -> Any:
        def entry(each: Standing) -> Row:
            return vars(each) | {"mean": each.mean, "held_out_mean": each.held_out_mean}

        return {
            "measures": list(map(entry, self.measures)),
            "published": self.published.sets,
            "ceiling": self.ceiling.sets,
            "words": list(map(vars, self.words)),
            "speaker_parameters": self.speaker_parameters,
            "own_sets": self.own_sets,
        }

    def __str__(self) -> str:
        read = "\n".join(f"Read {name}: {text}." for name, text in self.own_sets.items())
        return "\n\n".join(filter(None, [self._measures_text(), self._words_text(), read]))

    def _measures_text(self) -> str:
        sources = list(self.ceiling.sources)
        own = {self.source_of[name] for name in self.own_sets}
        headings = {name: name if name in own else name[:_HEADING_LETTERS] for name in sources}
        for name in own:
            if [*headings.values(), "measure", "mean", "held out"].count(name) > 1:
                headings[name] = f"{name} (yours)"
        rows = [
            {"measure": each.name, "mean": each.mean, "held out": each.held_out_mean}
            | {headings[source]: _two_places(r) for source, r in each.sources.items()}
            for each in (*self.measures, self.published, self.ceiling)
        ]
        lines = [
            format_rows(rows),
            "Pearson's r with people's means. A measure is shown as it ships.",
        ]
        if not (math.isnan(self.published.mean) and math.isnan(self.ceiling.mean)):
            lines.append("The last two rows average the sources that have one.")
            lines.append("Each published model was fitted to its own study.")
        for each in self.measures:
            if each.variants:
                best = ", ".join(f"{name} {value}" for name, value in each.parameters.items())
                shown = "" if each.name in MEASURES else ", which its row shows"
                settings = f"{each.variants:,} settings of {each.name}"
                lines.append(f"Of {settings}, the best in sample is {best}{shown}.")
        return "\n".join(lines) if sources and self.measures else ""

    def _words_text(self) -> str:
        rows: dict[str, Row] = {}
        for own in self.words:
            rows.setdefault(own.speaker, {"speaker": own.speaker})[own.set] = (
                f"{own.agreed} of {own.items}"
            )
            if own.held_out is not None:
                name = f"{own.speaker}, held out"
                rows.setdefault(name, {"speaker": name})[own.set] = f"{own.held_out} of {own.items}"
        caption = "Items on which the top word, or the agent named, is people's."
        return f"{format_rows(list(rows.values()))}\n{caption}" if rows else ""


def _mean(values: dict[str, float]) -> float:
    known = [value for value in values.values() if not math.isnan(value)]
    return sum(known) / len(known) if known else math.nan


def _two_places(r: float) -> str:
    return "-" if math.isnan(r) else f"{r:.2f}"
