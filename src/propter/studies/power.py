"""`power`: how many people, and which scenes, tell speakers apart or pin a parameter down."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from propter._io.files import Location
from propter._io.results import Result, Row, format_rows
from propter._support import defaults
from propter._support.arguments import checked
from propter._support.arrays import Array
from propter._support.errors import InputError, choose, require_between
from propter._support.workers import Workers
from propter.causation.sources import WorldSource, load_worlds
from propter.core.world import World
from propter.explanation.speakers import ready_speaker
from propter.language.speaker import Speaker
from propter.studies.fitting.fixed import spoken_words, values_of
from propter.studies.fitting.likelihood import LEAST_CHANCE, logs_of
from propter.studies.fitting.stimuli import stimuli_for
from propter.studies.respond import asked_about
from propter.studies.responses.data import Unit
from propter.studies.study import distinct_names

_STUDIES = 2000
_SIZES = tuple(own * 10**n for n in range(4) for own in (10, 12, 15, 20, 25, 30, 40, 50, 60, 80))
_Z = 1.96
_NOISE_STEP = 0.15  # relative; a smaller one would be lost in the simulations' own error
_STEP = 1e-4
_MOST_SHOWN = 12


@dataclass(frozen=True)
class Power(Result):
    """`people` each see every scene in `scenes`. None means that no study of these would do.

    `scenes` has a row for each, the most telling first. `recovery[true][picked]` is the share of
    simulated studies of that size, and `curve` the worst recovery at each size that was tried.
    """

    aim: str
    people: int | None
    scenes: tuple[Row, ...]
    recovery: dict[str, dict[str, float]] = field(default_factory=dict)
    curve: dict[int, float] = field(default_factory=dict)

    def rows(self) -> list[Row]:
        return list(self.scenes)

    def document(self) -> Any:
        curve = [{"people": size, "recovery": share} for size, share in self.curve.items()]
        return vars(self) | {"curve": curve}

    def __str__(self) -> str:
        count = len(self.scenes)
        advice = f"No study of these {count} scenes can {self.aim}. Try `design` for others."
        if self.people:
            advice = f"{self.people:,} people, each seeing these {count} scenes, {self.aim}."
        parts = [advice]
        if self.recovery:
            rows = [{"true, and picked": name} | own for name, own in self.recovery.items()]
            parts.append(format_rows(rows))
        more = f"\n... and {count - _MOST_SHOWN:,} more" if count > _MOST_SHOWN else ""
        parts.append(format_rows(self.rows()[:_MOST_SHOWN]) + more)
        return "\n\n".join(
            [*parts, "Real people are noisier than any speaker, so take this as a floor."]
        )


@checked
def power(
    scenes: WorldSource,
    *,
    speaker: Sequence[Location | Speaker] = (),
    parameter: str | None = None,
    within: float = 0.05,
    target: float = 0.95,
    clips: int | None = None,
    lapse: float = 0.0,
    candidate: str | None = None,
    scene: str | Iterable[str] | None = None,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
) -> Power:
    """Advise on a study of word choice.

    Parameters
    ----------
    scenes, scene, samples, workers
        As for `explain`.
    speaker
        Two or more, to be told apart as `compare` does; or one, whose `parameter` is to be fitted.
    parameter, within
        The parameter, and half the width of the 95% interval that is wanted.
    target
        The share of studies that must pick the true speaker, whichever that is.
    clips
        Choose so many of the scenes.
    lapse, candidate
        As for `respond`.
    seed
        For the simulated studies.

    Returns
    -------
    Power

    Examples
    --------
    >>> power("clearing", speaker=["paper", "force-dynamics"]).people > 1
    True
    """
    require_between("`target=`", target, 0.5, 0.999)
    require_between("`lapse=`", lapse, 0, 1)
    require_between("`within=`", within, 1e-6, 1e6)
    voices = [ready_speaker(each) for each in speaker or [defaults.SPEAKER]]
    if (len(voices) == 1) != (parameter is not None):
        raise InputError("Name two or more with `speaker=`, or else one and its `parameter=`.")
    if any(voice.words != voices[0].words for voice in voices):
        raise InputError("`speaker=`: name speakers with the same words, in the same order.")
    worlds = load_worlds(scenes, scene)
    units = asked_about(worlds, candidate)
    count = len(units) if clips is None else clips
    require_between("`clips=`", count, 1, len(units))
    if parameter is not None:
        information, names = _information(worlds, units, voices[0], lapse, samples, workers)
        name = choose("parameter", parameter, names)
        return _to_pin(
            units, information, names.index(name), f"pin {name} to within {within:g}", within, count
        )
    said = np.array(
        [spoken_words(worlds, units, voice, samples, 0, workers).chances for voice in voices]
    )
    names = distinct_names(voice.name for voice in voices)
    return _to_tell_apart(units, names, said, lapse, target, count, seed)


def _greedily(gains: Array, worth: Any, count: int) -> list[int]:
    """Scenes one at a time, each adding the most to `worth` of the sum of their gains."""
    chosen: list[int] = []
    total = np.zeros_like(gains[0])
    for _ in range(count):
        worths = worth(total + gains)
        worths[chosen] = -np.inf
        chosen.append(int(worths.argmax()))
        total = total + gains[chosen[-1]]
    return chosen


def _to_tell_apart(
    units: Sequence[Unit],
    names: list[str],
    said: Array,
    lapse: float,
    target: float,
    count: int,
    seed: int,
) -> Power:
    """`said` is speaker x scene x word."""
    first, second = np.triu_indices(len(names), 1)
    apart = -np.log(np.maximum(np.sqrt(said[first] * said[second]).sum(axis=2), LEAST_CHANCE)).T
    apart = np.maximum(apart, 0)  # Bhattacharyya's distance, which bounds the chance of a mix-up
    chosen = _greedily(
        apart, lambda sums: -np.exp(-10 * sums).sum(axis=1) + 1e-9 * sums.sum(axis=1), count
    )
    rows = tuple(
        {"scene": units[index].scene, "evidence": float(apart[index].mean())} for index in chosen
    )
    logs = logs_of(said[:, chosen]).reshape(len(names), -1)
    people = said[:, chosen] + lapse * (1 / said.shape[2] - said[:, chosen])
    people /= people.sum(axis=2, keepdims=True)
    rng = np.random.default_rng(abs(seed))
    aim = f"tell {', '.join(names[:-1])} and {names[-1]} apart in {target:.0%} of studies"
    curve = {}
    for size in _SIZES:
        picks = []
        for own in people:
            counts = rng.multinomial(size, own, (_STUDIES, count)).reshape(_STUDIES, -1)
            scores = counts @ logs.T + 1e-9 * rng.random((_STUDIES, len(names)))
            picks.append(np.bincount(scores.argmax(axis=1), minlength=len(names)) / _STUDIES)
        curve[size] = float(np.diag(picks).min())
        if curve[size] >= target:
            break
    recovery = {
        name: dict(zip(names, own.tolist(), strict=True))
        for name, own in zip(names, picks, strict=True)
    }
    return Power(aim, size if curve[size] >= target else None, rows, recovery, curve)


def _information(
    worlds: Sequence[World],
    units: Sequence[Unit],
    voice: Speaker,
    lapse: float,
    samples: int,
    workers: Workers,
) -> tuple[Array, list[str]]:
    """Scene x parameter x parameter: Fisher's information in one choice, at the speaker's
    values.
    """
    values = values_of(voice)
    step = _NOISE_STEP * voice.noise
    noises = [voice.noise - step, voice.noise, voice.noise + step]
    if not (voice.free_noise and step):
        del values["noise"]
        noises = [voice.noise]
    stimuli = stimuli_for(
        worlds, units, voice.lexicon.aspects, noises, samples, 0, workers
    ).only_rated()
    context = [[level[word] for word in voice.words] for level in voice.context] or None

    def chances(name: str = "", shift: int = 0) -> Array:
        own = {key: value + shift * _STEP * (key == name) for key, value in values.items()}
        level = len(noises) // 2 + shift * (name == "noise")
        aspects = {key: table[level] for key, table in stimuli.aspects.items()}
        meanings = voice.lexicon.meanings(aspects, own, stimuli.present, own_only=True)
        stacked = np.stack(
            [np.broadcast_to(each[..., 0], len(units)) for each in meanings], axis=-1
        )
        guess = np.array(1 - (1 - own.get("lapse", 0)) * (1 - lapse))
        return voice.reason_within(stacked, own["lambda"], context=context, lapse=guess).speakers[
            -1
        ]

    widths = [2 * (step if name == "noise" else _STEP) for name in values]
    slopes = np.array(
        [
            (chances(name, 1) - chances(name, -1)) / own
            for name, own in zip(values, widths, strict=True)
        ]
    )
    weighted = slopes / np.maximum(chances(), LEAST_CHANCE)
    return np.einsum("isw,jsw->sij", weighted, slopes), list(values)


def _to_pin(
    units: Sequence[Unit], information: Array, place: int, aim: str, within: float, count: int
) -> Power:
    scale = np.sqrt(np.maximum(np.diag(information.sum(axis=0)), 1e-12))
    scaled = information / np.outer(scale, scale)

    def variance(sums: Array) -> Array:
        inverse = np.linalg.inv(sums + 1e-9 * np.eye(len(scale)))
        return np.asarray(inverse[..., place, place] / scale[place] ** 2)

    chosen = _greedily(scaled, lambda sums: -variance(sums + 1e-3 * np.eye(len(scale))), count)
    people = math.ceil(float(variance(scaled[chosen].sum(axis=0))) * (_Z / within) ** 2)
    rows = tuple(
        {"scene": units[index].scene, "information": float(information[index, place, place])}
        for index in chosen
    )
    return Power(aim, max(people, _SIZES[0]) if people <= _SIZES[-1] else None, rows)
