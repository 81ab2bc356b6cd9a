"""Simplicity Theory: a cause is pertinent as far as it makes the effect simpler to generate.

A rule derives one variable's value from its parents'. The generation complexity of some facts is
the cost of the cheapest consistent set of rules that derives them, each rule counted once.
"""

import math
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from propter._support import progress
from propter._support.arrays import Array
from propter.causation.actual.solving import OutOfEffort
from propter.models.cheapest import cheapest
from propter.models.circuit import FALSE, TRUE
from propter.models.compiled import CompiledModel, Node, ancestors, exactly_one
from propter.models.sampling import to_flags

TRANSITION = "C0"
_MOST_BITS = 1e6


def rule_cost(node: Node, state: int, transition: float) -> tuple[float, str]:
    """What deriving a state costs in bits, and that cost's symbol."""
    spec = node.spec
    absent = node.is_boolean and state == 0
    symbol = (
        f"C({'not ' * absent}{node.name})"
        if node.is_boolean
        else f"C({node.name}={node.values[state]})"
    )
    is_stated_state = node.is_boolean or state == node.actual or not node.is_root
    stated = spec.cost_if_not if absent or not is_stated_state else spec.cost
    if stated is not None:
        return stated, symbol
    if not node.is_root:
        return transition, TRANSITION
    if spec.cost is None and (spec.prior is not None or not node.is_boolean):
        return (-math.log2(node.prior[state]) if node.prior[state] else _MOST_BITS), symbol
    return (0.0, "") if absent or not is_stated_state else (transition, symbol)


class Simplicity:
    def __init__(self, model: CompiledModel) -> None:
        self.model = model
        nodes = model.nodes
        self.facts = [
            (index, k) for index, node in enumerate(nodes) for k in range(len(node.values))
        ]
        self.number = {fact: number for number, fact in enumerate(self.facts)}
        rules = [rule_cost(nodes[index], k, model.transition_cost) for index, k in self.facts]
        self.costs: Array = np.array([cost for cost, _ in rules])
        self.symbols = [symbol for _, symbol in rules]
        self.had_choice = False

    @cached_property
    def _forced(self) -> dict[int, int | None]:
        """By node: the facts, as bits, that its actual state needs; None if there is a choice."""
        needs: dict[int, int | None] = {TRUE: 0}
        forced: dict[int, int | None] = {}
        for index in self.model.relevant:
            node = self.model.nodes[index]
            for output, inputs in node.gates:
                parts = [needs.get(literal) for literal in inputs]
                needs[output] = None if None in parts else _union(parts)
            before = needs.get(node.says[node.actual]) if node.says else 0
            own = None if before is None else before | 1 << self.number[index, node.actual]
            forced[index] = needs[node.as_actual] = own
        return forced

    def derivation(self, nodes: Sequence[int]) -> int:
        """The cheapest set of facts, as bits, that derives these nodes' actual states."""
        parts = [self._forced[index] for index in nodes]
        if None not in parts:
            return _union(parts)
        self.had_choice = True
        return self._cheapest(nodes)

    def _cheapest(self, goals: Sequence[int]) -> int:
        """Weighted MaxSAT. Variable 2x says that literal x is derived, and 2x + 1 that -x is."""

        def known(literal: int) -> int:
            return 2 * abs(literal) + (literal < 0)

        nodes = self.model.nodes
        top = 2 * self.model.size + 1
        chosen = dict[int, int]()
        hard = [[-known(FALSE)], *([known(nodes[index].as_actual)] for index in goals)]
        for index in ancestors([node.parents for node in nodes], goals):
            node = nodes[index]
            for output, inputs in node.gates:
                hard += ([-known(output), known(literal)] for literal in inputs)
                hard.append([-known(-output), *(known(-literal) for literal in inputs)])
            states = [known(literal) for literal in node.holds]
            hard += ([-own, known(says)] for own, says in zip(states, node.says, strict=False))
            if len(states) != 2:
                hard += ([-known(-h), *(s for s in states if s != known(h))] for h in node.holds)
            clauses, top = exactly_one([top + 1, *states], top + 1)
            hard += clauses
            chosen |= {own: self.number[index, k] for k, own in enumerate(states)}
        found = cheapest(hard, top, {own: self.costs[fact] for own, fact in chosen.items()})
        if found is None:
            raise OutOfEffort
        return _union(1 << chosen[variable] for variable in found)

    def drops(self, candidates: Sequence[int]) -> list[dict[int, int]]:
        """For each candidate, C(e) - C(e | c) as a count of each fact's cost.

        C(e | c) is C(c and e) - C(c). What is not upstream of the effect drops nothing.
        """
        effect = self.model.effect
        upstream = self.model.children
        whole = self.derivation([effect])
        drops = []
        with progress.task("Finding cheapest derivations", len(candidates)) as task:
            for index in candidates:
                drop: dict[int, int] = {}
                if index in upstream and index != effect:
                    is_used = whole >> self.number[index, self.model.nodes[index].actual] & 1
                    both = whole if is_used else self.derivation([index, effect])
                    for facts, sign in ((whole, 1), (self.derivation([index]), 1), (both, -1)):
                        drop[facts] = drop.get(facts, 0) + sign
                drops.append({facts: sign for facts, sign in drop.items() if sign})
                task.done += 1
        return drops

    def _counts(self, drop: dict[int, int]) -> Array:
        counts = np.zeros(len(self.facts))
        for facts, sign in drop.items():
            counts += sign * to_flags(facts, len(self.facts))
        return counts

    def bits(self, drop: dict[int, int]) -> float:
        return round(float(self._counts(drop) @ self.costs), 9)

    def terms(self, drop: dict[int, int]) -> dict[str, int]:
        """The drop as a multiple of each cost's symbol."""
        counts = self._counts(drop)
        terms = Counter[str]()
        for fact in np.flatnonzero(counts):
            terms[self.symbols[fact]] += int(counts[fact])
        ordered = sorted(terms, key=lambda symbol: symbol == TRANSITION)
        return {symbol: terms[symbol] for symbol in ordered if symbol and terms[symbol]}


