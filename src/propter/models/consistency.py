"""Choosing states of a network's variables that are possible together."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from propter.models.compiled import exactly_one
from propter.models.network import Network


def possible_together(
    network: Network,
    nodes: Sequence[int],
    evidence: Mapping[int, int],
    preferences: Mapping[int, Sequence[int]],
) -> dict[int, int]:
    """Each variable in turn takes its most preferred state that the earlier choices leave open.

    `nodes` hold the evidence, the preferences and all their ancestors.
    """
    chosen = {node: states[0] for node, states in preferences.items()} | dict(evidence)
    if all(_is_surely_possible(network, node, chosen) for node in nodes):
        return chosen
    from pysat.solvers import Solver

    sizes = [network.tables[node].shape[-1] for node in nodes]
    first = dict(zip(nodes, accumulate(sizes, initial=1), strict=False))
    top = sum(sizes)
    with Solver(name="glucose4") as solver:
        for node, size in zip(nodes, sizes, strict=True):
            one_state, top = exactly_one(range(first[node], first[node] + size), top)
            solver.append_formula(one_state)
            family = [first[each] for each in (*network.parents[node], node)]
            solver.append_formula((-(np.argwhere(network.tables[node] == 0) + family)).tolist())
        solver.append_formula([first[node] + state] for node, state in evidence.items())
        for node, states in preferences.items():
            chosen[node] = next(state for state in states if solver.solve([first[node] + state]))
            solver.add_clause([first[node] + chosen[node]])
    return chosen


def _is_surely_possible(network: Network, node: int, chosen: Mapping[int, int]) -> bool:
    family = (*network.parents[node], node)
    return bool(network.tables[node][tuple(chosen.get(each, slice(None)) for each in family)].all())
