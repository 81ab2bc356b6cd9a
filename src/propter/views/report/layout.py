"""Laying out a graph in layers, from its roots to its effect, downward or to the right."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from grandalf.graphs import Edge, Graph, Vertex
from grandalf.layouts import SugiyamaLayout, VertexViewer

Point = tuple[float, float]
Link = tuple[int, int]
_GAP = 22
_LAYER_GAP = 38
_MARGIN = 16
_VIEW = (820, 500)  # px: the room that the page gives a graph on a laptop
_BETTER = 1.15  # how much larger a graph must come out, to be worth turning on its side


class Layout(NamedTuple):
    """`curves` are SVG paths."""

    size: Point
    centres: dict[int, Point]
    curves: dict[Link, str]

    @property
    def scale(self) -> float:
        """At which the page can show it whole."""
        return min(_VIEW[0] / self.size[0], _VIEW[1] / self.size[1], 1)


class _Bends:
    points: Sequence[Point] = ()

    def setpath(self, points: Sequence[Point]) -> None:
        self.points = points


def _downward(
    sizes: Mapping[int, Point], links: Sequence[Link], layer_gap: int
) -> tuple[dict[int, Point], dict[Link, list[Point]]]:
    """Each node's centre, and the points that each link passes between its ends."""
    vertices = {index: Vertex(index) for index in sizes}
    for index, vertex in vertices.items():
        vertex.view = VertexViewer(*sizes[index])
    # Layered from the effect back, each root stands just before what it bears on.
    edges = {link: Edge(vertices[link[1]], vertices[link[0]]) for link in links}
    for edge in edges.values():
        edge.view = _Bends()
    centres: dict[int, Point] = {}
    lines: dict[Link, list[Point]] = {}
    right = 0.0
    parts = Graph(list(vertices.values()), list(edges.values())).C
    for part in sorted(parts, key=lambda part: (-len(part.sV), min(own.data for own in part.sV))):
        layout = SugiyamaLayout(part)
        layout.xspace = _GAP
        layout.yspace = layer_gap
        layout.init_all()
        layout.draw()
        views = {vertex.data: vertex.view for vertex in part.sV}
        bends = {link: own.view.points[1:-1] for link, own in edges.items() if link[0] in views}
        sides = [own.xy[0] + side * own.w / 2 for own in views.values() for side in (-1, 1)]
        sides += [x for own in bends.values() for x, _ in own]
        dx = right - min(sides)
        dy = max(own.xy[1] + own.h / 2 for own in views.values())
        centres |= {index: (own.xy[0] + dx, dy - own.xy[1]) for index, own in views.items()}
        lines |= {link: [(x + dx, dy - y) for x, y in own[::-1]] for link, own in bends.items()}
        right = max(sides) + dx + _GAP
    return centres, lines


def _with_ends(
    sizes: Mapping[int, Point], centres: Mapping[int, Point], bends: Mapping[Link, list[Point]]
) -> dict[Link, list[Point]]:
    """Each link goes straight through a layer, and has a place of its own where it arrives."""
    depths: dict[int, float] = defaultdict(float)
    for index, (_, y) in centres.items():
        depths[round(y)] = max(depths[round(y)], sizes[index][1] / 2)
    lines = {}
    arriving = defaultdict(list)
    for link, own in bends.items():
        x, y = centres[link[0]]
        line = [(x, y + sizes[link[0]][1] / 2), (x, y + depths[round(y)])]
        line += [(x, y + side * depths[round(y)]) for x, y in own for side in (-1, 1)]
        lines[link] = line
        arriving[link[1]].append(link)
    for child, links in arriving.items():
        x, y = centres[child]
        width, height = sizes[child]
        for place, link in enumerate(sorted(links, key=lambda link: lines[link][-1][0]), 1):
            port = x + width * (place / (len(links) + 1) - 0.5)
            lines[link] += [(port, y - depths[round(y)] - 8), (port, y - height / 2)]
    return lines


def _laid_out(sizes: Mapping[int, Point], links: Sequence[Link], is_sideways: bool) -> Layout:
    turned = {index: (h, w) if is_sideways else (w, h) for index, (w, h) in sizes.items()}
    centres, bends = _downward(turned, links, _LAYER_GAP * (2 if is_sideways else 1))
    lines = _with_ends(turned, centres, bends)

    def placed(x: float, y: float) -> Point:
        x, y = (y, x) if is_sideways else (x, y)
        return round(x + _MARGIN), round(y + _MARGIN)

    def curve(line: Sequence[Point]) -> str:
        parts = ["M{} {}".format(*placed(*line[0]))]
        for (x, y), (to_x, to_y) in pairwise(line):
            middle = (y + to_y) / 2
            points = (*placed(x, middle), *placed(to_x, middle), *placed(to_x, to_y))
            parts.append("C" + " ".join(map(str, points)))
        return "".join(parts)

    corners = [(x + turned[i][0] / 2, y + turned[i][1] / 2) for i, (x, y) in centres.items()]
    corners += [point for line in lines.values() for point in line]
    return Layout(
        placed(*(max(own) + _MARGIN for own in zip(*corners, strict=True))),
        {index: placed(*own) for index, own in centres.items()},
        {link: curve(line) for link, line in lines.items()},
    )


def lay_out(sizes: Mapping[int, Point], links: Sequence[Link]) -> Layout:
    downward = _laid_out(sizes, links, is_sideways=False)
    if downward.scale * _BETTER >= 1:
        return downward
    sideways = _laid_out(sizes, links, is_sideways=True)
    return sideways if sideways.scale > _BETTER * downward.scale else downward
