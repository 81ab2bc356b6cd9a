"""Every measure for some candidates of one model, sharing the work between them."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from propter._support.arrays import Array
from propter.causation.pertinence.estimates import Estimates
from propter.causation.pertinence.measures import BAYESIAN, COUNTERFACTUAL
from propter.causation.pertinence.simplicity import Simplicity, description_costs
from propter.models.interface import Belief, CausalModel, contrast_weights
from propter.models.tables import Tables

SIMPLICITY = ("simplicity", "unexpectedness")
MEASURES = (*COUNTERFACTUAL, *BAYESIAN, *SIMPLICITY)
_SAME_SCORE = 1e-9  # relative; the order of sums moves a score by far less
_NO_SCORE = 1e-13


class Scorer:
    """Scores are replicate x candidate, as in `Tables`."""

    def __init__(
        self,
        model: CausalModel,
        candidates: Sequence[int],
        interventional: bool = False,
        seed: int = 0,
    ) -> None:
        self.model = model
        self.candidates = list(candidates)
        self.interventional = interventional
        self.seed = seed

    @cached_property
    def tables(self) -> Tables:
        return self.model.tables(self.candidates, self.interventional, self.seed)

    @cached_property
    def beliefs(self) -> dict[int, Belief]:
        return self.model.beliefs(self.candidates, lambda: self.tables, self.seed)

    @cached_property
    def stopping(self) -> dict[int, list[int]]:
        """Each candidate's states that alone stop the effect, in a model where that is certain."""
        return (
            self.model.equations.stopping_states(self.candidates) if self.model.is_certain else {}
        )

    def _estimates(self, tables: Tables) -> Estimates:
        states = {index: belief.state for index, belief in self.beliefs.items()}
        return Estimates.of(tables, states, self.interventional)

    @cached_property
    def _bayesian(self) -> Estimates:
        return self._estimates(self.tables)

    @cached_property
    def _counterfactual(self) -> tuple[Estimates, Array]:
        """With the share of each candidate's other values that would have stopped the effect."""
        opened = self.model.with_open_priors()
        if opened is self.model:
            tables = self.tables
        else:
            tables = opened.tables(self.candidates, self.interventional, self.seed)
        but_for = np.ones(len(self.candidates))
        for column, (index, stopping) in enumerate(self.stopping.items()):
            if len(stopping) < len(self.model.values[index]) - 1 or not stopping:
                weights = contrast_weights(tables.marginal(index)[0], self.beliefs[index].state)
                but_for[column] = weights[stopping].sum()
        return self._estimates(tables), but_for

    @cached_property
    def simplicity(self) -> tuple[Simplicity, list[dict[int, int]]]:
        simplicity = Simplicity(self.model.equations)
        return simplicity, simplicity.drops(self.candidates)

    def scores(self, measure: str) -> Array:
        if measure in SIMPLICITY:
            simplicity, drops = self.simplicity
            bits = np.array([[simplicity.bits(drop) for drop in drops]])
            if measure == "unexpectedness":
                bits -= description_costs(simplicity.model, self.candidates)
            return bits
        with np.errstate(all="ignore"):
            if measure in BAYESIAN:
                estimates = self._bayesian
                scores = BAYESIAN[measure](estimates)
            else:
                estimates, but_for = self._counterfactual
                scores = COUNTERFACTUAL[measure](estimates, but_for)
                # The effect does not explain itself, nor does what could not have been otherwise.
                is_void = np.array(self.candidates) == self.model.effect
                scores = np.where(is_void | (estimates.no_cause == 0), 0.0, scores)
        if measure == "default":  # what may not have happened is the less worth mentioning
            scores = scores * [1.0 if b.chance is None else b.chance for b in self.beliefs.values()]
        if len(scores) > 1:  # a sample that saw no case says nothing
            is_seen = (estimates.given_cause[0, 0] > 0) & (estimates.effect[0] > 0).all(axis=0)
            is_seen &= estimates.no_cause[0] > 0
            scores = np.where(is_seen, scores, np.nan)
        return scores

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

        def order(index: int) -> tuple[int, bool, int, str, int]:
            is_spare = not self.stopping.get(index)
            label = model.specs[index].label or ""
            return tiers[index], is_spare, -steps.get(index, 0), label, model.position[index]

        return {index: tiers[index] for index in sorted(tiers, key=order)}
