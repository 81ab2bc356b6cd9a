"""How each variable's states go with the effect, over all possible worlds: exact, or sampled."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from propter._support import progress
from propter._support.arrays import Array
from propter.models.compiled import CompiledModel, ancestors
from propter.models.network import Network, TooWide, network_of
from propter.models.rare_events import weighed_draws
from propter.models.sampling import draw_chance, sample_network, to_flags
from propter.models.sums import posterior_through_sums

if TYPE_CHECKING:
    from propter.models.diagrams.chances import DiagramChances

_BLOCKS = 16
_SAMPLED_CELLS = 2**25
_ENOUGH_CASES = 1000
_LEAST_EFFECTIVE_CASES = 30
_LEAST_WEIGHED_SAMPLES = 2**16

Priors = Mapping[int, Array]
"""For some roots, chances to use in place of their own."""


@dataclass(frozen=True)
class Tables:
    """By node, each as replicate x (effect, no effect) x state.

    `joint` is P(effect, state), and `after_do` P(effect | do(state)). Exact tables have one
    replicate. Sampled ones have the whole sample first, and then its jackknife replicates. `slopes`
    has what `slope` gives, where that is known to more digits than a difference would keep.
    """

    joint: Mapping[int, Array]
    after_do: Mapping[int, Array]
    slopes: Mapping[int, float] = field(default_factory=dict)

    @property
    def is_sampled(self) -> bool:
        return any(len(table) > 1 for table in self.joint.values())

    @property
    def effect_chance(self) -> Array:
        """By replicate."""
        return np.asarray(next(iter(self.joint.values()))[:, 0].sum(axis=-1))

    def slope(self, node: int) -> Array:
        """By replicate, the effect's chance given a second state, less that given the first."""
        if node in self.slopes:
            return np.full(len(self.joint[node]), self.slopes[node])
        with np.errstate(invalid="ignore"):
            given = self.joint[node][:, 0] / self.marginal(node)
        return np.asarray(given[:, 1] - given[:, 0])

    def marginal(self, node: int) -> Array:
        """Replicate x state."""
        return np.asarray(self.joint[node].sum(axis=1))


def exact_tables(network: Network, nodes: Sequence[int], effect: int, state: int) -> Tables:
    happened = np.arange(network.tables[effect].shape[-1]) == state
    cases = np.array([happened, ~happened], float)
    posterior = posterior_through_sums(network, nodes, effect, cases)
    return Tables(
        {node: table[None] for node, table in posterior.joint.items()},
        {node: table[None] for node, table in posterior.after_do.items()},
    )


def _jackknife(counts: NDArray[Any]) -> Array:
    """From block x ... sums to the mean over all blocks, and over all but each."""
    total = counts.sum(axis=0, keepdims=True)
    return np.concatenate([total / len(counts), (total - counts) / (len(counts) - 1)])


def standard_errors(scores: Array) -> Array | None:
    if len(scores) == 1:
        return None
    with np.errstate(invalid="ignore"):
        return np.asarray((scores[1:] - scores[0]).std(axis=0) * np.sqrt(len(scores) - 2))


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


