"""Measuring each candidate's aspects, in blocks of samples spread over workers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from itertools import groupby, islice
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
from propter.core.resuming import Sums, Tally, kept_tally
from propter.core.world import World

MOST_NOISE = 15
MOST_SAMPLES = 10**9
DECISIVE = 0.5  # an aspect holds if it does more often than not
BLOCK = 8192
_EFFORT_OF_AN_ANSWER = 6e5  # microseconds
_EFFORT_OF_A_JOB = 20_000
_GREAT_EFFORT = 100
_LEAST_SAMPLES = 64


@dataclass(frozen=True)
class Aspects:
    """One candidate in one world at one noise level. An undecided aspect's value is NaN."""

    scene: str
    noise: float
    candidate: str
    target: str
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
    """With no `noises`, a world has its usual level. With no `samples`, a large one has fewer."""

    names: Sequence[str] = CORE
    noises: Sequence[float] = ()
    samples: int | None = defaults.SAMPLES
    seed: int = 0

    def __post_init__(self) -> None:
        if self.samples is not None:
            require_between("`samples=`", self.samples, 1, MOST_SAMPLES)
        for noise in self.noises:
            require_between("`noise=`", noise, 0, MOST_NOISE)

    def for_world(self, world: World) -> "Settings":
        affordable = _EFFORT_OF_AN_ANSWER / max(world.effort * len(world.candidates), 1e-9)
        samples = self.samples or round(min(max(affordable, _LEAST_SAMPLES), defaults.SAMPLES))
        return replace(self, noises=self.noises or (world.usual_noise,), samples=samples)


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

    world: World
    settings: Settings
    outcome: bool
    baseline: Baseline | None
    known: dict[str, dict[str, Finding]]
    noisy: list[tuple[str, str]]


class _Block(NamedTuple):
    """Some samples of some candidates, in the worlds of one family, each with its number."""

    plans: list[tuple[int, _Plan]]
    candidates: Sequence[str]
    noise: float
    samples: range


def measure(
    worlds: Sequence[World],
    settings: Settings,
    workers: Workers = None,
    candidates: Sequence[str] | None = None,
) -> list[list[Aspects]]:
    """Each world's aspects, by noise level and then by candidate."""
    require_candidates(worlds, candidates or ())
    jobs = ((world, settings.for_world(world), candidates) for world in worlds)
    planners = 1 if workers is None and len(worlds) == 1 else workers  # a thread would only cost
    planned = run_jobs(_plan, jobs, planners, "Finding alternative causes", len(worlds))
    plans = [plan._replace(world=world) for plan, world in zip(planned, worlds, strict=True)]
    total = sum(1 for _ in _blocks(plans))
    with _tally(worlds, settings, workers, candidates) as tally:
        blocks = islice(_blocks(plans), tally.blocks, None)
        left = total - tally.blocks
        for own in run_jobs(_count, blocks, workers, "Simulating counterfactuals", left):
            tally.add(own)
    return [list(_summarise(number, plan, tally.sums)) for number, plan in enumerate(plans)]


def _tally(
    worlds: Sequence[World], settings: Settings, workers: Workers, candidates: Sequence[str] | None
) -> AbstractContextManager[Tally]:
    """It is kept for a rerun only on a cluster, and only if a rerun can know every world."""
    if isinstance(workers, str):
        identities = [world.identity() for world in worlds]
        if all(identities):
            return kept_tally([*identities, repr((settings, candidates))])
    return nullcontext(Tally())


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
        return _Plan(world, settings, world.describe_outcome().happened, None, known, [])

    baseline = Baseline.of(world, settings.names)
    nudges = HOW_SAMPLES // 3 if world.effort > _GREAT_EFFORT else HOW_SAMPLES
    sampler = Sampler(baseline, range(nudges), settings.seed, noise=0.0)
    for candidate, aspect in unknown:
        if aspect in OBSERVED:
            known[candidate][aspect] = Finding(aspect, float(OBSERVED[aspect](baseline, candidate)))
        elif aspect in NUDGED:
            hits = int(np.count_nonzero(NUDGED[aspect](sampler, candidate)))
            known[candidate][aspect] = Finding.sampled(aspect, hits / nudges, nudges)
    noisy = [(candidate, aspect) for candidate, aspect in unknown if aspect in NOISY]
    return _Plan(world, settings, baseline.outcome, baseline, known, noisy)


def _blocks(plans: Sequence[_Plan]) -> Iterator[_Block]:
    sampled = [(number, plan) for number, plan in enumerate(plans) if plan.noisy]
    for _, members in groupby(sampled, key=lambda each: (each[1].world.family, each[1].settings)):
        family = list(members)
        world, settings = family[0][1][:2]
        samples = range(settings.samples or 0)
        names = list({name: None for _, plan in family for name, _ in plan.noisy})
        # A large world is split by candidate, for the sake of workers and of progress.
        is_large = world.effort * min(len(samples), BLOCK) * len(names) > _EFFORT_OF_A_JOB
        for noise in settings.noises:
            for start in samples[::BLOCK]:
                for group in [[name] for name in names] if is_large else [names]:
                    yield _Block(family, group, noise, samples[start : start + BLOCK])


def _count(block: _Block) -> Sums:
    sums: Sums = {}
    samplers = [
        (number, plan, Sampler(plan.baseline, block.samples, plan.settings.seed, block.noise))
        for number, plan in block.plans
        if plan.baseline
    ]
    for name in block.candidates:
        for number, plan, sampler in samplers:
            for aspect in (aspect for candidate, aspect in plan.noisy if candidate == name):
                values = NOISY[aspect](sampler, name).astype(float)
                sums[number, block.noise, name, aspect] = np.array([values.sum(), values @ values])
    return sums


def _mean(aspect: str, sums: Array, samples: int) -> Finding:
    mean, square = (sums / samples).tolist()
    return Finding(aspect, mean, "sampled", math.sqrt(max(square - mean * mean, 0) / samples))


def _summarise(number: int, plan: _Plan, sums: Sums) -> Iterator[Aspects]:
    world, settings = plan[:2]
    samples = settings.samples or 0
    search = plan.baseline.alternatives if plan.baseline else Alternatives(frozenset())
    alternatives = [name for name in world.candidates if name in search.names]
    for noise in settings.noises:
        for candidate, known in plan.known.items():
            findings = {
                aspect: known.get(aspect)
                or _mean(aspect, sums[number, noise, candidate, aspect], samples)
                for aspect in settings.names
            }
            rivals = tuple(name for name in alternatives if name != candidate)
            yield Aspects(
                world.name, noise, candidate, world.target, plan.outcome, findings, rivals, search
            )
