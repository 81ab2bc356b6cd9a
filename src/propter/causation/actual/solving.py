"""A SAT solver whose work is bounded by counting, so that a result never depends on the clock."""

from collections.abc import Iterable, Sequence
from typing import Self

from pysat.solvers import Solver

from propter.models.circuit import TRUE
from propter.models.compiled import CompiledModel

# Effort is in propagations, some ten million a second. A conflict takes about as long as 100.
EFFORT = 6_000_000
_MOST_FOR_ONE_QUESTION = 5 * EFFORT
_EFFORT_A_LITERAL = 1000
_EFFORT_A_CONFLICT = 100


class OutOfEffort(Exception):
    """The question is undecided."""


def effort_for(model: CompiledModel) -> int:
    return EFFORT + min(_EFFORT_A_LITERAL * model.size, 4 * EFFORT)


class Problem:
    """Clauses over a circuit's literals and further ones. `solve` stops once `limit` is spent."""

    def __init__(self, top: int) -> None:
        self.top = top
        self.solver = Solver(name="glucose4", bootstrap_with=[[TRUE]])
        self.limit: float | None = None
        self.overhead = 0  # of passing literals to and from the solver

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.solver.delete()

    def new_literal(self) -> int:
        self.top += 1
        return self.top

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self.solver.append_formula(clauses)

    @property
    def spent(self) -> int:
        counts = self.solver.accum_stats()
        return int(
            self.overhead + counts["propagations"] + _EFFORT_A_CONFLICT * counts["conflicts"]
        )

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        self.overhead += len(assumptions)
        try:
            found = self._solve_within_limit(assumptions)
        except Exception as error:
            # The solver catches Ctrl-C, and reports it as an error of its own.
            if "interrupt" in str(error):
                raise KeyboardInterrupt from None
            raise
        if found is None:
            raise OutOfEffort
        return found

    def _solve_within_limit(self, assumptions: Sequence[int]) -> bool | None:
        left = _MOST_FOR_ONE_QUESTION if self.limit is None else int(self.limit - self.spent)
        if left <= 0:
            return None
        self.solver.conf_budget(left // _EFFORT_A_CONFLICT + 1)
        self.solver.prop_budget(left)
        found: bool | None = self.solver.solve_limited(assumptions)
        return found
