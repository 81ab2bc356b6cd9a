"""`rank`: which cause is most worth mentioning?"""

from collections.abc import Iterable

from propter._support.pairs import Pairs, as_list
from propter.causation.lookup import indices_of
from propter.causation.pertinence.ranking import Ranking, chosen_measures, rank_candidates, upstream
from propter.causation.sources import WorldSource, load_causal


def rank(
    model: WorldSource,
    *,
    effect: str | None = None,
    measure: str | Iterable[str] = "default",
    candidate: str | Iterable[str] = (),
    all_ancestors: bool = False,
    interventional: bool = False,
    evidence: Pairs = (),
    scene: str | None = None,
    seed: int = 0,
) -> Ranking:
    """Rank the parts of actual causes, or all ancestors, or the named candidates.

    `measure` may be several, or "all". `interventional` applies to the probabilistic ones.

    >>> [each.candidate for each in rank("oxygen")]
    ['match', 'oxygen']
    """
    measures = chosen_measures(measure)
    loaded = load_causal(model, scene, effect, evidence)
    named = indices_of(loaded, "--candidate", as_list(candidate))
    only_causes = not (named or all_ancestors)
    return rank_candidates(
        loaded, named or upstream(loaded), measures, interventional, seed, only_causes
    )
