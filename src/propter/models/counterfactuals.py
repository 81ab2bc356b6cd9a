"""Every variable of a network, as it was and as it would have been with some set otherwise."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from propter._support.arrays import Array
from propter.models.coupling import States, coupled, twin_network
from propter.models.inference import infer
from propter.models.network import Network
from propter.models.sampling import pick_states


class Counterfactual(NamedTuple):
    """By variable, each state's chance. `samples` is their effective number, if any were drawn."""

    before: dict[int, Array]
    after: dict[int, Array]
    samples: float | None = None


def exact_counterfactual(
    network: Network, evidence: Mapping[int, int], states: Mapping[int, int]
) -> Counterfactual | None:
    """None if the evidence is impossible. Raises TooWide."""
    nodes = range(len(network.tables))
    sizes = [table.shape[-1] for table in network.tables]
    forced = {i: np.tile(np.eye(sizes[i])[state], (sizes[i], 1)) for i, state in states.items()}
    both, twins = twin_network(network, evidence, forced, nodes)
    posterior = infer(both, range(len(both.tables)), evidence, 0, np.ones((1, sizes[0])))
    if posterior is None:
        return None
    chances = {node: own[0] / own[0].sum() for node, own in posterior.joint.items()}
    before = {node: chances[node] for node in nodes}
    return Counterfactual(before, {node: chances[twins.get(node, node)] for node in nodes})


def sampled_counterfactual(
    network: Network,
    actual: States,
    weights: Array,
    states: Mapping[int, int],
    rng: np.random.Generator,
) -> Counterfactual:
    """`actual` has samples of every variable, given the evidence, and their weights add up to 1."""
    other = dict(actual)
    for node, table in enumerate(network.tables):
        parents = network.parents[node]
        if node in states:
            other[node] = np.full_like(actual[node], states[node])
        elif any(other[parent] is not actual[parent] for parent in parents):
            before, after = (table[tuple(own[each] for each in parents)] for own in (actual, other))
            other[node] = pick_states(coupled(before, after, actual[node]), rng)

    def shares(drawn: States) -> dict[int, Array]:
        sizes = enumerate(table.shape[-1] for table in network.tables)
        return {node: np.bincount(drawn[node], weights, size).astype(float) for node, size in sizes}

    return Counterfactual(shares(actual), shares(other), float(1 / (weights @ weights)))
