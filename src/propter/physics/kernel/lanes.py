"""A batch's bookkeeping: start its samples, let a part differ between them, retire them."""

import math

from propter.physics.kernel.geometry import Pose
from propter.physics.kernel.jit import exact, inlined
from propter.physics.kernel.noise import combine, normal_pair
from propter.physics.kernel.records import BALL, NEVER, SHARED, Record, Records


@inlined
def lane_of(state: Record, lane: int) -> int:
    return lane if state.spread else SHARED


@inlined
def pose_at(state: Record, lane: int) -> Pose:
    return state.x[lane], state.y[lane], state.cos[lane], state.sin[lane]


@inlined
def point_speed(part: Record, vx: float, vy: float, spin: float) -> float:
    """A bound on the speed of any point of the part's outline."""
    return math.sqrt(vx * vx + vy * vy) + abs(spin) * float(part.half_width + part.half_height)


@inlined
def _copy_lane(part: Record, state: Record, source: int, lane: int) -> None:
    state.x[lane], state.y[lane] = state.x[source], state.y[source]
    state.vx[lane], state.vy[lane] = state.vx[source], state.vy[source]
    if part.kind != BALL:
        state.cos[lane], state.sin[lane] = state.cos[source], state.sin[source]
        state.spin[lane], state.goal[lane] = state.spin[source], state.goal[source]


@exact
def spread(part: Record, state: Record, batch: Record) -> None:
    """Give each sample its own copy of a part that they have shared so far."""
    if not state.spread:
        state.spread = 1
        for lane in range(batch.active):
            _copy_lane(part, state, SHARED, lane)


@exact
def start_samples(batch: Record, request: Record, first: int, count: int) -> None:
    batch.first, batch.active, batch.step, batch.tick = first, count, 0, 0
    for lane in range(SHARED + 1):
        batch.key[lane] = combine(request.seed, request.first_sample + first + lane)
        batch.slot[lane], batch.exit_step[lane], batch.lag[lane] = lane, NEVER, 0
        batch.busy[lane] = 0


@exact
def start_part(part: Record, role: Record, state: Record, batch: Record) -> None:
    state.x[SHARED], state.y[SHARED] = part.x, part.y
    state.vx[SHARED], state.vy[SHARED], state.spin[SHARED] = part.vx, part.vy, part.spin
    state.cos[SHARED], state.sin[SHARED], state.goal[SHARED] = part.cos, part.sin, 0.0
    state.spread = 0
    state.top_speed = 0.0 if role.absent else point_speed(part, part.vx, part.vy, part.spin)
    if role.nudge > 0.0 and not role.absent:
        spread(part, state, batch)
        for lane in range(batch.active):
            dx, dy = normal_pair(combine(part.key, batch.key[lane]))
            state.x[lane] += role.nudge * dx
            state.y[lane] += role.nudge * dy


@exact
def retire(
    lane: int, batch: Record, rules: Record, parts: Records, states: Records, samples: Records
) -> None:
    """Report a lane's sample and move the last lane into its place. Retire from the top down."""
    slot = batch.slot[lane]
    sample, target = samples[batch.first + slot], states[rules.target]
    sample.exit_step = min(batch.exit_step[slot], batch.exit_step[SHARED])
    sample.lag = max(batch.lag[slot], batch.lag[SHARED])
    sample.x, sample.y = target.x[lane_of(target, lane)], target.y[lane_of(target, lane)]
    batch.active -= 1
    last = batch.active
    if lane != last:
        batch.slot[lane], batch.key[lane] = batch.slot[last], batch.key[last]
        for index in range(rules.moving):
            if states[index].spread:
                _copy_lane(parts[index], states[index], last, lane)
