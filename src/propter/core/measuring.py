"""Measuring each candidate's aspects, in blocks of samples spread over workers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from propter._support import defaults
from propter._support.arrays import Array
from propter._support.errors import InputError, require_between, suggest
from propter._support.workers import Workers, run_jobs
from propter.core.alternatives import Alternatives
from propter.core.aspects import (
    CORE,
    HOW_SAMPLES,
    NOISY,
    NUDGED,
    OBSERVED,
    Baseline,
    Sampler,
)
from propter.core.findings import Finding
from propter.core.world import World

MOST_NOISE = 15
MOST_SAMPLES = 10**9
DECISIVE = 0.5  # an aspect holds if it does more often than not
_BLOCK = 8192


@dataclass(frozen=True)
class Aspects:
    """One candidate in one world at one noise level. An undecided aspect's value is NaN."""

    scene: str
    noise: float
    candidate: str
    outcome: bool
    findings: dict[str, Finding]
    alternatives: tuple[str, ...]
    search: Alternatives

    @property
    def values(self) -> dict[str, float]:
        return {name: finding.value for name, finding in self.findings.items()}

    @property
    def errors(self) -> dict[str, float]:
        """The Monte Carlo standard error of each sampled aspect."""
        return {name: own.error for name, own in self.findings.items() if own.error is not None}

    @property
    def alternatives_complete(self) -> bool:
        return self.search.complete

    @property
    def whether(self) -> float:
        return self.findings["whether"].value

    @property
    def how(self) -> float:
        return self.findings["how"].value

    @property
    def sufficient(self) -> float:
        return self.findings["sufficient"].value

    @property
    def moving(self) -> float:
        return self.findings["moving"].value

    @property
    def decisiveness(self) -> float:
        """The chance that it was needed, or enough."""
        return self.whether + self.sufficient - self.whether * self.sufficient


def as_noises(noise: float | Iterable[float]) -> tuple[float, ...]:
    return tuple(dict.fromkeys(map(float, noise if isinstance(noise, Iterable) else [noise])))


@dataclass(frozen=True)
class Settings:
    names: Sequence[str] = CORE
    noises: Sequence[float] = (defaults.NOISE,)
    samples: int = defaults.SAMPLES
    seed: int = 0

    def __post_init__(self) -> None:
        require_between("`samples=`", self.samples, 1, MOST_SAMPLES)
        for noise in self.noises:
            require_between("`noise=`", noise, 0, MOST_NOISE)


def require_candidates(
    worlds: Sequence[World], wanted: Iterable[str], option: str = "`candidate=`"
) -> None:
    known = {name: None for world in worlds for name in world.candidates}
    for name in wanted:
        if name not in known:
            is_target = any(name == world.target for world in worlds)
            cause = "is the target, not a candidate" if is_target else "is not a candidate"
            raise InputError(f"{option}: {name!r} {cause}. {suggest(name, known)}")


class _Plan(NamedTuple):
    """What a world's candidates have whatever the noise, and what is left to sample under it.

    A world that knows every aspect exactly needs no `baseline`.
    """

    name: str
    outcome: bool
    baseline: Baseline | None
    known: dict[str, dict[str, Finding]]
    noisy: list[tuple[str, str]]


def measure(
    worlds: Sequence[World],
    settings: Settings,
    workers: Workers = None,
    candidates: Sequence[str] | None = None,
) -> list[list[Aspects]]:
    """Each world's aspects, by noise level and then by candidate."""
    require_candidates(worlds, candidates or ())
    jobs = ((world, settings, candidates) for world in worlds)
    plans = list(run_jobs(_plan, jobs, workers, "Finding alternative causes", len(worlds)))

    starts = range(0, settings.samples, _BLOCK)
    sampled = [plan for plan in plans if plan.noisy]
    blocks = (
        (plan, settings, noise, start)
        for plan in sampled
        for noise in settings.noises
        for start in starts
    )
    total = len(sampled) * len(settings.noises) * len(starts)
    counts = run_jobs(_count_block, blocks, workers, "Simulating counterfactuals", total)
    measured = []
    for plan in plans:
        rows: list[Aspects] = []
        for noise in settings.noises:
            hits = sum(islice(counts, len(starts) if plan.noisy else 0), np.zeros(len(plan.noisy)))
            rows += _summarise(plan, settings, noise, hits)
        measured.append(rows)
    return measured


def _plan(job: tuple[World, Settings, Sequence[str] | None]) -> _Plan:
    world, settings, wanted = job
    known: dict[str, dict[str, Finding]] = {}
    unknown = []
    for candidate in world.candidates:
        if wanted is None or candidate in wanted:
            known[candidate] = {}
            for aspect in settings.names:
                finding = world.exact_aspect(aspect, candidate)
                if finding is None:
                    unknown.append((candidate, aspect))
                else:
                    known[candidate][aspect] = finding
    if not unknown:
        return _Plan(world.name, world.describe_outcome().happened, None, known, [])

    baseline = Baseline.of(world)
    sampler = Sampler(baseline, range(HOW_SAMPLES), settings.seed, noise=0.0)
    for candidate, aspect in unknown:
        if aspect in OBSERVED:
            known[candidate][aspect] = Finding(aspect, float(OBSERVED[aspect](baseline, candidate)))
        elif aspect in NUDGED:
            hits = int(np.count_nonzero(NUDGED[aspect](sampler, candidate)))
            known[candidate][aspect] = Finding.sampled(aspect, hits / HOW_SAMPLES, HOW_SAMPLES)
    noisy = [(candidate, aspect) for candidate, aspect in unknown if aspect in NOISY]
    return _Plan(world.name, baseline.outcome, baseline, known, noisy)


def _count_block(job: tuple[_Plan, Settings, float, int]) -> Array:
    plan, settings, noise, start = job
    assert plan.baseline is not None
    samples = range(start, min(start + _BLOCK, settings.samples))
    sampler = Sampler(plan.baseline, samples, settings.seed, noise)
    tests = (NOISY[aspect](sampler, candidate) for candidate, aspect in plan.noisy)
    return np.array([np.count_nonzero(holds) for holds in tests], float)


def _summarise(plan: _Plan, settings: Settings, noise: float, hits: Array) -> Iterator[Aspects]:
    shares = dict(zip(plan.noisy, (hits / settings.samples).tolist(), strict=True))
    search = plan.baseline.alternatives if plan.baseline else Alternatives(frozenset())
    everyone = plan.baseline.world.candidates if plan.baseline else ()
    for candidate, known in plan.known.items():
        findings = {
            aspect: known.get(aspect)
            or Finding.sampled(aspect, shares[candidate, aspect], settings.samples)
            for aspect in settings.names
        }
        rivals = tuple(name for name in everyone if name in search.names and name != candidate)
        yield Aspects(plan.name, noise, candidate, plan.outcome, findings, rivals, search)
