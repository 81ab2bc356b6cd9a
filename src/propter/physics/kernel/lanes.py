"""A batch's bookkeeping: start its samples, let a part differ between them, retire them."""

import math

from propter.physics.kernel.geometry import Pose
from propter.physics.kernel.jit import exact, inlined, keep_small
from propter.physics.kernel.noise import combine, normal_pair
from propter.physics.kernel.places import write
from propter.physics.kernel.records import (
    ASLEEP,
    BALL,
    BOX,
    BUTTON,
    NEVER,
    SHARED,
    Record,
    Records,
    Space,
)
from propter.physics.kernel.vectors import WIDTH, Block, Number

NOT_TOUCHED = -2.0


@inlined
def lane_of(state: Record, lane: int) -> int:
    return lane if state.spread else SHARED


@inlined
def lanes_of(lane: int, batch: Record) -> range:
    """The samples that a lane stands for."""
    return range(0 if lane == SHARED else lane, batch.active if lane == SHARED else lane + 1)


@inlined
def own_lanes(is_spread: int, batch: Record) -> range:
    """Those that hold a part's states."""
    return range(0 if is_spread else SHARED, batch.active if is_spread else SHARED + 1)


@inlined
def padded(active: int) -> int:
    """Up to whole vectors: a few idle lanes cost less than a loop's scalar remainder."""
    return active if active == 1 else (active + WIDTH - 1) // WIDTH * WIDTH


@inlined
def pose_at(state: Record, lane: int) -> Pose:
    return state.x[lane], state.y[lane], state.cos[lane], state.sin[lane]


@inlined
def point_speed(part: Record, state: Record, lane: int) -> float:
    """A bound on the speed at which any point of the part's outline nears anything."""
    turning = 0.0 if part.kind == BALL else abs(state.spin[lane]) * float(part.outer)
    return math.sqrt(state.vx[lane] ** 2 + state.vy[lane] ** 2) + turning


@inlined
def _copy_lane(state: Record, source: int, lane: int) -> None:
    state.x[lane], state.y[lane] = state.x[source], state.y[source]
    state.vx[lane], state.vy[lane] = state.vx[source], state.vy[source]
    state.cos[lane], state.sin[lane] = state.cos[source], state.sin[source]
    state.spin[lane], state.goal[lane] = state.spin[source], state.goal[source]
    state.stillness[lane], state.late[lane] = state.stillness[source], state.late[source]
    state.made_up[lane], state.pace[lane] = state.made_up[source], state.pace[source]


@inlined
def copy_memory(memory: Record, source: int, lane: int) -> None:
    memory.touched[lane] = memory.touched[source]
    for point in range(2):
        memory.features[point, lane] = memory.features[point, source]
        memory.impulses[point, lane] = memory.impulses[point, source]
        memory.grips[point, lane] = memory.grips[point, source]


@inlined
def _fill(values: Records, count: int) -> None:
    for first in range(0, count, WIDTH):
        write(values, Block(first), values[SHARED], True)


@exact
def spread(index: int, space: Space) -> None:
    """Give each sample its own copy of a part that they have shared so far."""
    keep_small()
    state, batch = space.states[index], space.batch
    if state.spread:
        return
    state.spread = 1
    space.spread[batch.spread] = index
    batch.spread += 1
    for values in (
        state.x,
        state.y,
        state.vx,
        state.vy,
        state.cos,
        state.sin,
        state.spin,
        state.goal,
    ):
        _fill(values, batch.active)
    for shares in (state.stillness, state.pace, state.late, state.made_up):
        _fill(shares, batch.active)


@exact
def spread_if_changed(index: Number, space: Space) -> bool:
    """Spread a moving part, and with a door its buttons. Say whether anything was."""
    keep_small()
    part = space.parts[index]
    if space.states[index].spread or part.kind > BUTTON:
        return False
    spread(index, space)
    for other in range(space.rules.bodies, space.rules.moving if part.kind > BOX else 0):
        if space.parts[other].door == part.door:
            spread(other, space)
    return True


@inlined
def start_samples(first: int, count: int, space: Space) -> None:
    batch, request = space.batch, space.request
    batch.first, batch.active, batch.step = first, count, 0
    batch.events = batch.spread = batch.close = batch.any_done = batch.any_late = 0
    batch.clearance = 0.0
    for lane in range(count):
        batch.key[lane] = combine(request.seed, request.first_sample + first + lane)
        batch.slot[lane], batch.waiting[lane], batch.lag[lane] = lane, space.rules.deciding, 0
        for watch in range(space.moments.shape[1]):
            space.moments[first + lane, watch] = NEVER


@exact
def start_part(index: int, space: Space) -> None:
    keep_small()
    part, role, state = space.parts[index], space.roles[index], space.states[index]
    state.x[SHARED], state.y[SHARED] = part.x, part.y
    state.vx[SHARED], state.vy[SHARED], state.spin[SHARED] = part.vx, part.vy, part.spin
    state.cos[SHARED], state.sin[SHARED] = part.cos, part.sin
    state.pace[SHARED] = 0.0
    state.goal[SHARED] = state.late[SHARED] = state.made_up[SHARED] = 0.0
    state.stillness[SHARED] = ASLEEP if part.kind > BOX or role.asleep else 0.0
    state.spread = state.is_late = 0
    space.travelled[index] = state.jump = 0.0
    state.top_speed = 0.0 if role.absent else point_speed(part, state, SHARED)


@exact
def nudge(index: int, space: Space) -> None:
    keep_small()
    part, role, state = space.parts[index], space.roles[index], space.states[index]
    if role.nudge[0] + role.nudge[1] > 0.0 and not role.absent:
        spread_if_changed(index, space)
        spread(index, space)
        for lane in range(space.batch.active):
            dx, dy = normal_pair(combine(part.key, space.batch.key[lane]))
            state.x[lane] += role.nudge[0] * dx
            state.y[lane] += role.nudge[1] * dy


@exact
def note_stance(part: Record, state: Record, lane: int, stance: Record) -> None:
    keep_small()
    lane = lane_of(state, lane)
    stance.x, stance.y = state.x[lane], state.y[lane]
    stance.vx, stance.vy = state.vx[lane], state.vy[lane]
    is_turned = part.kind != BALL or part.turns
    stance.angle = math.atan2(state.sin[lane], state.cos[lane]) if is_turned else 0.0


@inlined
def retire(lane: int, is_unfinished: bool, space: Space) -> None:
    """Report a lane's sample and move the last lane into its place. Retire from the top down."""
    batch = space.batch
    row = batch.first + batch.slot[lane]
    sample = space.samples[row]
    sample.steps, sample.lag, sample.unfinished = batch.step, batch.lag[lane], is_unfinished
    for index in range(space.rules.bodies if len(space.endings) else 0):
        note_stance(space.parts[index], space.states[index], lane, space.endings[row, index])
    batch.active -= 1
    last = batch.active
    if lane != last:
        batch.slot[lane], batch.key[lane] = batch.slot[last], batch.key[last]
        batch.waiting[lane], batch.lag[lane] = batch.waiting[last], batch.lag[last]
        for position in range(batch.spread):
            _copy_lane(space.states[space.spread[position]], last, lane)
        for position in range(batch.close):
            memory = space.memories[space.close[position]]
            if max(memory.touched[last], memory.touched[lane]) == batch.step - 1:
                copy_memory(memory, last, lane)
