"""The possible worlds of a model, as the measures of pertinence need them. Each is made once."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from propter._support.arrays import Array
from propter.causation.actual.encoding import Witness
from propter.causation.actual.halpern import parts_of_causes
from propter.causation.pertinence.estimates import Estimates
from propter.models.interface import Belief, CausalModel, contrast_weights
from propter.models.tables import Priors, Tables, standard_errors

_LEAST_ERRORS = 3  # by which a sampled chance must stand above 0
_NEARLY = 1e-6  # what a prior of 0 counts as, so that "had it not been" is always defined


class Possibilities:
    """Arrays are replicate x candidate, as in `Tables`."""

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
        self.priors = model.priors
        self.roots = [index for index in model.upstream if index in self.priors]
        certain = model.upstream if model.is_certain else ()
        self.between = [i for i in certain if i not in self.priors and not model.is_gate(i)]
        self._needed = list(dict.fromkeys([*self.candidates, *self.roots, *self.between]))
        self._stable: dict[tuple[float, bool], Tables] = {}

    @cached_property
    def tables_under(self) -> Callable[[Priors], Tables]:
        return self.model.tables(self._needed, self.interventional, self.seed)

    @cached_property
    def tables(self) -> Tables:
        return self.tables_under({})

    @cached_property
    def _beliefs(self) -> dict[int, Belief]:
        return self.model.beliefs(self._needed, lambda: self.tables, self.seed)

    @cached_property
    def beliefs(self) -> dict[int, Belief]:
        return {index: self._beliefs[index] for index in self.candidates}

    def state_of(self, index: int) -> int:
        return self._beliefs[index].state

    @cached_property
    def stopping(self) -> dict[int, list[int]]:
        """Each candidate's states that alone stop the effect, in a model where that is certain."""
        if not self.model.is_certain:
            return {}
        return self.model.equations.stopping_states(self.candidates)

    @cached_property
    def witnesses(self) -> dict[int, Witness | None]:
        """A cause that each candidate is part of, or None. The undecided are left out."""
        return parts_of_causes(self.model.equations, self.candidates)

    @cached_property
    def late(self) -> set[int]:
        """The roots that came when causes of an earlier `time` had made the effect certain."""
        stated = {index: self.model.specs[index].time for index in self.roots}
        times = {index: time for index, time in stated.items() if time is not None}
        is_open = not (times and self.model.is_certain)
        parts = {} if is_open else parts_of_causes(self.model.equations, list(times))

        def is_settled_before(moment: float) -> bool:
            earlier = (
                index for index, time in times.items() if time < moment and parts.get(index, True)
            )
            known = {i: np.eye(len(self.priors[i]))[self.state_of(i)] for i in earlier}
            if not known:
                return False
            tables = self.tables_under(known)
            return not (tables.is_sampled or tables.joint[self.roots[0]][0, 1].any())

        moments = sorted(set(times.values()))
        too_late = set(moments[bisect_left(moments, True, key=is_settled_before) :])
        return {index for index, time in times.items() if time in too_late}

    def stable_tables(self, stability: float, by_norms: bool = False) -> Tables:
        """Each root stays as it was with that chance, and is otherwise drawn anew."""
        if (stability, by_norms) not in self._stable:
            priors = self.model.norms if by_norms else self.priors
            moved = {}
            for index in priors.keys() & self._beliefs.keys():
                prior = np.maximum(priors[index], _NEARLY)
                moved[index] = prior * ((1 - stability) / prior.sum())
                moved[index][self.state_of(index)] += stability
            self._stable[stability, by_norms] = self.tables_under(moved)
        return self._stable[stability, by_norms]

    def estimates(
        self, tables: Tables, nodes: Sequence[int] | None = None, or_better: bool = False
    ) -> Estimates:
        states = {index: self.state_of(index) for index in nodes or self.candidates}
        return Estimates.of(tables, states, self.interventional, or_better)

    def but_for_shares(self, tables: Tables) -> Array:
        """The share of each candidate's other values that would have stopped the effect."""
        shares = np.ones(len(self.candidates))
        for column, (index, stopping) in enumerate(self.stopping.items()):
            if not stopping:
                shares[column] = 0
            elif len(stopping) < len(self.model.values[index]) - 1:
                weights = contrast_weights(tables.marginal(index)[0], self.state_of(index))
                shares[column] = weights[stopping].sum()
        return shares

    def where_seen(self, scores: Array, estimates: Estimates) -> Array:
        """A sample that saw no such case, or hardly any, says nothing."""
        if len(scores) == 1:
            return scores
        with_it = estimates.given_cause[:, 0]
        is_seen = (with_it[0] > _LEAST_ERRORS * np.asarray(standard_errors(with_it))) & (
            estimates.effect[0] > 0
        ).all(axis=0)
        return np.where(is_seen & (estimates.no_cause[0] > 0), scores, np.nan)

    def where_explanatory(self, scores: Array, estimates: Estimates) -> Array:
        """The effect does not explain itself, nor does what could not have been otherwise."""
        is_void = (np.array(self.candidates) == self.model.effect) | (estimates.no_cause == 0)
        return self.where_seen(np.where(is_void, 0.0, scores), estimates)
