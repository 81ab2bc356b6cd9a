"""What numeric equations and a user's function both answer."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from propter._support.arrays import Array
from propter._support.errors import InputError, quoted
from propter.core.candidates import State
from propter.core.outcomes import Bound, Clause
from propter.models.compiled import find_state
from propter.models.graph import VariableGraph
from propter.models.model import Variable, as_state
from propter.models.numeric.arithmetic import Codes, compare
from propter.models.numeric.kinds import TRUTH, Kind
from propter.models.numeric.priors import Prior

_AS_TYPED = 5e-4  # relative; an observed value may be given to four digits

Changes = Mapping[int, Array]
"""By variable, the value that it is given in each trial; NaN leaves it alone."""
Values = list[Any]
"""By variable, its value in each trial, or one number for them all."""


def as_number(name: str, given: object) -> float:
    try:
        value = as_state(given)
    except ValueError:
        value = ""
    if isinstance(value, str):
        raise InputError(f"{name} is a number, which {quoted(given)} is not. Write it as in 912.5.")
    return float(value)


@dataclass(slots=True)
class Quantity:
    """A variable. A root that is a number may lack a `prior`, and is then taken as fixed."""

    name: str
    spec: Variable
    actual: float
    kind: Kind = None
    parents: tuple[int, ...] = ()
    is_root: bool = True
    prior: Prior | None = None
    default: float | None = None

    @property
    def is_boolean(self) -> bool:
        return self.kind == TRUTH

    @property
    def is_absence(self) -> bool:
        return self.actual == self.default

    def read(self, given: object) -> State:
        """The value that a user means."""
        if self.kind:
            return self.kind[find_state(self.name, self.kind, given)]
        return as_number(self.name, given)

    def is_given_by(self, given: object, codes: Codes) -> bool:
        tolerance = 0 if self.kind else _AS_TYPED
        return math.isclose(codes.code(self.read(given)), self.actual, rel_tol=tolerance)


class NumericModel(VariableGraph, ABC):
    """The effect is that variable `effect` stands in `relation` to `threshold`.

    `bound` says so in the user's terms, where the effect is a number's passing another.
    """

    variables: Sequence[Quantity]
    codes: Codes
    relation = "=="
    threshold: float
    bound: Bound | None = None
    bounded: int | None = None  # the variable that `bound` is about
    decision: str | None = None  # a function's, where the user's words hide it
    foil: Clause | None = None  # a function's other decision
    leanings: Mapping[int, int] = {}  # as `monotony.leanings`, where they are known
    is_opaque = False  # nothing is known of it but what it returns, and each call is dear

    def _set_variables(self, variables: Sequence[Quantity]) -> None:
        self.variables = variables
        self.names = [each.name for each in variables]
        self.parents = [each.parents for each in variables]
        self.specs = [each.spec for each in variables]

    def value(self, index: int) -> State:
        return self.codes.state(self.variables[index].actual)

    def in_words(self, setting: Mapping[int, float]) -> dict[str, State]:
        return {self.names[index]: self.codes.state(own) for index, own in setting.items()}

    def is_gate(self, index: int) -> bool:
        variable = self.variables[index]
        has_words = variable.spec.label or variable.spec.negation
        return not variable.is_root and (not has_words or index in self.contrasted)

    @abstractmethod
    def asked(self, effect: str | None, evidence: Mapping[str, str]) -> "NumericModel":
        """The same model with another effect, or with further evidence."""

    @abstractmethod
    def run(self, changes: Changes, count: int, everything: bool = False) -> Values:
        """Only the effect and its ancestors are brought up to date, unless `everything` is."""

    @abstractmethod
    def imagine(self, rng: np.random.Generator, count: int, keep: float) -> tuple[Values, Array]:
        """Worlds in which each root keeps its value with this chance, and the effect's degree."""

    @abstractmethod
    def usual_rows(self, roots: Sequence[int]) -> Array:
        """Row x root: values that some roots with priors might have had together."""

    def holds_in(self, values: Values, count: int) -> Array:
        """By trial: 1 if the effect holds, 0 if it fails, and NaN if that is undefined."""
        with np.errstate(invalid="ignore"):
            holds = compare(self.relation, values[self.effect], self.threshold)
        return np.broadcast_to(holds, count)

    def holds(self, changes: Changes, count: int) -> Array:
        return self.holds_in(self.run(changes, count), count)
