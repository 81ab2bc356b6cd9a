"""The findings about a causal model's variables. `explain`, `check` and `causes` all ask here."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from propter._support.arrays import Array
from propter.causation.actual.encoding import Witness
from propter.causation.actual.halpern import parts_of_causes
from propter.causation.pertinence.scoring import Scorer
from propter.core.findings import Basis, Finding
from propter.core.measuring import DECISIVE
from propter.models.interface import Belief, CausalModel, Dependence
from propter.models.tables import standard_errors


def part_verdicts(model: CausalModel, nodes: Sequence[int]) -> dict[int, bool | None]:
    """Whether each is part of a cause, as far as that needs no counterfactual chances."""
    if not model.is_certain:
        return {index: None if model.may_matter(index) else False for index in nodes}
    settled = parts_of_causes(model.equations, nodes)
    return {index: bool(settled[index]) if index in settled else None for index in nodes}


class Inquiry:
    def __init__(self, model: CausalModel, seed: int = 0) -> None:
        self.model = model
        self.seed = seed
        scored = [index for index in model.scored if not model.is_idle_gate(index)]
        self.scorer = Scorer(model, scored, seed=seed)
        self._dependences: dict[int, Dependence] = {}

    @cached_property
    def roots(self) -> list[int]:
        model = self.model
        found = (i for i, node in enumerate(model.nodes) if node.is_root and not model.parents[i])
        return [index for index in found if index != model.effect]

    @cached_property
    def beliefs(self) -> dict[int, Belief]:
        """Of the effect's ancestors and every other root; and of the rest, where that is free."""
        upstream = self.scorer.beliefs
        model = self.model
        wanted = range(len(model.names)) if model.is_certain else [*self.roots, *model.upstream]
        others = [index for index in wanted if index not in upstream]
        if not others:
            return upstream
        every = [*upstream, *others]
        return Scorer(model, every, seed=self.seed).beliefs | upstream

    @cached_property
    def pertinence(self) -> dict[int, Finding]:
        """The default measure, for each ancestor as if it were a cause."""
        if not self.scorer.candidates:
            return {}
        replicates = self.scorer.scores("default")
        errors = standard_errors(replicates)
        found = {}
        for column, index in enumerate(self.scorer.candidates):
            score = float(replicates[0, column])
            if math.isnan(score):
                found[index] = Finding.undecided("pertinence")
            elif errors is None:
                found[index] = Finding("pertinence", score)
            else:
                found[index] = Finding("pertinence", score, "sampled", float(errors[column]))
        return found

    @cached_property
    def tiers(self) -> dict[int, int]:
        """The ancestors in `rank`'s order."""
        return self.scorer.tiers("default", [own.value for own in self.pertinence.values()])

    def usual(self, index: int) -> Array:
        """Replicate x state: how usual each state is, as far as that bears on contrasts."""
        node = self.model.nodes[index]
        if node.is_root:
            return np.array([node.prior])
        if len(node.values) <= 2:  # there is no choice of contrast
            return np.ones((1, len(node.values)))
        return self.scorer.tables.marginal(index)

    def dependences(self, nodes: Sequence[int]) -> dict[int, Dependence]:
        new = {index: self.beliefs[index] for index in nodes if index not in self._dependences}
        if new:
            usual = {index: self.usual(index) for index in new}
            self._dependences |= self.model.dependences(new, usual, self.seed)
        return {index: self._dependences[index] for index in nodes}

    def causes(self, nodes: Sequence[int]) -> dict[int, Finding]:
        """Whether each is part of an actual cause. Those that come first are settled first."""
        settled = parts_of_causes(self.model.equations, nodes)
        if not self.model.is_certain:
            self.dependences([index for index in nodes if settled.get(index)])
        found = {}
        for index in nodes:
            witness = settled.get(index)
            if witness and (self.model.is_certain or self._is_probable(index, witness)):
                found[index] = self._shown_by(witness)
            elif self.model.may_matter(index) or (self.model.is_certain and index not in settled):
                found[index] = Finding.undecided("cause")
            else:
                found[index] = Finding("cause", 0.0)
        return found

    def _is_probable(self, index: int, witness: Witness) -> bool:
        """A part of a cause in a network's likeliest account counts if it is probably so.

        It must probably have had that state and, if it is a cause alone, have made the difference.
        """
        belief = self.beliefs[index]
        if belief.state != self.model.nodes[index].actual:
            return False
        if belief.chance is not None and belief.chance <= DECISIVE:
            return False
        if len(witness.contrast) > 1 or witness.held:
            return True
        whether, if_so = self.dependences([index])[index]
        chance = whether.value if if_so is None else if_so.value * (belief.chance or 0)
        return chance > DECISIVE

    def _shown_by(self, witness: Witness) -> Finding:
        changed, held = witness.in_words(self.model.equations)
        basis: Basis = "exact" if self.model.is_certain else "likeliest"
        return Finding("cause", 1.0, basis, changed=changed, held=held)