class EquationTables:
    """The tables of one model's equations under any priors, by the first method that is in reach.

    Those are variable elimination, unless the model `is_wide`; a decision diagram; and sampling.
    """

    def __init__(
        self,
        model: CompiledModel,
        candidates: Sequence[int],
        interventional: bool,
        seed: int,
        is_wide: bool = False,
    ) -> None:
        self.model = model
        self.candidates = candidates
        self.interventional = interventional
        self.seed = seed
        parents = [node.parents for node in model.nodes]
        self.nodes = ancestors(parents, [model.effect, *candidates])
        self.network: Network | None = None
        self._without_changes: Tables | None = None
        if not is_wide:
            with suppress(TooWide):
                self.network, self.place = network_of(model, self.nodes)

    def under(self, priors: Priors) -> Tables:
        if not priors and self._without_changes is None:
            self._without_changes = self._under({})
        return (
            self._without_changes if self._without_changes and not priors else self._under(priors)
        )

    def _under(self, priors: Priors) -> Tables:
        if self.network is not None:
            try:
                return self._exact(self.network, priors)
            except TooWide:
                self.network = None
        joint, after_do, slopes = self._diagram.under(priors) if self._diagram else ({}, {}, {})
        rest = [index for index in self.candidates if index not in joint]
        sampled = self._sampled(priors, rest) if rest else Tables({}, {})
        count = _BLOCKS + 1 if rest else 1

        def replicated(exact: Mapping[int, Array]) -> dict[int, Array]:
            return {
                i: own[None].repeat(count, 0) if rest else own[None] for i, own in exact.items()
            }

        return Tables(
            {**replicated(joint), **sampled.joint},
            {**replicated(after_do), **sampled.after_do},
            slopes,
        )

    @cached_property
    def _diagram(self) -> "DiagramChances | None":
        if any(len(self.model.nodes[index].values) != 2 for index in self.nodes):
            return None
        from propter.models.diagrams.chances import DiagramChances

        try:
            return DiagramChances(self.model, self.candidates, self.interventional)
        except TooWide:
            return None

    def _sampled(self, priors: Priors, candidates: Sequence[int]) -> Tables:
        nodes = list(self.model.nodes)
        for index, prior in priors.items():
            nodes[index] = dataclasses.replace(nodes[index], prior=tuple(prior))
        model = dataclasses.replace(self.model, nodes=nodes)
        return _sampled_model_tables(model, self.nodes, candidates, self.interventional, self.seed)

    def _exact(self, network: Network, priors: Priors) -> Tables:
        place = self.place
        network = network.with_tables({place[i]: own for i, own in priors.items() if i in place})
        effect = self.model.effect
        state = self.model.nodes[effect].actual
        tables = exact_tables(network, range(len(network.tables)), place[effect], state)
        return Tables(
            {index: tables.joint[place[index]] for index in self.candidates},
            {index: tables.after_do[place[index]] for index in self.candidates},
        )


def _sampled_model_tables(
    model: CompiledModel,
    nodes: Sequence[int],
    candidates: Sequence[int],
    interventional: bool,
    seed: int,
) -> Tables:
    count = _sample_count(len(nodes))
    rng = np.random.default_rng(abs(seed))
    roots, luck = draw_chance(model, nodes, count, rng)
    bits = model.run(model.blank(2**count - 1), roots, luck, nodes)
    weights = None
    is_rare = model.effect_holds(bits).bit_count() < _ENOUGH_CASES
    more = max(count, _LEAST_WEIGHED_SAMPLES)
    if is_rare and (weighed := weighed_draws(model, nodes, more, rng)):
        count = more
        (roots, luck), weights = weighed
        bits = model.run(model.blank(2**count - 1), roots, luck, nodes)
        cases = weights[to_flags(model.effect_holds(bits), count)]
        if cases.sum() ** 2 < _LEAST_EFFECTIVE_CASES * (cases @ cases):
            weights[:] = np.nan  # a few samples outweigh the rest, so no error would be honest
    everyone = 2**count - 1

    def shares(effects: Sequence[int], within: Sequence[int]) -> Array:
        masks = [[e & w, w & ~e] for e, w in zip(effects, within, strict=True)]
        packed = b"".join(mask.to_bytes(count // 8, "little") for pair in masks for mask in pair)
        raw = np.frombuffer(packed, np.uint8).reshape(len(masks), 2, _BLOCKS, -1)
        if weights is None:
            counts = np.bitwise_count(raw).sum(axis=-1, dtype=np.int32)
        else:
            flags = np.unpackbits(raw, axis=-1, bitorder="little")
            counts = np.einsum("scbn,bn->scb", flags, weights.reshape(_BLOCKS, -1))
        return _jackknife(counts.T * (_BLOCKS / count))

    def effect_when(index: int, state: int) -> int:
        forced = {index: [everyone * (k == state) for k in range(len(model.nodes[index].holds))]}
        return model.effect_holds(model.rerun(bits, forced, luck))

    joint = {}
    after_do = {}
    with progress.task("Sampling the network", len(candidates)) as task:
        for index in candidates:
            holds = model.nodes[index].holds
            joint[index] = shares([model.effect_holds(bits)] * len(holds), [bits[h] for h in holds])
            if interventional:
                effects = [effect_when(index, state) for state in range(len(holds))]
                after_do[index] = shares(effects, [everyone] * len(holds))
            task.done += 1
    return Tables(joint, after_do)
