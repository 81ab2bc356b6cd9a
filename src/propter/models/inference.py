"""Exact inference by variable elimination, differentiated.

The derivative of P(evidence) by every table entry comes from one sweep forward and one back. It
gives every node's posterior, and the effect of intervening on every node, at once.
"""

import heapq
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter.models.network import Network, TooWide
from propter.models.sampling import pick_states

MOST_CELLS = 2**23


class Posterior(NamedTuple):
    """By node, each as case x state, where the cases are the rows of the `cases` argument.

    `joint` is P(case, state | evidence). `after_do` is P(case | do(state)), given no evidence.
    `cells` is the work that it took.
    """

    joint: dict[int, Array]
    after_do: dict[int, Array]
    cells: float


def _elimination_order(
    scopes: Sequence[Sequence[int]], sizes: Mapping[int, int]
) -> tuple[list[int], float]:
    """Greedily the node whose elimination makes the smallest table, and the cells of them all."""
    links: dict[int, set[int]] = {node: set() for node in sizes}
    for scope in scopes:
        for node in scope:
            links[node].update(scope)
    logs = {node: math.log2(size) for node, size in sizes.items()}

    def weight(node: int) -> float:
        return sum(map(logs.__getitem__, links[node])) if len(links[node]) < 64 else 64.0

    weights = {node: weight(node) for node in sizes}
    heap = [(own, node) for node, own in weights.items()]
    order = []
    cells = 0.0
    heapq.heapify(heap)
    while heap:
        own, node = heapq.heappop(heap)
        if node not in links or own != weights[node]:
            continue
        cells += 2**own
        if cells > MOST_CELLS:
            raise TooWide
        order.append(node)
        others = links.pop(node) - {node}
        for other in others:
            links[other] |= others
            links[other].remove(node)
            weights[other] = weight(other)
            heapq.heappush(heap, (weights[other], other))
    return order, cells


class _Factor:
    """`values` has an axis for the cases, then one for each of `scope`, in elimination order."""

    __slots__ = ("scope", "slope", "values")
    slope: Array

    def __init__(self, scope: Sequence[int], values: Array) -> None:
        self.scope = scope
        self.values = values

    def within(self, scope: Sequence[int]) -> Array:
        index = (slice(None) if rank in self.scope else None for rank in scope)
        return self.values[(slice(None), *index)]


def _buckets(
    network: Network, nodes: Sequence[int], evidence: Mapping[int, int]
) -> tuple[dict[int, int], list[list[_Factor]], dict[int, _Factor], float]:
    """Each node's place in the elimination, the factors that wait there, and each node's own."""
    families = {
        node: [
            each for each in (*network.parents[node], node) if each == node or each not in evidence
        ]
        for node in nodes
    }
    sizes = {node: network.tables[node].shape[-1] for node in nodes}
    order, cells = _elimination_order(list(families.values()), sizes)
    rank = {node: place for place, node in enumerate(order)}
    buckets: list[list[_Factor]] = [[] for _ in rank]
    factors = {}
    for node, family in families.items():
        table = network.tables[node]
        if evidence:
            table = table[tuple(evidence.get(each, slice(None)) for each in network.parents[node])]
            table = table * np.eye(sizes[node])[evidence[node]] if node in evidence else table
        ranks = [rank[each] for each in family]
        axes = sorted(range(len(ranks)), key=ranks.__getitem__)
        factors[node] = _Factor(sorted(ranks), table.transpose(axes)[None])
        buckets[min(ranks)].append(factors[node])
    return rank, buckets, factors, cells


def infer(
    network: Network, nodes: Sequence[int], evidence: Mapping[int, int], query: int, cases: Array
) -> Posterior | None:
    """Infer over `nodes`, which must include their ancestors. None if the evidence is impossible.

    `cases` is case x state of `query`: exhaustive, exclusive sets of its states.
    """
    rank, buckets, factors, cells = _buckets(network, nodes, evidence)
    buckets[rank[query]].append(_Factor([rank[query]], cases))

    totals: list[_Factor] = []
    steps = []
    for bucket in buckets:
        scope = sorted({each for factor in bucket for each in factor.scope})
        parts = [factor.within(scope) for factor in bucket]
        running = [parts[0]]
        for part in parts[1:]:
            running.append(running[-1] * part)
        message = _Factor(scope[1:], np.add.reduce(running.pop(), axis=1))
        scale = 1.0
        if evidence:  # much evidence would underflow
            scale = message.values.max() or 1.0
            message.values /= scale
        (buckets[scope[1]] if scope[1:] else totals).append(message)
        steps.append((bucket, scope, parts, running, message, scale))
    if not all(total.values.any() for total in totals):
        return None

    # Separate parts of the network are independent, so each is normalised on its own.
    shares = math.prod((total.values / total.values.sum() for total in totals), start=np.ones(1))
    for total in totals:
        total.slope = (
            np.ones(len(cases)) if len(total.values) > 1 else shares
        ) / total.values.sum()
    for bucket, scope, parts, running, message, scale in reversed(steps):
        slope = message.slope[:, None] / scale
        for position in reversed(range(len(bucket))):
            factor = bucket[position]
            own = slope * running[position - 1] if position else slope
            others = tuple(axis for axis, each in enumerate(scope, 1) if each not in factor.scope)
            own = np.add.reduce(own, axis=others) if others else own
            shape = (len(cases), *factor.values.shape[1:])
            factor.slope = own if own.shape == shape else np.broadcast_to(own, shape)
            slope = slope * parts[position] if position else slope

    posterior = Posterior({}, {}, cells)
    for node, factor in factors.items():
        others = tuple(axis for axis, each in enumerate(factor.scope, 1) if each != rank[node])
        posterior.joint[node] = np.add.reduce(factor.slope * factor.values, axis=others)
        posterior.after_do[node] = np.add.reduce(factor.slope, axis=others)
    return posterior


def joint_states(
    network: Network,
    nodes: Sequence[int],
    evidence: Mapping[int, int],
    count: int = 1,
    rng: np.random.Generator | None = None,
) -> dict[int, NDArray[np.int16]] | None:
    """Exact samples given the evidence or, with no `rng`, the likeliest states together.

    None if the evidence is impossible.
    """
    rank, buckets, _, _ = _buckets(network, nodes, evidence)
    eliminate = np.maximum if rng is None else np.add
    for bucket in buckets:
        scope = sorted({each for factor in bucket for each in factor.scope})
        product = math.prod((factor.within(scope) for factor in bucket), start=np.ones(1))
        message = eliminate.reduce(product, axis=1)
        if not message.any():
            return None
        if scope[1:]:
            buckets[scope[1]].append(_Factor(scope[1:], message / message.max()))

    chosen: dict[int, NDArray[np.int16]] = {}
    for place in reversed(range(len(buckets))):
        weights = np.ones((count, 1))
        for factor in buckets[place]:
            later = (chosen[each] for each in factor.scope[1:])
            weights = weights * np.moveaxis(factor.values[0], 0, -1)[tuple(later)]
        chosen[place] = (
            pick_states(weights, rng) if rng else weights.argmax(axis=1).astype(np.int16)
        )
    return {node: chosen[place] for node, place in rank.items()}
