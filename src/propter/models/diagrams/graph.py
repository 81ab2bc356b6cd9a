"""A Boolean model as one graph of AND gates, cut into modules that share no variable."""

from collections import Counter
from collections.abc import Collection, Sequence

from propter.models.circuit import TRUE
from propter.models.compiled import CompiledModel


class Graph:
    """Vertices are the circuit's numbers, and inputs are signed. What has no inputs is a leaf.

    `literal` says, by node, that it is in its second state. `fixed_chances` are the leaves that
    stand for an equation's noise. Each of the `watched` nodes keeps a vertex of its own.
    """

    def __init__(self, model: CompiledModel, watched: Collection[int]) -> None:
        self.inputs: dict[int, list[int]] = {}
        self.literal: dict[int, int] = {}
        self.fixed_chances = {TRUE: 1.0}
        self._size = model.size
        same: dict[int, int] = {}
        for index in model.relevant:
            node = model.nodes[index]
            for output, inputs in node.gates:
                self.inputs[output] = [same.get(each, each) for each in inputs]
            own = node.holds[1] if node.is_root else same.get(node.says[1], node.says[1])
            if node.is_noisy:
                ways = (self._by_luck(own, node.reliability), self._by_luck(-own, node.leak))
                own = -self._add([-way for way in ways])
            if index == model.effect or (index in watched and not node.is_root):
                own = self._add([own])
            self.literal[index] = same[node.holds[1]] = own
            same[node.holds[0]] = -own
        self.top = self.literal[model.effect]
        self._kept = {abs(self.literal[index]) for index in watched}
        self._flatten()
        self.modules = self._find_modules()
        self._group_companions()

    def _add(self, inputs: list[int]) -> int:
        self._size += 1
        self.inputs[self._size] = inputs
        return self._size

    def _by_luck(self, literal: int, chance: float) -> int:
        self._size += 1
        self.fixed_chances[self._size] = chance
        return self._add([literal, self._size])

    def below(self, top: int, stops: Collection[int] = ()) -> list[int]:
        """The gates down to the `stops`, inputs first, and last the top."""
        order = []
        seen = set[int]()
        waiting = [top]
        while waiting:
            gate = waiting.pop()
            if gate < 0:
                order.append(-gate)
            elif gate not in seen:
                seen.add(gate)
                waiting.append(-gate)
                own = map(abs, self.inputs[gate])
                waiting += [each for each in own if each in self.inputs and each not in stops]
        return order

    def _flatten(self) -> None:
        """An AND that feeds only an AND is merged into it."""
        gates = self.below(self.top)
        uses = Counter(abs(each) for gate in gates for each in self.inputs[gate])
        inputs: dict[int, list[int]] = {}
        for gate in gates:
            merged: list[int] = []
            for each in self.inputs[gate]:
                is_private = each in inputs and uses[each] == 1 and each not in self._kept
                merged += inputs.pop(each) if is_private else [each]
            inputs[gate] = list(dict.fromkeys(merged))
        self.inputs = inputs

    def _find_modules(self) -> set[int]:
        """Dutuit and Rauzy (1996): all visits to what is below a module fall within its own."""
        first: dict[int, int] = {}
        last: dict[int, int] = {}
        left: dict[int, int] = {}
        waiting = [self.top]
        clock = 0
        while waiting:
            vertex = waiting.pop()
            clock += 1
            if vertex < 0:
                left[-vertex] = clock
                continue
            last[vertex] = clock
            if first.setdefault(vertex, clock) == clock and vertex in self.inputs:
                waiting.append(-vertex)
                waiting += map(abs, self.inputs[vertex])
        modules = set()
        for gate, leaving in left.items():
            own = list(map(abs, self.inputs[gate]))
            earliest = min(map(first.__getitem__, own))
            latest = max(map(last.__getitem__, own))
            if first[gate] < earliest and latest < leaving:
                modules.add(gate)
            first[gate] = min(first[gate], earliest)
            last[gate] = max(last[gate], latest)
        return modules

    def _group_companions(self) -> None:
        """Leaves and modules that only ever stand together, and alike, become one module."""
        places: dict[int, list[int]] = {}
        for gate, inputs in self.inputs.items():
            for each in inputs:
                if abs(each) in self.modules or abs(each) not in self.inputs:
                    places.setdefault(each, []).append(gate)
        alike: dict[tuple[int, ...], list[int]] = {}
        for literal, gates in places.items():
            if -literal not in places:
                alike.setdefault(tuple(gates), []).append(literal)
        for shared, members in alike.items():
            if 1 < len(members) < max(len(self.inputs[gate]) for gate in shared):
                self._group(members, shared)

    def _group(self, members: list[int], gates: Sequence[int]) -> None:
        group = self._add(members)
        self.modules.add(group)
        gone = set(members)
        for gate in gates:
            self.inputs[gate] = [group, *(each for each in self.inputs[gate] if each not in gone)]
