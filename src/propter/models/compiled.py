"""A checked, compiled model, and running it for many samples at once as the bits of integers."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from propter._support.errors import InputError, quoted, suggest
from propter.core.candidates import State
from propter.models.circuit import TRUE, Gate, Step
from propter.models.model import TRUTH_WORDS, Variable, as_state
from propter.models.monotony import bounds_of, leanings

_TESTS_AT_ONCE = 8192

Masks = Sequence[int]
"""For each of a variable's states, the samples in which it is in that state."""


@dataclass(slots=True)
class Node:
    """A variable. States are numbered by their place in `values`.

    `holds[k]` is the literal for "it is in state k", and `says[k]` for "its equation gives k".
    A root has no `says`. `default` is the state in which nothing happened, if there is one.
    `signs` give its trend in each parent, as in `Trend`, if that is known. `steps` are what its
    gates compute, where it has too many parents' states for one table.
    """

    name: str
    values: tuple[State, ...]
    holds: tuple[int, ...]
    spec: Variable
    parents: tuple[int, ...] = ()
    says: tuple[int, ...] = ()
    gates: tuple[Gate, ...] = ()
    actual: int = 0
    prior: tuple[float, ...] = ()
    reliability: float = 1.0
    leak: float = 0.0
    default: int | None = None
    signs: tuple[int, ...] = ()
    steps: tuple[Step, ...] = ()

    @property
    def is_root(self) -> bool:
        return not self.says

    @property
    def is_boolean(self) -> bool:
        return self.values == (0, 1)

    @property
    def is_noisy(self) -> bool:
        return self.reliability != 1 or self.leak != 0

    @property
    def is_yes_or_no(self) -> bool:
        """It has two values, and one means that it did not happen."""
        return len(self.values) == 2 and self.default is not None

    @property
    def is_absence(self) -> bool:
        return self.actual == self.default

    @property
    def value(self) -> State:
        return self.values[self.actual]

    @property
    def as_actual(self) -> int:
        return self.holds[self.actual]


def _as_meant(text: str) -> State:
    try:
        return TRUTH_WORDS.get(text.lower(), as_state(text))
    except ValueError:  # a number that no range can hold
        return text


def find_state(name: str, values: Sequence[State], given: object) -> int:
    """The state that a user means. The error's message lacks a place."""
    text = str(int(given) if isinstance(given, bool) else given).strip()
    spelt = [str(value) for value in values]
    for meaning in (str, str.lower, _as_meant):
        matches = [k for k, each in enumerate(spelt) if meaning(each) == meaning(text)]
        if len(matches) > 1:
            either = " or ".join(repr(spelt[k]) for k in matches)
            raise InputError(f"for {name}, {quoted(given)} could be {either}. Write it exactly.")
        if matches:
            return matches[0]
    fix = (
        "Use 0 or 1, or list its values in `range`."
        if tuple(values) == (0, 1)
        else suggest(text, spelt)
    )
    raise InputError(f"{quoted(given)} is out of the range of {name}. {fix}")


def default_state(name: str, values: Sequence[State], spec: Variable) -> int | None:
    """The stated default. Otherwise a Boolean's is false, and any other variable has none."""
    if spec.default is not None:
        return find_state(name, values, spec.default)
    return 0 if tuple(values) == (0, 1) else None


def check_negation(name: str, values: Sequence[State], spec: Variable) -> None:
    if spec.negation and (len(values) != 2 or default_state(name, values, spec) is None):
        raise InputError(
            f"{name} is not Boolean, so it takes a negation only with two values and a `default`."
        )


def check_roots_keys(name: str, values: Sequence[State], spec: Variable, is_root: bool) -> None:
    if not is_root and (spec.should is not None or spec.time is not None):
        raise InputError(f"{name} follows from others, so it takes no `should` or `time`.")
    if spec.should is not None:
        find_state(name, values, spec.should)


def ancestors(parents: Sequence[Sequence[int]], of: Iterable[int]) -> list[int]:
    """The nodes and their ancestors, in order. Parents must come before their children."""
    found = set(of)
    stack = list(of)
    while stack:
        fresh = [parent for parent in parents[stack.pop()] if parent not in found]
        found.update(fresh)
        stack += fresh
    return sorted(found)


def ancestors_among(
    parents: Sequence[Sequence[int]], nodes: Sequence[int], bit_of: Mapping[int, int]
) -> dict[int, int]:
    """For each of some nodes in order, its ancestors among those that have a bit, as those bits."""
    behind = dict.fromkeys(nodes, 0)
    for index in nodes:
        for parent in parents[index]:
            behind[index] |= behind[parent] | bit_of.get(parent, 0)
    return behind


def descendants_among(
    parents: Sequence[Sequence[int]], nodes: Sequence[int], bit_of: Mapping[int, int]
) -> dict[int, int]:
    ahead = dict.fromkeys(nodes, 0)
    for index in reversed(nodes):
        for parent in parents[index]:
            ahead[parent] |= ahead[index] | bit_of.get(index, 0)
    return ahead