def _union(masks: Iterable[int | None]) -> int:
    union = 0
    for mask in masks:
        union |= mask or 0
    return union


def expression(terms: dict[str, int]) -> str:
    """
    >>> expression({"C(a)": 1, "C(b)": -1, "C0": 3})
    'C(a) - C(b) + 3 C0'
    """
    parts = (
        f"{'-' if count < 0 else '+'} {f'{abs(count)} ' * (abs(count) != 1)}{symbol}"
        for symbol, count in terms.items()
    )
    return " ".join(parts).removeprefix("+ ") or "0"


def orderings(terms: dict[str, dict[str, int]]) -> list[tuple[str, str]]:
    """The pairs (a, b) where a drops at least as much as b for any costs, with none in between."""
    below = {
        name: {
            other
            for other, theirs in terms.items()
            if own != theirs
            and all(own.get(symbol, 0) >= count for symbol, count in theirs.items())
        }
        for name, own in terms.items()
    }
    direct = {name: own.difference(*(below[each] for each in own)) for name, own in below.items()}
    return [(name, other) for name in terms for other in terms if other in direct[name]]


def description_costs(model: CompiledModel, candidates: Sequence[int]) -> list[float]:
    """Bits to refer to each candidate once the effect is in mind: the log of its distance."""
    distance = {model.effect: 0}
    queue = deque([model.effect])
    while queue:
        index = queue.popleft()
        for parent in model.nodes[index].parents:
            if parent not in distance:
                distance[parent] = distance[index] + 1
                queue.append(parent)
    stated = (model.nodes[index].spec.description_cost for index in candidates)
    return [
        math.log2(1 + distance.get(index, 0)) if own is None else own
        for index, own in zip(candidates, stated, strict=True)
    ]
