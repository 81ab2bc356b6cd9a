"""The causal model that a world's removals define: one root for each candidate's being there."""

from collections.abc import Mapping, Sequence
from functools import cache

from propter.core import alternatives
from propter.core.alternatives import Removal, Settle
from propter.models.circuit import FALSE, TRUE, Circuit
from propter.models.compiled import CompiledModel, Node
from propter.models.model import Variable

_USUAL_PRIOR = 0.5


class _TooMany(Exception):
    pass


def removal_structure(
    name: str, candidates: Sequence[str], priors: Mapping[str, float], settle: Settle
) -> CompiledModel | None:
    """The effect is a decision tree over the candidates that take part. None if it is too large."""
    circuit = Circuit()
    nodes = list[Node]()
    settle = cache(settle)
    for candidate in candidates:
        prior = priors.get(candidate, _USUAL_PRIOR)
        holds = circuit.new_variable(2)
        nodes.append(Node(candidate, (0, 1), holds, Variable(), actual=1, prior=(1 - prior, prior)))
    index = {candidate: place for place, candidate in enumerate(candidates)}
    leaves = 0

    @cache
    def branch(candidate: str, if_there: int, if_not: int) -> int:
        there = nodes[index[candidate]].holds[1]
        return circuit.any_of([circuit.all_of([there, if_there]), circuit.all_of([-there, if_not])])

    def tree(removed: Removal, kept: Removal) -> int:
        nonlocal leaves
        outcome, involved = settle(removed)
        if (candidate := next((each for each in involved if each not in kept), None)) is None:
            if (leaves := leaves + 1) > alternatives.MOST_RUNS:
                raise _TooMany
            return TRUE if outcome else FALSE
        if_there = tree(removed, kept | {candidate})
        if_not = tree(removed | {candidate}, kept)
        return if_there if if_there == if_not else branch(candidate, if_there, if_not)

    try:
        happens = tree(frozenset(), frozenset())
    except _TooMany:
        return None
    gates = circuit.take_gates([happens])
    used = {abs(literal) for _, inputs in gates for literal in inputs} | {abs(happens)}
    effect = Node(
        "outcome" + "'" * ("outcome" in index), (0, 1), circuit.new_variable(2), Variable()
    )
    effect.parents = tuple(place for place, node in enumerate(nodes) if node.holds[1] in used)
    effect.says = (-happens, happens)
    effect.gates = gates
    effect.actual = int(settle(frozenset())[0])
    order = [*candidates, effect.name]
    return CompiledModel(name, [*nodes, effect], circuit.size, len(nodes), written_order=order)