@dataclass(frozen=True, eq=False)
class CompiledModel:
    """Nodes with parents before children. The effect is that node `effect` is as it actually is."""

    nodes: list[Node]
    size: int
    effect: int
    transition_cost: float = 1.0
    written_order: Sequence[str] = field(default=(), repr=False)

    @cached_property
    def index(self) -> dict[str, int]:
        return {node.name: index for index, node in enumerate(self.nodes)}

    @cached_property
    def relevant(self) -> list[int]:
        """The effect's ancestors, and last the effect."""
        return ancestors([node.parents for node in self.nodes], [self.effect])

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """Among the relevant nodes."""
        children: dict[int, list[int]] = {index: [] for index in self.relevant}
        for index in self.relevant:
            for parent in self.nodes[index].parents:
                children[parent].append(index)
        return children

    @cached_property
    def position(self) -> list[int]:
        """Each node's place in the order in which its author wrote them."""
        written = {name: place for place, name in enumerate(self.written_order)}
        return [written.get(node.name, len(written)) for node in self.nodes]

    @cached_property
    def worst_states(self) -> dict[int, int]:
        """The state that least favours the effect, for each node that has one come what may."""

        def edges(index: int) -> Iterable[tuple[int, int]]:
            node = self.nodes[index]
            return zip(node.parents, node.signs or [0] * len(node.parents), strict=True)

        effect = self.nodes[self.effect]
        low, high = bounds_of(effect.values) or (None, None)
        of_effect = (effect.value == high) - (effect.value == low)
        worst = {}
        for index, leaning in leanings(self.relevant, edges, of_effect).items():
            values = self.nodes[index].values
            if leaning:
                worst[index] = values.index(min(values) if leaning > 0 else max(values))
        return worst

    def ancestors_among(self, bit_of: Mapping[int, int]) -> dict[int, int]:
        return ancestors_among([node.parents for node in self.nodes], self.relevant, bit_of)

    def blank(self, everyone: int) -> list[int]:
        """Room for a run: by literal, negative or not, the samples in which it holds."""
        bits = [0] * (2 * self.size + 1)
        bits[TRUE] = everyone
        return bits

    def run(
        self,
        bits: list[int],
        forced: Mapping[int, Masks],
        luck: Mapping[int, tuple[int, int]] | None = None,
        only: Iterable[int] | None = None,
    ) -> list[int]:
        """Fill `bits` in. Roots are as they actually were, in the samples where none is forced.

        `luck` gives a noisy node's samples that come out true if its equation does, and if not.
        """
        everyone = bits[TRUE]
        for index in self.relevant if only is None else only:
            node = self.nodes[index]
            run_gates(node.gates, bits)
            if node.says:
                masks = [bits[literal] for literal in node.says]
                if luck and index in luck:
                    true = masks[1] & luck[index][0] | masks[0] & luck[index][1]
                    masks = [everyone ^ true, true]
            else:
                masks = [everyone * (state == node.actual) for state in range(len(node.holds))]
            if index in forced:
                free = everyone ^ sum(forced[index])
                masks = [
                    own & free | given for own, given in zip(masks, forced[index], strict=True)
                ]
            for literal, mask in zip(node.holds, masks, strict=True):
                bits[literal] = mask
                bits[-literal] = everyone ^ mask
        return bits

    def rerun(
        self,
        bits: list[int],
        forced: Mapping[int, Masks],
        luck: Mapping[int, tuple[int, int]] | None = None,
    ) -> list[int]:
        """As `run`, on a copy of an earlier run's bits. It goes only as far as anything differs."""
        bits = bits.copy()

        def reached() -> Iterator[int]:
            seen = {index for index in forced if index in self.children}
            waiting = sorted(seen)
            while waiting:
                index = heapq.heappop(waiting)
                holds = self.nodes[index].holds
                before = [bits[literal] for literal in holds]
                yield index
                if before != [bits[literal] for literal in holds]:
                    for child in set(self.children[index]) - seen:
                        seen.add(child)
                        heapq.heappush(waiting, child)

        return self.run(bits, forced, luck, reached())

    def effect_holds(self, bits: Sequence[int]) -> int:
        return bits[self.nodes[self.effect].as_actual]

    def run_once(self, states: Mapping[int, int]) -> list[int]:
        """The bits of one sample, with some nodes forced into these states."""
        forced = {
            index: [int(each == state) for each in range(len(self.nodes[index].values))]
            for index, state in states.items()
        }
        return self.run(self.blank(1), forced)

    def stopping_states(self, among: Iterable[int]) -> dict[int, list[int]]:
        """By node, its other states that alone stop the effect. One run tests thousands."""
        stopping: dict[int, list[int]] = {index: [] for index in among}
        tests = [
            (index, state)
            for index in stopping
            for state in range(len(self.nodes[index].values))
            if state != self.nodes[index].actual and index in self.children
        ]
        for start in range(0, len(tests), _TESTS_AT_ONCE):
            batch = tests[start : start + _TESTS_AT_ONCE]
            forced = {index: [0] * len(self.nodes[index].values) for index in dict(batch)}
            for bit, (index, state) in enumerate(batch):
                forced[index][state] = 1 << bit
            holds = self.effect_holds(self.run(self.blank(2 ** len(batch) - 1), forced))
            for bit, (index, state) in enumerate(batch):
                if not holds >> bit & 1:
                    stopping[index].append(state)
        return stopping


def run_gates(gates: Iterable[Gate], bits: Any) -> None:
    """`bits` maps literals to integers of bits, or to Boolean arrays."""
    everyone = bits[TRUE]
    for output, inputs in gates:
        mask = everyone
        for literal in inputs:
            mask = mask & bits[literal]
        bits[output] = mask
        bits[-output] = everyone ^ mask


def gate_clauses(gates: Iterable[Gate]) -> list[list[int]]:
    clauses = []
    for output, inputs in gates:
        clauses.append([output, *(-literal for literal in inputs)])
        clauses += ([-output, literal] for literal in inputs)
    return clauses


def exactly_one(literals: Sequence[int], top: int) -> tuple[list[list[int]], int]:
    """Clauses for exactly one of the literals, and the highest variable number now in use."""
    if len(literals) == 2 and literals[0] == -literals[1]:
        return [], top
    clauses = [list(literals)]
    seen = literals[0]
    for literal in literals[1:]:
        top += 1
        clauses += ([-seen, -literal], [-seen, top], [-literal, top])
        seen = top
    return clauses, top
