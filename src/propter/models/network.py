"""Bayesian networks as arrays, and the ones that causal models define."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter.models.circuit import FALSE, TRUE, Gate, Step
from propter.models.compiled import CompiledModel, Node, run_gates

MOST_ROWS = 1024
_MOST_GRID_ROWS = 2**16
_GATE_WIDTH = 4


class TooWide(Exception):
    """Exact inference would need too much memory."""


@dataclass
class Network:
    """Parents come before children. A table's axes are its parents' states and then its own.

    A node in `functions` has there its state for its parents' states, and a table of no content.
    """

    parents: list[tuple[int, ...]] = field(default_factory=list)
    tables: list[Array] = field(default_factory=list)
    functions: dict[int, NDArray[np.intp]] = field(default_factory=dict)

    def add(self, parents: Iterable[int], table: Array) -> int:
        self.parents.append(tuple(parents))
        self.tables.append(table)
        return len(self.tables) - 1

    def add_function(self, parents: Iterable[int], states: NDArray[np.intp], size: int) -> int:
        node = self.add(parents, np.empty(size))
        self.functions[node] = states
        return node

    def with_tables(self, changed: Mapping[int, Array]) -> "Network":
        tables = [changed.get(node, table) for node, table in enumerate(self.tables)]
        return Network(self.parents, tables, self.functions)


class _Builder:
    """`where[literal]` is a network node, and the states of it in which the literal holds."""

    def __init__(self) -> None:
        self.network = Network()
        self.where: dict[int, tuple[int, NDArray[np.bool_]]] = {}
        self.by_cases: dict[frozenset[int], tuple[int, tuple[int, ...]]] = {}

    def name(self, node: int, literals: Sequence[int]) -> None:
        self.by_cases[frozenset(literals) - {FALSE}] = node, tuple(literals)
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

    def _add_gate(self, output: int, inputs: Sequence[int]) -> None:
        """A wide gate becomes several small nodes, so no table is huge."""
        for start in range(0, len(inputs), _GATE_WIDTH):
            part = [*inputs[start : start + _GATE_WIDTH], *([output] if start else [])]
            parents, truth = self._grid(part)
            run_gates([(output, tuple(part))], truth)
            states = (truth[output] & truth[TRUE]).astype(np.intp)
            self.name(self.network.add_function(parents, states, 2), (-output, output))

    def _case_by_state(self, literals: Sequence[int]) -> tuple[int | None, NDArray[np.intp]]:
        """The node behind some exclusive cases, and which case each of its states is."""
        if TRUE in literals:
            return None, np.array(literals.index(TRUE))
        possible = frozenset(literals) - {FALSE}
        if possible in self.by_cases:
            node, own = self.by_cases[possible]
            place = {literal: number for number, literal in enumerate(literals)}
            return node, np.array([place.get(literal, 0) for literal in own])
        if not self.where.keys() >= possible:
            raise TooWide
        parents, truth = self._grid(literals)
        if len(parents) != 1:
            raise TooWide
        return parents[0], np.argmax([truth[literal] for literal in literals], axis=0)

    def _add_step(self, step: Step) -> None:
        operands = [self._case_by_state(literals) for literals in step.operands]
        parents = list({node: None for node, _ in operands if node is not None})
        places = (
            cases.reshape([-1 if parent == node else 1 for parent in parents])
            for node, cases in operands
        )
        node = self.network.add_function(parents, step.table[tuple(places)], len(step.cases))
        self.name(node, step.cases)

    def _add_parts(self, node: Node) -> None:
        """Its steps, and the gates between them, in the order in which they were made."""
        inside = {output for step in node.steps for output in step.made}
        parts: list[tuple[float, Step | Gate]] = [(gate[0], gate) for gate in node.gates]
        parts = [part for part in parts if part[0] not in inside]
        parts += [(step.made.start - 0.5, step) for step in node.steps if TRUE not in step.cases]
        for _, part in sorted(parts, key=lambda each: each[0]):
            if isinstance(part, Step):
                self._add_step(part)
            else:
                self._add_gate(*part)

    def add_equation(self, node: Node, parents: Sequence[Node]) -> int:
        if math.prod(len(parent.values) for parent in parents) <= MOST_ROWS:
            inputs, truth = self._grid(literal for parent in parents for literal in parent.holds)
            run_gates(node.gates, truth)
            cases = [truth[literal] & truth[TRUE] for literal in node.says]
            table = np.stack(cases, axis=-1).astype(float)
        else:
            self._add_parts(node)
            last, states = self._case_by_state(node.says)
            inputs = [] if last is None else [last]
            if not node.is_noisy:
                return self.network.add_function(inputs, states, len(node.says))
            table = np.eye(2)[states]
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
