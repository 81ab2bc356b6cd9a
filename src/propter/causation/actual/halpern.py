"""Halpern's (2015) modified definition.

A cause is a minimal set of variables which, set to other values while some others are held at
their actual ones, stops the effect. So causes are the minimal sets of flags.
"""

from collections.abc import Collection, Iterator, Sequence

from propter._support import progress
from propter.causation.actual.but_for import but_for_causes
from propter.causation.actual.encoding import Counter, Encoding, Witness
from propter.models.circuit import FALSE, TRUE
from propter.models.compiled import CompiledModel, exactly_one, gate_clauses

_SIZES_LISTED_IN_ORDER = 3
_EFFORT = 4_000_000


class Search(Encoding):
    def __init__(self, structure: CompiledModel, flaggable: Collection[int]) -> None:
        super().__init__(structure, flaggable)
        self.sizes = Counter(self, self.flags.values())
        self._hold_count = Counter(self, self.holds.values())
        self.lean = self.new_literal()
        self.add(self._lean_clauses())

    def _lean_clauses(self) -> Iterator[list[int]]:
        """While `lean` is assumed, each change is passed on toward the effect.

        Every minimal cause has such a witness, and this rules out most needless flags.
        """
        nodes = self.structure.nodes
        passes = dict[int, int]()
        for index in reversed(self.structure.relevant):
            changed = -nodes[index].as_actual
            if index != self.structure.effect:
                yield [
                    -self.lean,
                    -changed,
                    *map(passes.__getitem__, self.structure.children[index]),
                ]
            passes[index] = changed
            if index in self.flags and not nodes[index].is_root:
                passes[index] = self.new_literal()
                yield from ([-passes[index], changed], [-passes[index], -self.flags[index]])

    def _only(self, members: Collection[int]) -> list[int]:
        return [-flag for index, flag in self.flags.items() if index not in members]

    def shrink(self, *assumptions: int) -> list[int]:
        """A subset of the last solution's flags that is minimal under the assumptions."""
        members = self.flagged()
        while len(members) > 1:
            trying = self.new_literal()
            self.add([[-trying, *(-self.flags[index] for index in members)]])
            smaller = self.solve([self.lean, trying, *assumptions, *self._only(set(members))])
            self.add([[-trying]])
            if not smaller:
                break
            members = self.flagged(members)
        return members

    def require_critical(self) -> dict[int, int]:
        """By node, an assumption that its flag is needed: undo it alone, and the effect is back.

        This runs a twin world, where whatever is unchanged in the first is held. Each member of
        a minimal cause passes the test, and few others do.
        """
        structure = self.structure
        offset = self.top
        self.top += structure.size
        undone = {index: self.new_literal() for index in self.flags}

        def twin(literal: int) -> int:
            return literal + offset if literal > 0 else literal - offset

        clauses = [
            [twin(TRUE)],
            [twin(structure.nodes[structure.effect].as_actual), -(on := self.new_literal())],
        ]
        for index in structure.relevant:
            node = structure.nodes[index]
            flag = self.flags.get(index, FALSE)
            one_state, self.top = exactly_one(list(map(twin, node.holds)), self.top)
            clauses += [*one_state, *(list(map(twin, each)) for each in gate_clauses(node.gates))]
            undo = undone.get(index, FALSE)
            clauses += ([-undo, twin(node.as_actual)], [-undo, flag], [-undo, on])
            clauses.append([-node.as_actual, twin(node.as_actual)])
            clauses += ([-flag, undo, -holds, twin(holds)] for holds in node.holds)
            follows = zip(node.says, node.holds, strict=False)
            clauses += ([flag, node.as_actual, -twin(says), twin(holds)] for says, holds in follows)
        only_one, self.top = exactly_one([-on, *undone.values()], self.top)
        self.add([*clauses, *only_one])
        return undone

    def witness(self, members: Sequence[int]) -> Witness:
        """For a minimal set, the witness that holds the fewest variables."""
        exactly = [*(self.flags[index] for index in members), *self._only(set(members))]
        fewest = 0
        enough = 0
        while not self.solve([*exactly, self._hold_count.at_most(enough)]):
            fewest = enough + 1
            enough = 2 * enough + 1
        while fewest < (enough := len(self.overruled())):
            middle = (fewest + enough - 1) // 2
            if not self.solve([*exactly, self._hold_count.at_most(middle)]):
                fewest = middle + 1
        return Witness({index: self.state(index) for index in members}, self.overruled())

    def block(self, members: Sequence[int]) -> None:
        self.add([[-self.flags[index] for index in members]])

    def minimal_sets(self, *assumptions: int) -> Iterator[list[int]]:
        """Minimal sets inside solutions that meet the assumptions. None comes twice."""
        while self.solve([self.lean, *assumptions]):
            members = self.shrink()
            try:
                yield members
            finally:
                self.block(members)


def _beyond_but_for(structure: CompiledModel) -> tuple[list[Witness], set[int]]:
    """A but-for cause is a cause alone, so it is in no other: the search can leave it out."""
    alone = but_for_causes(structure)
    return alone, set(structure.relevant[:-1]).difference(*(each.contrast for each in alone))


def halpern_causes(structure: CompiledModel) -> Iterator[Witness]:
    """Every cause, the small ones first."""
    alone, rest = _beyond_but_for(structure)
    yield from alone
    if rest:
        with Search(structure, rest) as search:
            for size in (*range(1, _SIZES_LISTED_IN_ORDER + 1), len(rest)):
                yield from map(search.witness, search.minimal_sets(search.sizes.at_most(size)))


def smallest_within(structure: CompiledModel, members: Collection[int]) -> Witness | None:
    """A cause among these variables, if there is one. They are a cause if it is all of them."""
    with Search(structure, members) as search:
        return search.witness(search.shrink()) if search.solve([search.lean]) else None


def causes_containing(structure: CompiledModel, index: int) -> Iterator[Witness | None]:
    """The causes that one variable is part of, with a None for each other cause met on the way."""
    alone, rest = _beyond_but_for(structure)
    yield from (each for each in alone if index in each.contrast)
    if index in rest:
        with Search(structure, rest) as search:
            for size in (*range(1, _SIZES_LISTED_IN_ORDER + 1), len(rest)):
                for members in search.minimal_sets(search.flags[index], search.sizes.at_most(size)):
                    yield search.witness(members) if index in members else None


def parts_of_causes(
    structure: CompiledModel, among: Sequence[int], effort: int = _EFFORT
) -> tuple[set[int], set[int]]:
    """Which of these are part of some cause, and which the search had no effort left to tell.

    They are taken in order. The problem is harder than SAT, so `effort` bounds the solver's calls
    times the model's size.
    """
    alone, rest = _beyond_but_for(structure)
    parts = {index for each in alone for index in each.contrast}
    undecided = set[int]()
    if wanted := [index for index in among if index in rest]:
        with Search(structure, rest) as search, progress.task("Finding actual causes"):
            critical = search.require_critical()
            calls = effort // len(structure.relevant)
            for index in wanted:
                # One hard variable may spend only a share of what is left.
                last_call = search.calls + (calls - search.calls) // 4
                while index not in parts:
                    if search.calls >= last_call:
                        undecided.add(index)
                    if index in undecided or not search.solve([search.lean, critical[index]]):
                        break
                    search.shrink(critical[index])
                    search.block(members := search.shrink())
                    parts.update(members)
    return parts.intersection(among), undecided - parts
