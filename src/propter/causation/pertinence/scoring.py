"""Every measure for some candidates of one model, sharing the work between them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from propter._support.arrays import Array
from propter.causation.actual.but_for import failures
from propter.causation.lookup import as_structure
from propter.causation.pertinence.estimates import (
    Estimates,
    Tables,
    model_tables,
    network_tables,
    with_open_priors,
)
from propter.causation.pertinence.measures import BAYESIAN, COUNTERFACTUAL
from propter.causation.pertinence.simplicity import Simplicity, description_costs
from propter.models.compiled import CompiledModel, ancestors
from propter.models.network import ObservedNetwork
from propter.models.network_states import impossible, likeliest_states
from propter.models.reading import Loaded

SIMPLICITY = ("simplicity", "unexpectedness")
MEASURES = (*COUNTERFACTUAL, *BAYESIAN, *SIMPLICITY)


class Scorer:
    """Scores are replicate x candidate, as in `Tables`."""

    def __init__(
        self, model: Loaded, candidates: Sequence[int], interventional: bool = False, seed: int = 0
    ) -> None:
        self.model = model
        self.candidates = list(candidates)
        self.interventional = interventional
        self.seed = seed

    def _network_tables(self, model: ObservedNetwork) -> Tables:
        nodes = ancestors(model.network.parents, [model.effect, *self.candidates])
        state = model.evidence[model.effect]
        tables = network_tables(model.network, nodes, model.effect, state, self.seed)
        if not (own := tables.joint[model.effect])[0, 0].any():
            raise impossible(model, *(["arose in no sample"] if len(own) > 1 else []))
        return tables

    @cached_property
    def _tables(self) -> Tables:
        if isinstance(self.model, ObservedNetwork):
            return self._network_tables(self.model)
        return model_tables(self.model, self.candidates, self.interventional, self.seed)

    @cached_property
    def states(self) -> dict[int, int]:
        """Each candidate's actual state. In a network, an unobserved one's likeliest."""
        model = self.model
        if isinstance(model, CompiledModel):
            return {index: model.nodes[index].actual for index in self.candidates}
        if len(model.evidence) == 1:
            joint = self._tables.joint
            return {index: int(joint[index][0, 0].argmax()) for index in self.candidates}
        likeliest = likeliest_states(model, model.evidence, self.candidates, self.seed)
        return {index: likeliest[index] for index in self.candidates}

    @cached_property
    def _bayesian(self) -> Estimates:
        return Estimates.of(self._tables, self.states, self.interventional)

    @cached_property
    def _counterfactual(self) -> tuple[Estimates, Array]:
        """With the share of each candidate's other values that would have stopped the effect."""
        model = self.model
        if isinstance(model, ObservedNetwork):
            return self._bayesian, np.ones(len(self.candidates))
        tables = self._tables
        if (opened := with_open_priors(model)) is not model:
            tables = model_tables(opened, self.candidates, self.interventional, self.seed)
        stopping = set(failures(model, [c for c in self.candidates if c in model.children]))
        but_for = []
        for index, actual in self.states.items():
            shares = dict(enumerate((tables.joint[index][0].sum(axis=0) + 1e-300).tolist()))
            del shares[actual]
            stopped = sum(share for state, share in shares.items() if (index, state) in stopping)
            but_for.append(stopped and stopped / sum(shares.values()))
        return Estimates.of(tables, self.states, self.interventional), np.array(but_for)

    @cached_property
    def simplicity(self) -> tuple[Simplicity, list[int], list[dict[int, int]]]:
        structure = as_structure(self.model)
        names = self.model.index
        wanted = dict(zip(names.values(), names, strict=True))
        # A network's structure holds only the effect's ancestors; anything else drops nothing.
        own = [structure.index.get(wanted[index], structure.effect) for index in self.candidates]
        simplicity = Simplicity(structure)
        return simplicity, own, simplicity.drops(own)

    def scores(self, measure: str) -> Array:
        with np.errstate(all="ignore"):
            if measure in BAYESIAN:
                return BAYESIAN[measure](self._bayesian)
            if measure in COUNTERFACTUAL:
                # The effect does not explain itself.
                scores = COUNTERFACTUAL[measure](*self._counterfactual)
                return np.where(np.array(self.candidates) == self.model.effect, 0.0, scores)
        simplicity, own, drops = self.simplicity
        bits = np.array([[simplicity.bits(drop) for drop in drops]])
        if measure == "unexpectedness":
            bits -= description_costs(simplicity.structure, own)
        return bits
