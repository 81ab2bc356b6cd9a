"""The probabilities that every probabilistic measure is made of, exact or sampled."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propter._support import progress
from propter._support.arrays import Array
from propter.models.compiled import CompiledModel, ancestors
from propter.models.inference import infer
from propter.models.network import Network, TooWide, network_of
from propter.models.sampling import draw_chance, sample_network, to_flags

_BLOCKS = 16
_SAMPLED_CELLS = 2**25
_NEARLY = 1e-6


@dataclass(frozen=True)
class Tables:
    """By node, each as replicate x (effect, no effect) x state.

    `joint` is P(effect, state), and `after_do` P(effect | do(state)). Exact tables have one
    replicate. Sampled ones have the whole sample first, and then its jackknife replicates.
    """

    joint: Mapping[int, Array]
    after_do: Mapping[int, Array]


@dataclass(frozen=True)
class Estimates:
    """Each array ends in candidate. Those with a middle axis give (effect, no effect) on it.

    Both are kept because one minus a probability near 1 would lose its digits.
    """

    cause: Array
    no_cause: Array
    effect: Array
    given_cause: Array
    given_no_cause: Array

    @classmethod
    def of(cls, tables: Tables, states: Mapping[int, int], interventional: bool) -> "Estimates":
        """`states` gives the state in which each candidate is the cause."""
        count = len(states)
        width = max(tables.joint[node].shape[-1] for node in states)
        joint, after_do = np.zeros((2, len(tables.joint[next(iter(states))]), 2, count, width))
        for column, node in enumerate(states):
            size = tables.joint[node].shape[-1]
            joint[:, :, column, :size] = tables.joint[node]
            if interventional:
                after_do[:, :, column, :size] = tables.after_do[node]
        own = np.arange(width) == np.array(list(states.values()))[:, None]
        shares = joint.sum(axis=1, keepdims=True)
        present = (joint * own).sum(axis=-1)
        absent = (joint * ~own).sum(axis=-1)
        cause = present.sum(axis=1)
        no_cause = absent.sum(axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            if interventional:
                # The other states take the cause's place in proportion to their probability.
                present = (after_do * own).sum(axis=-1)
                absent = np.where(~own, after_do * (shares + 1e-300), 0).sum(axis=-1)
            given = (each / each.sum(axis=1, keepdims=True) for each in (present, absent))
            return cls(cause, no_cause, joint.sum(axis=-1), *given)


def exact_tables(network: Network, nodes: Sequence[int], effect: int, state: int) -> Tables:
    happened = np.arange(network.tables[effect].shape[-1]) == state
    posterior = infer(network, nodes, {}, effect, np.array([happened, ~happened], float))
    assert posterior is not None
    return Tables(*({node: table[None] for node, table in each.items()} for each in posterior))


def _jackknife(counts: NDArray[Any]) -> Array:
    """From block x ... sums to the mean over all blocks, and over all but each."""
    total = counts.sum(axis=0, keepdims=True)
    return np.concatenate([total / len(counts), (total - counts) / (len(counts) - 1)])


def standard_errors(scores: Array) -> Array | None:
    if len(scores) == 1:
        return None
    with np.errstate(invalid="ignore"):
        return np.asarray(scores[1:].std(axis=0) * np.sqrt(len(scores) - 2))


def _sample_count(nodes: int) -> int:
    return int(np.clip(_SAMPLED_CELLS // nodes, 2**13, 2**18)) // (8 * _BLOCKS) * 8 * _BLOCKS


def network_tables(
    network: Network, nodes: Sequence[int], effect: int, state: int, seed: int
) -> Tables:
    try:
        return exact_tables(network, nodes, effect, state)
    except TooWide:
        count = _sample_count(4 * len(nodes))
    drawn, _ = sample_network(network, nodes, {}, count, np.random.default_rng(abs(seed)))
    cell = np.arange(count) % _BLOCKS * 2 + (drawn[effect] != state)
    joint = {}
    after_do = {}
    for node in nodes:
        table = network.tables[node]
        size = table.shape[-1]
        rows = table[tuple(drawn[parent] for parent in network.parents[node])]
        # Weighing by one over the chance of its own state cuts a node off from its parents.
        chances = np.broadcast_to(rows, (count, size))[np.arange(count), drawn[node]]
        joint[node], after_do[node] = (
            _jackknife(
                np.bincount(cell * size + drawn[node], weights, _BLOCKS * 2 * size).reshape(
                    _BLOCKS, 2, size
                )
                * (_BLOCKS / count)
            )
            for weights in (None, 1 / chances)
        )
        after_do[node][..., ~np.atleast_2d(rows).all(axis=0)] = np.nan
    return Tables(joint, after_do)


def with_open_priors(structure: CompiledModel) -> CompiledModel:
    """The same model with no certain root, so that "had it not been" is always defined."""
    if all(min(node.prior, default=1) >= _NEARLY for node in structure.nodes):
        return structure
    nodes = [
        dataclasses.replace(
            node, prior=tuple((shares := np.maximum(node.prior, _NEARLY)) / shares.sum())
        )
        if node.prior
        else node
        for node in structure.nodes
    ]
    return dataclasses.replace(structure, nodes=nodes)


def model_tables(
    structure: CompiledModel, candidates: Sequence[int], interventional: bool, seed: int
) -> Tables:
    nodes = ancestors([node.parents for node in structure.nodes], [structure.effect, *candidates])
    try:
        network, place = network_of(structure, nodes)
        state = structure.nodes[structure.effect].actual
        everything = range(len(network.tables))
        tables = exact_tables(network, everything, place[structure.effect], state)
    except TooWide:
        return _sampled_model_tables(structure, nodes, candidates, interventional, seed)
    joint = tables.joint
    after_do = tables.after_do
    return Tables(
        {c: joint[place[c]] for c in candidates}, {c: after_do[place[c]] for c in candidates}
    )


def _sampled_model_tables(
    structure: CompiledModel,
    nodes: Sequence[int],
    candidates: Sequence[int],
    interventional: bool,
    seed: int,
) -> Tables:
    count = _sample_count(len(nodes))
    everyone = 2**count - 1
    roots, luck = draw_chance(structure, nodes, count, np.random.default_rng(abs(seed)))
    bits = structure.run(structure.blank(everyone), roots, luck, nodes)

    def shares(effects: Sequence[int], within: Sequence[int]) -> Array:
        masks = [[e & w, w & ~e] for e, w in zip(effects, within, strict=True)]
        flags = np.array([[to_flags(mask, count) for mask in pair] for pair in masks])
        return _jackknife(flags.reshape(len(masks), 2, _BLOCKS, -1).mean(axis=-1).T)

    def effect_when(index: int, state: int) -> int:
        forced = {
            index: [everyone * (k == state) for k in range(len(structure.nodes[index].holds))]
        }
        return structure.effect_holds(structure.rerun(bits, forced, luck))

    joint = {}
    after_do = {}
    with progress.task("Sampling the network", len(candidates)) as task:
        for index in candidates:
            holds = structure.nodes[index].holds
            joint[index] = shares(
                [structure.effect_holds(bits)] * len(holds), [bits[h] for h in holds]
            )
            if interventional:
                effects = [effect_when(index, state) for state in range(len(holds))]
                after_do[index] = shares(effects, [everyone] * len(holds))
            task.done += 1
    return Tables(joint, after_do)
