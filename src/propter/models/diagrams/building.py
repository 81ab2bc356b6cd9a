"""Building each module's diagram with OxiDD, within a bound on memory, and taking it as arrays."""

import tempfile
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from operator import and_
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from oxidd.bcdd import BCDDFunction, BCDDManager
from oxidd.util import DDMemoryError

from propter._support import progress
from propter.models.diagrams.graph import Graph
from propter.models.diagrams.ordering import RULES, Ordering, Rule
from propter.models.network import TooWide

# Each capacity, in nodes, and the share of the gates that a smaller one must have got through.
_FIRST_CAPACITY = 2**20
_LATER_CAPACITIES = ((2**22, 0.75), (2**25, 0.95))
_NODES_FOR_WATCHED = 2**21


class Diagram(NamedTuple):
    """Nodes by number, children first. Node 1 is true, and a negative number is a complement.

    `nodes` has rows of level, then-child and else-child. `vertices` gives each level's leaf or
    module. `modules` has rows of root, first level and end level, with outer modules first.
    `watched` gives for a gate its module's row, and the roots of its and the module's four joint
    states or, if that was asked for, of the module with the gate forced false and true too.
    """

    nodes: NDArray[np.int32]
    vertices: list[int]
    modules: NDArray[np.int64]
    tops: list[int]
    watched: dict[int, tuple[int, list[int]]]


class _Attempt:
    def __init__(self, graph: Graph, rule: Rule, capacity: int) -> None:
        self.graph = graph
        self.rule = rule
        self.manager = BCDDManager(capacity, capacity // 4, 1)
        self.tops = [gate for gate in reversed(graph.below(graph.top)) if gate in graph.modules]
        self.gates = {top: graph.below(top, graph.modules) for top in self.tops}
        self.functions: dict[int, dict[int, BCDDFunction]] = {}
        self.vertices: list[int] = []
        self.spans: list[range] = []

    def build(self, kept: Collection[int], task: progress.Task) -> None:
        """`kept` has the watched gates, which need their whole module's functions later."""
        task.done = 0
        for top in self.tops:
            gates = self.gates[top]
            leaves = Ordering(self.graph, gates).leaves(self.rule)
            levels = self.manager.add_vars(len(leaves))
            self.vertices += leaves
            self.spans.append(levels)
            own = self.functions[top] = dict(
                zip(leaves, map(self.manager.var, levels), strict=True)
            )
            is_kept = any(gate in kept for gate in gates[:-1])
            uses = Counter(abs(each) for gate in gates for each in self.graph.inputs[gate])
            for gate in gates:
                own[gate] = self._conjunction(gate, own)
                task.done += 1
                for each in () if is_kept else map(abs, self.graph.inputs[gate]):
                    uses[each] -= 1
                    if not uses[each]:
                        del own[each]

    def _conjunction(self, gate: int, known: Mapping[int, BCDDFunction]) -> BCDDFunction:
        parts = [known[each] if each > 0 else ~known[-each] for each in self.graph.inputs[gate]]
        parts.sort(key=lambda part: -(part.node_level() or 0))
        return reduce(and_, parts)

    def _forced(self, top: int, gate: int, value: BCDDFunction) -> BCDDFunction:
        known = self.functions[top] | {gate: value}
        changed = {gate}
        for later in self.gates[top]:
            if not changed.isdisjoint(map(abs, self.graph.inputs[later])):
                known[later] = self._conjunction(later, known)
                changed.add(later)
        return known[top]

    def with_modules(
        self, watched: Sequence[int], interventional: bool
    ) -> dict[int, tuple[int, list[BCDDFunction]]]:
        """As `Diagram.watched`, for as many as there is room for."""
        home = {gate: row for row, top in enumerate(self.tops) for gate in self.gates[top][:-1]}
        inner = [gate for gate in watched if gate in home]
        rows = {home[gate] for gate in inner}
        sizes = {row: self.functions[self.tops[row]][self.tops[row]].node_count() for row in rows}
        found = {}
        work = 0
        with suppress(DDMemoryError):
            for gate in inner:
                top = self.tops[home[gate]]
                own, whole = self.functions[top][gate], self.functions[top][top]
                work += sizes[home[gate]] * (8 if interventional else 2)
                if work > _NODES_FOR_WATCHED:
                    break
                roots = [one & other for one in (~own, own) for other in (~whole, whole)]
                values = (self.manager.false(), self.manager.true()) if interventional else ()
                found[gate] = home[gate], roots + [self._forced(top, gate, v) for v in values]
        return found

    def as_arrays(self, watched: Mapping[int, tuple[int, list[BCDDFunction]]]) -> Diagram:
        functions = [self.functions[top][top] for top in self.tops]
        functions += [each for _, own in watched.values() for each in own]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "diagram.dddmp")
            self.manager.export_dddmp(path, functions, ascii=True)
            heading, _, body = path.read_bytes().partition(b".nodes\n1 T 0 0\n")
        fields = {line.split()[0]: line.split()[1:] for line in heading.splitlines()}
        rows = np.fromstring(body.removesuffix(b".end\n"), np.int32, sep=" ").reshape(-1, 4)
        nodes = np.zeros((len(rows) + 2, 3), np.int32)
        nodes[2:] = rows[:, 1:]
        nodes[2:, 0] = np.array(fields.get(b".ids", []), np.int32)[rows[:, 1]]
        roots = iter(map(int, fields[b".rootids"]))
        modules = np.array([(next(roots), span.start, span.stop) for span in self.spans])
        numbered = {gate: (row, [next(roots) for _ in own]) for gate, (row, own) in watched.items()}
        return Diagram(nodes, self.vertices, modules, self.tops, numbered)


def diagram_of(graph: Graph, watched: Sequence[int], interventional: bool) -> Diagram:
    """Raise `TooWide` if no order of the variables keeps it within bounds."""
    reached: dict[Rule, float] = {}
    with progress.task("Building a decision diagram", len(graph.inputs)) as task:

        def tried(rule: Rule, capacity: int) -> Diagram | None:
            attempt = _Attempt(graph, rule, capacity)
            try:
                attempt.build(set(watched), task)
            except DDMemoryError:
                reached[rule] = task.done / len(graph.inputs)
                return None
            return attempt.as_arrays(attempt.with_modules(watched, interventional))

        for rule in RULES:
            if diagram := tried(rule, _FIRST_CAPACITY):
                return diagram
        best = max(reached, key=reached.__getitem__)
        for capacity, least in _LATER_CAPACITIES:
            if reached[best] >= least and (diagram := tried(best, capacity)):
                return diagram
    raise TooWide
