"""The broad phase: in which lanes might a pair touch, and how long until it can in any?"""

import math

import numpy as np

from propter.physics.kernel.geometry import (
    Pose,
    Size,
    centres_apart_squared,
    rectangle_apart_squared,
    rectangles_gap,
)
from propter.physics.kernel.jit import exact, inlined
from propter.physics.kernel.lanes import pose_at, spread
from propter.physics.kernel.records import (
    BOX,
    BUTTON,
    DISC_DISC,
    DISC_RECTANGLE,
    RECTANGLE_RECTANGLE,
    SHARED,
    Record,
    Records,
)

_INFINITY_BITS = np.float64(np.inf).view(np.int64)
_MARGIN = 1e-6  # rounding must never hide a contact from the narrow phase


@inlined
def _apart_squared(shapes: int, one: Pose, one_size: Size, other: Pose, other_size: Size) -> float:
    if shapes == DISC_DISC:
        return centres_apart_squared(one, other)
    if shapes == DISC_RECTANGLE:
        return rectangle_apart_squared(one, other, other_size)
    gap = rectangles_gap(one, one_size, other, other_size)
    return gap * gap if gap > 0.0 else 0.0


@inlined
def _scan(
    shapes: int,
    spreads: tuple[bool, bool],
    sizes: tuple[Size, Size],
    first: Record,
    second: Record,
    memory: Record,
    active: int,
    limit: float,
) -> float:
    shared_first, shared_second = pose_at(first, SHARED), pose_at(second, SHARED)
    # Doubles that are not negative order as their bits do, and an integer minimum vectorises.
    least = _INFINITY_BITS
    for lane in range(active):
        one = pose_at(first, lane) if spreads[0] else shared_first
        other = pose_at(second, lane) if spreads[1] else shared_second
        apart = _apart_squared(shapes, one, sizes[0], other, sizes[1])
        memory.near[lane] = apart <= limit
        least = min(least, np.float64(apart).view(np.int64))
    return float(np.int64(least).view(np.float64))


@exact
def measure(pair: Record, parts: Records, states: Records, memory: Record, active: int) -> float:
    """Flag the lanes in which the pair is near, and return its least gap in any lane."""
    first, second = states[pair.first], states[pair.second]
    sizes = (
        (parts[pair.first].half_width, parts[pair.first].half_height),
        (parts[pair.second].half_width, parts[pair.second].half_height),
    )
    reach = pair.reach + _MARGIN
    limit, spreads = reach * reach, (first.spread != 0, second.spread != 0)
    # Each call with constant arguments becomes a vector loop of its own.
    if not (spreads[0] or spreads[1]):
        one, other = pose_at(first, SHARED), pose_at(second, SHARED)
        least = _apart_squared(pair.shapes, one, sizes[0], other, sizes[1])
    elif pair.shapes == DISC_DISC:
        least = _scan(DISC_DISC, spreads, sizes, first, second, memory, active, limit)
    elif pair.shapes == RECTANGLE_RECTANGLE:
        least = _scan(RECTANGLE_RECTANGLE, spreads, sizes, first, second, memory, active, limit)
    elif spreads[1]:
        least = _scan(DISC_RECTANGLE, spreads, sizes, first, second, memory, active, limit)
    else:
        least = _scan(DISC_RECTANGLE, (True, False), sizes, first, second, memory, active, limit)
    return float(math.sqrt(least) - reach)


@exact
def spread_if_changed(
    index: int, batch: Record, rules: Record, parts: Records, states: Records
) -> bool:
    """Spread what a touch in some of the samples would change. Say whether anything was."""
    part = parts[index]
    if states[index].spread or not (part.kind <= BOX or part.kind == BUTTON):
        return False
    spread(part, states[index], batch)
    if part.kind == BUTTON:
        for other in range(rules.bodies, rules.moving):
            if parts[other].door == part.door:
                spread(parts[other], states[other], batch)
    return True
