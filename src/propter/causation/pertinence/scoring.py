"""Every measure for some candidates of one model, sharing the work between them."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from propter._support.arrays import Array
from propter.causation.actual.solving import OutOfEffort
from propter.causation.pertinence import default, published
from propter.causation.pertinence.estimates import Estimates
from propter.causation.pertinence.importance import IMPORTANCES, importance
from propter.causation.pertinence.measures import BAYESIAN
from propter.causation.pertinence.possibilities import Possibilities
from propter.causation.pertinence.simplicity import Simplicity, description_costs

COUNTERFACTUAL: dict[str, Callable[["Scorer"], Array]] = {
    "default": default.scores,
    "effect-size": published.effect_size,
    "stable-effect-size": published.stable_effect_size,
    "necessity-sufficiency": published.necessity_sufficiency,
    "responsibility": lambda scorer: scorer.responsibility,
    "criticality-pivotality": lambda scorer: published.criticality_pivotality(
        scorer, scorer.responsibility
    ),
    "shapley": published.shapley,
}
SIMPLICITY = ("simplicity", "unexpectedness")
MEASURES = (*COUNTERFACTUAL, *BAYESIAN, *SIMPLICITY, *IMPORTANCES)
_SAME_SCORE = 1e-9  # relative; the order of sums moves a score by far less
_NO_SCORE = 1e-13


class Scorer(Possibilities):
    @cached_property
    def _bayesian(self) -> Estimates:
        return self.estimates(self.tables)

    @cached_property
    def responsibility(self) -> Array:
        return published.responsibility(self)

    @cached_property
    def simplicity(self) -> tuple[Simplicity, list[dict[int, int]]]:
        simplicity = Simplicity(self.model.equations)
        try:
            return simplicity, simplicity.drops(self.candidates)
        except OutOfEffort:
            return simplicity, []

    def scores(self, measure: str) -> Array:
        """Replicate x candidate."""
        with np.errstate(all="ignore"):
            if measure in COUNTERFACTUAL:
                return COUNTERFACTUAL[measure](self)
            if measure in IMPORTANCES:
                return importance(self, measure)
            if measure in BAYESIAN:
                return self.where_seen(BAYESIAN[measure](self._bayesian), self._bayesian)
        simplicity, drops = self.simplicity
        if not drops:
            return np.full((1, len(self.candidates)), np.nan)
        bits = np.array([[simplicity.bits(drop) for drop in drops]])
        if measure == "unexpectedness":
            bits -= description_costs(simplicity.model, self.candidates)
        return bits

    def tiers(self, measure: str, scores: Sequence[float]) -> dict[int, int]:
        """The candidates from the best down, each with its tier. Equal scores share a tier.

        Within one, what was needed comes first, then what came earlier, then the labels' order, so
        that neither names nor the order of writing matter until nothing else is left.
        """
        model = self.model
        least = _NO_SCORE if measure in COUNTERFACTUAL else 0.0
        pairs = zip(scores, self.candidates, strict=True)
        defined = sorted((pair for pair in pairs if not math.isnan(pair[0])), reverse=True)
        tiers = dict.fromkeys(self.candidates, len(defined))
        for place, (score, index) in enumerate(defined):
            above, other = defined[place - 1]
            is_tied = place and math.isclose(score, above, rel_tol=_SAME_SCORE, abs_tol=least)
            tiers[index] = tiers[other] if is_tied else place

        steps = {model.effect: 0}
        for index in sorted([model.effect, *model.upstream], reverse=True):
            for parent in model.parents[index]:
                steps[parent] = max(steps.get(parent, 0), steps[index] + 1)

        def order(index: int) -> tuple[int, bool, float, int, str, int]:
            is_spare = not self.stopping.get(index)
            label = model.specs[index].label or ""
            time = model.specs[index].time
            moment = math.inf if time is None else time
            return (
                tiers[index],
                is_spare,
                moment,
                -steps.get(index, 0),
                label,
                model.position[index],
            )

        return {index: tiers[index] for index in sorted(tiers, key=order)}
