"""From a model as written to quantities and their equations."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from propter._io.documents.entries import Report
from propter._support.errors import InputError, quoted
from propter._support.formulas import Constant, Formula, Operation, variables
from propter._support.formulas import Variable as Reference
from propter.core.candidates import State
from propter.core.outcomes import Bound
from propter.models.compiled import check_negation, check_roots_keys, default_state
from propter.models.compiling import Compiler
from propter.models.model import Model, Variable
from propter.models.numeric.arithmetic import Codes, Program
from propter.models.numeric.distributions import distribution
from propter.models.numeric.interface import Quantity, as_number
from propter.models.numeric.kinds import Kind, kind_of
from propter.models.numeric.priors import Choices, PastValues, Prior

_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


class NumericCompiler(Compiler):
    """A root whose values are listed is checked just as in any other model."""

    def __init__(
        self, model: Model, evidence: Sequence[Mapping[str, object]], report: Report
    ) -> None:
        super().__init__(model, evidence, report)
        self.quantities: list[Quantity] = []
        self.values: list[float] = []
        self.equations: dict[str, Program] = {}
        self.kinds: dict[str, Kind] = {}
        self.codes = Codes()
        self.bound: Bound | None = None
        self.bounded: int | None = None
        if model.goal:
            self.report_at(("goal",), "a model with numbers takes no goal. Remove it.")

    def _add(self, name: str, equation: Formula | None, parents: Sequence[str]) -> None:
        spec = self.variables[name]
        key = next((each for each in ("should", "time") if getattr(spec, each) is not None), "")
        try:
            if key:
                raise InputError(f"in a model with numbers, {name} takes no {key}. Use its prior.")
            key = "equation" if equation else "prior"
            if equation:
                quantity = self._computed(name, spec, equation, parents)
            elif self.model.variables.get(name, spec).is_number:
                quantity = self._number(name, spec)
            else:
                super()._add(name, None, ())
                if name not in self.index:
                    return
                quantity = self._listed(name, spec)
        except InputError as error:
            self.report(name, key, str(error))
        else:
            self._keep(quantity)

    def _keep(self, quantity: Quantity) -> None:
        self.index[quantity.name] = len(self.quantities)
        self.quantities.append(quantity)
        self.values.append(quantity.actual)
        self.kinds[quantity.name] = quantity.kind

    def _listed(self, name: str, spec: Variable) -> Quantity:
        node = self.nodes[-1]
        codes = list(map(self.codes.code, node.values))
        prior = Choices(np.array(codes), np.array(node.prior))
        default = None if node.default is None else codes[node.default]
        return Quantity(name, spec, codes[node.actual], node.values, prior=prior, default=default)

    def _number(self, name: str, spec: Variable) -> Quantity:
        if spec.value is None:
            raise InputError(f"{name} has neither a value nor an equation. Give it one.")
        if spec.reliability is not None or spec.leak is not None or spec.negation:
            raise InputError(f"{name} is a number, so it takes no reliability, leak or negation.")
        default = None if spec.default is None else as_number(name, spec.default)
        prior = _prior_of_a_number(name, spec)
        actual = as_number(name, spec.value)
        if prior and prior.is_whole and isinstance(spec.prior, str) and not actual.is_integer():
            raise InputError(f"{name} is {actual}, but {spec.prior} gives only whole numbers.")
        return Quantity(name, spec, actual, prior=prior, default=default)

    def _run(self, program: Program, parents: Sequence[str]) -> float:
        with np.errstate(all="ignore"):
            return float(program.run([self.values[self.index[name]] for name in parents]))

    def _value_of(self, formula: Formula) -> float:
        parents = [own for own in variables(formula) if own in self.index]
        return self._run(Program(formula, parents, self.codes), parents)

    def _computed(
        self, name: str, spec: Variable, equation: Formula, parents: Sequence[str]
    ) -> Quantity:
        try:
            kind = kind_of(equation, self.kinds)
        except InputError as error:
            raise InputError(f"in the equation of {name}, {error}") from None
        self.equations[name] = Program(equation, parents, self.codes)
        actual = self._run(self.equations[name], parents)
        if not math.isfinite(actual):
            raise InputError(
                f"the equation of {name} gives an undefined value. Guard it with `if`."
            )
        state = self.codes.state(actual)
        if spec.range and not set(kind or [state]) <= set(spec.range):
            raise InputError(f"the equation of {name} leaves its range. Mend that, or remove it.")
        quantity = Quantity(name, spec, actual, kind, is_root=False)
        quantity.parents = tuple(self.index[parent] for parent in parents)
        if spec.prior is not None:
            raise InputError(f"{name} has an equation, so it takes no prior. Add a root for noise.")
        if not quantity.is_boolean and (spec.reliability is not None or spec.leak is not None):
            raise InputError(f"{name} is no Boolean equation, so it takes no reliability or leak.")
        check_roots_keys(name, kind or (), spec, is_root=False)
        check_negation(name, kind or (), spec)
        if kind and (default := default_state(name, kind, spec)) is not None:
            quantity.default = self.codes.code(kind[default])
        if spec.value is not None and not quantity.is_given_by(spec.value, self.codes):
            raise InputError(
                f"{name} has the value {spec.value}, but its equation gives {state}. "
                f"Remove the {'evidence' if name in self.as_written else 'value'}, "
                "or change what it follows from."
            )
        return quantity

    def states_of(self, name: str) -> tuple[Sequence[State] | None, State]:
        quantity = self.quantities[self.index[name]]
        return quantity.kind, 1 if quantity.is_boolean else self.codes.state(quantity.actual)

    def holds(self, formula: Formula) -> bool:
        kind_of(Operation("not", (formula,)), self.kinds)
        return abs(self._value_of(formula)) > 0

    def simple_effect(self, name: str, value: str) -> int:
        quantity = self.quantities[self.index[name]]
        if (value or quantity.is_boolean) and not quantity.is_given_by(value or 1, self.codes):
            state = self.codes.state(quantity.actual)
            raise InputError(
                f"the effect did not happen: {name} is {state}. "
                f"To ask why that is, make the effect {name}={state}."
            )
        return self.index[name]

    def formula_effect(self, text: str, formula: Formula) -> int:
        parents = [own for own in variables(formula) if own in self.index]
        quantity = self._computed(text, Variable(), formula, parents)
        if quantity.kind and not quantity.is_boolean:
            raise InputError(f"{quoted(text)} is neither true nor false. Compare it with ==.")
        if quantity.is_boolean and not quantity.actual:
            values = (
                f"{own} is {self.codes.state(self.values[self.index[own]])}" for own in parents
            )
            raise InputError(
                f"the effect did not happen: {quoted(text)} is false, "
                f"since {' and '.join(list(values)[:3])}. Negate it."
            )
        self._keep(quantity)
        self._note_bound(formula)
        return self.index[text]

    def _note_bound(self, formula: Formula) -> None:
        if not (isinstance(formula, Operation) and formula.name in _MIRRORED):
            return
        left, right = formula.operands
        for one, other, relation in (
            (left, right, formula.name),
            (right, left, _MIRRORED[formula.name]),
        ):
            if isinstance(one, Reference) and _is_constant(other):
                self.bound = Bound(relation, self._value_of(other))
                self.bounded = self.index[one.name]


def _is_constant(part: Formula) -> bool:
    if isinstance(part, Operation):
        return part.name == "negate" and _is_constant(part.operands[0])
    return isinstance(part, Constant)


def _prior_of_a_number(name: str, spec: Variable) -> Prior | None:
    given = spec.prior
    if given is None:
        return None
    if isinstance(given, str):
        try:
            return distribution(given)
        except InputError as error:
            raise InputError(f"the prior of {name} is {quoted(given)}. {error}") from None
    is_list = isinstance(given, tuple) and all(isinstance(each, int | float) for each in given)
    if is_list and len(given) > 1:
        past = np.array(given, float)
        is_whole = isinstance(spec.value, int)
        if not (is_whole and past.min() >= 0 and math.isclose(past.sum(), 1, abs_tol=0.011)):
            return PastValues(past)
    raise InputError(
        f"{name} is {spec.value}, and its prior is of values that it does not list. Give it a "
        "`range`; or as its prior a distribution, such as normal(200, 50), or past values."
    )
