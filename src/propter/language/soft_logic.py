"""Formulas over aspects, where `and` multiplies, `not x` is 1 - x, and `or` follows."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from propter._support import formulas
from propter._support.arrays import Array
from propter._support.errors import InputError, suggest
from propter._support.formulas import Constant, Formula, Variable
from propter.core.aspects import ASPECTS


def soft_evaluate(formula: Formula, known: Mapping[str, Any], present: Array) -> Any:
    def leaf(part: Constant | Variable) -> Any:
        return np.float64(part.value) if isinstance(part, Constant) else known[part.name]

    with np.errstate(all="ignore"):
        return formulas.evaluate(formula, leaf, _SOFT | {"total": lambda x: _total(x, present)})


def soft_value(text: str, aspects: Mapping[str, Array], present: Array) -> Array:
    """A checked formula's value for each candidate."""
    value = np.where(present > 0, soft_evaluate(formulas.parse(text), aspects, present), 0.0)
    if not np.isfinite(value).all():
        raise InputError(f"{text!r} is undefined for some candidate. Guard its divisions.")
    return value


def aspects_in(texts: Iterable[str]) -> list[str]:
    used = {name for text in texts for name in formulas.variables(formulas.parse(text))}
    return [name for name in ASPECTS if name in used]


def _total(values: Array, present: Array) -> Array:
    """The sum over a scene's candidates."""
    return np.asarray(np.einsum("...c->...", np.where(present > 0, values, 0.0))[..., None])


def _folded(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: reduce(function, values)


def _compared(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda left, right: function(left, right) * 1.0


_SOFT: dict[str, Callable[..., Any]] = {
    "and": _folded(operator.mul),
    "or": _folded(lambda a, b: a + b - a * b),
    "xor": _folded(lambda a, b: a + b - 2 * a * b),
    "not": lambda a: 1 - a,
    "if": lambda test, then, otherwise: test * then + (1 - test) * otherwise,
    "+": _folded(operator.add),
    "*": _folded(operator.mul),
    "negate": operator.neg,
    "invert": lambda a: np.divide(1.0, a),
    "min": _folded(np.minimum),
    "max": _folded(np.maximum),
    "abs": np.abs,
    "pow": np.power,
    **{symbol: _compared(function) for symbol, function in formulas.COMPARISONS.items()},
}


def formula_problems(text: str, known: Sequence[str] = ASPECTS) -> Iterator[str]:
    try:
        formula = formulas.parse(text)
    except InputError as error:
        yield from error.problems
        return
    for part in formulas.walk(formula):
        if isinstance(part, Variable) and part.name not in known:
            hint = suggest(part.name, known)
            yield f"{part.name!r} is not an aspect, a parameter or an earlier `let`. {hint}"
        elif isinstance(part, Constant) and isinstance(part.value, str):
            yield f"{part.value!r} is text, and a meaning is a number. Remove the quotes."
