"""Scenes as a still diagram: a panel and a caption for each, and one legend."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.patches import Patch
from rich.cells import cell_len

from propter.language.english.clauses import capitalised
from propter.language.english.mentions import thing_name
from propter.physics.storyboard import Storyboard
from propter.physics.world import thing
from propter.views.figures import Picture, styled
from propter.views.scene_panel import LEFT_MARGIN, STILL, Panel, look_of
from propter.views.style import PAPER, legend_of, sprites
from propter.views.titles import short_titles, wrapped

_PANEL_INCHES = 4.6
_LINE_INCHES = 0.16
_LEGEND_ROW_INCHES = 0.2
_LETTERS = 66  # in a line under a panel
_MOST_IN_THE_LEGEND = 32


def _key(board: Storyboard) -> str:
    other = board.counterfactual
    if other is None or other.without is None:
        return ""
    scene = board.scene
    target, without = (thing_name(thing(scene, name)) for name in (board.target, other.without))
    path = other.paths[board.target]
    body = scene.bodies.get(other.without)
    change = f"with {without}'s shot" if body and body.could else f"without {without}"
    if other.without in scene.doors and other.without in other.paths:
        slides = scene.doors[other.without].slides
        change = f"with {without} {'kept still' if slides and slides.happened else 'moving'}"
    if np.ptp(path[:, :2], axis=0).max() < STILL:
        return f"{capitalised(change)}, {target} stays at rest."
    if np.abs(path - board.actual.paths[board.target]).max() <= 0.5:
        return f"{capitalised(change)}, {target} takes the same path."
    ending = ", with noisy samples." if len(other.fan) else "."
    return f"Dashed: {target} {change}{ending}"


def _legend(boards: Sequence[Storyboard]) -> list[Patch]:
    """A body's colour holds only within its scene, so a grid names just the other parts."""
    found = (legend_of(sprites(own.scene, own.target), own.scene) for own in boards)
    items = dict.fromkeys(item for own in found for item in own)
    kept = [own for own in items if len(boards) == 1 or own[0] != "body"][:_MOST_IN_THE_LEGEND]
    labels = short_titles((text for _, _, text in kept), 28)
    return [
        Patch(label=label, **look_of(kind, fill))
        for (kind, fill, _), label in zip(kept, labels, strict=True)
    ]


def diagram(boards: Sequence[Storyboard], captions: Sequence[str]) -> Picture:
    """One panel for each scene, in a grid. With no captions, there is no legend either."""
    columns = math.ceil(math.sqrt(len(boards)))
    rows = math.ceil(len(boards) / columns)
    bounds = (board.bounds for board in boards)
    shapes = [(top - bottom) / (right - left + LEFT_MARGIN) for left, bottom, right, top in bounds]
    height = _PANEL_INCHES * min(max(shapes), 1.5)
    texts = [
        [*wrapped(caption, _LETTERS), *wrapped(_key(board), _LETTERS)] if caption else []
        for board, caption in zip(boards, captions, strict=True)
    ]
    cell = (_PANEL_INCHES + 0.2, height + 0.2 + _LINE_INCHES * max(map(len, texts)))
    legend = _legend(boards) if any(captions) else []
    widest = max((cell_len(str(own.get_label())) for own in legend), default=1)
    across = max(1, columns * _LETTERS // (widest + 6))
    size = (
        columns * cell[0],
        rows * cell[1] + _LEGEND_ROW_INCHES * math.ceil(len(legend) / across) + 0.1 * bool(legend),
    )
    with styled():
        figure = Picture(figsize=size, facecolor=PAPER)
        for index, (board, lines, shape) in enumerate(zip(boards, texts, shapes, strict=True)):
            row, column = divmod(index, columns)
            left = (column * cell[0] + 0.1) / size[0]
            bottom = 1 - (row * cell[1] + 0.1 + height) / size[1]
            width = _PANEL_INCHES / size[0]
            axes = figure.add_axes((left, bottom, width, height / size[1]))
            panel = Panel(axes, board, min(_PANEL_INCHES, height / shape))
            panel.draw_actual()
            if board.counterfactual:
                panel.draw_counterfactual(board.counterfactual)
            place = (left + width / 2, bottom - 0.06 / size[1])
            figure.text(*place, "\n".join(lines), ha="center", va="top")
        if legend:
            figure.legend(
                handles=legend, loc="lower center", ncols=across, fontsize=8, handlelength=1.2
            )
    return figure
