"""A sliding door stops where what it pushes has nowhere to go, and so does what it has pinned."""

import math

from propter.physics.kernel.jit import exact, inlined, keep_small
from propter.physics.kernel.lanes import lane_of, pose_at, spread_if_changed
from propter.physics.kernel.places import first_lane, read
from propter.physics.kernel.proximity import apart_squared, outlines, sizes_of
from propter.physics.kernel.records import BOX, SHARED, WALL, Record, Space
from propter.physics.kernel.scratch import contacts_in, motions_in, points_in
from propter.physics.kernel.solver import parting, velocity_of
from propter.physics.kernel.vectors import Place, bits_of, lowest_bit, pick

_SQUEEZE = 0.5  # px by which a gap is narrower than the body in it
_HEAD_ON = 0.7  # the cosine between a door's way and a wall's normal


@inlined
def _gap(pair: Record, lane: int, shift: tuple[float, float], space: Space) -> float:
    a, b = space.states[pair.first], space.states[pair.second]
    x, y, cos, sin = pose_at(a, lane_of(a, lane))
    sizes = sizes_of(pair, space.parts)
    first, second = (x + shift[0], y + shift[1], cos, sin), pose_at(b, lane_of(b, lane))
    return float(
        math.sqrt(apart_squared(outlines(pair), first, sizes[0], second, sizes[1])) - pair.reach
    )


@inlined
def _has_no_room(pressing: Record, lane: int, depth: float, space: Space) -> bool:
    """A ball may rattle between a door and a wall, and never touch both in one step."""
    door, speed = space.states[pressing.other], space.parts[pressing.other].speed
    at = lane_of(door, lane)
    onward = (door.vx[at] / speed, door.vy[at] / speed)
    for pair in space.pairs:
        is_fixed = BOX < space.parts[pair.other].kind <= WALL and pair.other != pressing.other
        if pair.first != pressing.body or not is_fixed or space.roles[pair.other].absent:
            continue
        gap = _gap(pair, lane, (0.0, 0.0), space)
        if gap < depth - _SQUEEZE and gap - _gap(pair, lane, onward, space) > _HEAD_ON:
            return True
    return False


@inlined
def _halt(index: int, lane: int, space: Space) -> None:
    state = space.states[index]
    if lane != SHARED:
        spread_if_changed(index, space)
    at = lane_of(state, lane)
    state.vx[at] = state.vy[at] = state.spin[at] = 0.0


@exact
def stop_if_jammed(place: Place, pressing: int, count: int, space: Space) -> None:
    """Call this once the place's contacts are solved, for each with a door or a button."""
    keep_small()
    contacts, points = contacts_in(space.contacts, place), points_in(space.points, place)
    motions = motions_in(space.motions, place)
    pair = space.pairs[contacts[pressing].pair]
    door = space.states[pair.other]
    own = contacts[pressing]
    speed = read(door.vx, place, door.spread) * own.nx + read(door.vy, place, door.spread) * own.ny
    toward_the_body = speed * (1.0 if pair.first == pair.other else -1.0)
    lanes = bits_of((toward_the_body > 0.0) & (own.touching > 0.0))
    while lanes:
        offset = lowest_bit(lanes)
        lanes &= lanes - 1
        lane = first_lane(place) + offset
        is_jammed = _has_no_room(pair, lane, pick(points[2 * pressing].depth, offset), space)
        for index in range(count):  # or the solver has left two parts still closing
            contact = contacts[index]
            first, second = (
                velocity_of(motions[contact.first]),
                velocity_of(motions[contact.second]),
            )
            for point in range(2 * index, 2 * index + contact.points):
                closing = -pick(parting(first, second, contact, points[point]), offset)
                if (
                    pick(points[point].depth, offset) >= 0.0
                    and closing > space.parts[pair.other].speed / 2
                ):
                    is_jammed = True
                    _halt(contact.first, lane, space)
                    _halt(contact.second, lane, space)
        if is_jammed:
            _halt(own.first, lane, space)
            _halt(own.second, lane, space)
            for index in range(count):
                impulses = space.memories[contacts[index].pair].impulses
                impulses[0, lane] = impulses[1, lane] = 0.0
