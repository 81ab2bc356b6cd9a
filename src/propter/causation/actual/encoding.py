"""The worlds in which the effect fails, as a SAT problem.

A variable follows its equation unless it is *flagged*, which sets it to another value, or *held*
at its actual one. Flags are the cause, and holds the witness.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from pysat.card import ITotalizer
from pysat.solvers import Solver

from propter.models.circuit import FALSE, TRUE
from propter.models.compiled import CompiledModel, exactly_one, gate_clauses


@dataclass(frozen=True, slots=True)
class Witness:
    """With `contrast`'s nodes in those states and `held`'s as they were, the effect fails."""

    contrast: dict[int, int]
    held: tuple[int, ...] = ()
    route: tuple[int, ...] = ()


class Encoding:
    def __init__(self, structure: CompiledModel, flaggable: Collection[int]) -> None:
        self.structure = structure
        self.top = structure.size
        self.calls = 0
        self.flags: dict[int, int] = {}
        self.holds: dict[int, int] = {}
        self._model: list[int] = []
        clauses = [[TRUE], [-structure.nodes[structure.effect].as_actual]]
        for index in structure.relevant:
            clauses += self._clauses_of(index, index in flaggable and index != structure.effect)
        clauses.append([self.new_literal()])  # so that solutions list every variable so far
        self.solver = Solver(name="glucose4", bootstrap_with=clauses)
        # Each search starts from the actual world, so that its solution strays little from it.
        self._calm = [structure.nodes[index].as_actual for index in structure.relevant]
        self._calm += (-literal for literal in (*self.flags.values(), *self.holds.values()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.solver.delete()

    def new_literal(self) -> int:
        self.top += 1
        return self.top

    def _clauses_of(self, index: int, flaggable: bool) -> list[list[int]]:
        node = self.structure.nodes[index]
        clauses, self.top = exactly_one(node.holds, self.top)
        if node.is_root:
            if flaggable:
                self.flags[index] = -node.as_actual
            return clauses if flaggable else [*clauses, [node.as_actual]]
        excuses = []
        if flaggable:
            self.flags[index] = flag = self.new_literal()
            clauses.append([-flag, -node.as_actual])
            excuses.append(flag)
        if index != self.structure.effect:
            self.holds[index] = hold = self.new_literal()
            clauses.append([-hold, node.as_actual])
            excuses.append(hold)
        clauses += (
            [*excuses, -says, holds] for says, holds in zip(node.says, node.holds, strict=True)
        )
        return clauses + gate_clauses(node.gates)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self.solver.append_formula(clauses)

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        self.calls += 1
        self.solver.set_phases(self._calm)
        try:
            found = bool(self.solver.solve(assumptions))
        except Exception as error:
            if "interrupt" in str(
                error
            ):  # the solver catches Ctrl-C, and reports it as its own error
                raise KeyboardInterrupt from None
            raise
        if found:
            self._model = self.solver.get_model()
        return found

    def is_true(self, literal: int) -> bool:
        """In the last solution. A variable that is in no clause counts as false."""
        variable = abs(literal)
        return (variable <= len(self._model) and self._model[variable - 1] > 0) == (literal > 0)

    def flagged(self, among: Iterable[int] | None = None) -> list[int]:
        model = self._model
        flags = self.flags
        return [i for i in among or flags if model[abs(flags[i]) - 1] == flags[i]]

    def state(self, index: int) -> int:
        return [self.is_true(literal) for literal in self.structure.nodes[index].holds].index(True)

    def overruled(self) -> tuple[int, ...]:
        """The held nodes whose equations, in the last solution, give something else."""
        nodes = self.structure.nodes
        held = (index for index, hold in self.holds.items() if self.is_true(hold))
        return tuple(i for i in held if not self.is_true(nodes[i].says[nodes[i].actual]))


class Counter:
    """Assumptions that at most so many of some literals hold, encoded only as far as asked."""

    def __init__(self, encoding: Encoding, literals: Iterable[int]) -> None:
        self.encoding = encoding
        self.literals = list(literals)
        self._none = 0
        self._totalizer = None

    def at_most(self, count: int) -> int:
        encoding = self.encoding
        if count >= len(self.literals):
            return -FALSE
        if count == 0:
            if not self._none:
                self._none = encoding.new_literal()
                encoding.add([-self._none, -literal] for literal in self.literals)
            return self._none
        totalizer: Any = self._totalizer
        if totalizer is None:
            totalizer = self._totalizer = ITotalizer(self.literals, count, encoding.top)
            encoding.add(totalizer.cnf.clauses)
        elif count > totalizer.ubound:
            known = len(totalizer.cnf.clauses)
            totalizer.increase(count, encoding.top)
            encoding.add(totalizer.cnf.clauses[known:])
        encoding.top = max(encoding.top, totalizer.top_id)
        return -int(totalizer.rhs[count])
