"""The path from each variable to the effect, along the links on which what happened rested.

A parent is a *link* of its child if it is among some fewest parents whose change would have changed
the child.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from propter.models.circuit import FALSE, TRUE
from propter.models.compiled import CompiledModel, Node, run_gates

_MOST_ROWS = 1024


class Route(NamedTuple):
    """The way on from a variable. Routes compare by these counts, and the least is best."""

    gaps: int  # edges that are no links
    absences: int  # variables on the way in which nothing happened, and obstacles disarmed
    mediators: int  # variables on the way that are candidates in their own right
    length: int
    tie: tuple[str, int]
    onward: int

    @property
    def is_unbroken(self) -> bool:
        return not (self.gaps or self.absences)


def best_routes(model: CompiledModel, is_gate: Callable[[int], bool]) -> dict[int, Route]:
    routes = {model.effect: Route(0, 0, 0, 0, ("", 0), model.effect)}
    upstream = cache(lambda: model.ancestors_among({i: 1 << i for i in model.relevant}))
    for index in reversed(model.relevant):
        node = model.nodes[index]
        rest = routes[index]
        is_between = index != model.effect
        parents = [model.nodes[parent] for parent in node.parents]
        links = _links(node, parents)
        # A switch answers to its obstacle, and takes things another way. People say that it caused.
        disarmers = {
            parent
            for parent, obstacle in _disarmings(node, parents)
            if not upstream()[parent] >> obstacle & 1
        }
        for parent, is_link in zip(node.parents, links, strict=True):
            route = Route(
                rest.gaps + (not is_link),
                rest.absences + (is_between and node.is_absence) + (parent in disarmers),
                rest.mediators + (is_between and not is_gate(index)),
                rest.length + 1,
                (node.spec.label or "", model.position[index]),
                index,
            )
            routes[parent] = min(route, routes.get(parent, route))
    return routes


def chain_from(index: int, routes: dict[int, Route]) -> list[int]:
    chain = [index]
    while routes[chain[-1]].length:
        chain.append(routes[chain[-1]].onward)
    return chain


def _links(node: Node, parents: Sequence[Node]) -> list[bool]:
    if not parents:
        return []
    if math.prod(len(parent.values) for parent in parents) > _MOST_ROWS:
        return _grounds(node, parents)
    masks, changes = _grid(tuple((len(parent.values), parent.actual) for parent in parents))
    bits = _run(node, parents, masks, everyone=2 ** len(changes) - 1)
    stays = bits[node.says[node.actual]]
    fewest: list[int] = []
    for row, changed in enumerate(changes):
        if not stays >> row & 1 and not any(known & changed == known for known in fewest):
            fewest.append(changed)
    return [any(known >> place & 1 for known in fewest) for place in range(len(parents))]


def _disarmings(node: Node, parents: Sequence[Node]) -> list[tuple[int, int]]:
    """Each parent that was needed only against another, and that other: with neither, all is well.

    That is double prevention within one equation, where no variable stands for the obstacle.
    """
    happenings = [
        place for place, own in enumerate(parents) if own.default is not None and not own.is_absence
    ]
    if node.is_absence or not 1 < len(happenings) ** 2 <= _MOST_ROWS:
        return []
    undone = list(product(happenings, repeat=2))
    masks = [[0] * len(parent.values) for parent in parents]
    for row, pair in enumerate(undone):
        for place, parent in enumerate(parents):
            state = parent.default if place in pair else None
            masks[place][parent.actual if state is None else state] |= 1 << row
    stays = _run(node, parents, masks, everyone=2 ** len(undone) - 1)[node.says[node.actual]]
    harmless = {pair for row, pair in enumerate(undone) if stays >> row & 1}
    return [
        (node.parents[first], node.parents[second])
        for first, second in harmless
        if (first, first) not in harmless
    ]


@cache
def _grid(shape: tuple[tuple[int, int], ...]) -> tuple[list[list[int]], list[int]]:
    """Every setting of some (size, actual state) parents, those that change fewest first.

    By parent and state, the rows that have it; and by row, the parents changed. Both are bits.
    """

    def changed(row: tuple[int, ...]) -> int:
        return sum((state != shape[place][1]) << place for place, state in enumerate(row))

    rows = sorted(
        product(*(range(size) for size, _ in shape)), key=lambda r: changed(r).bit_count()
    )
    masks = [[0] * size for size, _ in shape]
    for number, row in enumerate(rows):
        for place, state in enumerate(row):
            masks[place][state] |= 1 << number
    return masks, list(map(changed, rows))


def _run(
    node: Node, parents: Sequence[Node], masks: Sequence[Sequence[int]], everyone: int
) -> dict[int, int]:
    bits = {TRUE: everyone, FALSE: 0}
    for parent, own in zip(parents, masks, strict=True):
        for literal, mask in zip(parent.holds, own, strict=True):
            bits[literal] = mask
            bits[-literal] = everyone ^ mask
    run_gates(node.gates, bits)
    return bits


def _grounds(node: Node, parents: Sequence[Node]) -> list[bool]:
    """For too many parents to try: a true AND rests on all its inputs, a false one on the false."""
    masks = [[int(k == parent.actual) for k in range(len(parent.values))] for parent in parents]
    bits = _run(node, parents, masks, everyone=1)
    grounds = {node.says[node.actual]}
    for output, inputs in reversed(node.gates):
        if output in grounds:
            grounds.update(inputs)
        elif -output in grounds:
            grounds.update(-literal for literal in inputs if not bits[literal])
    return [any(own in grounds or -own in grounds for own in parent.holds) for parent in parents]
