"""Formulas on arrays of floats. True is 1, a word is a code, and NaN is undefined."""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from propter._support.formulas import COMPARISONS, Constant, Formula, Operation, Variable
from propter.core.candidates import State
from propter.models.functions import OF_ONE_VALUE

_ROUNDING = 1e-12  # relative; so that 0.1 + 0.2 is 0.3
_FIRST_CODE = -1e200


class Codes:
    """Words as numbers that no quantity has."""

    def __init__(self) -> None:
        self._codes: dict[str, float] = {}
        self._words: dict[float, str] = {}

    def code(self, value: State) -> float:
        if not isinstance(value, str):
            return float(value)
        code = self._codes.setdefault(value, _FIRST_CODE * (1 + len(self._codes)))
        self._words[code] = value
        return code

    def state(self, code: float) -> State:
        code = float(code)
        return self._words.get(code, int(code) if code.is_integer() and abs(code) < 1e15 else code)


def compare(relation: str, one: Any, other: Any) -> Any:
    is_close = np.abs(one - other) < _ROUNDING * np.abs(other)
    holds = COMPARISONS[relation](np.where(is_close, other, one), other)
    return np.where(np.isnan(one) | np.isnan(other), np.nan, holds)


def _truth(value: Any) -> Any:
    return np.abs(np.sign(value))


def _and(one: Any, other: Any) -> Any:
    return np.where(_truth(one) == 1, other, one)


def _or(one: Any, other: Any) -> Any:
    return np.where(one == 0, other, one)


def _choice(test: Any, then: Any, otherwise: Any) -> Any:
    return np.where(np.isnan(test), np.nan, np.where(test == 0, otherwise, then))


def _folding(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *parts: reduce(function, parts)


_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "min": np.minimum,
    "max": np.maximum,
    "and": _and,
    "or": _or,
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    **OF_ONE_VALUE,
    **{relation: partial(compare, relation) for relation in COMPARISONS},
    **{name: _folding(function) for name, function in _BINARY.items()},
    "xor": _folding(lambda one, other: np.abs(_truth(one) - _truth(other))),
    "not": lambda part: 1 - _truth(part),
    "if": _choice,
    "negate": operator.neg,
    "invert": lambda part: 1 / np.where(part == 0, np.nan, part),
    "abs": np.abs,
    "pow": np.power,
    "mod": np.mod,
    "clip": lambda part, low, high: np.minimum(np.maximum(part, low), high),
}


class Program:
    """A formula as steps over a list: its parents' values, its constants, and each step's result.

    The caller silences NumPy's warnings, since what is undefined comes out as NaN.
    """

    def __init__(self, formula: Formula, parents: Sequence[str], codes: Codes) -> None:
        self.formula = formula
        self._rest: list[Any] = []
        self._steps: list[tuple[Callable[..., Any], int, tuple[int, ...]]] = []
        self._result = self._place(
            formula, {name: i for i, name in enumerate(parents)}, len(parents), codes
        )

    def _place(self, part: Formula, places: dict[Any, int], start: int, codes: Codes) -> int:
        key = part.name if isinstance(part, Variable) else id(part)
        if key not in places:
            value = None
            if isinstance(part, Operation):
                operands = tuple([self._place(own, places, start, codes) for own in part.operands])
                function = OPERATIONS[part.name]
                function = _BINARY.get(part.name, function) if len(operands) == 2 else function
                self._steps.append((function, start + len(self._rest), operands))
            else:
                value = codes.code(part.value if isinstance(part, Constant) else part.name)
            places[key] = start + len(self._rest)
            self._rest.append(value)
        return places[key]

    def run(self, parents: list[Any]) -> Any:
        values = parents + self._rest
        for function, place, operands in self._steps:
            if len(operands) == 2:
                values[place] = function(values[operands[0]], values[operands[1]])
            else:
                values[place] = function(*map(values.__getitem__, operands))
        return values[self._result]
