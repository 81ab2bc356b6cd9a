"""The order of a module's variables, on which the size of its diagram turns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from propter.models.diagrams.graph import Graph

_MOST_INPUTS_WEIGHED_ANEW = 64


class Ordering:
    """Depth first. Each public method is a rule for which input to enter next: the least."""

    def __init__(self, graph: Graph, gates: Sequence[int]) -> None:
        self._inputs = {gate: list(map(abs, graph.inputs[gate])) for gate in gates}
        self._top = gates[-1]
        self._uses = Counter(each for own in self._inputs.values() for each in own)
        leaves = (each for each in self._uses if each not in self._inputs)
        self._support = {leaf: 1 << place for place, leaf in enumerate(leaves)}
        for gate, own in self._inputs.items():
            support = 0
            for each in own:
                support |= self._support[each]
            self._support[gate] = support
        self._unplaced = self._support[self._top]

    def most_shared(self, vertex: int) -> tuple[float, ...]:
        return -self._uses[vertex], *self.fewest_unplaced(vertex)

    def most_placed(self, vertex: int) -> tuple[float, ...]:
        size = self._support[vertex].bit_count()
        return self.fewest_unplaced(vertex)[0] / size, -size

    def fewest_unplaced(self, vertex: int) -> tuple[float, ...]:
        return ((self._support[vertex] & self._unplaced).bit_count(),)

    def _next_inputs(self, gate: int, rule: "Rule") -> Iterator[int]:
        waiting = self._inputs[gate]
        while waiting := [each for each in waiting if self._support[each] & self._unplaced]:
            if len(waiting) > _MOST_INPUTS_WEIGHED_ANEW:
                yield from sorted(waiting, key=lambda each: rule(self, each))
            else:
                yield min(waiting, key=lambda each: rule(self, each))

    def leaves(self, rule: "Rule") -> list[int]:
        order = []
        path = [self._next_inputs(self._top, rule)]
        while path:
            vertex = next(path[-1], None)
            if vertex is None:
                path.pop()
            elif vertex in self._inputs:
                path.append(self._next_inputs(vertex, rule))
            elif self._support[vertex] & self._unplaced:
                order.append(vertex)
                self._unplaced ^= self._support[vertex]
        return order


Rule = Callable[[Ordering, int], tuple[float, ...]]
RULES: tuple[Rule, ...] = (Ordering.most_shared, Ordering.most_placed, Ordering.fewest_unplaced)
"""No rule suits every model, so each is tried in turn."""
