"""The worlds in which the effect fails, as a SAT problem.

A variable follows its equation unless it is *flagged*, which sets it to another value, or *held*
at its actual one. Flags are the cause, and holds the witness.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pysat.card import ITotalizer

from propter.causation.actual.solving import Problem
from propter.core.candidates import State
from propter.models.circuit import FALSE
from propter.models.compiled import CompiledModel, exactly_one, gate_clauses


@dataclass(frozen=True, slots=True)
class Witness:
    """With `contrast`'s nodes in those states and `held`'s as they were, the effect fails."""

    contrast: dict[int, int]
    held: tuple[int, ...] = ()
    route: tuple[int, ...] = ()

    @property
    def size(self) -> int:
        return len(self.contrast) + len(self.held)

    def in_words(self, model: CompiledModel) -> tuple[dict[str, State], dict[str, State]]:
        """The values changed and those held, by name, in the order of writing."""
        nodes = model.nodes
        order = model.position.__getitem__
        changed = sorted(self.contrast, key=order)
        return (
            {nodes[index].name: nodes[index].values[self.contrast[index]] for index in changed},
            {nodes[index].name: nodes[index].value for index in sorted(self.held, key=order)},
        )


class Encoding(Problem):
    def __init__(self, model: CompiledModel, flaggable: Collection[int]) -> None:
        super().__init__(model.size)
        self.model = model
        self.flags: dict[int, int] = {}
        self.holds: dict[int, int] = {}
        self._solution: list[int] = []
        self._decisions_when_calm = -1
        self.add([[-model.nodes[model.effect].as_actual]])
        for index in model.relevant:
            self.add(self._clauses_of(index, index in flaggable and index != model.effect))
        self.add([[self.new_literal()]])  # so that solutions list every variable so far
        # Each search starts from the actual world, so that its solution strays little from it.
        self._calm = [model.nodes[index].as_actual for index in model.relevant]
        self._calm += (-literal for literal in (*self.flags.values(), *self.holds.values()))

    def _clauses_of(self, index: int, flaggable: bool) -> list[list[int]]:
        node = self.model.nodes[index]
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
        if index != self.model.effect:
            self.holds[index] = hold = self.new_literal()
            clauses.append([-hold, node.as_actual])
            excuses.append(hold)
        clauses += (
            [*excuses, -says, holds] for says, holds in zip(node.says, node.holds, strict=True)
        )
        return clauses + gate_clauses(node.gates)

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        # Calming takes time with the model's size, and most refusals come at once, with no search.
        decisions = self.solver.accum_stats()["decisions"]
        if decisions != self._decisions_when_calm:
            self.solver.set_phases(self._calm)
            self._decisions_when_calm = decisions
        found = super().solve(assumptions)
        if found:
            self._solution = self.solver.get_model()
            self.overhead += len(self._solution)
        return found

    def is_true(self, literal: int) -> bool:
        """In the last solution. A variable that is in no clause counts as false."""
        variable = abs(literal)
        return (variable <= len(self._solution) and self._solution[variable - 1] > 0) == (
            literal > 0
        )

    def flagged(self, among: Iterable[int] | None = None) -> list[int]:
        solution = self._solution
        flags = self.flags
        return [i for i in among or flags if solution[abs(flags[i]) - 1] == flags[i]]

    def state(self, index: int) -> int:
        return [self.is_true(literal) for literal in self.model.nodes[index].holds].index(True)

    def overruled(self) -> tuple[int, ...]:
        """The held nodes whose equations, in the last solution, give something else."""
        nodes = self.model.nodes
        held = (index for index, hold in self.holds.items() if self.is_true(hold))
        return tuple(i for i in held if not self.is_true(nodes[i].says[nodes[i].actual]))


class Cardinality:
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
