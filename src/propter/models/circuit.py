"""Equations as Boolean circuits, which simulation, SAT and probability tables all read.

Literals are signed integers, as in SAT. A formula's `Cases` map each value that it can take to the
literal that holds when it does.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._support.errors import InputError, suggest
from propter._support.formulas import COMPARISONS
from propter.core.candidates import State
from propter.models.functions import OF_ONE_VALUE

TRUE = 1
FALSE = -1
MOST_GATES = 1_000_000
_MOST_PAIRS = 1_000_000
UNDEFINED = "an undefined value"
_TOO_MANY_CASES = "the equation has too many cases. Use fewer values, or numbers with no `range`."

Cases = dict[State, int]
Gate = tuple[int, tuple[int, ...]]
"""A literal, and the literals whose conjunction it is."""


class Step(NamedTuple):
    """What some gates compute, as a table from its operands' cases to the place of its own case.

    Operands and `cases` are given by their literals. The gates are those in `made`.
    """

    operands: tuple[tuple[int, ...], ...]
    table: NDArray[np.intp]
    cases: tuple[int, ...]
    made: range


def boolean(literal: int) -> Cases:
    return {0: -literal, 1: literal}


class Circuit:
    def __init__(self) -> None:
        self.size = TRUE
        self._gates: list[Gate] = []
        self._gate_count = 0
        self.steps: list[Step] = []  # since the gates were last taken
        binary: dict[str, Callable[[Any, Any], Any]] = {
            "+": operator.add,
            "*": operator.mul,
            "min": min,
            "max": max,
            "pow": _power,
            "mod": operator.mod,
        }
        self.operations: dict[str, Callable[..., Cases]] = {
            "not": self._negation,
            "and": lambda *parts: self._logic(parts, self.all_of, lambda a, b: a and b),
            "or": lambda *parts: self._logic(parts, self.any_of, lambda a, b: a or b),
            "xor": lambda *parts: self._fold(operator.ne, map(boolean, map(self.truth, parts))),
            "if": self._conditional,
            "negate": partial(self._pairwise, operator.sub, {0: TRUE}),
            "invert": partial(self._pairwise, operator.truediv, {1: TRUE}),
            "clip": lambda part, low, high: self._fold(min, [self._fold(max, [part, low]), high]),
            "total": self._no_total,
        }
        for name, single in (OF_ONE_VALUE | {"abs": abs}).items():
            self.operations[name] = partial(self._pairwise, partial(_of_last, single), {0: TRUE})
        for name, function in binary.items():
            self.operations[name] = self._folding(function)
        for name, function in COMPARISONS.items():
            self.operations[name] = self._comparing(function)

    def new_literal(self) -> int:
        self.size += 1
        return self.size

    def new_variable(self, count: int) -> tuple[int, ...]:
        """A literal for each of a variable's states."""
        if count == 2:
            literal = self.new_literal()
            return -literal, literal
        return tuple(self.new_literal() for _ in range(count))

    def all_of(self, literals: Iterable[int]) -> int:
        inputs = dict.fromkeys(literals)
        inputs.pop(TRUE, None)
        if FALSE in inputs:
            return FALSE
        if len(inputs) < 2:
            return next(iter(inputs), TRUE)
        self._gate_count += 1
        if self._gate_count > MOST_GATES:
            raise InputError(
                f"the equations need over {MOST_GATES:,} logic gates. "
                "Use shorter sums, or variables with fewer values."
            )
        self._gates.append((self.new_literal(), tuple(inputs)))
        return self.size

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of([-literal for literal in literals])

    def at_least(self, count: int, literals: Sequence[int]) -> int:
        reached = [TRUE, *[FALSE] * count]
        for place, literal in enumerate(literals):
            # Only the counts that have been reached, and from which the rest could reach it.
            fewest = max(count - (len(literals) - place - 1), 1)
            for own in range(min(count, place + 1), fewest - 1, -1):
                reached[own] = self.any_of([reached[own], self.all_of([literal, reached[own - 1]])])
        return reached[count]

    def take_gates(self, outputs: Iterable[int]) -> tuple[Gate, ...]:
        """The gates made since the last call, in order, less those that no output needs."""
        needed = set(map(abs, outputs))
        kept = []
        for gate in reversed(self._gates):
            if gate[0] in needed:
                needed.update(map(abs, gate[1]))
                kept.append(gate)
        self._gates.clear()
        self.steps = []
        return tuple(reversed(kept))

    def truth(self, cases: Cases) -> int:
        words = [value for value in cases if isinstance(value, str)]
        if words:
            raise InputError(f"{words[0]!r} is neither true nor false. Compare with == or !=.")
        if 0 in cases:
            return -cases[0]
        return TRUE

    def merged(self, options: Iterable[tuple[State, Sequence[int]]]) -> Cases:
        """Cases from exhaustive, exclusive (value, conditions) options."""
        by_value: dict[State, list[Sequence[int]]] = {}
        for value, conditions in options:
            by_value.setdefault(value, []).append(conditions)
        if len(by_value) == 1:
            return dict.fromkeys(by_value, TRUE)
        if len(by_value) == 2:
            rare, common = sorted(by_value, key=lambda value: (len(by_value[value]), str(value)))
            literal = self.any_of(map(self.all_of, by_value[rare]))
            return {rare: literal, common: -literal}
        return {value: self.any_of(map(self.all_of, own)) for value, own in by_value.items()}

    def _pairwise(self, function: Callable[[Any, Any], Any], left: Cases, right: Cases) -> Cases:
        if len(left) * len(right) > _MOST_PAIRS:
            raise InputError(_TOO_MANY_CASES)
        start = self.size
        if function is operator.add and all(type(value) is int for value in (*left, *right)):
            results: list[State] = [one + other for one in left for other in right]  # type: ignore[operator]
        else:
            results = [_apply(function, one, other) for one in left for other in right]
        cases = self.merged(zip(results, product(left.values(), right.values()), strict=True))
        return self._noted((left, right), results, cases, start)

    def _noted(
        self, operands: Sequence[Cases], results: Iterable[State], cases: Cases, start: int
    ) -> Cases:
        place = {value: number for number, value in enumerate(cases)}
        table = np.array([place[value] for value in results]).reshape(list(map(len, operands)))
        literals = tuple(tuple(operand.values()) for operand in operands)
        made = range(start + 1, self.size + 1)
        self.steps.append(Step(literals, table, tuple(cases.values()), made))
        return cases

    def _fold(self, function: Callable[[Any, Any], Any], parts: Iterable[Cases]) -> Cases:
        return reduce(lambda left, right: self._pairwise(function, left, right), parts)

    def _folding(self, function: Callable[[Any, Any], Any]) -> Callable[..., Cases]:
        return lambda *parts: self._fold(function, parts)

    def _comparing(self, function: Callable[[Any, Any], Any]) -> Callable[[Cases, Cases], Cases]:
        def compare(left: Cases, right: Cases) -> Cases:
            for one, other in ((left, right), (right, left)):
                value = next(iter(one))
                is_wordy = isinstance(value, str) or all(isinstance(v, str) for v in other)
                # A number that a quantity never equals is a slip too, unless both are constants.
                is_slip = is_wordy or (function in (operator.eq, operator.ne) and len(other) > 1)
                if len(one) == 1 and is_slip and value not in other:
                    hint = suggest(str(value), map(str, other))
                    raise InputError(f"{value!r} is compared with what is never that. {hint}")
            return self._pairwise(function, left, right)

        return compare

    def _logic(
        self,
        parts: Sequence[Cases],
        gate: Callable[[Iterable[int]], int],
        function: Callable[[Any, Any], Any],
    ) -> Cases:
        truths = [self.truth(part) for part in parts]
        if all(part.keys() <= {0, 1} for part in parts):
            return boolean(gate(truths))
        return self._fold(function, parts)  # as in Python, `2 or 1` is 2

    def _conditional(self, test: Cases, then: Cases, otherwise: Cases) -> Cases:
        holds = self.truth(test)
        branches = ((holds, then), (-holds, otherwise))
        if len(then) * len(otherwise) > _MOST_PAIRS:
            raise InputError(_TOO_MANY_CASES)
        start = self.size
        chosen = self.merged(
            (value, (taken, literal))
            for taken, cases in branches
            for value, literal in cases.items()
        )
        results = (
            one if is_so else other for is_so, one, other in product((0, 1), then, otherwise)
        )
        return self._noted((boolean(holds), then, otherwise), results, chosen, start)

    def _negation(self, part: Cases) -> Cases:
        return boolean(-self.truth(part))

    def _no_total(self, part: Cases) -> Cases:
        raise InputError("`total` belongs to lexicons. Write a + b + c.")


def _of_last(function: Callable[[Any], Any], _: State, value: State) -> float:
    with np.errstate(all="raise", under="ignore"):
        return float(function(value))


def _power(base: float, exponent: float) -> float:
    return float(float(base) ** exponent)


def _apply(function: Callable[[Any, Any], Any], one: State, other: State) -> State:
    if UNDEFINED in (one, other):
        return UNDEFINED
    if (isinstance(one, str) or isinstance(other, str)) and function not in (
        operator.eq,
        operator.ne,
    ):
        word = one if isinstance(one, str) else other
        raise InputError(f"{word!r} is a word, and words can only be compared with == or !=.")
    try:
        value = round(function(one, other), 9)  # so that 0.1 + 0.2 is 0.3
        return int(value) if value == int(value) and abs(value) < 1e18 else float(value)
    except (ArithmeticError, TypeError, ValueError):
        return UNDEFINED
