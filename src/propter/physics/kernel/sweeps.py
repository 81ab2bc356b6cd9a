"""Fast bodies. One that would pass through something in a step is held back where they meet.

It makes up the time in the next step. Nothing else is affected, so a far body changes nothing.
"""

import math

import numpy as np

from propter.physics.kernel import polygons
from propter.physics.kernel.geometry import Pose, to_local
from propter.physics.kernel.jit import exact, inlined, keep_small
from propter.physics.kernel.lanes import lane_of, own_lanes, spread_if_changed
from propter.physics.kernel.places import difference, read
from propter.physics.kernel.proximity import apart_squared, outlines, sizes_of
from propter.physics.kernel.records import BOX, CAUGHT, DISC_POLYGON, SHARED, Record, Space
from propter.physics.kernel.vectors import WIDTH, Block, Blocks, bits_of, lowest_bit

_LEAST_ADVANCE = 1e-4  # of a step, which bounds the work at any speed
_DEPTH = 0.25  # px: how far into each other two parts may be when they are stopped


@inlined
def _polygon_distance(pair: Record, first: Pose, second: Pose, space: Space) -> float:
    one, other = space.parts[pair.first], space.parts[pair.second]
    if pair.shapes == DISC_POLYGON:
        x, y = to_local(first[0], first[1], second)
        return float(polygons.nearest_to(x, y, other, space.corners)[0])
    return float(
        max(
            polygons.least_overlap(first, one, second, other, space.corners)[0],
            polygons.least_overlap(second, other, first, one, space.corners)[0],
        )
    )


@inlined
def _move_of(part: Record, state: Record, lane: int, dt: float) -> tuple[float, float]:
    """How far it has just come. Flight has damped its velocity since."""
    time = dt / part.damping
    return state.vx[lane] * time, state.vy[lane] * time


@inlined
def _overshoot(blocks: Blocks, pair: Record, lane: int, space: Space) -> float:
    """How long ago, in steps, two fast parts first met on their way here; 0 if they did not."""
    a, b = space.states[pair.first], space.states[pair.second]
    i, j = lane_of(a, lane), lane_of(b, lane)
    own = _move_of(space.parts[pair.first], a, i, space.rules.dt)
    others = _move_of(space.parts[pair.second], b, j, space.rules.dt)
    dx, dy = own[0] - others[0], own[1] - others[1]
    stride = math.sqrt(dx * dx + dy * dy)
    ago = 1.0 + max(a.made_up[i], b.made_up[j])
    if stride * ago <= pair.stride or max(a.stillness[i], b.stillness[j]) == CAUGHT:
        return 0.0
    sizes = sizes_of(pair, space.parts)
    second = (b.x[j], b.y[j], b.cos[j], b.sin[j])
    were_apart = False
    while ago > 0.0:
        first = (a.x[i] - ago * dx, a.y[i] - ago * dy, a.cos[i], a.sin[i])
        distance = math.sqrt(apart_squared(outlines(pair), first, sizes[0], second, sizes[1]))
        if blocks is not None and pair.shapes != outlines(pair):
            distance = _polygon_distance(pair, first, second, space)
        gap = distance - pair.reach
        if gap <= 0.0:  # what touched from the start is the solver's to keep apart
            return float(ago) if were_apart else 0.0
        were_apart = True
        ago -= max((gap + _DEPTH) / stride, _LEAST_ADVANCE)
    return 0.0


@inlined
def _shift(index: int, lane: int, steps: float, space: Space) -> None:
    state = space.states[index]
    dx, dy = _move_of(space.parts[index], state, lane, space.rules.dt)
    state.x[lane] += steps * dx
    state.y[lane] += steps * dy


@inlined
def _make_up(index: int, space: Space) -> None:
    state = space.states[index]
    space.travelled[index] += state.top_speed * space.rules.dt
    for lane in own_lanes(state.spread, space.batch):
        if state.late[lane]:
            state.made_up[lane] = min(state.late[lane], 1.0)
            state.late[lane] = 0.0
            _shift(index, lane, state.made_up[lane], space)


@inlined
def _fall_behind(index: int, space: Space) -> None:
    state = space.states[index]
    state.is_late = 0
    for lane in own_lanes(state.spread, space.batch):
        state.made_up[lane] = 0.0
        if state.late[lane]:
            _shift(index, lane, -state.late[lane], space)
            state.is_late = space.batch.any_late = 1


@inlined
def _may_overshoot(block: Block, pair: Record, span: float, space: Space) -> int:
    """The lanes in which the pair is both fast and near enough, as bits. It errs toward yes."""
    a, b = space.states[pair.first], space.states[pair.second]
    one, other = space.parts[pair.first], space.parts[pair.second]
    own, others = 1.0 / one.damping, 1.0 / other.damping
    vx = read(a.vx, block, a.spread) * own - read(b.vx, block, b.spread) * others
    vy = read(a.vy, block, a.spread) * own - read(b.vy, block, b.spread) * others
    time = 1.001 * span * space.rules.dt
    stride_squared = (vx * vx + vy * vy) * (time * time)
    is_fast = stride_squared > pair.stride * pair.stride
    if not bits_of(is_fast):
        return 0
    x = difference(a.x, block, a.spread, b.x, b.spread)
    y = difference(a.y, block, a.spread, b.y, b.spread)
    reach = math.sqrt(stride_squared) + 1.001 * (one.outer + other.outer + pair.reach)
    return int(bits_of(is_fast & (x * x + y * y < reach * reach)))


@inlined
def _hold(pair: Record, lane: int, ago: float, space: Space) -> None:
    for side in range(2):
        body = pair.second if side else pair.first
        state = space.states[body]
        if space.parts[body].kind <= BOX:
            if lane != SHARED:
                spread_if_changed(np.int64(body), space)
            # The earliest meeting counts.
            state.late[lane] = max(state.late[lane], min(ago, 1.0 + state.made_up[lane]))
            state.is_late = 1


@exact
def hold_back(blocks: Blocks, space: Space) -> None:
    """Call this once everything has moved."""
    keep_small()
    batch, rules = space.batch, space.rules
    for index in range(rules.bodies):
        if space.states[index].is_late:
            _make_up(index, space)
    for index in range(len(space.pairs)):
        pair = space.pairs[index]
        a, b = space.states[pair.first], space.states[pair.second]
        span = 2.0 if a.is_late or b.is_late else 1.0
        is_fast = (a.top_speed + b.top_speed) * rules.dt * span > pair.stride
        if (
            not is_fast
            or space.travelled[pair.first] + space.travelled[pair.second]
            < space.schedule[index].due
        ):
            continue
        lanes = own_lanes(a.spread or b.spread, batch)
        for first in range(lanes.start, lanes.stop, WIDTH):
            bits = _may_overshoot(Block(first), pair, span, space)
            bits &= (1 << min(lanes.stop - first, WIDTH)) - 1
            while bits:
                lane = first + lowest_bit(bits)
                bits &= bits - 1
                ago = _overshoot(blocks, pair, lane, space)
                if ago:
                    _hold(pair, lane, ago, space)
    batch.any_late = 0
    for index in range(rules.bodies):
        if space.states[index].is_late:
            _fall_behind(index, space)
