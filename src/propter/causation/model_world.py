"""A causal model as a world. Its roots are the candidates."""

import zlib
from collections.abc import Collection
from functools import lru_cache

import numpy as np

from propter.causation.actual.but_for import failures
from propter.causation.actual.halpern import parts_of_causes
from propter.causation.chains import deciding_roots, has_happened, linked_nodes
from propter.core.alternatives import Alternatives
from propter.core.world import FEATURES, Draws, Runs, World
from propter.language.english.clauses import Clause, Mention
from propter.language.english.labels import read_label
from propter.models.compiled import CompiledModel, Masks, Node
from propter.models.sampling import draw_states, to_flags, to_mask

_DOUBT_A_DEGREE = 0.1  # the chance, for each degree of noise, that a root is drawn anew
_BACKGROUND = 0.95  # something so likely is a standing condition
_EFFORT = 500_000


def _clause(node: Node) -> Clause:
    """That the variable is true or, if it is not Boolean, that it has its actual value."""
    labelled = read_label(node.spec.label or "")
    name = node.name if node.name[0].isupper() and len(node.name) < 3 else f'"{node.name}"'
    if node.is_boolean:
        return labelled or Clause(name)
    is_noun = labelled and labelled == Clause(labelled.subject)
    return Clause(labelled.subject if labelled and is_noun else name, f"be {node.value}")


class ModelWorld(World):
    """Removing a root gives it another value. Noise is doubt about the other roots.

    A Boolean effect that is false counts as a miss, so what brought that about *prevented* it.
    """

    def __init__(self, structure: CompiledModel) -> None:
        self.structure = structure
        self.name = structure.name
        nodes = structure.nodes
        effect = nodes[structure.effect]
        order = sorted(range(len(nodes)), key=structure.position.__getitem__)
        self.roots = {nodes[i].name: i for i in order if nodes[i].is_root and i != structure.effect}
        self.candidates = tuple(self.roots)
        self.target = effect.name
        self.outcome_literal = effect.holds[1] if effect.is_boolean else effect.as_actual
        self.effect = (
            structure.outcome.clause(_clause(effect).subject)
            if structure.outcome
            else _clause(effect)
        )

        self.links = linked_nodes(structure)
        asked = sorted(self.roots.values(), key=lambda index: index not in self.links)
        parts = parts_of_causes(structure, asked, _EFFORT)[0]
        self.acting = parts.intersection(self.links)
        self.idle = {name for name, index in self.roots.items() if index not in parts}
        self.novelties = [
            literal
            for node in (nodes[index] for index in structure.relevant[:-1])
            for state, literal in enumerate(node.holds)
            if not node.is_root and _is_new_event(node, state)
        ]

    def _other_states(self, index: int, draws: Draws) -> Masks:
        node = self.structure.nodes[index]
        everyone = 2 ** len(draws.samples) - 1
        if len(node.values) == 2:
            return [everyone * node.actual, everyone * (1 - node.actual)]
        # Taking away something that happened means that it does not happen, where it can fail to.
        if has_happened(node, node.actual) and (absent := _absent_state(node)) is not None:
            return [everyone * (state == absent) for state in range(len(node.values))]
        shares = (np.array(node.prior) + 1e-9) * (np.arange(len(node.values)) != node.actual)
        if len(shares) < 2 or not draws.noise:
            return [everyone * (state == int(shares.argmax())) for state in range(len(shares))]
        rng = np.random.default_rng(
            [draws.seed, draws.samples.start, zlib.crc32(node.name.encode())]
        )
        return draw_states(shares / shares.sum(), len(draws.samples), rng)

    def _is_doubted(self, draws: Draws) -> bool:
        """Doubt about only some roots could change the outcome by itself, so it is all or none."""
        covers_all = draws.unsure is None or len(draws.unsure) >= len(self.roots)
        return (
            bool(draws.noise) and len(self.removed) == 1 and draws.need != "faithful" and covers_all
        )

    def run(self, draws: Draws) -> Runs:
        structure = self.structure
        count = len(draws.samples)
        if draws.need == "faithful" and not self.idle.isdisjoint(draws.unsure or ()):
            # What is no part of an actual cause could have sufficed only in some other way.
            return Runs(np.zeros(count, bool), faithful=np.zeros(count, bool))
        doubt = draws.noise * self._is_doubted(draws)
        removed = (self.roots[name] for name in self.removed)
        forced = {i: self._other_states(i, draws) for i in removed if i in structure.children}
        unchanged = _doubted_run(structure, draws.samples, draws.seed * bool(doubt), doubt)
        bits = structure.rerun(unchanged, forced)
        novel = 0
        for literal in self.novelties if draws.need == "faithful" else ():
            novel |= bits[literal]
        outcome = to_flags(bits[self.outcome_literal], count)
        is_changed = any(self.roots[name] in self.acting for name in self.perturbed)
        detail = np.column_stack([outcome, np.full(count, is_changed)]).astype(float)
        return Runs(outcome, detail, ~to_flags(novel, count))

    def settle(self) -> tuple[bool, Collection[str]]:
        outcome, present = super().settle()
        return outcome, [name for name in present if self.roots[name] in self.structure.children]

    def alternatives(self) -> Alternatives:
        nodes = self.structure.nodes
        (deciding, complete) = deciding_roots(self.structure)
        needed = frozenset(nodes[index].name for index, _ in failures(self.structure, deciding))
        return Alternatives(frozenset(nodes[index].name for index in deciding), complete, needed)

    def causal_structure(self) -> CompiledModel:
        return self.structure

    def mention(self, candidate: str) -> Mention:
        node = self.structure.nodes[self.roots[candidate]]
        return Mention.of_event(_clause(node), happened=not node.is_boolean or bool(node.value))

    def _is_direct(self, index: int) -> bool:
        """Its chain passes only through its own doings, as in `suzy` and then `suzy_hits`."""
        nodes = self.structure.nodes
        agent = _clause(self.structure.nodes[index]).subject
        own = f"{nodes[index].name}_".lower()
        reached = set[int]()
        frontier = {index}
        while frontier and self.structure.effect not in frontier:
            reached |= frontier
            frontier = {
                later
                for earlier in frontier
                for later in self.links[earlier] - reached
                if later == self.structure.effect
                or nodes[later].name.lower().startswith(own)
                or _clause(nodes[later]).subject.partition("'")[0] == agent
            }
        return bool(frontier)

    def feature(self, name: str, candidate: str) -> float:
        index = self.roots[candidate]
        node = self.structure.nodes[index]
        if name == "moving":
            return float(
                node.prior[node.actual] < _BACKGROUND or not has_happened(node, node.actual)
            )
        if name in ("direct", "last"):
            return float(index in self.acting and self._is_direct(index))
        return FEATURES[name] * (index in self.acting)


