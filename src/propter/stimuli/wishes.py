"""A wish about aspects and words, and how near a scene comes to meeting it."""

import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

from propter._support import formulas
from propter._support.errors import InputError, suggest
from propter._support.formulas import Constant, Formula, Operation, Variable

STRUCTURES = {
    "launch": "whether>0.9, how>0.9, sufficient>0.9, direct, moving",
    "clearing": "whether>0.9, how<0.1",
    "deflection": "whether<0.1, how>0.9, sufficient<0.1, impact>0.7",
    "preemption": "whether<0.1, how>0.9, sufficient>0.9, D.how<0.1, D.sufficient<0.1",
    "overdetermination": "whether<0.1, how>0.9, sufficient>0.9, D.how>0.9, D.sufficient>0.9",
    "prevention": "not happened, whether>0.9, how>0.9",
    "support": "not happened, whether>0.6, how>0.9",
}
# The role that `explain` must give the candidate, and how many others must have it as well.
ROLES = {"launch": ("needed", 0), "clearing": ("needed", 0), "deflection": ("shaped", 0)}
ROLES |= {"preemption": ("part", 0), "overdetermination": ("part", 1), "prevention": ("needed", 0)}
_OF_ANOTHER = re.compile(r"(?<![\w`])([^\W\d]\w*\.[^\W\d]\w*)")
_OUTSIDE_BRACKETS = re.compile(r"[,;](?![^()]*\))")
_CLOSE_ENOUGH = 0.005
_TINY = 1e-9


class _Margin(float):
    """By how much a condition holds. It is negative where it does not."""


def _margin(value: float) -> float:
    return value if isinstance(value, _Margin) else value - 0.5


def _number(value: float) -> float:
    return float(value > 0) if isinstance(value, _Margin) else value


def _comparing(margin: Callable[[float, float], float]) -> Callable[[float, float], float]:
    return lambda left, right: _Margin(margin(_number(left), _number(right)))


def _folding(function: Callable[[float, float], float]) -> Callable[..., float]:
    return lambda *values: reduce(function, map(_number, values))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": lambda *parts: _Margin(min(map(_margin, parts))),
    "or": lambda *parts: _Margin(max(map(_margin, parts))),
    "not": lambda part: _Margin(-_margin(part)),
    "<": _comparing(lambda a, b: b - a),
    ">": _comparing(operator.sub),
    "<=": _comparing(lambda a, b: b - a + _TINY),
    ">=": _comparing(lambda a, b: a - b + _TINY),
    "==": _comparing(lambda a, b: _CLOSE_ENOUGH - abs(a - b)),
    "!=": _comparing(lambda a, b: abs(a - b) - _CLOSE_ENOUGH),
    "+": _folding(operator.add),
    "*": _folding(operator.mul),
    "min": _folding(min),
    "max": _folding(max),
    "negate": lambda part: -_number(part),
    "invert": lambda part: 1 / (_number(part) or _TINY),
    "abs": lambda part: abs(_number(part)),
}


def _condition_texts(text: str) -> list[str]:
    """The conditions of each structure that is named, and then those that are written out."""
    parts = [part.strip() for part in _OUTSIDE_BRACKETS.split(text) if part.strip()]
    from_structures = []
    written = []
    for part in parts:
        if part.lower() in STRUCTURES:
            from_structures += [each.strip() for each in STRUCTURES[part.lower()].split(",")]
        else:
            written.append(part)
    return from_structures + written


def _is_numeric(node: Constant | Operation) -> bool:
    if isinstance(node, Constant):
        return not isinstance(node.value, str)
    return node.name in _OPERATIONS


@dataclass(frozen=True)
class Wish:
    """`names` maps each name in the conditions to a candidate and an aspect or word."""

    conditions: dict[str, Formula]
    names: dict[str, tuple[str, str]]
    structures: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, text: str, candidate: str, known: Collection[str], usual: str = "happened"
    ) -> "Wish":
        """Conditions between commas. Unless one mentions `happened`, the `usual` one is added."""
        parts = _condition_texts(text)
        if not any("happened" in part.lower() for part in parts):
            parts.append(usual)
        conditions = {}
        names = {}
        problems = []
        for part in parts:
            try:
                conditions[part] = formulas.parse(_OF_ANOTHER.sub(r"`\1`", part))
            except InputError as error:
                problems.append(f"`want=`: {error}")
                continue
            for node in formulas.walk(conditions[part]):
                if isinstance(node, Variable):
                    whose, _, what = node.name.rpartition(".")
                    meant = what if what in known else what.lower()
                    names[node.name] = (whose or candidate, meant)
                    if meant not in known:
                        hint = suggest(what, [*known, *STRUCTURES])
                        problems.append(
                            f"`want=`: {what!r} is no aspect, word or structure. {hint}"
                        )
                elif not _is_numeric(node):
                    problems.append(
                        f"`want=`: {part!r} is no condition on numbers. Write one such as how>0.9."
                    )
        if problems:
            raise InputError(*problems)
        named = (part.strip().lower() for part in _OUTSIDE_BRACKETS.split(text))
        return cls(conditions, names, tuple(name for name in named if name in ROLES))

    def margins(self, values: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
        """By condition, from each candidate's aspects and words."""

        def leaf(part: Constant | Variable) -> float:
            if isinstance(part, Constant):
                return float(part.value)
            whose, what = self.names[part.name]
            return values[whose][what]

        return {
            text: float(_margin(formulas.evaluate(formula, leaf, _OPERATIONS)))
            for text, formula in self.conditions.items()
        }

    def shortfall(self, values: Mapping[str, Mapping[str, float]]) -> float:
        return sum(0.02 - margin for margin in self.margins(values).values() if margin <= 0)
