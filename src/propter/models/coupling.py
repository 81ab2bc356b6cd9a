"""What would have happened in a network, given what did.

A table does not say that, so each variable is taken to keep its state as often as the table allows:
the maximal coupling of its actual row with its counterfactual one.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter.models import inference
from propter.models.network import Network, TooWide
from propter.models.sampling import pick_states

States = Mapping[int, NDArray[np.int16]]
_CELLS_AT_ONCE = 2**18


def coupled(factual: Array, counterfactual: Array, state: Any) -> Array:
    """The chance of each state under the counterfactual row, given `state` under the factual one.

    >>> coupled(np.array([0.11, 0.89]), np.array([0.05, 0.95]), 0).round(3)
    array([0.455, 0.545])
    """
    is_actual = np.arange(factual.shape[-1]) == np.asarray(state)[..., None]
    before = (factual * is_actual).sum(axis=-1, keepdims=True)
    after = (counterfactual * is_actual).sum(axis=-1, keepdims=True)
    stays = np.where(after < before, after / np.maximum(before, 1e-300), 1.0)
    gains = np.maximum(counterfactual - factual, 0)
    moves = gains / np.maximum(gains.sum(axis=-1, keepdims=True), 1e-300)
    return np.asarray(np.where(is_actual, stays, moves * (1 - stays)))


def likeliest_responses(table: Array, actual: tuple[int, ...]) -> Array:
    """By setting of the parents: the actual state if it probably stays, else the likeliest."""
    state = actual[-1]
    chances = coupled(table[actual[:-1]], table, state)
    stays = chances[..., state] >= 0.5
    chances[..., state] = np.where(stays, 2, -1)
    return np.asarray(chances.argmax(axis=-1))


def twin_network(
    network: Network,
    evidence: Mapping[int, int],
    contrasts: Mapping[int, Array],
    upstream: Sequence[int],
) -> tuple[Network, dict[int, int]]:
    """The network with a counterfactual twin of some variables, and of all that follows from them.

    Each of their `contrasts` is actual state x other state. `upstream` has parents first.
    """
    both = Network(list(network.parents), list(network.tables))
    twins = {node: both.add([node], own) for node, own in contrasts.items()}
    for node in upstream:
        parents = network.parents[node]
        changed = [twins[parent] for parent in parents if parent in twins]
        if node in contrasts or not changed:
            continue
        family = [each for each in (*parents, node) if each not in evidence] + changed
        sizes = [both.tables[each].shape[-1] for each in family]
        table = network.tables[node]
        if math.prod(sizes) * table.shape[-1] > inference.MOST_CELLS:
            raise TooWide
        at: dict[int, Any] = {
            **evidence,
            **dict(zip(family, np.indices(sizes, sparse=True), strict=True)),
        }
        factual = table[tuple(at[parent] for parent in parents)]
        counterfactual = table[tuple(at[twins.get(parent, parent)] for parent in parents)]
        chances = coupled(factual, counterfactual, at[node])
        twins[node] = both.add(family, np.broadcast_to(chances, (*sizes, table.shape[-1])))
    return both, twins


def sampled_failures(
    network: Network,
    actual: States,
    contrasts: Mapping[int, Array],
    upstream: Sequence[int],
    rng: np.random.Generator,
) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    """For each candidate, the samples in which the effect fails once it alone is otherwise."""
    count = len(actual[upstream[-1]])
    candidates = sorted(contrasts)
    step = max(1, _CELLS_AT_ONCE // count)
    for start in range(0, len(candidates), step):
        batch = candidates[start : start + step]
        changed: dict[int, NDArray[np.int16]] = {}  # candidate x sample, for nodes that differ
        for node in upstream:
            states = np.tile(actual[node], (len(batch), 1))
            if any(parent in changed for parent in network.parents[node]):
                _follow_parents(network, node, actual, changed, states, rng)
            if node in batch:
                states[batch.index(node)] = pick_states(contrasts[node][actual[node]], rng)
            if (states != actual[node]).any():
                changed[node] = states
        yield from zip(batch, states != actual[upstream[-1]], strict=True)


def _follow_parents(
    network: Network,
    node: int,
    actual: States,
    changed: States,
    states: NDArray[np.int16],
    rng: np.random.Generator,
) -> None:
    """Redraw `states` wherever a parent differs."""
    parents = network.parents[node]
    differs = [changed[parent] != actual[parent] for parent in parents if parent in changed]
    rows, samples = np.nonzero(np.logical_or.reduce(differs))
    before = tuple(actual[parent][samples] for parent in parents)
    after = tuple(
        changed[parent][rows, samples] if parent in changed else own
        for parent, own in zip(parents, before, strict=True)
    )
    table = network.tables[node]
    state = actual[node][samples]
    # Most keep their state, and only the rest need their whole rows.
    leaves = rng.random(len(state)) * table[(*before, state)] >= table[(*after, state)]
    factual = table[tuple(own[leaves] for own in before)]
    counterfactual = table[tuple(own[leaves] for own in after)]
    gains = np.maximum(counterfactual - factual, 0)
    states[rows[leaves], samples[leaves]] = pick_states(gains, rng)


def can_pass_on(
    table: Array, axis: int, before: Sequence[int], own: Sequence[int], exactly: bool
) -> bool:
    """Whether a change in one parent, from a state in `before`, can ever change the variable.

    It must make a state in `own` less likely, unless it matters `exactly` where it goes instead.
    """
    table = np.moveaxis(table, axis, 0)
    table = table if exactly else table[..., list(own)]
    return bool((table[list(before)] > table.min(axis=0) + 1e-12).any())
