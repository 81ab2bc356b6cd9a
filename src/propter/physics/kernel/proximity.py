"""The broad phase: in which lanes might a pair touch, and how long until it can in any?"""

import math

import numpy as np

from propter.physics.kernel.geometry import (
    Pose,
    Size,
    centres_apart_squared,
    larger,
    rectangle_apart_squared,
    rectangles_gap,
)
from propter.physics.kernel.jit import exact, inlined, keep_apart
from propter.physics.kernel.lanes import padded, pose_at
from propter.physics.kernel.places import difference, read, write
from propter.physics.kernel.records import (
    DISC_DISC,
    DISC_POLYGON,
    DISC_RECTANGLE,
    POLYGON_POLYGON,
    RECTANGLE_RECTANGLE,
    SHARED,
    Record,
    Records,
    Space,
)
from propter.physics.kernel.vectors import WIDTH, Block, Number, Place, largest, where

_INFINITY_BITS = np.float64(np.inf).view(np.int64)
_OFFSETS = np.arange(SHARED + 1, dtype=np.float32)
_MARGIN_FOR_SINGLES = 1e-5
_MARGIN = 1e-6  # rounding must never hide a contact from the narrow phase


@inlined
def outlines(pair: Record) -> int:
    """The pair's shapes, with a rectangle around each polygon."""
    if pair.shapes == POLYGON_POLYGON:
        return RECTANGLE_RECTANGLE
    return DISC_RECTANGLE if pair.shapes == DISC_POLYGON else int(pair.shapes)


@inlined
def sizes_of(pair: Record, parts: Records) -> tuple[Size, Size]:
    return (
        (parts[pair.first].half_width, parts[pair.first].half_height),
        (parts[pair.second].half_width, parts[pair.second].half_height),
    )


@inlined
def poses_at(place: Place, pair: Record, states: Records) -> tuple[Pose, Pose]:
    """With the first part at the origin."""
    a, b = states[pair.first], states[pair.second]
    x = difference(b.x, place, b.spread, a.x, a.spread)
    y = difference(b.y, place, b.spread, a.y, a.spread)
    origin = where(x > 0.0, 0.0, 0.0)
    return (
        (origin, origin, read(a.cos, place, a.spread), read(a.sin, place, a.spread)),
        (x, y, read(b.cos, place, b.spread), read(b.sin, place, b.spread)),
    )


@inlined
def apart_squared(shapes: int, one: Pose, one_size: Size, other: Pose, other_size: Size) -> Number:
    if shapes == DISC_DISC:
        return centres_apart_squared(one, other)
    if shapes == DISC_RECTANGLE:
        return rectangle_apart_squared(one, other, other_size)
    gap = larger(rectangles_gap(one, one_size, other, other_size), 0.0)
    return gap * gap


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
    for lane in range(padded(active)):
        one = pose_at(first, lane) if spreads[0] else shared_first
        other = pose_at(second, lane) if spreads[1] else shared_second
        apart = apart_squared(shapes, one, sizes[0], other, sizes[1])
        apart = where(lane < active, apart, math.inf)
        memory.near[lane] = apart <= limit
        least = min(least, np.float64(apart).view(np.int64))
    return float(np.int64(least).view(np.float64))


@exact
def measure(pair: Record, memory: Record, space: Space) -> float:
    """Flag the lanes in which the pair is near, and return its least gap in any lane."""
    keep_apart()
    parts, states, active = space.parts, space.states, space.batch.active
    first, second = states[pair.first], states[pair.second]
    shapes, sizes = outlines(pair), sizes_of(pair, parts)
    reach = pair.reach + _MARGIN
    limit, spreads = reach * reach, (first.spread != 0, second.spread != 0)
    # Each call with constant arguments becomes a vector loop of its own.
    if not (spreads[0] or spreads[1]):
        one, other = pose_at(first, SHARED), pose_at(second, SHARED)
        least = apart_squared(shapes, one, sizes[0], other, sizes[1])
        memory.near[SHARED] = least <= limit
    elif shapes == DISC_DISC:
        least = _scan(DISC_DISC, spreads, sizes, first, second, memory, active, limit)
    elif shapes == RECTANGLE_RECTANGLE:
        least = _scan(RECTANGLE_RECTANGLE, spreads, sizes, first, second, memory, active, limit)
    elif spreads[1]:
        least = _scan(DISC_RECTANGLE, spreads, sizes, first, second, memory, active, limit)
    else:
        least = _scan(DISC_RECTANGLE, (True, False), sizes, first, second, memory, active, limit)
    return float(math.sqrt(least) - reach)


@inlined
def measure_blocks(pair: Record, memory: Record, space: Space) -> float:
    """As `measure`, twice as fast in single precision."""
    parts, states, active = space.parts, space.states, space.batch.active
    shapes, sizes = outlines(pair), sizes_of(pair, parts)
    reach = pair.reach + _MARGIN_FOR_SINGLES * (1.0 + parts[pair.first].outer)
    least = math.inf
    for first in range(0, active, WIDTH):
        block = Block(first)
        one, other = poses_at(block, pair, states)
        apart = apart_squared(shapes, one, sizes[0], other, sizes[1])
        if active - first < WIDTH:
            apart = where(read(_OFFSETS, Block(0), True) < active - first, apart, math.inf)
        write(memory.near, block, where(apart <= reach * reach, 1.0, 0.0), True)
        least = min(least, apart)
    return float(math.sqrt(-largest(-least)) * (1.0 - _MARGIN_FOR_SINGLES) - reach)
