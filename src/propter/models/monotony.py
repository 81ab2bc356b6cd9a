"""Which way a formula goes as each of its variables rises, whatever the others are."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from propter._support import formulas
from propter._support.formulas import Constant, Formula, Variable
from propter.core.candidates import State
from propter.models.functions import RISING

Bounds = tuple[float, float]
ANYTHING = (-math.inf, math.inf)
_TRUTH = (0.0, 1.0)  # this very object stands for "0 or 1, and nothing in between"


class Trend(NamedTuple):
    """By variable, 1 if it never falls as that rises, -1 if it never rises, and otherwise 0."""

    bounds: Bounds
    signs: Mapping[str, int]


def bounds_of(values: Sequence[State]) -> Bounds | None:
    """None for words, which have no order."""
    if set(values) == {0, 1}:
        return _TRUTH
    numbers = [value for value in values if not isinstance(value, str)]
    return (min(numbers), max(numbers)) if len(numbers) == len(values) else None


def _joined(bounds: Bounds, parts: Iterable[tuple[Trend, int]]) -> Trend:
    signs: dict[str, int] = {}
    for part, factor in parts:
        for name, sign in part.signs.items():
            signs[name] = sign * factor if signs.get(name, sign * factor) == sign * factor else 0
    return Trend(ANYTHING if math.isnan(bounds[0] - bounds[1]) else bounds, signs)


def _side(part: Trend) -> int:
    """Of zero, where it keeps to one."""
    return 1 if part.bounds[0] >= 0 else -1 if part.bounds[1] <= 0 else 0


def _unknown(*parts: Trend, bounds: Bounds = ANYTHING) -> Trend:
    return _joined(bounds, ((part, 0) for part in parts))


def _rising(function: Callable[..., float], *parts: Trend) -> Trend:
    low, high = (float(function(*(part.bounds[end] for part in parts))) for end in range(2))
    return _joined((low, high), ((part, 1) for part in parts))


def _negated(part: Trend) -> Trend:
    return _joined((-part.bounds[1], -part.bounds[0]), [(part, -1)])


def _product(one: Trend, other: Trend) -> Trend:
    corners = [a * b if a and b else 0.0 for a in one.bounds for b in other.bounds]
    return _joined((min(corners), max(corners)), [(one, _side(other)), (other, _side(one))])


def _inverse(part: Trend) -> Trend:
    low, high = part.bounds
    if low <= 0 <= high:
        return _unknown(part)
    return _joined((1 / high, 1 / low), [(part, -1)])


def _size(part: Trend) -> Trend:
    low, high = sorted(map(abs, part.bounds))
    return _joined((low if _side(part) else 0.0, high), [(part, _side(part))])


def _power(base: Trend, exponent: Trend) -> Trend:
    low, high = exponent.bounds
    if low != high or low <= 0 or not (_side(base) == 1 or low == int(low)):
        return _unknown(base, exponent)
    is_even = low % 2 == 0
    return _rising(lambda value: np.power(value, low), _size(base) if is_even else base)


def _truth(part: Trend) -> Trend:
    return _joined(_TRUTH, [(part, _side(part))])


def _logic(*parts: Trend) -> Trend:
    """As in Python, `2 or 1` is 2, which has no trend."""
    if all(part.bounds is _TRUTH for part in parts):
        return _joined(_TRUTH, ((part, 1) for part in parts))
    return _unknown(*parts)


def _greater(one: Trend, other: Trend) -> Trend:
    return _joined(_TRUTH, [(one, 1), (other, -1)])


def _equal(factor: int, one: Trend, other: Trend) -> Trend:
    """It has a trend only against an end of the other's range."""
    for part, constant in ((one, other), (other, one)):
        if not constant.signs and constant.bounds[0] == constant.bounds[1] in part.bounds:
            is_top = constant.bounds[0] == part.bounds[1]
            return _joined(_TRUTH, [(part, factor if is_top else -factor)])
    return _unknown(one, other, bounds=_TRUTH)


def _choice(test: Trend, then: Trend, otherwise: Trend) -> Trend:
    (low, high), (other_low, other_high) = then.bounds, otherwise.bounds
    gain = 1 if low >= other_high else -1 if high <= other_low else 0
    bounds = (min(low, other_low), max(high, other_high))
    return _joined(bounds, [(_truth(test), gain), (then, 1), (otherwise, 1)])


_OPERATIONS: dict[str, Callable[..., Trend]] = {
    **dict.fromkeys(("sin", "cos"), partial(_unknown, bounds=(-1.0, 1.0))),
    **dict.fromkeys(("tan", "mod", "total"), _unknown),
    **{name: partial(_rising, function) for name, function in RISING.items()},
    **dict.fromkeys(("and", "or"), _logic),
    **dict.fromkeys((">", ">="), _greater),
    **dict.fromkeys(("<", "<="), lambda one, other: _greater(other, one)),
    "==": partial(_equal, 1),
    "!=": partial(_equal, -1),
    "not": lambda part: _joined(_TRUTH, [(_truth(part), -1)]),
    "xor": partial(_unknown, bounds=_TRUTH),
    "if": _choice,
    "+": partial(_rising, lambda *values: sum(values)),
    "min": partial(_rising, lambda *values: min(values)),
    "max": partial(_rising, lambda *values: max(values)),
    "clip": partial(_rising, lambda value, low, high: min(max(value, low), high)),
    "*": lambda *parts: reduce(_product, parts),
    "negate": _negated,
    "invert": _inverse,
    "abs": _size,
    "pow": _power,
}


def trend_of(formula: Formula, bounds: Mapping[str, Bounds | None]) -> Trend:
    """
    >>> trend_of(formulas.parse("a + 2 * b > c and not b"), dict.fromkeys("abc", (0, 1))).signs
    {'a': 1, 'b': 0, 'c': -1}
    """

    def leaf(part: Constant | Variable) -> Trend:
        if isinstance(part, Constant):
            return Trend(bounds_of([part.value]) or ANYTHING, {})
        own = bounds.get(part.name)
        return Trend(own or ANYTHING, {part.name: int(bool(own))} if part.name in bounds else {})

    with np.errstate(all="ignore"):
        return formulas.evaluate(formula, leaf, _OPERATIONS)


def leanings(
    order: Sequence[int], edges: Callable[[int], Iterable[tuple[int, int]]], of_effect: int
) -> dict[int, int]:
    """By variable, 1 if a higher value can only favour the effect, -1 if a lower one, or else 0.

    `order` ends in the effect, parents first. `edges` gives each parent, with its sign.
    """
    found = {order[-1]: of_effect}
    for index in reversed(order):
        for parent, sign in edges(index):
            own = sign * found[index]
            found[parent] = own if found.get(parent, own) == own else 0
    return found
