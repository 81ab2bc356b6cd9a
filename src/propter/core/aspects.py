"""The Monte Carlo default of each aspect (Beller et al. 2020; Gerstenberg et al. 2021)."""

import zlib
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from propter.core.alternatives import Alternatives
from propter.core.world import FEATURES, Draws, Runs, World

HOW_SAMPLES = 24
HOW_NUDGE = 0.01
ROBUST_NUDGE = 10.0
LOOSE_STEPS = 25
_MOST_RUNS_KEPT = 128
_SAME_ENDING = 1e-9
_NEED_ALTERNATIVES = frozenset(["sufficient", "sufficient_loose", "unique"])

Values = NDArray[Any]


@dataclass(frozen=True)
class Baseline:
    """What is known of a world before any noisy sample."""

    world: World
    outcome: bool
    detail: NDArray[np.float64] | None
    alternatives: Alternatives

    @classmethod
    def of(cls, world: World, aspects: Iterable[str]) -> "Baseline":
        """The search for alternatives is slow, so it is left out if no aspect needs it."""
        actual = world.run(Draws(range(1), need="detail"))
        outcome = bool(actual.outcome[0])
        is_needed = not _NEED_ALTERNATIVES.isdisjoint(aspects)
        found = world.alternatives() if is_needed else Alternatives(frozenset())
        return cls(world, outcome, actual.detail, found)

    def rivals(self, candidate: str) -> frozenset[str]:
        """The other causes. Where the search was cut short, any other candidate may be one."""
        found = self.alternatives
        return (found.names if found.complete else frozenset(self.world.candidates)) - {candidate}


def differs(detail: NDArray[np.float64], actual: NDArray[np.float64]) -> Values:
    """By sample, whether things end otherwise. NaN, as for a time that never came, equals NaN."""
    with np.errstate(invalid="ignore"):
        moved = (np.abs(detail - actual) > _SAME_ENDING) | (np.isnan(detail) != np.isnan(actual))
    return np.asarray(moved.reshape(len(detail), -1).any(axis=1))


def stream_seed(seed: int, stream: int = 0) -> int:
    return zlib.crc32(f"{seed}/{stream}".encode())


class Sampler:
    """One block of samples of a world. A counterfactual that recurs is run once."""

    def __init__(self, baseline: Baseline, samples: range, seed: int, noise: float) -> None:
        self.baseline = baseline
        self.world = baseline.world
        self.samples = samples
        self.seed = seed
        self.noise = noise
        self.everything = frozenset([*self.world.candidates, self.world.target])
        self._runs: dict[Hashable, Runs] = {}

    def run(
        self,
        removed: Iterable[str] = (),
        *,
        unsure: Iterable[str] | None = None,
        perturbed: Iterable[str] = (),
        size: float = 0.0,
        need: Literal["outcome", "faithful", "detail"] = "outcome",
        tolerance: int = 0,
        stream: int = 0,
        hypothetical: bool = False,
    ) -> Runs:
        """Runs in different streams get independent random numbers."""
        removed = frozenset(removed)
        perturbed = frozenset(perturbed)
        unsure = None if unsure is None else frozenset(unsure) - removed
        key = (removed, unsure, perturbed, size, need, tolerance, stream, hypothetical)
        if key not in self._runs:
            if len(self._runs) > _MOST_RUNS_KEPT:
                self._runs.clear()
            seed = stream_seed(self.seed, stream)
            world = self.world.remove(*removed).perturb(*sorted(perturbed), size=size)
            draws = Draws(self.samples, seed, self.noise, unsure, need, tolerance, hypothetical)
            self._runs[key] = world.run(draws)
        return self._runs[key]

    def as_actual(self, runs: Runs) -> Values:
        return np.asarray(runs.outcome == self.baseline.outcome)

    def ends_elsewhere(self, runs: Runs) -> Values:
        if runs.detail is None or self.baseline.detail is None:
            return ~self.as_actual(runs)
        return differs(runs.detail, self.baseline.detail)

    def others(self, candidate: str) -> frozenset[str]:
        return self.everything - {candidate, self.world.target}


def whether(sampler: Sampler, candidate: str) -> Values:
    """Without the candidate, the outcome differs."""
    return ~sampler.as_actual(sampler.run([candidate]))


def unsettled(sampler: Sampler, candidate: str) -> Values:
    """Without the candidate, time runs out before the outcome is settled."""
    runs = sampler.run([candidate])
    return np.zeros_like(runs.outcome) if runs.is_open is None else runs.is_open


