"""Bayesian networks as arrays, and the ones that causal models define."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter.models.circuit import FALSE, TRUE
from propter.models.compiled import CompiledModel, Node, run_gates

_MOST_ROWS = 1024
_MOST_GRID_ROWS = 2**16
_MOST_GRID_BYTES = 2**26
_FEW_PARENTS = 6
_GATE_WIDTH = 4


class TooWide(Exception):
    """Exact inference would need too much memory."""


@dataclass
class Network:
    """Parents come before children. A table's axes are its parents' states and then its own."""

    parents: list[tuple[int, ...]] = field(default_factory=list)
    tables: list[Array] = field(default_factory=list)

    def add(self, parents: Iterable[int], table: Array) -> int:
        self.parents.append(tuple(parents))
        self.tables.append(table)
        return len(self.tables) - 1

    def with_tables(self, changed: Mapping[int, Array]) -> "Network":
        tables = [changed.get(node, table) for node, table in enumerate(self.tables)]
        return Network(self.parents, tables)


class _Builder:
    """`where[literal]` is a network node, and the states of it in which the literal holds."""

    def __init__(self) -> None:
        self.network = Network()
        self.where: dict[int, tuple[int, NDArray[np.bool_]]] = {}

    def name(self, node: int, literals: Sequence[int]) -> None:
        for literal, states in zip(literals, np.eye(len(literals), dtype=bool), strict=True):
            self.where[literal] = (node, states)
            self.where[-literal] = (node, ~states)

    def _grid(self, literals: Iterable[int]) -> tuple[list[int], dict[int, NDArray[np.bool_]]]:
        """The nodes behind some literals, and each literal's truth over their joint states."""
        known = [literal for literal in literals if abs(literal) != TRUE]
        parents = list(dict.fromkeys(self.where[literal][0] for literal in known))
        shape = [self.network.tables[parent].shape[-1] for parent in parents]
        if math.prod(shape) > _MOST_GRID_ROWS:
            raise TooWide
        truth = {TRUE: np.ones(shape, bool), FALSE: np.zeros(shape, bool)}
        for literal in known:
            node, states = self.where[literal]
            along = states.reshape([-1 if parent == node else 1 for parent in parents])
            truth[literal] = along
            truth[-literal] = ~along
        return parents, truth

    def add_gates(self, node: Node) -> None:
        """A wide equation's gates become small nodes of their own, so no table is huge."""
        for output, inputs in node.gates:
            for start in range(0, len(inputs), _GATE_WIDTH):
                part = [*inputs[start : start + _GATE_WIDTH], *([output] if start else [])]
                parents, truth = self._grid(part)
                run_gates([(output, tuple(part))], truth)
                table = np.stack([truth[-output], truth[output]], axis=-1).astype(float)
                self.name(self.network.add(parents, table), (-output, output))

    def add_equation(self, node: Node, parents: Sequence[Node]) -> int:
        rows = math.prod(len(parent.values) for parent in parents)
        # A sum of a few many-valued variables has far more gates than its table has parents.
        is_a_sum = len(parents) <= _FEW_PARENTS and rows <= _MOST_GRID_ROWS
        if rows <= _MOST_ROWS or (is_a_sum and rows * len(node.gates) <= _MOST_GRID_BYTES):
            inputs, truth = self._grid(literal for parent in parents for literal in parent.holds)
            run_gates(node.gates, truth)
        else:
            self.add_gates(node)
            inputs, truth = self._grid(node.says)
        table = np.stack([truth[literal] & truth[TRUE] for literal in node.says], axis=-1).astype(
            float
        )
        if node.is_noisy:
            table = table @ [[1 - node.leak, node.leak], [1 - node.reliability, node.reliability]]
        return self.network.add(inputs, table)


def network_of(model: CompiledModel, wanted: Iterable[int]) -> tuple[Network, dict[int, int]]:
    """The network over some nodes that include their ancestors, and each one's place in it."""
    builder = _Builder()
    place = {}
    for index in wanted:
        node = model.nodes[index]
        if node.is_root:
            place[index] = builder.network.add((), np.array(node.prior))
        else:
            place[index] = builder.add_equation(node, [model.nodes[p] for p in node.parents])
        builder.name(place[index], node.holds)
    return builder.network, place
