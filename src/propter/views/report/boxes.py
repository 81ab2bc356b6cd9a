"""The box around each variable's words, in the shape that lets the graph be drawn largest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from propter.views.report.layout import Layout, Link, Point, lay_out
from propter.views.titles import wrapped

_WIDTHS = (22, 40)  # letters in a line
_LETTER = 7.2  # px, at the page's size of text
_LINE = 17
_PORT = 12  # px of a side, for each edge that arrives
_PADDING = (24, 14)


class Box(NamedTuple):
    lines: list[str]
    size: Point


def _box(title: str, values: Sequence[str], width: int, parents: int) -> Box:
    lines = wrapped(title, width)
    # A value is in bold, which is wider.
    letters = max(
        6,
        2 * parents,
        *map(cell_len, lines),
        *(min(1.1 * cell_len(own), width + 8) for own in values),
    )
    size = (
        round(_LETTER * letters + _PADDING[0]),
        max(_LINE * (len(lines) + 1), _PORT * parents) + _PADDING[1],
    )
    return Box(lines, size)


def boxes_for(
    titles: Mapping[int, str], values: Mapping[int, Sequence[str]], links: Sequence[Link]
) -> tuple[dict[int, Box], Layout]:
    """`values` has each text that may stand under a title."""
    parents = Counter(child for _, child in links)
    options: list[tuple[dict[int, Box], Layout]] = []
    for width in _WIDTHS:
        boxes = {
            index: _box(title, values[index], width, parents[index])
            for index, title in titles.items()
        }
        if not options or (options[0][1].scale < 1 and boxes != options[0][0]):
            options.append((boxes, lay_out({i: box.size for i, box in boxes.items()}, links)))
    return max(options, key=lambda option: option[1].scale)