def hypothetical(sampler: Sampler, candidate: str) -> Values:
    """As `whether`, for someone who has not seen how chance events turned out."""
    return ~sampler.as_actual(sampler.run([candidate], hypothetical=True))


def prediction(sampler: Sampler, candidate: str) -> Values:
    """The outcome, or its number, to one who has seen only the start, whatever the candidate."""
    runs = sampler.run(hypothetical=True)
    if runs.value is None:
        return runs.outcome
    is_known = np.isfinite(runs.value)
    return np.where(is_known, runs.value, runs.value[is_known].mean() if is_known.any() else np.nan)


def how(sampler: Sampler, candidate: str) -> Values:
    """A tiny change to the candidate changes exactly how things end."""
    return sampler.ends_elsewhere(sampler.run(perturbed=[candidate], size=HOW_NUDGE, need="detail"))


def _suffices_without(
    sampler: Sampler, candidate: str, rivals: frozenset[str], tolerance: int | None
) -> Values:
    """With no `tolerance`, events are not matched at all."""
    target = sampler.world.target
    need: Literal["faithful", "outcome"] = "outcome" if tolerance is None else "faithful"
    unsure = [candidate, target]
    alone = sampler.run(rivals, unsure=unsure, need=need, tolerance=tolerance or 0, stream=1)
    counts = sampler.as_actual(alone)
    if tolerance is not None and alone.faithful is not None:
        counts = counts & alone.faithful
    elif tolerance is not None and candidate in sampler.world.idle_candidates():
        counts = np.zeros_like(counts)  # whatever it would do here, it did not actually do
    if not counts.any():
        return counts
    return counts & ~sampler.as_actual(sampler.run(rivals | {candidate}, unsure=[target]))


def sufficient(sampler: Sampler, candidate: str) -> Values:
    """Without the alternatives, the candidate makes the difference, by events that happened."""
    return _suffices_without(sampler, candidate, sampler.baseline.rivals(candidate), tolerance=0)


def sufficient_loose(sampler: Sampler, candidate: str) -> Values:
    """The same, where an event may come a moment earlier or later than it did."""
    return _suffices_without(sampler, candidate, sampler.baseline.rivals(candidate), LOOSE_STEPS)


def sufficient_alone(sampler: Sampler, candidate: str) -> Values:
    """The 2021 sufficiency: without every other candidate, and by any events."""
    return _suffices_without(sampler, candidate, sampler.others(candidate), tolerance=None)


def difference(sampler: Sampler, candidate: str) -> Values:
    """Without the candidate, things end at least a little differently."""
    runs = sampler.run([candidate], unsure=sampler.others(candidate), need="detail")
    return sampler.ends_elsewhere(runs)


def robust(sampler: Sampler, candidate: str) -> Values:
    """With the other candidates placed a little differently, it still makes the difference."""
    others = sampler.others(candidate)
    present = sampler.run(perturbed=others, size=ROBUST_NUDGE, stream=1)
    absent = sampler.run([candidate], perturbed=others, size=ROBUST_NUDGE)
    return np.asarray(sampler.as_actual(present) & ~sampler.as_actual(absent))


def happened(baseline: Baseline, candidate: str) -> float:
    """The outcome came about."""
    return baseline.outcome


def unique(baseline: Baseline, candidate: str) -> float:
    """The candidate acts directly on the target, and no alternative does."""
    direct = partial(baseline.world.feature, "direct")
    return direct(candidate) and not any(map(direct, baseline.rivals(candidate)))


def _feature(name: str, baseline: Baseline, candidate: str) -> float:
    return baseline.world.feature(name, candidate)


Sampled = Callable[[Sampler, str], Values]
NOISY: dict[str, Sampled] = {
    each.__name__: each
    for each in (
        whether,
        unsettled,
        hypothetical,
        sufficient,
        sufficient_loose,
        sufficient_alone,
        difference,
        robust,
        prediction,
    )
}
NUDGED: dict[str, Sampled] = {"how": how}
OBSERVED: dict[str, Callable[[Baseline, str], float]] = {
    **{name: partial(_feature, name) for name in FEATURES},
    "unique": unique,
    "happened": happened,
}
CORE = ("whether", "how", "sufficient", "moving")
ASPECTS = tuple(dict.fromkeys([*CORE, *NUDGED, *NOISY, *OBSERVED]))
