"""Exact inference through sums of independent parts, by convolution and with no dense table."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from propter._support.arrays import Array
from propter.models import inference
from propter.models.network import Network, TooWide


def posterior_through_sums(
    network: Network, nodes: Sequence[int], query: int, cases: Array
) -> inference.Posterior:
    """As `infer` with no evidence, in a network that may have `functions`.

    A function of roots that feed nothing else is itself a root, whose prior is their convolution.
    """
    uses = Counter(parent for node in nodes for parent in network.parents[node])
    uses[query] += 1
    parents, tables = list(network.parents), list(network.tables)
    folded = []
    for node, function in network.functions.items():
        size = len(tables[node])
        if all(uses[parent] == 1 and not parents[parent] for parent in parents[node]):
            weights = _outer([tables[parent] for parent in parents[node]])
            tables[node] = np.bincount(function.ravel(), weights.ravel(), size).astype(float)
            parents[node] = ()
            folded.append(node)
        elif function.size * size > inference.MOST_CELLS:
            raise TooWide
        else:
            tables[node] = (function[..., None] == np.arange(size)).astype(float)
    inside = {parent for node in folded for parent in network.parents[node]}
    outside = [node for node in nodes if node not in inside]
    posterior = inference.infer(Network(parents, tables), outside, {}, query, cases)
    assert posterior is not None

    for node in reversed(folded):
        own = network.parents[node]
        given = posterior.after_do[node][:, network.functions[node]]
        for axis, parent in enumerate(own):
            others = _outer([tables[other] for other in own if other != parent])
            chances = np.tensordot(np.moveaxis(given, axis + 1, 1), others, others.ndim)
            posterior.after_do[parent] = chances
            posterior.joint[parent] = chances * tables[parent]
    return posterior


def _outer(priors: Sequence[Array]) -> Array:
    product = np.ones(())
    for prior in priors:
        product = np.multiply.outer(product, prior)
    return product
