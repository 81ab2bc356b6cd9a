"""What every kind of causal model answers, so that nothing above asks which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from propter._support.arrays import Array
from propter._support.errors import InputError
from propter.core.candidates import State
from propter.core.findings import Finding
from propter.models.compiled import CompiledModel, Node, find_state
from propter.models.counterfactuals import Counterfactual
from propter.models.graph import VariableGraph
from propter.models.tables import Priors, Tables, standard_errors

KEPT_NORM = 0.9  # the chance that the studies in `benchmark` give to what is permitted


class Belief(NamedTuple):
    """The state in which a variable is spoken of. If it was unobserved, each state's chance."""

    state: int
    chances: Array | None = None

    @property
    def chance(self) -> float | None:
        return None if self.chances is None else float(self.chances[self.state])


class Dependence(NamedTuple):
    """How the effect depends on one variable alone: the findings of these names."""

    whether: Finding
    whether_if_so: Finding | None = None


def contrast_weights(usual: Array, state: int) -> Array:
    """Each other state's share, by how usual it is. Where all are unheard of, they share alike."""
    others = np.arange(usual.shape[-1]) != state
    weights = usual * others
    weights = np.where(weights.any(axis=-1, keepdims=True), weights, others)
    return np.asarray(weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300))


class CausalModel(VariableGraph, ABC):
    """States are numbered by their place in `values`.

    The effect is that variable `effect` is as it actually was.
    """

    values: Sequence[tuple[State, ...]]
    unsettled: frozenset[str] = frozenset()  # without each of these, a scene ran out of time

    @cached_property
    def scored(self) -> list[int]:
        """The ancestors that are ranked unless others are named."""
        return [index for index in self.upstream if index not in self.contrasted]

    @property
    def nodes(self) -> list[Node]:
        return self.equations.nodes

    @property
    @abstractmethod
    def equations(self) -> CompiledModel:
        """What happened and what would have: the truth if `is_certain`, else the likeliest."""

    @property
    @abstractmethod
    def is_certain(self) -> bool: ...

    @abstractmethod
    def asked(self, effect: str | None, evidence: Mapping[str, str]) -> "CausalModel":
        """The same model with another effect, or with further evidence."""

    @abstractmethod
    def about(self, index: int) -> "CausalModel | None":
        """The same model with another variable as its effect, if that one's state is known."""

    @abstractmethod
    def tables(
        self, nodes: Sequence[int], interventional: bool, seed: int
    ) -> Callable[[Priors], Tables]:
        """A function that gives these nodes' tables, with some roots' priors replaced."""

    @property
    @abstractmethod
    def priors(self) -> Priors:
        """Of every root."""

    @abstractmethod
    def beliefs(
        self, nodes: Sequence[int], get_tables: Callable[[], Tables], seed: int
    ) -> dict[int, Belief]:
        """States that are possible together."""

    @cached_property
    def norms(self) -> Priors:
        """How normal each root's states are: the mean of its prior and of what `should` asks.

        With no prior of its own, a root has the norm's.
        """
        norms = dict(self.priors)
        for index, prior in norms.items():
            spec = self.specs[index]
            if spec.should is not None and len(prior) > 1:
                norm = np.full(len(prior), (1 - KEPT_NORM) / (len(prior) - 1))
                norm[find_state(self.names[index], self.values[index], spec.should)] = KEPT_NORM
                is_unstated = spec.prior is None and np.ptp(prior) == 0
                norms[index] = norm if is_unstated else (norm + prior) / 2
        return norms

    def opposes(self, parent: int, child: int) -> bool:
        node = self.nodes[child]
        return (parent, -1) in zip(node.parents, node.signs, strict=False)

    def only_passes_on(self, index: int) -> bool:
        """It says no more than its parents do, and so ranks below the best of them."""
        return self.is_gate(index)

    def is_idle_gate(self, index: int) -> bool:
        """A gate that already favoured the effect as little as it could, and so needs no score."""
        if not (self.is_certain and self.is_gate(index)):
            return False
        return self.equations.worst_states.get(index) == self.nodes[index].actual

    def given_the_effect(self) -> "CausalModel":
        """The same model, in which the effect stays known when another is asked about."""
        return self

    def counterfactual(self, states: Mapping[int, int], seed: int) -> Counterfactual:
        """Had these variables been in these states."""
        if not self.is_certain:
            raise InputError("what happened is left open. Give the failures as `evidence=`")
        equations = self.equations
        forced = {
            i: [int(k == own) for k in range(len(self.values[i]))] for i, own in states.items()
        }
        runs = (
            equations.run(equations.blank(1), own, only=range(len(self.names)))
            for own in ({}, forced)
        )
        before, after = (
            {
                i: np.array([bits[own] for own in node.holds], float)
                for i, node in enumerate(self.nodes)
            }
            for bits in runs
        )
        return Counterfactual(before, after)

    def accounts(self) -> list[Finding]:
        """The likeliest sets of unobserved failures, or how many were assumed not to be."""
        return []

    def may_matter(self, index: int) -> bool:
        """It may be part of a cause in some account other than `equations`."""
        return False

    def dependences(
        self, beliefs: Mapping[int, Belief], usual: Mapping[int, Array], seed: int
    ) -> dict[int, Dependence]:
        """For each of `beliefs`, best first. `usual` is replicate x state, as in `Tables`."""
        found = {}
        for index, stopping in self.equations.stopping_states(beliefs).items():
            whether = Finding("whether", float(bool(stopping)))
            if 0 < len(stopping) < len(self.values[index]) - 1:
                shares = contrast_weights(usual[index], beliefs[index].state)[:, stopping].sum(1)
                error = standard_errors(shares)
                if error is None:
                    whether = Finding("whether", float(shares[0]))
                elif shares[0] > 0:
                    whether = Finding("whether", float(shares[0]), "sampled", float(error))
                else:
                    whether = Finding.undecided("whether")
            found[index] = Dependence(whether)
        return found
