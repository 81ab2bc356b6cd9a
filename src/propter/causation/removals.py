"""The causal model that a world's removals define: one root for each candidate's being there.

A candidate that took no part, such as a preempted backup, acts through a gate that opens only once
something else is removed. So its not acting can be held as it was, and it is no part of a cause.
"""

from functools import cache

from propter.core.alternatives import Removal
from propter.core.world import World
from propter.models.circuit import FALSE, TRUE, Circuit
from propter.models.compiled import CompiledModel, Node
from propter.models.equation_model import EquationModel
from propter.models.model import Variable

USUAL_PRIOR = 0.5


class _TooMany(Exception):
    pass


class _Builder:
    def __init__(self, world: World, idle: frozenset[str], most_runs: int) -> None:
        self.world = world
        self.most_runs = most_runs
        self.circuit = Circuit()
        self.nodes: list[Node] = []
        self.leaves = 0
        self.no_words = Variable()
        self.acts: dict[str, int] = {}  # by candidate, the literal that says that it takes part
        self.branch = cache(self._branch)
        self.idle = idle
        for name in world.candidates:
            prior = world.priors.get(name, USUAL_PRIOR)
            root = Node(
                name, (0, 1), self.circuit.new_variable(2), self.no_words, actual=1, default=0
            )
            root.prior = (1 - prior, prior)
            self.nodes.append(root)
            self.acts[name] = root.holds[1]

    def add(self, name: str, literal: int, actual: bool) -> Node:
        while any(node.name == name for node in self.nodes):
            name += "'"
        node = Node(name, (0, 1), self.circuit.new_variable(2), self.no_words, default=0)
        node.says = (-literal, literal)
        node.gates = self.circuit.take_gates([literal])
        node.actual = int(actual)
        used = {abs(each) for _, inputs in node.gates for each in inputs} | {abs(literal)}
        node.parents = tuple(i for i, other in enumerate(self.nodes) if other.holds[1] in used)
        self.nodes.append(node)
        return node

    def gate(self, name: str) -> None:
        active = [literal for other, literal in self.acts.items() if other not in self.idle]
        opens = self.circuit.all_of([self.acts[name], -self.circuit.all_of(active)])
        self.acts[name] = self.add(f"{name} acts", opens, actual=False).holds[1]

    def _branch(self, candidate: str, if_there: int, if_not: int) -> int:
        there = self.acts[candidate]
        both = [self.circuit.all_of([there, if_there]), self.circuit.all_of([-there, if_not])]
        return self.circuit.any_of(both)

    def tree(self, removed: Removal, kept: Removal) -> int:
        """The outcome, as a decision tree over the candidates that take part."""
        outcome, involved = self.world.settle_without(removed)
        candidate = next((name for name in involved if name not in kept), None)
        if candidate is None:
            self.leaves += 1
            if self.leaves > self.most_runs:
                raise _TooMany
            return TRUE if outcome else FALSE
        if_there = self.tree(removed, kept | {candidate})
        if_not = self.tree(removed | {candidate}, kept)
        return if_there if if_there == if_not else self.branch(candidate, if_there, if_not)


def removal_model(world: World, most_runs: int, with_gates: bool = True) -> EquationModel | None:
    """None if too many candidates interact. Probabilities are the same without the gates."""
    happened, involved = world.settle()
    if 2 ** len(involved) > most_runs:
        return None
    builder = _Builder(world, world.idle_candidates() if with_gates else frozenset(), most_runs)
    for name in world.candidates:
        if name in builder.idle:
            builder.gate(name)
    try:
        effect = builder.add("outcome", builder.tree(frozenset(), frozenset()), happened)
    except _TooMany:
        return None
    nodes = builder.nodes
    order = [node.name for node in nodes]
    compiled = CompiledModel(nodes, builder.circuit.size, nodes.index(effect), written_order=order)
    model = EquationModel(world.name, compiled)
    model.unsettled = frozenset(n for n in world.candidates if world.remove(n).is_endless())
    return model