def _absent_state(node: Node) -> int | None:
    return next((state for state in range(len(node.values)) if not has_happened(node, state)), None)


def _is_new_event(node: Node, state: int) -> bool:
    """More or less of a quantity is the same event, and another word is not."""
    if state == node.actual or not has_happened(node, state):
        return False
    return isinstance(node.value, str) or not has_happened(node, node.actual)


@lru_cache(maxsize=8)
def _doubted_run(structure: CompiledModel, samples: range, seed: int, noise: float) -> list[int]:
    """A run with some roots drawn anew from their priors, wherever the effect survives that.

    So doubt alone never changes the outcome, and an irrelevant candidate scores exactly 0.
    """
    count = len(samples)
    if not noise:
        return structure.run(structure.blank(2**count - 1), {})
    rng = np.random.default_rng([seed, samples.start])
    drawn = {}
    for index in structure.relevant:
        if (node := structure.nodes[index]).is_root:
            doubted = to_mask(rng.random(count) < _DOUBT_A_DEGREE * noise)
            drawn[index] = [mask & doubted for mask in draw_states(node.prior, count, rng)]
    survives = structure.effect_holds(structure.run(structure.blank(2**count - 1), drawn))
    kept = {index: [mask & survives for mask in masks] for index, masks in drawn.items()}
    return structure.run(structure.blank(2**count - 1), kept)
