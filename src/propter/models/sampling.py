"""Random worlds from a model's priors and noise, or from a network's tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter.models.compiled import CompiledModel, Masks
from propter.models.network import Network


def to_mask(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def to_flags(mask: int, count: int) -> NDArray[np.bool_]:
    raw = np.frombuffer(mask.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(raw, count=count, bitorder="little").view(bool)


def draw_states(shares: Sequence[float] | Array, count: int, rng: np.random.Generator) -> Masks:
    if len(shares) == 2:
        first = to_mask(rng.random(count) < shares[0])
        return [first, first ^ 2**count - 1]
    states = np.searchsorted(np.cumsum(shares)[:-1], rng.random(count), side="right")
    return [to_mask(states == state) for state in range(len(shares))]


def pick_states(weights: Array, rng: np.random.Generator) -> NDArray[np.int16]:
    """One state for each row of weights."""
    running = weights.cumsum(axis=1)
    below = running[:, :-1] <= rng.random((len(weights), 1)) * running[:, -1:]
    return np.asarray(below.sum(axis=1, dtype=np.int16))


class Chance(NamedTuple):
    """The arguments of `CompiledModel.run` that make each sample a random world."""

    roots: dict[int, Masks]
    luck: dict[int, tuple[int, int]]


def draw_chance(
    model: CompiledModel,
    nodes: Iterable[int],
    count: int,
    rng: np.random.Generator,
    shares: Mapping[int, Array] = {},
) -> Chance:
    """`shares` replace some roots' priors."""
    chance = Chance({}, {})
    for index in nodes:
        node = model.nodes[index]
        if node.is_root:
            chance.roots[index] = draw_states(shares.get(index, node.prior), count, rng)
        elif node.is_noisy:
            draws = rng.random(count)
            chance.luck[index] = to_mask(draws < node.reliability), to_mask(draws < node.leak)
    return chance


def sample_network(
    network: Network,
    nodes: Sequence[int],
    evidence: Mapping[int, int],
    count: int,
    rng: np.random.Generator,
) -> tuple[dict[int, NDArray[np.int16]], Array]:
    """Each node's states, and each sample's log likelihood of the evidence."""
    states: dict[int, NDArray[np.int16]] = {}
    log_weights = np.zeros(count)
    for node in nodes:
        rows = network.tables[node][tuple(states[parent] for parent in network.parents[node])]
        if node in evidence:
            states[node] = np.full(count, evidence[node], np.int16)
            with np.errstate(divide="ignore"):
                log_weights += np.log(rows[..., evidence[node]])
        else:
            states[node] = pick_states(np.broadcast_to(rows, (count, rows.shape[-1])), rng)
    return states, log_weights
