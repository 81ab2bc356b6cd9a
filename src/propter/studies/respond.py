"""`respond`: participants simulated from a speaker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from propter._io.files import Location
from propter._io.results import Result, Row, format_rows
from propter._support import defaults
from propter._support.arguments import checked
from propter._support.errors import InputError, require_between
from propter._support.workers import Workers
from propter.causation.sources import WorldSource, load_worlds
from propter.core.candidates import usual_candidate
from propter.core.measuring import require_candidates
from propter.core.world import World
from propter.language.speaker import Speaker, load_speaker
from propter.studies.fitting.fixed import spoken_words
from propter.studies.responses.data import Unit

if TYPE_CHECKING:
    import polars as pl

MOST_RESPONSES = 5_000_000


@dataclass(frozen=True, eq=False)
class Simulated(Result):
    """`chosen` is person x unit: each word's place in `words`. As a table, a row for each."""

    units: list[Unit]
    words: list[str]
    chosen: NDArray[np.intp]

    def to_table(self) -> "pl.DataFrame":
        import polars as pl

        person, unit = np.indices(self.chosen.shape).reshape(2, -1)
        return pl.DataFrame(
            {
                "participant": person + 1,
                "scene": pl.Series([each.scene for each in self.units]).gather(unit),
                "candidate": pl.Series([each.candidate for each in self.units]).gather(unit),
                "response": pl.Series(self.words).gather(self.chosen.ravel()),
            }
        )

    def rows(self) -> list[Row]:
        return self.to_table().to_dicts()

    def __str__(self) -> str:
        rows = [
            {"scene": unit.scene, "candidate": unit.candidate}
            | dict(
                zip(self.words, np.bincount(own, minlength=len(self.words)).tolist(), strict=True)
            )
            for unit, own in zip(self.units, self.chosen.T, strict=True)
        ]
        return (
            f"{format_rows(rows)}\nCounts of {len(self.chosen):,} simulated people. -o "
            f"saves each response."
        )


def asked_about(worlds: Sequence[World], candidate: str | None) -> list[Unit]:
    """One question for each world that has the candidate."""
    require_candidates(worlds, [candidate] if candidate else [])
    return [
        Unit(world.title, candidate or usual_candidate(world.name, world.candidates))
        for world in worlds
        if candidate is None or candidate in world.candidates
    ]


@checked
def respond(
    scenes: WorldSource,
    *,
    speaker: Location | Speaker = defaults.SPEAKER,
    people: int = defaults.PEOPLE,
    lapse: float = 0.0,
    candidate: str | None = None,
    scene: str | Iterable[str] | None = None,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
) -> Simulated:
    """Simulate people who each choose a word for every scene, as the speaker does in `explain`.

    Parameters
    ----------
    scenes, speaker, scene, samples, workers
        As for `explain`.
    people
        How many.
    lapse
        A further share of choices that are made at random.
    candidate
        Who they are asked about: A, or the only one, by default.
    seed
        For the people. The speaker's probabilities are always those of seed 0.

    Returns
    -------
    Simulated
        A table of participant, scene, candidate and response, which `fit` takes as it is.

    Examples
    --------
    >>> respond("launch", people=3).to_table().shape
    (3, 4)
    """
    require_between("`people=`", people, 1, MOST_RESPONSES)
    require_between("`lapse=`", lapse, 0, 1)
    voice = load_speaker(speaker)
    worlds = load_worlds(scenes, scene)
    units = asked_about(worlds, candidate)
    if people * len(units) > MOST_RESPONSES:
        raise InputError(f"That is over {MOST_RESPONSES:,} responses. Ask for fewer `people=`.")
    chances = spoken_words(worlds, units, voice, samples, 0, workers).chances
    chances += lapse * (1 / len(voice.words) - chances)
    draws = np.random.default_rng(abs(seed)).random((people, len(units), 1))
    return Simulated(units, voice.words, (draws >= chances.cumsum(axis=1)[:, :-1]).sum(axis=2))
