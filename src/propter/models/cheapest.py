"""Weighted MaxSAT, with a bound on its work."""

from collections.abc import Mapping, Sequence

_UNITS = 10**6  # it wants whole weights
_MOST_CONFLICTS = 100_000
_MOST_PROPAGATIONS = 30_000_000


def cheapest(
    clauses: Sequence[list[int]], top: int, costs: Mapping[int, float]
) -> list[int] | None:
    """The variables with a cost that are true in the cheapest solution.

    None if there is no solution, or if the search was cut short.
    """
    from pysat.examples.rc2 import RC2Stratified
    from pysat.formula import WCNF

    formula = WCNF()
    formula.hard = clauses
    formula.nv = top
    for variable, cost in costs.items():
        formula.append([-variable], weight=round(cost * _UNITS) + 1)
    with RC2Stratified(formula) as solver:
        solver.oracle.conf_budget(_MOST_CONFLICTS)
        solver.oracle.prop_budget(_MOST_PROPAGATIONS)
        solution = solver.compute()
    return None if solution is None else [variable for variable in solution if variable in costs]
