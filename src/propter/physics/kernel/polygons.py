"""Distances and edges of convex polygons. An edge is its start and its extent, anticlockwise."""

import math

from propter.physics.kernel.geometry import Pose, to_local, to_world
from propter.physics.kernel.jit import inlined
from propter.physics.kernel.records import Record, Records
from propter.physics.kernel.vectors import Number, where

TINY = 1e-30
_FAR = 1e30


@inlined
def nearest_to(x: Number, y: Number, part: Record, corners: Records) -> tuple[Number, ...]:
    """A point's distance from the polygon, and the way out to it, in the polygon's own frame."""
    gap = x * 0.0 - _FAR
    nx = ny = from_x = from_y = length = x * 0.0
    for index in range(part.first_corner, part.first_corner + part.corners):
        corner = corners[index]
        own_x, own_y = x - corner.x, y - corner.y
        beyond = own_x * corner.nx + own_y * corner.ny
        is_best = beyond > gap
        gap = where(is_best, beyond, gap)
        nx, ny = where(is_best, corner.nx, nx), where(is_best, corner.ny, ny)
        from_x, from_y = where(is_best, own_x, from_x), where(is_best, own_y, from_y)
        length = where(is_best, corner.dy * corner.nx - corner.dx * corner.ny, length)
    along = from_y * nx - from_x * ny
    past_end = where(gap > 0.0, along - min(max(along, 0.0), length), 0.0)
    distance = math.sqrt(gap * gap + past_end * past_end)
    at_corner = past_end != 0.0
    inverse = 1.0 / (distance + TINY)
    return (
        where(at_corner, distance, gap),
        where(at_corner, (gap * nx - past_end * ny) * inverse, nx),
        where(at_corner, (gap * ny + past_end * nx) * inverse, ny),
    )


@inlined
def least_overlap(
    own: Pose, part: Record, other: Pose, other_part: Record, corners: Records
) -> tuple[Number, ...]:
    """The gap and outward normal of this polygon's face that the other overlaps least."""
    x, y = to_local(other[0], other[1], own)
    cos, sin = own[2] * other[2] + own[3] * other[3], own[2] * other[3] - own[3] * other[2]
    gap = x * 0.0 - _FAR
    nx = ny = x * 0.0
    for index in range(part.first_corner, part.first_corner + part.corners):
        face = corners[index]
        seen_x, seen_y = face.nx * cos + face.ny * sin, face.ny * cos - face.nx * sin
        least = x * 0.0 + _FAR
        for place in range(other_part.first_corner, other_part.first_corner + other_part.corners):
            least = min(least, corners[place].x * seen_x + corners[place].y * seen_y)
        beyond = least + (x - face.x) * face.nx + (y - face.y) * face.ny
        is_best = beyond > gap
        gap = where(is_best, beyond, gap)
        nx, ny = where(is_best, face.nx, nx), where(is_best, face.ny, ny)
    nx, ny = to_world(nx, ny, own)
    return gap, nx, ny


@inlined
def facing_edge(
    pose: Pose, part: Record, nx: Number, ny: Number, corners: Records
) -> tuple[Number, Pose]:
    """The edge that faces a direction, and its number."""
    local_x, local_y = nx * pose[2] + ny * pose[3], ny * pose[2] - nx * pose[3]
    best = nx * 0.0 - _FAR
    number = x = y = dx = dy = nx * 0.0
    for index in range(part.corners):
        corner = corners[part.first_corner + index]
        facing = local_x * corner.nx + local_y * corner.ny
        is_best = facing > best
        best, number = where(is_best, facing, best), where(is_best, index, number)
        x, y = where(is_best, corner.x, x), where(is_best, corner.y, y)
        dx, dy = where(is_best, corner.dx, dx), where(is_best, corner.dy, dy)
    x, y = to_world(x, y, pose)
    dx, dy = to_world(dx, dy, pose)
    return number, (pose[0] + x, pose[1] + y, dx, dy)
