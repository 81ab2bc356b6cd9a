"""`aspects`: measure each candidate of each world, in blocks of samples spread over workers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._io.results import ResultList, Row, format_rows
from propter._support import defaults
from propter._support.errors import InputError, choose, require_between, suggest
from propter._support.pairs import Pairs, as_list
from propter._support.workers import Workers, run_jobs
from propter.causation.sources import WorldSource, load_worlds
from propter.core.aspects import (
    ASPECTS,
    CORE,
    EXACT,
    HOW_SAMPLES,
    NOISY,
    NUDGED,
    Facts,
    Sampled,
    Sampler,
)
from propter.core.world import World

MOST_NOISE = 15
MOST_SAMPLES = 10**9
_BLOCK = 8192


@dataclass(frozen=True)
class Aspects:
    """One candidate in one world at one noise level. `errors` are Monte Carlo standard errors."""

    scene: str
    noise: float
    candidate: str
    outcome: bool
    values: dict[str, float]
    errors: dict[str, float]
    alternatives: tuple[str, ...]
    alternatives_complete: bool

    @property
    def whether(self) -> float:
        return self.values["whether"]

    @property
    def how(self) -> float:
        return self.values["how"]

    @property
    def sufficient(self) -> float:
        return self.values["sufficient"]

    @property
    def moving(self) -> float:
        return self.values["moving"]

    @property
    def decisiveness(self) -> float:
        """The chance that it was needed, or enough."""
        return self.whether + self.sufficient - self.whether * self.sufficient

    @property
    def is_decisive(self) -> bool:
        return self.decisiveness >= 0.5

    def shown(self, name: str) -> str:
        value = self.values[name]
        return f"{value:.3f} ±{self.errors[name]:.3f}" if name in self.errors else f"{value:.3g}"


CUT_SHORT = "so many candidates interact that the search for alternative causes was cut short"


class AspectTable(ResultList[Aspects]):
    def rows(self) -> list[Row]:
        return [
            {"scene": each.scene, "noise": each.noise, "candidate": each.candidate}
            | each.values
            | {f"{name}_se": error for name, error in each.errors.items()}
            | {"outcome": each.outcome, "alternatives_complete": each.alternatives_complete}
            for each in self
        ]

    def __str__(self) -> str:
        rows = [
            {"scene": each.scene, "noise": f"{each.noise:g}", "candidate": each.candidate}
            | {name: each.shown(name) for name in each.values}
            for each in self
        ]
        cut = dict.fromkeys(each.scene for each in self if not each.alternatives_complete)
        table = format_rows(rows) or "There is no candidate: nothing but the target is present."
        return "\n".join([table, *(f"In scene {scene}, {CUT_SHORT}." for scene in cut)])


def aspects(
    scenes: WorldSource,
    *,
    candidate: str | Iterable[str] | None = None,
    noise: float | Iterable[float] = defaults.NOISE,
    samples: int = defaults.SAMPLES,
    also: str | Iterable[str] = (),
    effect: str | None = None,
    evidence: Pairs = (),
    scene: str | Iterable[str] | None = None,
    seed: int = 0,
    workers: Workers = None,
) -> AspectTable:
    """Measure whether, how, sufficient and moving, and the aspects named in `also` (or "all").

    >>> [(each.candidate, each.whether, each.how) for each in aspects("launch")]
    [('A', 1.0, 1.0)]
    """
    extras = [choose("aspect", name, ("all", *ASPECTS)) for name in as_list(also)]
    names = ASPECTS if "all" in extras else tuple(dict.fromkeys([*CORE, *extras]))
    settings = Settings(names, as_noises(noise) or (defaults.NOISE,), samples, seed)
    worlds = load_worlds(scenes, scene, effect, evidence)
    by_world = measure(worlds, settings, workers, as_list(candidate) if candidate else None)
    return AspectTable(tuple(each for own in by_world for each in own))


def as_noises(noise: float | Iterable[float]) -> tuple[float, ...]:
    return tuple(dict.fromkeys(map(float, noise if isinstance(noise, Iterable) else [noise])))


@dataclass(frozen=True)
class Settings:
    names: Sequence[str] = CORE
    noises: Sequence[float] = (defaults.NOISE,)
    samples: int = defaults.SAMPLES
    seed: int = 0

    def __post_init__(self) -> None:
        require_between("--samples", self.samples, 1, MOST_SAMPLES)
        for noise in self.noises:
            require_between("--noise", noise, 0, MOST_NOISE)


class _Subject(NamedTuple):
    """A world's candidates, and their aspects that do not depend on noise."""

    facts: Facts
    candidates: list[str]
    exact: list[dict[str, float]]
    nudged: NDArray[np.float64]


