"""A part's outline and inertia."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from propter.physics.parts import Ball, Button, Obstacle, Part, Point, Polygon

Pose = tuple[float, float, float, float]
Bounds = tuple[float, float, float, float]  # left, bottom, right and top


class Shape(NamedTuple):
    """A disc's `radius`, or else `corners`, anticlockwise about the centre of mass.

    `centre` is where that lies from the part's position, before it is turned. `half` is the half
    size of an upright rectangle about it that holds the shape; `inner` and `outer` are the radii of
    the discs that it holds and that hold it. `inertia` is for each unit of mass.
    """

    radius: float
    corners: tuple[Point, ...]
    is_rectangle: bool
    centre: Point
    half: tuple[float, float]
    inner: float
    outer: float
    inertia: float


def edges(corners: tuple[Point, ...]) -> list[tuple[Point, Point]]:
    return list(zip(corners, (*corners[1:], corners[0]), strict=True))


def _cross(one: Point, other: Point) -> float:
    return one[0] * other[1] - one[1] * other[0]


def is_convex(corners: tuple[Point, ...]) -> bool:
    """They go once round an area, either way, and turn the same way at each."""
    sides = [complex(*end) - complex(*start) for start, end in edges(corners)]
    if min(map(abs, sides)) < 1e-3:
        return False
    ratios = [after / before for before, after in zip(sides, (*sides[1:], sides[0]), strict=True)]
    turns = [math.atan2(ratio.imag, ratio.real) for ratio in ratios]
    area = abs(sum(_cross(*edge) for edge in edges(corners))) / 2
    return area >= 1 and math.isclose(sum(map(abs, turns)), math.tau)


@lru_cache(maxsize=1024)
def _polygon(corners: tuple[Point, ...], is_rectangle: bool = False) -> Shape:
    twice_area = sum(_cross(*edge) for edge in edges(corners))
    x, y = (
        sum((a[axis] + b[axis]) * _cross(a, b) for a, b in edges(corners)) / (3 * twice_area)
        for axis in (0, 1)
    )
    x, y = (0.0, 0.0) if math.hypot(x, y) < 1e-9 else (x, y)
    own = tuple((cx - x, cy - y) for cx, cy in (corners if twice_area > 0 else corners[::-1]))
    moments = (
        _cross(a, b) * sum(a[k] * a[k] + a[k] * b[k] + b[k] * b[k] for k in (0, 1))
        for a, b in edges(own)
    )
    return Shape(
        0.0,
        own,
        is_rectangle,
        (x, y),
        (max(abs(cx) for cx, _ in own), max(abs(cy) for _, cy in own)),
        min(_cross(a, b) / math.dist(a, b) for a, b in edges(own)),
        max(math.hypot(*corner) for corner in own),
        sum(moments) / (6 * abs(twice_area)),
    )


@lru_cache(maxsize=1024)
def _rectangle(width: float, height: float) -> Shape:
    x, y = width / 2, height / 2
    return _polygon(((x, -y), (x, y), (-x, y), (-x, -y)), is_rectangle=True)


def shape_of(part: Part) -> Shape:
    if isinstance(part, Polygon | Obstacle):
        if part.corners:
            return _polygon(part.corners)
        if part.sides and part.radius:  # with a corner straight up
            turns = (math.tau * number / part.sides for number in range(part.sides))
            radius = part.radius
            return _polygon(tuple((-radius * math.sin(t), radius * math.cos(t)) for t in turns))
    if isinstance(part, Ball | Polygon | Obstacle) and part.radius:
        r = part.radius
        return Shape(r, (), False, (0.0, 0.0), (r, r), r, r, r * r / 2)
    return _rectangle(*getattr(part, "size"))  # noqa: B009  # every other part has one


def pose(part: Part) -> Pose:
    """Where a part's centre starts, and the cosine and sine of its angle."""
    x, y = part.position
    cos, sin = math.cos(math.radians(part.angle)), math.sin(math.radians(part.angle))
    if isinstance(part, Button) and part.pressed:
        return x + part.travel[0], y + part.travel[1], cos, sin
    dx, dy = shape_of(part).centre if isinstance(part, Polygon | Obstacle) else (0.0, 0.0)
    return x + dx * cos - dy * sin, y + dx * sin + dy * cos, cos, sin


def outline(part: Part) -> list[Point]:
    """A polygon's corners where it starts."""
    x, y, cos, sin = pose(part)
    return [(x + dx * cos - dy * sin, y + dx * sin + dy * cos) for dx, dy in shape_of(part).corners]


@lru_cache(maxsize=1024)
def bounds(part: Part) -> Bounds:
    """Where it starts."""
    x, y = part.position
    radius = shape_of(part).radius
    if radius:
        return x - radius, y - radius, x + radius, y + radius
    xs, ys = zip(*outline(part), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def around(boxes: Iterable[Bounds]) -> Bounds:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)
