"""Laying out a causal model's graph, in layers from its roots down to its effect."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from fast_sugiyama import from_edges

from propter.models.graph import VariableGraph

MOST_NODES = 60
_MOST_EDGES = 150
NODE_SIZE = (132, 44)
_GAPS = (16, 46)


def _shown(model: VariableGraph, wanted: Sequence[int]) -> list[int]:
    """The whole model if it is small. Else the routes from the top causes, and what is nearest."""
    if len(model.names) <= MOST_NODES:
        return list(range(len(model.names)))
    toward = {model.effect: model.effect}
    queue = deque([model.effect])
    while queue:
        child = queue.popleft()
        for parent in model.parents[child]:
            if parent not in toward:
                toward[parent] = child
                queue.append(parent)
    kept = {model.effect: None}
    for index in (*wanted[:5], *toward):
        route = []
        while index in toward and index not in kept:
            route.append(index)
            index = toward[index]
        if len(kept) + len(route) <= MOST_NODES:
            kept |= dict.fromkeys(route)
    return sorted(kept)


def lay_out_graph(model: VariableGraph, wanted: Sequence[int]) -> dict[str, Any]:
    """Each shown node's centre, and each edge as a line through its bends."""
    shown = _shown(model, wanted)
    number = {index: place for place, index in enumerate(shown)}
    edges = [(number[p], number[i]) for i in shown for p in model.parents[i] if p in number]
    # The library numbers its bend points after the nodes that have edges, so those go first.
    linked = sorted({node for edge in edges for node in edge})
    compact = [(linked.index(start), linked.index(end)) for start, end in edges]
    parts = (
        from_edges(
            compact, vertex_spacing=100, dummy_vertices=len(edges) <= _MOST_EDGES, dummy_size=0.2
        )
        if edges
        else []
    )
    step_x, step_y = ((size + gap) / 100 for size, gap in zip(NODE_SIZE, _GAPS, strict=True))
    centres: dict[int, tuple[float, float]] = {}
    lines = []
    left = NODE_SIZE[0] / 2 + 4
    for positions, _, height, links in parts:
        least = min(x for _, (x, _) in positions)
        at = {
            n: (left + (x - least) * step_x, NODE_SIZE[1] / 2 + 12 + (height - y) * step_y)
            for n, (x, y) in positions
        }
        centres |= {
            shown[linked[n]]: point
            for n, point in at.items()
            if isinstance(n, int) and n < len(linked)
        }
        onward = {start: end for start, end in links or () if int(start) >= len(linked)}
        for start, end in links or [edge for edge in compact if edge[0] in at]:
            if int(start) < len(linked):
                route = [start, end]
                while route[-1] in onward:
                    route.append(onward[route[-1]])
                lines.append([at[node] for node in route])
        left = max(x for x, _ in at.values()) + 100 * step_x
    for index in (index for index in shown if index not in centres):
        centres[index] = (left, NODE_SIZE[1] / 2 + 12)
        left = left + 100 * step_x
    width = max(x for x, _ in [*centres.values(), *(point for line in lines for point in line)])
    size = (
        width + NODE_SIZE[0] / 2 + 14,
        max(y for _, y in centres.values()) + NODE_SIZE[1] / 2 + 6,
    )
    return {
        "centres": centres,
        "lines": lines,
        "size": size,
        "hidden": len(model.names) - len(shown),
    }
