"""The narrow phase: contact points as Chipmunk places them, with the first part at the origin.

A point whose depth is negative is no contact.
"""

import math

from propter.physics.kernel import polygons
from propter.physics.kernel.geometry import Pose, Size, face_gaps, to_local, to_world
from propter.physics.kernel.jit import inlined
from propter.physics.kernel.polygons import TINY
from propter.physics.kernel.proximity import poses_at, sizes_of
from propter.physics.kernel.records import (
    DISC_DISC,
    DISC_POLYGON,
    DISC_RECTANGLE,
    RECTANGLE_RECTANGLE,
    Record,
    Records,
    Space,
)
from propter.physics.kernel.vectors import Blocks, Number, Place, where

Edge = tuple[Number, Pose]
Overlap = tuple[Number, Number, Number]  # a gap, and the normal along which it is measured


@inlined
def _touch_disc(
    second: Pose, overlap: Overlap, radius: float, reach: float, contact: Record, point: Record
) -> None:
    distance, nx, ny = overlap
    contact.nx, contact.ny, contact.points = nx, ny, 1
    point.depth = reach - distance
    point.feature = point.first_arm = 0.0
    point.second_arm = second[1] * nx - second[0] * ny
    point.first_lever = radius
    point.second_lever = radius - point.depth - second[0] * nx - second[1] * ny


@inlined
def _from_disc(second: Pose) -> Overlap:
    distance = math.sqrt(second[0] * second[0] + second[1] * second[1])
    length = max(distance, TINY)
    return distance, where(distance > 0.0, second[0] / length, 1.0), second[1] / length


@inlined
def _from_rectangle(disc: Pose, rectangle: Pose, size: Size) -> Overlap:
    x, y = to_local(disc[0], disc[1], rectangle)
    beyond_x, beyond_y = abs(x) - size[0], abs(y) - size[1]
    at_corner = (beyond_x > 0.0) & (beyond_y > 0.0)
    distance = math.sqrt(beyond_x * beyond_x + beyond_y * beyond_y)
    length = max(distance, TINY)
    nx = where(at_corner, beyond_x / length, where(beyond_x > beyond_y, 1.0, 0.0))
    ny = where(at_corner, beyond_y / length, where(beyond_x > beyond_y, 0.0, 1.0))
    nx, ny = to_world(-math.copysign(nx, x), -math.copysign(ny, y), rectangle)
    return where(at_corner, distance, max(beyond_x, beyond_y)), nx, ny


@inlined
def _least_overlap(own: Pose, size: Size, other: Pose, other_size: Size) -> Overlap:
    """The gap and outward normal of this rectangle's face that the other overlaps least."""
    gap, across = face_gaps(own, size, other, other_size)
    nx, ny = where(across > gap, -own[3], own[2]), where(across > gap, own[2], own[3])
    side = math.copysign(1.0, (other[0] - own[0]) * nx + (other[1] - own[1]) * ny)
    return max(gap, across), side * nx, side * ny


@inlined
def _lesser(overlap: Overlap, reverse: Overlap) -> Overlap:
    is_reversed = reverse[0] > overlap[0]
    return (
        max(overlap[0], reverse[0]),
        where(is_reversed, -reverse[1], overlap[1]),
        where(is_reversed, -reverse[2], overlap[2]),
    )


@inlined
def _facing_edge(pose: Pose, size: Size, nx: Number, ny: Number) -> Edge:
    """`polygons.facing_edge` for a rectangle, which needs no loop."""
    along, across = nx * pose[2] + ny * pose[3], ny * pose[2] - nx * pose[3]
    is_end = abs(along) > abs(across)
    sign = math.copysign(1.0, where(is_end, along, across))
    cos, sin = sign * where(is_end, pose[2], -pose[3]), sign * where(is_end, pose[3], pose[2])
    out, half = where(is_end, size[0], size[1]), where(is_end, size[1], size[0])
    x, y = pose[0] + cos * out + sin * half, pose[1] + sin * out - cos * half
    return where(is_end, 1.0, 2.0) - sign, (x, y, -2.0 * sin * half, 2.0 * cos * half)


