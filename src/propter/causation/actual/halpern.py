"""Halpern's (2015) modified definition.

A cause is a minimal set of variables which, set to other values while some others are held at
their actual ones, stops the effect. So causes are the minimal sets of flags.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from propter._support import progress
from propter.causation.actual.but_for import but_for_causes
from propter.causation.actual.encoding import Cardinality, Encoding, Witness
from propter.causation.actual.monotone import causes_around, is_counting
from propter.causation.actual.solving import OutOfEffort, effort_for
from propter.models.circuit import FALSE, TRUE
from propter.models.compiled import CompiledModel, exactly_one, gate_clauses

_SIZES_LISTED_IN_ORDER = 3
_SHARE_FOR_ANY_CAUSE = 0.7
_MOST_MISSES = 3
_SHARES_OF_EFFORT = (0.02, 0.3)  # of what is left, for one variable in each round


class Search(Encoding):
    def __init__(self, model: CompiledModel, flaggable: Collection[int]) -> None:
        super().__init__(model, flaggable)
        self.sizes = Cardinality(self, self.flags.values())
        self._hold_count = Cardinality(self, self.holds.values())
        self.lean = self.new_literal()
        self.add(self._lean_clauses())

    def _lean_clauses(self) -> Iterator[list[int]]:
        """While `lean` is assumed, each change is passed on toward the effect.

        Every minimal cause has such a witness, and this rules out most needless flags.
        """
        nodes = self.model.nodes
        passes = dict[int, int]()
        for index in reversed(self.model.relevant):
            changed = -nodes[index].as_actual
            if index != self.model.effect:
                yield [
                    -self.lean,
                    -changed,
                    *map(passes.__getitem__, self.model.children[index]),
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
        model = self.model
        offset = self.top
        self.top += model.size
        undone = {index: self.new_literal() for index in self.flags}

        def twin(literal: int) -> int:
            return literal + offset if literal > 0 else literal - offset

        on = self.new_literal()
        clauses = [[twin(TRUE)], [twin(model.nodes[model.effect].as_actual), -on]]
        for index in model.relevant:
            node = model.nodes[index]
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
        while fewest < len(self.overruled()):
            middle = (fewest + len(self.overruled()) - 1) // 2
            if not self.solve([*exactly, self._hold_count.at_most(middle)]):
                fewest = middle + 1
        return self.last_witness(members)

    def last_witness(self, members: Sequence[int]) -> Witness:
        return Witness({index: self.state(index) for index in members}, self.overruled())

    def block(self, members: Sequence[int]) -> None:
        self.add([[-self.flags[index] for index in members]])

    def minimal_sets(self, *assumptions: int) -> Iterator[list[int]]:
        """Minimal sets inside solutions that meet the assumptions. None comes twice."""
        while self.solve([self.lean, *assumptions]):
            members = self.shrink()
            yield members
            self.block(members)


def _beyond_but_for(
    model: CompiledModel, among: Collection[int] | None = None
) -> tuple[list[Witness], set[int]]:
    """A but-for cause is a cause alone, so it is in no other: the search can leave it out.

    So it can what was already as unfavourable to the effect as it could be.
    """
    alone = but_for_causes(model, among)
    worst = model.worst_states
    flaggable = model.relevant[:-1] if among is None else among
    rest = {index for index in flaggable if worst.get(index) != model.nodes[index].actual}
    return alone, rest.difference(*(each.contrast for each in alone))


def halpern_causes(model: CompiledModel, among: Collection[int] | None = None) -> Iterator[Witness]:
    """Every cause, the small ones first."""
    alone, rest = _beyond_but_for(model, among)
    yield from alone
    if rest:
        with Search(model, rest) as search:
            for size in (*range(1, _SIZES_LISTED_IN_ORDER + 1), len(rest)):
                yield from map(search.witness, search.minimal_sets(search.sizes.at_most(size)))


def smallest_within(model: CompiledModel, members: Collection[int]) -> Witness | None:
    """A cause among these variables, if there is one. They are a cause if it is all of them."""
    with Search(model, members) as search:
        return search.witness(search.shrink()) if search.solve([search.lean]) else None


def smallest_containing(
    model: CompiledModel, index: int, limit: int
) -> tuple[Witness | None, bool]:
    """The cause with a mere part in it that changes and holds least, and whether that is sure.

    It is not if the search ran out of effort, or met more than `limit` causes.
    """
    found: list[Witness] = []
    rest = _beyond_but_for(model)[1]
    if index not in rest:
        return None, True
    with Search(model, rest) as search:
        search.limit = effort_for(model)
        sizes = (*range(1, _SIZES_LISTED_IN_ORDER + 1), len(search.flags))
        met = chain.from_iterable(
            search.minimal_sets(search.flags[index], search.sizes.at_most(size)) for size in sizes
        )
        try:
            for members in islice(met, limit):
                found += [search.witness(members)] if index in members else []
            is_sure = next(met, None) is None
        except OutOfEffort:
            is_sure = False
    return min(found, key=lambda each: each.size, default=None), is_sure


def parts_of_causes(model: CompiledModel, among: Sequence[int]) -> dict[int, Witness | None]:
    """For each of these, a cause that it is part of, or None if there is none.

    The problem is harder than SAT. They are taken in order, and any that the search has no effort
    left for is left out.
    """
    alone, rest = _beyond_but_for(model)
    found: dict[int, Witness | None] = {index: None for index in among if index not in rest}
    found |= {index: witness for witness in alone for index in witness.contrast}
    wanted = [index for index in among if index in rest]
    for witness in causes_around(model, wanted, rest) if is_counting(model) else ():
        found = dict.fromkeys(witness.contrast, witness) | found
    if any(index not in found for index in wanted):
        with Search(model, rest) as search:
            _settle(search, wanted, found)
    return {index: found[index] for index in among if index in found}


def _settle(search: Search, wanted: Sequence[int], found: dict[int, Witness | None]) -> None:
    effort = effort_for(search.model)
    with progress.task("Finding actual causes", effort) as task:
        # Where nearly everything is part of some cause, as in a vote, any cause with it will do.
        search.limit = effort * _SHARE_FOR_ANY_CAUSE
        with suppress(OutOfEffort):
            misses = 0
            for index in wanted:
                if index not in found and misses < _MOST_MISSES:
                    _try_once(search, index, search.flags[index], found)
                    misses += not found.get(index)
        if all(index in found for index in wanted):
            return
        critical = search.require_critical()
        # The hard ones wait until the easy ones are done, and then the best get most of the rest.
        for share in _SHARES_OF_EFFORT:
            for place, index in enumerate(wanted):
                task.done = min(search.spent, effort)
                left = effort - task.done
                search.limit = task.done + max(left * share, left / (place + 2) ** 3)
                with suppress(OutOfEffort):
                    while index not in found:
                        _try_once(search, index, critical[index], found)


def _try_once(search: Search, index: int, wish: int, found: dict[int, Witness | None]) -> None:
    """Find one new cause, inside a change that meets a wish that any cause with `index` meets."""
    if not search.solve([search.lean, wish]):
        found[index] = None
        return
    search.shrink(wish)
    members = search.shrink()
    witness = search.last_witness(members)
    search.block(members)
    for member in members:
        found.setdefault(member, witness)
