"""One scene on Matplotlib axes: paths, collisions, and the counterfactual inside its fan."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, Patch, Polygon, Rectangle
from numpy.typing import NDArray

from propter.physics.clips import Path, unbroken_pieces
from propter.physics.storyboard import Storyboard, Take
from propter.views.style import BLUE, INK, MUTED, PAPER, WALL, Sprite, sprites, text_size

_STEPS_AFTER_LAST_EVENT = 35
STILL = 5  # px: a pile settles by less
LEFT_MARGIN = 45  # room to see the target leave


def _line_colour(sprite: Sprite) -> str:
    return MUTED if sprite.fill == PAPER else sprite.fill


def look_of(kind: str, fill: str) -> dict[str, Any]:
    """An exit is pale, so as not to be taken for a wall, and a wall is not a black body's
    colour.
    """
    if kind == "exit":
        return {"facecolor": (fill, 0.16), "edgecolor": "none"}
    is_plain_wall = kind == "wall" and fill == INK
    edge = INK if kind == "body" else "none"
    return {"facecolor": WALL if is_plain_wall else fill, "edgecolor": edge, "linewidth": 0.7}


class Panel:
    def __init__(self, axes: Axes, board: Storyboard, inches: float) -> None:
        self.axes = axes
        self.board = board
        left, bottom, right, top = board.bounds
        self.bounds = (left - LEFT_MARGIN, bottom, right, top)
        self.points_a_px = inches * 72 / (right - self.bounds[0])
        axes.set(xlim=self.bounds[::2], ylim=self.bounds[1::2], aspect="equal")
        axes.set_axis_off()

    def place(
        self, sprite: Sprite, at: Sequence[float], *, faint: bool = False, level: int = 1
    ) -> None:
        x, y, angle = at
        look = look_of(sprite.kind, sprite.fill)
        if sprite.kind == "exit":
            self._mark_the_way_out(sprite)
        if faint:
            look = {
                "facecolor": (sprite.fill, 0.22),
                "edgecolor": _line_colour(sprite),
                "linewidth": 0.8,
            }
        patch: Patch = Circle((x, y), sprite.half_width)
        if sprite.corners:
            cos, sin = math.cos(angle), math.sin(angle)
            patch = Polygon(np.array(sprite.corners) @ [[cos, sin], [-sin, cos]] + (x, y))
        elif not sprite.is_disc:
            corner = (x - sprite.half_width, y - sprite.half_height)
            size = (2 * sprite.half_width, 2 * sprite.half_height)
            patch = Rectangle(corner, *size, angle=math.degrees(angle), rotation_point="center")
        patch.set(**look, zorder=level)
        self.axes.add_artist(patch)
        if sprite.text and not faint:
            points = text_size(sprite) * self.points_a_px
            look = {"color": sprite.ink, "size": points, "zorder": level, "clip_on": True}
            self.axes.text(x, y, sprite.text, ha="center", va="center_baseline", **look)

    def _mark_the_way_out(self, way: Sprite) -> None:
        turn = np.array([[way.cos, way.sin], [-way.sin, way.cos]])
        arrow = np.array([(-5, -9), (5, 0), (-5, 9)])
        shares = (-0.55, 0, 0.55)
        arrows = [
            np.add(arrow, (0, own * way.half_height)) @ turn + (way.x, way.y) for own in shares
        ]
        self.axes.add_collection(LineCollection(arrows, colors=way.fill, zorder=2), autolim=False)

    def visible(self, path: NDArray[np.float64], inset: float = 0.0) -> NDArray[np.bool_]:
        low = np.add(self.bounds[:2], inset)
        high = np.subtract(self.bounds[2:], inset)
        return np.asarray(((path[:, :2] >= low) & (path[:, :2] <= high)).all(axis=1))

    def trace(
        self, path: Path, colour: str, dashed: bool = False, width: float = 1.4, level: int = 3
    ) -> None:
        style = {
            "colors": colour,
            "linewidths": width,
            "linestyles": (0, (3, 2)) if dashed else "solid",
        }
        self.axes.add_collection(
            LineCollection(unbroken_pieces(path), zorder=level, **style), autolim=False
        )
        shown = np.flatnonzero(self.visible(path, 4))
        if len(shown) > 1 and np.ptp(path[shown, :2], axis=0).max() > 25 and shown[-1]:
            end = path[shown[-1], :2]
            before = path[shown[-1] - 1, :2]
            length = math.dist(end, before)
            if length > 1e-6:
                arrow = {
                    "arrowstyle": "-|>",
                    "color": colour,
                    "shrinkA": 0,
                    "shrinkB": 0,
                    "lw": 0.8,
                }
                self.axes.annotate(
                    "",
                    tuple(end),
                    tuple(end - (end - before) / length),
                    arrowprops=arrow,
                    zorder=level,
                )

    def _last_frame(self, take: Take, name: str) -> int:
        """The target's whole path matters, and another body's only until its part is played."""
        step = take.story.outcome_step
        falls_on = any(self.board.scene.gravity)
        final = len(take.paths[name]) - 1 if step is None or falls_on else step + 3
        if name == self.board.target:
            return final
        steps = [e.step for e in take.story.events if name in e.objects and e.kind != "wall"]
        return min(final, max(steps) + _STEPS_AFTER_LAST_EVENT) if steps else final

    def _first_frames(self) -> dict[str, int]:
        """Where each body is drawn: once in view, and further on if another would cover it."""
        paths = self.board.actual.paths
        frames = dict[str, int]()
        radii = {
            each.name: each.half_width for each in sprites(self.board.scene, self.board.target)
        }
        shown = {
            name: np.flatnonzero(self.visible(paths[name], radii[name]))
            for name in self.board.scene.bodies
        }
        in_view = [name for name in shown if len(shown[name])]
        if any(self.board.scene.gravity):  # a pile's bodies touch from the start
            return {name: int(shown[name][0]) for name in in_view}
        for name in sorted(in_view, key=lambda name: -shown[name][0]):
            places = paths[name][shown[name], :2]
            clear = np.ones(len(shown[name]), bool)
            for other, frame in frames.items():
                distances = np.hypot(*(places - paths[other][frame, :2]).T)
                clear &= distances >= radii[name] + radii[other] - 1
            frames[name] = int(shown[name][clear[:_STEPS_AFTER_LAST_EVENT].argmax()])
        return frames

    def draw_actual(self) -> None:
        take = self.board.actual
        scene = self.board.scene
        crowded = len(scene.bodies) > 5
        other_width = 0.9 if crowded else 1.4
        starts = self._first_frames()
        for sprite in sprites(scene, self.board.target):
            path = take.paths.get(sprite.name)
            if path is None or sprite.name not in scene.bodies:
                self.place(sprite, (sprite.x, sprite.y, math.atan2(sprite.sin, sprite.cos)))
                is_door = sprite.name in scene.doors
                if is_door and path is not None and np.ptp(path, axis=0).max() > 1:
                    last = min(self._last_frame(take, self.board.target), len(path) - 1)
                    self.place(sprite, path[last], faint=True)
                continue
            path = path[: self._last_frame(take, sprite.name) + 1]
            hits = [e for e in take.story.events if e.kind != "wall" and sprite.name in e.objects]
            first = starts.get(sprite.name, len(path))
            if first >= len(path):
                continue
            if np.ptp(path[:, :2], axis=0).max() < STILL:
                self.place(sprite, path[0], level=5)
                continue
            width = 1.8 if sprite.name == self.board.target else other_width
            self.trace(path[first:], _line_colour(sprite), width=width)
            for hit in hits:
                if not crowded or self.board.target in hit.objects:
                    self.place(
                        sprite,
                        take.paths[sprite.name][min(hit.step + 1, self.board.steps)],
                        faint=True,
                        level=2,
                    )
            self.place(sprite, path[first], level=5)

    def draw_counterfactual(self, take: Take) -> None:
        target = self.board.target
        path = take.paths[target]
        actual = self.board.actual.paths[target]
        apart = np.flatnonzero(np.abs(path - actual).max(axis=1) > 0.5)
        start = max(0, apart[0] - 1) if len(apart) else 0
        end = self._last_frame(take, target) + 1
        # A path that goes on bouncing would hide the rest, so it stops soon after its first miss.
        bounces = [
            event.step
            for event in take.story.events
            if event.kind == "wall" and target in event.objects and event.step > start
        ]
        if not take.story.happened and bounces and not any(self.board.scene.gravity):
            end = min(end, bounces[min(1, len(bounces) - 1)] + _STEPS_AFTER_LAST_EVENT)
        level = 7 if any(self.board.scene.gravity) else 3  # over a pile, and under rolling balls
        lines = [piece for sample in take.fan for piece in unbroken_pieces(sample[start : end + 8])]
        fan = LineCollection(
            lines,
            colors=BLUE,
            alpha=0.13,
            linewidths=0.8,
            zorder=level - 1,
        )
        self.axes.add_collection(fan, autolim=False)
        if len(apart):
            self.trace(path[start:end], INK, dashed=True, width=1.2, level=level)
        if take.without in take.paths and take.without in self.board.scene.bodies:  # a shot
            steps = (e.step for e in take.story.events if {take.without, target} == set(e.objects))
            shot = take.paths[take.without][: next(steps, end) + 2]
            self.trace(shot, MUTED, dashed=True, width=1.2)