@inlined
def _level_with(edge: Pose, x: Number, y: Number, nx: Number, ny: Number) -> tuple[Number, Number]:
    """The point of an edge that is nearest to lying along the normal from (x, y)."""
    share = ((x - edge[0]) * ny - (y - edge[1]) * nx) / (edge[2] * ny - edge[3] * nx + TINY)
    share = min(max(share, 0.0), 1.0)
    return edge[0] + share * edge[2], edge[1] + share * edge[3]


@inlined
def _corner(edge: Edge, end: int, part: Record) -> Number:
    return where(edge[0] + end == part.corners, 0.0, edge[0] + end)


@inlined
def _touch_edges(
    parts: tuple[Record, Record],
    edges: tuple[Edge, Edge],
    second: Pose,
    overlap: Overlap,
    reach: float,
    contact: Record,
    points: Records,
) -> None:
    gap, nx, ny = overlap
    contact.nx, contact.ny, contact.points = nx, ny, 2
    edge, other = edges[0][1], edges[1][1]
    for end in range(2):
        # The edges run opposite ways, so each one's start pairs with the other's end.
        corner_x, corner_y = other[0] + (1 - end) * other[2], other[1] + (1 - end) * other[3]
        x, y = _level_with(edge, corner_x, corner_y, nx, ny)
        corner_x, corner_y = edge[0] + end * edge[2], edge[1] + end * edge[3]
        other_x, other_y = _level_with(other, corner_x, corner_y, nx, ny)
        point = points[end]
        point.depth = where(gap > reach, -1.0, (x - other_x) * nx + (y - other_y) * ny + reach)
        other_x, other_y = other_x - second[0], other_y - second[1]
        point.first_arm, point.second_arm = x * ny - y * nx, other_x * ny - other_y * nx
        point.first_lever = x * nx + y * ny + parts[0].radius
        point.second_lever = other_x * nx + other_y * ny - parts[1].radius
        point.feature = 256 * _corner(edges[0], end, parts[0]) + _corner(
            edges[1], 1 - end, parts[1]
        )


@inlined
def _touch_polygon(
    pair: Record, poses: tuple[Pose, Pose], contact: Record, points: Records, space: Space
) -> None:
    first, second = poses
    one, other = space.parts[pair.first], space.parts[pair.second]
    corners = space.corners
    if pair.shapes == DISC_POLYGON:
        x, y = to_local(first[0], first[1], second)
        distance, nx, ny = polygons.nearest_to(x, y, other, corners)
        nx, ny = to_world(-nx, -ny, second)
        _touch_disc(second, (distance, nx, ny), one.radius, pair.reach, contact, points)
        return
    overlap = _lesser(
        polygons.least_overlap(first, one, second, other, corners),
        polygons.least_overlap(second, other, first, one, corners),
    )
    edges = (
        polygons.facing_edge(first, one, overlap[1], overlap[2], corners),
        polygons.facing_edge(second, other, -overlap[1], -overlap[2], corners),
    )
    _touch_edges((one, other), edges, second, overlap, pair.reach, contact, points)


@inlined
def find_contact(
    place: Place, blocks: Blocks, pair: Record, contact: Record, points: Records, space: Space
) -> None:
    one, other = space.parts[pair.first], space.parts[pair.second]
    first, second = poses_at(place, pair, space.states)
    size, other_size = sizes_of(pair, space.parts)
    if pair.shapes == DISC_DISC:
        _touch_disc(second, _from_disc(second), one.radius, pair.reach, contact, points)
        # Discs that only graze have not met.
        points.depth = where(points.depth > 0.0, points.depth, -1.0)
    elif pair.shapes == DISC_RECTANGLE:
        overlap = _from_rectangle(first, second, other_size)
        _touch_disc(second, overlap, one.radius, pair.reach, contact, points)
    elif pair.shapes == RECTANGLE_RECTANGLE:
        overlap = _lesser(
            _least_overlap(first, size, second, other_size),
            _least_overlap(second, other_size, first, size),
        )
        edges = (
            _facing_edge(first, size, overlap[1], overlap[2]),
            _facing_edge(second, other_size, -overlap[1], -overlap[2]),
        )
        _touch_edges((one, other), edges, second, overlap, pair.reach, contact, points)
    elif blocks is not None:
        _touch_polygon(pair, (first, second), contact, points, space)
