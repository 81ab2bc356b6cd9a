"""The narrow phase: contact points as Chipmunk places them."""

import math

from propter.physics.kernel.geometry import Pose, Size, face_gaps, to_local
from propter.physics.kernel.jit import exact, inlined
from propter.physics.kernel.records import Record, Records

_TINY = 2.2250738585072014e-308


@inlined
def _fill(contact: Record, nx: float, ny: float, depth: float, arms: tuple[float, float]) -> None:
    contact.nx, contact.ny, contact.depth = nx, ny, depth
    contact.first_arm, contact.second_arm = arms
    contact.feature = 0


@inlined
def disc_disc(first: Pose, second: Pose, reach: float, contact: Record) -> int:
    dx, dy = second[0] - first[0], second[1] - first[1]
    squared = dx * dx + dy * dy
    if squared >= reach * reach:
        return 0
    distance = math.sqrt(squared)
    nx, ny = (dx / distance, dy / distance) if distance > 0.0 else (1.0, 0.0)
    _fill(contact, nx, ny, reach - distance, (0.0, 0.0))
    return 1


@inlined
def disc_rectangle(disc: Pose, radius: float, rectangle: Pose, size: Size, contact: Record) -> int:
    x, y = to_local(disc[0], disc[1], rectangle)
    beyond_x, beyond_y = abs(x) - size[0], abs(y) - size[1]
    if beyond_x > 0.0 and beyond_y > 0.0:
        distance = math.sqrt(beyond_x * beyond_x + beyond_y * beyond_y)
        nx, ny = beyond_x / distance, beyond_y / distance
    elif beyond_x > beyond_y:
        distance, nx, ny = beyond_x, 1.0, 0.0
    else:
        distance, nx, ny = beyond_y, 0.0, 1.0
    if distance > radius:
        return 0
    nx, ny = -math.copysign(nx, x), -math.copysign(ny, y)
    cos, sin = rectangle[2], rectangle[3]
    arms = (0.0, x * ny - y * nx)
    _fill(contact, nx * cos - ny * sin, nx * sin + ny * cos, radius - distance, arms)
    return 1


@inlined
def _least_overlap(own: Pose, size: Size, other: Pose, other_size: Size) -> tuple[float, ...]:
    """The gap and outward normal of this rectangle's face that the other overlaps least."""
    gap, across = face_gaps(own, size, other, other_size)
    nx, ny = own[2], own[3]
    if across > gap:
        gap, nx, ny = across, -ny, nx
    side = math.copysign(1.0, (other[0] - own[0]) * nx + (other[1] - own[1]) * ny)
    return gap, side * nx, side * ny


@inlined
def _facing_edge(pose: Pose, size: Size, nx: float, ny: float) -> tuple[int, Pose]:
    """The edge that faces a direction: its number, and its start and extent anticlockwise."""
    cos, sin = pose[2], pose[3]
    along, across = nx * cos + ny * sin, ny * cos - nx * sin
    if abs(along) > abs(across):
        side, number, out, half = along, 0, size[0], size[1]
    else:
        side, number, out, half = across, 1, size[1], size[0]
        cos, sin = -sin, cos
    if side < 0.0:
        number, cos, sin = number + 2, -cos, -sin
    x, y = pose[0] + cos * out + sin * half, pose[1] + sin * out - cos * half
    return number, (x, y, -2.0 * sin * half, 2.0 * cos * half)


@inlined
def _level_with(edge: Pose, x: float, y: float, nx: float, ny: float) -> tuple[float, float]:
    """The point of an edge that is nearest to lying along the normal from (x, y)."""
    share = ((x - edge[0]) * ny - (y - edge[1]) * nx) / (edge[2] * ny - edge[3] * nx + _TINY)
    share = min(max(share, 0.0), 1.0)
    return edge[0] + share * edge[2], edge[1] + share * edge[3]


@exact
def rectangle_rectangle(
    first: Pose, first_size: Size, second: Pose, second_size: Size, contacts: Records, at: int
) -> int:
    gap, nx, ny = _least_overlap(first, first_size, second, second_size)
    other_gap, other_nx, other_ny = _least_overlap(second, second_size, first, first_size)
    if other_gap > gap:
        gap, nx, ny = other_gap, -other_nx, -other_ny
    if gap > 0.0:
        return 0
    number, edge = _facing_edge(first, first_size, nx, ny)
    other_number, other = _facing_edge(second, second_size, -nx, -ny)
    count = 0
    for end in range(2):
        # The edges run opposite ways, so each one's start pairs with the other's end.
        corner_x, corner_y = other[0] + (1 - end) * other[2], other[1] + (1 - end) * other[3]
        x, y = _level_with(edge, corner_x, corner_y, nx, ny)
        corner_x, corner_y = edge[0] + end * edge[2], edge[1] + end * edge[3]
        other_x, other_y = _level_with(other, corner_x, corner_y, nx, ny)
        depth = (x - other_x) * nx + (y - other_y) * ny
        if depth >= 0.0:
            arms = (
                (x - first[0]) * ny - (y - first[1]) * nx,
                (other_x - second[0]) * ny - (other_y - second[1]) * nx,
            )
            contact = contacts[at + count]
            _fill(contact, nx, ny, depth, arms)
            contact.feature = 4 * ((number + end) % 4) + (other_number + 1 - end) % 4
            count += 1
    return count
