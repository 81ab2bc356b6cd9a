"""`infer`: the listener. Which scene did the speaker see?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from propter._io.files import Location
from propter._io.results import ResultList, Row, format_rows
from propter._support import defaults
from propter._support.arguments import checked
from propter._support.errors import InputError, choose, require_between
from propter._support.workers import Workers
from propter.causation.sources import WorldSource, load_worlds
from propter.core.candidates import usual_candidate
from propter.core.measuring import measure, require_candidates
from propter.core.world import World
from propter.explanation.speakers import ready_speaker, settings_for, speaker_for
from propter.language.speaker import Speaker
from propter.language.spellings import Words


@dataclass(frozen=True)
class Belief:
    scene: str
    probability: float
    candidate: str


class Beliefs(ResultList[Belief]):
    """In the scenes' own order. It prints the likeliest first."""

    def rows(self) -> list[Row]:
        return [asdict(belief) for belief in self]

    def __str__(self) -> str:
        return format_rows(sorted(self.rows(), key=lambda row: -row["probability"]))


def word_likelihoods(
    speaker: Speaker,
    worlds: Sequence[World],
    asked: Sequence[tuple[int, str]],
    samples: int,
    seed: int,
    workers: Workers,
) -> np.ndarray:
    """For each (world, candidate) asked, P(word) from the speaker whom a listener imagines."""
    measured = measure(worlds, settings_for(speaker, samples, seed, also=["moving"]), workers)
    meanings = [speaker.meanings(own) if own else None for own in measured]
    rows = [meanings[index][worlds[index].candidates.index(name)] for index, name in asked]  # type: ignore[index]
    return speaker.imagined(np.array(rows))


@checked
def infer(
    word: str,
    scenes: WorldSource,
    *,
    candidate: str | None = None,
    speaker: Location | Speaker = defaults.SPEAKER,
    prior: Mapping[str, float] | None = None,
    scene: str | Iterable[str] | None = None,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
) -> Beliefs:
    """The probability of each scene, given the word that a speaker used of the candidate.

    Parameters
    ----------
    word
        What the speaker said.
    scenes, speaker, scene, samples, seed, workers
        As for `explain`.
    candidate
        Who it was said of: A, or the only one, by default. A scene without it has probability 0.
    prior
        Weights for scenes by name, against 1 for the others.

    Returns
    -------
    Beliefs
        One `Belief` for each scene.

    Examples
    --------
    >>> infer("caused", "launch")[0].probability
    1.0
    """
    worlds = load_worlds(scenes, scene, seed=seed)
    voice = speaker_for(worlds, ready_speaker(speaker))
    try:
        heard = voice.words.index(Words(voice.lexicon).require(word))
    except InputError as error:
        raise InputError(f"WORD: {error}") from None
    require_candidates(worlds, [candidate] if candidate else [])
    names = [candidate or usual_candidate(world.name, world.candidates) for world in worlds]
    asked = [(i, name) for i, name in enumerate(names) if name in worlds[i].candidates]

    weights = dict.fromkeys((world.title for world in worlds), 1.0)
    for name, weight in (prior or {}).items():
        require_between(f"`prior=` for {name}", weight, 0, 10**12)
        weights[choose("scene", str(name), weights)] = weight
    joint = np.zeros(len(worlds))
    likelihoods = word_likelihoods(voice, worlds, asked, samples, seed, workers)[:, heard]
    joint[[index for index, _ in asked]] = likelihoods
    joint *= [weights[world.title] for world in worlds]
    if not joint.any():
        raise InputError(
            f"Speaker {voice.name} would say {word!r} of none of these scenes. "
            "Add a scene, or try another word."
        )
    shares = (joint / joint.sum()).tolist()
    return Beliefs(tuple(map(Belief, (world.title for world in worlds), shares, names)))