def require_candidates(
    worlds: Sequence[World], wanted: Iterable[str], option: str = "--candidate"
) -> None:
    known = {name: None for world in worlds for name in world.candidates}
    for name in wanted:
        if name not in known:
            is_target = any(name == world.target for world in worlds)
            cause = "is the target, not a candidate" if is_target else "is not a candidate"
            raise InputError(f"{option}: {name!r} {cause}. {suggest(name, known)}")


def measure(
    worlds: Sequence[World],
    settings: Settings,
    workers: Workers = None,
    candidates: Sequence[str] | None = None,
) -> list[list[Aspects]]:
    """Each world's aspects, by noise level and then by candidate."""
    require_candidates(worlds, candidates or ())
    jobs = ((world, settings, candidates) for world in worlds)
    subjects = list(run_jobs(_study, jobs, workers, "Finding alternative causes", len(worlds)))

    starts = range(0, settings.samples, _BLOCK)
    blocks = (
        (subject, settings, noise, start)
        for subject in subjects
        for noise in settings.noises
        for start in starts
    )
    total = len(subjects) * len(settings.noises) * len(starts)
    sums = run_jobs(_sample_block, blocks, workers, "Simulating counterfactuals", total)
    return [
        [
            each
            for noise in settings.noises
            for each in _summarise(subject, settings, noise, sum(islice(sums, len(starts))))
        ]
        for subject in subjects
    ]


def _sums(
    sampler: Sampler, candidates: Sequence[str], tests: Sequence[Sampled]
) -> NDArray[np.float64]:
    """Candidate x aspect x (sum, sum of squares)."""
    sums = np.zeros((len(candidates), len(tests), 2))
    for row, candidate in enumerate(candidates):
        for column, test in enumerate(tests):
            values = test(sampler, candidate)
            is_share = values.dtype == bool
            sums[row, column] = (
                np.count_nonzero(values) if is_share else (values.sum(), np.square(values).sum())
            )
    return sums


def _study(job: tuple[World, Settings, Sequence[str] | None]) -> _Subject:
    world, settings, wanted = job
    facts = Facts.of(world)
    candidates = [name for name in world.candidates if wanted is None or name in wanted]
    exact: list[dict[str, float]] = [
        {name: float(EXACT[name](facts, candidate)) for name in settings.names if name in EXACT}
        for candidate in candidates
    ]
    sampler = Sampler(facts, range(HOW_SAMPLES), settings.seed, noise=0.0)
    tests = [NUDGED[name] for name in settings.names if name in NUDGED]
    return _Subject(facts, candidates, exact, _sums(sampler, candidates, tests))


def _sample_block(job: tuple[_Subject, Settings, float, int]) -> NDArray[np.float64]:
    subject, settings, noise, start = job
    samples = range(start, min(start + _BLOCK, settings.samples))
    tests = [NOISY[name] for name in settings.names if name in NOISY]
    return _sums(Sampler(subject.facts, samples, settings.seed, noise), subject.candidates, tests)


def _summarise(
    subject: _Subject, settings: Settings, noise: float, noisy: NDArray[np.float64] | int
) -> Iterator[Aspects]:
    facts = subject.facts
    groups = (
        (NUDGED, subject.nudged.tolist(), HOW_SAMPLES),
        (NOISY, np.asarray(noisy).tolist(), settings.samples),
    )
    alternatives = [name for name in facts.world.candidates if name in facts.alternatives.names]
    for row, candidate in enumerate(subject.candidates):
        values = dict(subject.exact[row])
        errors = {}
        for group, sums, count in groups:
            names = [name for name in settings.names if name in group]
            for name, (total, squares) in zip(names, sums[row], strict=True):
                values[name] = mean = total / count
                errors[name] = math.sqrt(max(squares / count - mean * mean, 0.0) / count)
        yield Aspects(
            facts.world.name,
            noise,
            candidate,
            facts.outcome,
            {name: values[name] for name in settings.names},
            {name: errors[name] for name in settings.names if name in errors},
            tuple(filter(facts.rivals(candidate).__contains__, alternatives)),
            facts.alternatives.complete,
        )
