"""What a causal model's equations say about links and alternatives."""

from pysat.solvers import Solver

from propter.models.circuit import TRUE
from propter.models.compiled import CompiledModel, Node, exactly_one, gate_clauses

_EFFORT, _A_CONFLICTS_EFFORT = 6_000_000, 300  # in propagations
_NOTHING = (0, "none", "nothing", "no", "off", "absent", "false")


def has_happened(node: Node, state: int) -> bool:
    value = node.values[state]
    return (value.lower() if isinstance(value, str) else value) not in _NOTHING


def linked_nodes(structure: CompiledModel) -> dict[int, set[int]]:
    """Each node that an unbroken chain of happenings links to the effect, and its next links.

    A parent is a link if it happened and the equation's value rests on it: it is in a conjunction
    that held, or in a disjunct that did. What was stopped, or never started, ends a chain.
    """
    nodes = structure.nodes
    bits = structure.run(structure.blank(1), {})
    links: dict[int, set[int]] = {structure.effect: set()}
    for index in reversed(structure.relevant):
        node = nodes[index]
        if index not in links or node.is_root:
            continue
        grounds = {node.says[node.actual]}
        for output, inputs in reversed(node.gates):
            if output in grounds:
                grounds.update(inputs)
            elif -output in grounds:
                grounds.update(-literal for literal in inputs if not bits[literal])
        for parent in node.parents:
            rests_on = any(each in grounds or -each in grounds for each in nodes[parent].holds)
            if rests_on and has_happened(nodes[parent], nodes[parent].actual):
                links.setdefault(parent, set()).add(index)
    return links


def deciding_roots(structure: CompiledModel) -> tuple[list[int], bool]:
    """The roots that, for some values of the others, give the effect as they are and not otherwise.

    Two copies of the model agree on every root but one, and the effect holds in only the first.
    Roots that the search has no effort left for are included, and the flag is then false.
    """
    nodes = structure.nodes
    size = structure.size
    clauses = [[TRUE]]
    top = size
    for node in (nodes[index] for index in structure.relevant):
        one_state, top = exactly_one(node.holds, top)
        clauses += [*one_state, *gate_clauses(node.gates)]
        clauses += ([-says, holds] for says, holds in zip(node.says, node.holds, strict=False))

    def twin(literal: int, offset: int = top) -> int:
        return literal + offset if literal > 0 else literal - offset

    effect = nodes[structure.effect].as_actual
    clauses += [
        *([twin(literal) for literal in clause] for clause in clauses),
        [effect],
        [-twin(effect)],
    ]
    roots = [index for index in structure.relevant[:-1] if nodes[index].is_root]
    differs = {index: 2 * top + place for place, index in enumerate(roots, 1)}
    for index, flag in differs.items():
        clauses += ([flag, -holds, twin(holds)] for holds in nodes[index].holds)
        clauses += ([-flag, nodes[index].as_actual], [-flag, -twin(nodes[index].as_actual)])
    if not roots:
        return [], True
    clauses += exactly_one(list(differs.values()), 2 * top + len(roots))[0]
    with Solver(name="glucose4", bootstrap_with=clauses) as solver:
        verdicts = {}
        for index in reversed(roots):
            spent = solver.accum_stats()
            left = _EFFORT - spent["propagations"] - _A_CONFLICTS_EFFORT * spent["conflicts"]
            solver.conf_budget(max(left // _A_CONFLICTS_EFFORT // 4, 1))
            verdicts[index] = solver.solve_limited([differs[index]]) if left > size else None
    return [index for index in roots if verdicts[index] is not False], None not in verdicts.values()
