"""`aspects`: each candidate's aspects, as a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from propter._io.results import ResultList, Row, format_rows
from propter._support import defaults
from propter._support.arguments import Pairs, as_list, checked
from propter._support.errors import choose
from propter._support.workers import Workers
from propter.causation.sources import WorldSource, load_worlds
from propter.core.aspects import ASPECTS, CORE, NOISY, NUDGED
from propter.core.findings import Finding
from propter.core.measuring import Aspects, Settings, as_noises, measure
from propter.language.english.summary import CUT_SHORT


def _shown(finding: Finding) -> str:
    if finding.basis == "undecided":
        return "undecided"
    if finding.error is None:
        return f"{finding.value:.3g}"
    return f"{finding.value:.3f} ±{finding.error:.3f}"


def _errors(aspects: Aspects) -> dict[str, float]:
    """For every aspect that a scene samples, so that each world gives the same columns."""
    return {
        name: finding.value if finding.basis == "undecided" else finding.error or 0.0
        for name, finding in aspects.findings.items()
        if name in NOISY or name in NUDGED
    }


class AspectTable(ResultList[Aspects]):
    def _with_several_targets(self) -> set[str]:
        targets = Counter(scene for scene, _ in {(each.scene, each.target) for each in self})
        return {scene for scene, count in targets.items() if count > 1}

    def _expected_counts(self) -> dict[tuple[str, float, str], float]:
        """In scenes with several targets: how many would end otherwise without each candidate."""
        scenes = self._with_several_targets()
        counts: dict[tuple[str, float, str], float] = defaultdict(float)
        for each in self:
            if each.scene in scenes and "whether" in each.findings:
                counts[each.scene, each.noise, each.candidate] += each.whether
        return counts

    def rows(self) -> list[Row]:
        counts = self._expected_counts()
        return [
            {"scene": each.scene, "noise": each.noise, "candidate": each.candidate}
            | {"target": each.target}
            | each.values
            | (
                {"expected_count": counts.get((each.scene, each.noise, each.candidate))}
                if counts
                else {}
            )
            | {f"{name}_se": error for name, error in _errors(each).items()}
            | {"outcome": each.outcome, "alternatives_complete": each.alternatives_complete}
            for each in self
        ]

    def __str__(self) -> str:
        counts = self._expected_counts()
        has_several = bool(self._with_several_targets())
        rows = [
            {"scene": each.scene, "noise": f"{each.noise:g}", "candidate": each.candidate}
            | ({"target": each.target} if has_several else {})
            | {name: _shown(finding) for name, finding in each.findings.items()}
            for each in self
        ]
        cut = dict.fromkeys(each.scene for each in self if not each.alternatives_complete)
        table = format_rows(rows) or "There is no candidate: nothing but the target is present."
        totals = (
            f"In scene {scene} at noise {noise:g}, without {name}, "
            f"{count:.2f} targets would end otherwise."
            for (scene, noise, name), count in counts.items()
        )
        return "\n".join([table, *totals, *(f"In scene {scene}, {CUT_SHORT}." for scene in cut)])


@checked
def aspects(
    scenes: WorldSource,
    *,
    candidate: str | Iterable[str] | None = None,
    noise: float | Iterable[float] = (),
    samples: int = defaults.SAMPLES,
    also: str | Iterable[str] = (),
    only: str | Iterable[str] = (),
    effect: str | None = None,
    evidence: Pairs = (),
    scene: str | Iterable[str] | None = None,
    seed: int = 0,
    workers: Workers = None,
) -> AspectTable:
    """Measure whether, how, sufficient and moving for each candidate.

    Parameters
    ----------
    scenes, effect, evidence, scene, samples, seed, workers
        As for `explain`.
    candidate
        Only these.
    noise
        One or several levels, which multiply a scene's own noise. Unless it states another, that is
        a turn of one degree a step, and the usual level is 0.9; else 1. A causal model has none.
    also
        Further aspects, or "all".
    only
        Just these aspects, in place of the usual four.

    Returns
    -------
    AspectTable
        One `Aspects` for each world, target, noise level and candidate.

    Examples
    --------
    >>> [(each.candidate, each.whether, each.how) for each in aspects("launch")]
    [('A', 1.0, 1.0)]
    """
    extras = [choose("aspect", name, ("all", *ASPECTS)) for name in as_list(also)]
    chosen = [choose("aspect", name, ASPECTS) for name in as_list(only)] or CORE
    names = ASPECTS if "all" in extras else tuple(dict.fromkeys([*chosen, *extras]))
    settings = Settings(names, as_noises(noise), samples, seed)
    worlds = load_worlds(scenes, scene, effect, evidence, seed)
    by_world = measure(worlds, settings, workers, as_list(candidate) if candidate else None)
    return AspectTable(tuple(each for own in by_world for each in own))
