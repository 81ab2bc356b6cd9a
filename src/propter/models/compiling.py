"""From a model as written to a structure, reporting everything that is wrong on the way."""

import math
import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from propter._io.documents.entries import Report
from propter._io.documents.tree import KeyPath
from propter._support import formulas
from propter._support.errors import InputError, choose, quoted, suggest
from propter._support.formulas import Constant, Formula, Operation
from propter.core.candidates import State
from propter.models.actions import expand_actions
from propter.models.circuit import FALSE, TRUE, UNDEFINED, Cases, Circuit, boolean
from propter.models.compiled import (
    Node,
    check_negation,
    check_roots_keys,
    default_state,
    exactly_one,
    find_state,
    gate_clauses,
    run_gates,
)
from propter.models.effects import Contrast, named_state, read_contrast, sides_of
from propter.models.functions import FUNCTIONS
from propter.models.model import Model, Variable
from propter.models.monotony import Bounds, bounds_of, trend_of
from propter.models.network import MOST_ROWS

_SHOWN_OF_A_CYCLE = 12
_QUOTED = re.compile(r"""(["'])(\w+)\1""")
_FEW_STRAYS = 64
_ROUNDING_OF_PRIORS = 0.011  # thirds typed as .33 add up


class Compiler:
    def __init__(
        self, model: Model, evidence: Sequence[Mapping[str, object]], report: Report
    ) -> None:
        self.model = model
        self._report = report
        self.failed = False
        self.variables, self.places = expand_actions(model, self.report_at)
        self.as_written: dict[str, object] = {}
        for given in evidence:
            self._observe(given)
        self.words = {
            v for each in self.variables.values() for v in each.range or () if isinstance(v, str)
        }
        for each in self.variables.values():
            self.words.update(word for _, word in _QUOTED.findall(each.equation or ""))
        self.circuit = Circuit()
        self.nodes: list[Node] = []
        self.index: dict[str, int] = {}
        self.bounds: dict[str, Bounds | None] = {}
        self.actual: dict[int, int] = {TRUE: 1, FALSE: 0}
        self.contrast: Contrast | None = None

    def _observe(self, evidence: Mapping[str, object]) -> None:
        """Evidence sets a root, and must agree with any other variable."""
        seen = set[str]()
        for key, value in evidence.items():
            try:
                name = key if key in self.variables else choose("variable", key, self.variables)
                if name in seen:
                    raise InputError(f"the evidence names {name} twice. Keep one.")
            except InputError as error:
                self.report_at(("evidence", key), str(error))
                continue
            seen.add(name)
            self.as_written.setdefault(name, self.variables[name].value)
            self.variables[name] = self.variables[name].model_copy(update={"value": value})

    def report_at(self, steps: KeyPath, message: str) -> None:
        self.failed = True
        self._report(steps, message)

    def report(self, name: str, key: str, message: str) -> None:
        self.report_at(self.places.get(name, ("variables", name, key)), message)

    def parse(self, text: str) -> tuple[Formula, list[str]]:
        """A formula and its parents. A word that names no variable is some variable's value."""
        formula = formulas.parse(text, FUNCTIONS)
        names = formulas.variables(formula)
        unknown = [n for n in names if n not in self.variables and n not in self.words]
        if unknown:
            known = [*self.variables, *self.words]
            dashed = [
                each
                for each in known
                if not each.isidentifier()
                and each in text
                and any(name in each for name in unknown)
            ]
            if dashed:
                mark = "backticks" if dashed[0] in self.variables else "quotes"
                raise InputError(f"{quoted(dashed[0])} is not one word. Put it in {mark}.")
            raise InputError(
                *(f"there is no variable {quoted(n)}. {suggest(n, known)}" for n in unknown[:5])
            )
        if "=" in text and any(map(_is_always_true_by_a_slip, formulas.walk(formula))):
            raise InputError("a bare number after `or` is no comparison. Write `x in (1, 2)`.")
        return formula, [name for name in names if name in self.variables]

    def compile_variables(self) -> None:
        equations: dict[str, Formula] = {}
        parents: dict[str, list[str]] = {}
        for name, variable in self.variables.items():
            try:
                parents[name] = []
                if variable.equation is not None:
                    equations[name], parents[name] = self.parse(variable.equation)
            except InputError as error:
                del parents[name]
                for problem in error.problems:
                    self.report(name, "equation", f"in the equation of {name}, {problem}")
        for name in self._in_order(parents):
            if name in parents and all(parent in self.index for parent in parents[name]):
                self._add(name, equations.get(name), parents[name])

    def _in_order(self, parents: Mapping[str, Sequence[str]]) -> list[str]:
        seen: set[str] = set()
        for name, own in parents.items():
            if not seen.issuperset(own):
                break
            seen.add(name)
        else:
            return list(parents)
        try:
            return list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            cycle = error.args[1]
            shown = cycle if len(cycle) <= _SHOWN_OF_A_CYCLE else [*cycle[:6], "...", *cycle[-3:]]
            fix = "Break it, for instance with one variable for each point in time."
            self.report(cycle[0], "equation", f"these form a cycle: {' -> '.join(shown)}. {fix}")
            return [name for name, own in parents.items() if not own]

    def _add(self, name: str, equation: Formula | None, parents: Sequence[str]) -> None:
        variable = self.variables[name]
        key = "range"
        try:
            values = variable.range or (0, 1)
            if len(set(values)) < len(values):
                raise InputError(f"the range of {name} repeats a value. List each once.")
            values = (0, 1) if set(values) == {0, 1} else values
            node = Node(name, values, self.circuit.new_variable(len(values)), variable)
            if equation is not None:
                key = "equation"
                self.wire(node, equation, parents, may_widen=variable.range is None)
            key = "prior"
            if variable.range and isinstance(variable.prior, str):
                raise InputError(
                    f"a `range` lists every value, so {name} takes no distribution. "
                    f"Remove its range."
                )
            key = "value"
            self._set_value(node)
            key = "prior"
            self._set_chances(node)
            key = "default"
            node.default = default_state(name, node.values, variable)
            key = "should" if variable.should is not None else "time"
            check_roots_keys(name, node.values, variable, node.is_root)
            key = "negation"
            check_negation(name, node.values, variable)
        except InputError as error:
            self.report(name, key, str(error))
        else:
            self.append(node)

    def append(self, node: Node) -> None:
        self.index[node.name] = len(self.nodes)
        self.nodes.append(node)
        self.bounds[node.name] = bounds_of(node.values)
        for state, literal in enumerate(node.holds):
            self.actual[literal] = int(state == node.actual)
            self.actual[-literal] = int(state != node.actual)

    def _leaf(self, part: Constant | formulas.Variable) -> Cases:
        if isinstance(part, Constant):
            return {part.value: TRUE}
        if part.name not in self.index:
            return {part.name: TRUE}
        node = self.nodes[self.index[part.name]]
        return dict(zip(node.values, node.holds, strict=True))

    def wire(
        self, node: Node, equation: Formula, parents: Sequence[str], may_widen: bool = False
    ) -> None:
        node.parents = tuple(self.index[name] for name in parents)
        try:
            cases = formulas.evaluate(equation, self._leaf, self.circuit.operations)
        except InputError as error:
            self.circuit.take_gates(())
            raise InputError(f"in the equation of {node.name}, {error}") from None
        if node.is_boolean and isinstance(equation, Operation) and equation.name in ("and", "or"):
            cases = boolean(self.circuit.truth(cases))
        if math.prod(len(self.nodes[parent].values) for parent in node.parents) > MOST_ROWS:
            node.steps = tuple(self.circuit.steps)
        node.gates = self.circuit.take_gates(cases.values())
        signs = trend_of(equation, self.bounds).signs
        node.signs = tuple(signs[name] for name in parents)
        if may_widen and self._needs_a_range(node, cases):
            node.values = tuple(sorted(cases.keys() - {UNDEFINED}, key=_numbers_first))
            node.holds = self.circuit.new_variable(len(node.values))
        known = set(node.values)
        stray = self._possible(node, {value: cases[value] for value in cases if value not in known})
        if stray:
            fix = "Guard it with `if`." if UNDEFINED in stray else "List all its values in `range`."
            raise InputError(
                f"the equation of {node.name} gives {stray}, "
                f"which is out of its range {quoted(list(node.values))}. {fix}"
            )
        node.says = tuple(cases.get(value, FALSE) for value in node.values)
        run_gates(node.gates, self.actual)
        node.actual = [self.actual[literal] for literal in node.says].index(1)

    def _needs_a_range(self, node: Node, cases: Cases) -> bool:
        """A sum of exclusive Booleans is still a Boolean."""
        strays = {value: cases[value] for value in cases if value not in (0, 1, UNDEFINED)}
        return len(strays) > _FEW_STRAYS or bool(self._possible(node, strays))

    def _possible(self, node: Node, strays: Cases) -> str | None:
        """One of these values that the equation can give, and when."""
        if not strays:
            return None
        from pysat.solvers import Solver

        parents = [self.nodes[index] for index in node.parents]
        clauses = [[TRUE], *gate_clauses(node.gates)]
        top = self.circuit.size
        for parent in parents:
            own, top = exactly_one(parent.holds, top)
            clauses += own
        with Solver(bootstrap_with=[*clauses, [top + 1]]) as solver:
            for value, literal in strays.items():
                if solver.solve([literal]):
                    true = set(solver.get_model())
                    setting = ", ".join(
                        f"{parent.name} = {state}"
                        for parent in parents[:6]
                        for state, holds in zip(parent.values, parent.holds, strict=True)
                        if holds in true
                    )
                    return f"{value}{setting and ' when '}{setting}"
        return None

    def _set_value(self, node: Node) -> None:
        given = node.spec.value
        if given is None and node.is_root:
            raise InputError(f"{node.name} has neither a value nor an equation. Give it one.")
        if given is not None:
            state = find_state(node.name, node.values, given)
            if not node.is_root and state != node.actual:
                raise InputError(
                    f"{node.name} has the value {given}, but its equation gives {node.value}. "
                    f"Remove the {'evidence' if node.name in self.as_written else 'value'}, "
                    "or change what it follows from."
                )
            node.actual = state

    def _written_state(self, node: Node) -> int:
        """A root's state before any evidence. A lone prior is about that state."""
        written = self.as_written.get(node.name)
        return node.actual if written is None else find_state(node.name, node.values, written)

    def _set_chances(self, node: Node) -> None:
        spec = node.spec
        name = node.name
        has_noise = spec.reliability is not None or spec.leak is not None
        if has_noise and (node.is_root or not node.is_boolean):
            raise InputError(f"{name} is no Boolean equation, so it takes no reliability or leak.")
        if node.is_root:
            node.prior = _prior(node, self._written_state(node))
            if node.prior[node.actual] == 0:
                raise InputError(
                    f"{name} is {node.value}, which its prior makes impossible. Change one of them."
                )
        elif spec.prior is not None:
            raise InputError(
                f"{name} has an equation, so it takes no prior. Use reliability and leak."
            )
        elif node.is_boolean:
            node.reliability = (
                self.model.reliability if spec.reliability is None else spec.reliability
            )
            node.leak = self.model.leak if spec.leak is None else spec.leak

    def compile(self, effect: str | None) -> int | None:
        """The effect's number. `effect` replaces the model's own. None follows any problem."""
        self.compile_variables()
        text = self.model.effect if effect is None else effect
        try:
            if not self.variables:
                raise InputError("has no variables. Add some under `variables`.")
            if not text or not text.strip():
                raise InputError("names no effect. Add `effect: NAME`, or pass `effect=`.")
            if not self.failed:
                return self._effect(text.strip())
            if text not in self.variables and "=" not in text and not sides_of(text, ()):
                self.parse(text)
        except InputError as error:
            for problem in error.problems:
                self._report(("effect",) if effect is None else (), problem)
        return None

    def _effect(self, text: str) -> int:
        if sides := sides_of(text, self.index):
            self.contrast = read_contrast(
                sides, self.index, self.words, self.states_of, lambda side: self.parse(side)[0]
            )
            self.contrast.check(self.holds)
            return self.formula_effect(text, self.contrast.formula)
        if named := named_state(text, self.index, self.words):
            return self.simple_effect(*named)
        return self.formula_effect(text, self.parse(text)[0])

    def states_of(self, name: str) -> tuple[Sequence[State] | None, State]:
        """Its values, and the one that its bare name means."""
        node = self.nodes[self.index[name]]
        return node.values, 1 if node.is_boolean and not node.spec.range else node.value

    def _as_node(self, text: str, formula: Formula) -> Node:
        node = Node(text, (0, 1), self.circuit.new_variable(2), Variable())
        self.wire(node, formula, [own for own in formulas.variables(formula) if own in self.index])
        return node

    def holds(self, formula: Formula) -> bool:
        return bool(self._as_node("the effect", formula).actual)

    def simple_effect(self, name: str, value: str) -> int:
        node = self.nodes[self.index[name]]
        if find_state(name, node.values, value or self.states_of(name)[1]) != node.actual:
            raise InputError(
                f"the effect did not happen: {name} is {node.value}. "
                f"To ask why that is, make the effect {name}={node.value}."
            )
        return self.index[name]

    def formula_effect(self, text: str, formula: Formula) -> int:
        node = self._as_node(text, formula)
        if not node.actual:
            raise InputError(f"the effect did not happen: {quoted(text)} is false. Negate it.")
        self.append(node)
        return self.index[text]


