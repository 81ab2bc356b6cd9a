"""Distances and rotations. A pose is (x, y, cos, sin); a size is (half width, half height)."""

from propter.physics.kernel.jit import fused, inlined
from propter.physics.kernel.vectors import Number, where

Pose = tuple[float, float, float, float]
Size = tuple[float, float]


@fused
def rotate(x: float, y: float, angle: float) -> tuple[float, float]:
    """Rotate by at most a radian. Unlike sin and cos, their series vectorise."""
    square = angle * angle
    sin = 1 / 362880 - square * (1 / 39916800)
    sin = 1 + square * (-1 / 6 + square * (1 / 120 + square * (-1 / 5040 + square * sin)))
    sin *= angle
    cos = 1 / 40320 - square * (1 / 3628800)
    cos = 1 + square * (-1 / 2 + square * (1 / 24 + square * (-1 / 720 + square * cos)))
    return x * cos - y * sin, x * sin + y * cos


@inlined
def larger(one: Number, other: Number) -> Number:
    """Unlike `max`, this lets a loop vectorise."""
    return where(one > other, one, other)


@inlined
def to_local(x: float, y: float, pose: Pose) -> tuple[float, float]:
    dx, dy = x - pose[0], y - pose[1]
    return dx * pose[2] + dy * pose[3], dy * pose[2] - dx * pose[3]


@inlined
def to_world(x: float, y: float, pose: Pose) -> tuple[float, float]:
    """Of a direction, or an offset from the centre."""
    return x * pose[2] - y * pose[3], x * pose[3] + y * pose[2]


@inlined
def centres_apart_squared(first: Pose, second: Pose) -> float:
    dx, dy = second[0] - first[0], second[1] - first[1]
    return dx * dx + dy * dy


@inlined
def rectangle_apart_squared(point: Pose, rectangle: Pose, size: Size) -> Number:
    x, y = to_local(point[0], point[1], rectangle)
    dx, dy = abs(x) - size[0], abs(y) - size[1]
    dx, dy = larger(dx, 0.0), larger(dy, 0.0)
    return dx * dx + dy * dy


@inlined
def face_gaps(own: Pose, own_size: Size, other: Pose, other_size: Size) -> tuple[float, float]:
    """How far another rectangle lies beyond this one's faces, along each of its two axes."""
    x, y = to_local(other[0], other[1], own)
    cos = abs(own[2] * other[2] + own[3] * other[3])
    sin = abs(own[2] * other[3] - own[3] * other[2])
    return (
        abs(x) - own_size[0] - other_size[0] * cos - other_size[1] * sin,
        abs(y) - own_size[1] - other_size[0] * sin - other_size[1] * cos,
    )


@inlined
def rectangles_gap(first: Pose, first_size: Size, second: Pose, second_size: Size) -> Number:
    """A lower bound on the distance; where they overlap, exactly minus the depth."""
    gap, across = face_gaps(first, first_size, second, second_size)
    other_gap, other_across = face_gaps(second, second_size, first, first_size)
    return larger(larger(gap, across), larger(other_gap, other_across))