def _numbers_first(value: State) -> tuple[bool, State]:
    return isinstance(value, str), value


def _is_always_true_by_a_slip(part: Formula) -> bool:
    """As in `x == 1 or 2`."""
    if not (isinstance(part, Operation) and part.name == "or"):
        return False
    return any(
        isinstance(left, Operation) and left.name == "==" and isinstance(right, Constant)
        for left, right in pairwise(part.operands)
    )


def _prior(node: Node, written_state: int) -> tuple[float, ...]:
    given = node.spec.prior
    count = len(node.values)
    if given is None:
        return (1 / count,) * count
    if isinstance(given, dict):
        named = len(given)
        given = {find_state(node.name, node.values, key): share for key, share in given.items()}
        if len(given) < named:
            raise InputError(f"the prior of {node.name} names a value twice. Keep one.")
    elif isinstance(given, tuple):
        if len(given) != count:
            raise InputError(f"the prior of {node.name} needs {count} numbers, one for each value.")
        written = node.spec.range or node.values
        given = dict(zip(map(node.values.index, written), given, strict=True))
    else:
        given = {1 if node.is_boolean else written_state: given}
    if not all(0 <= share <= 1 for share in given.values()):
        raise InputError(f"the prior of {node.name} should list probabilities, from 0 to 1.")
    rest = max(0.0, 1 - sum(given.values())) / max(1, count - len(given))
    shares = [given.get(state, rest) for state in range(count)]
    total = sum(shares)
    if not math.isclose(total, 1, abs_tol=_ROUNDING_OF_PRIORS):
        raise InputError(f"the prior of {node.name} adds up to {total:.3g}. It should add up to 1.")
    return tuple(share / total for share in shares)
