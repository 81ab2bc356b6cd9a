"""Free flight: launches, noise, movement and damping, in vector loops."""

import numpy as np

from propter.physics.kernel.doors import set_off
from propter.physics.kernel.geometry import rotate
from propter.physics.kernel.jit import exact, inlined, keep_apart, keep_small
from propter.physics.kernel.lanes import own_lanes, padded, point_speed, spread_if_changed
from propter.physics.kernel.noise import BELL_SD, bell, combine, scramble
from propter.physics.kernel.records import BOX, CAUGHT, SHARED, Record, Space


@exact
def launch(index: int, space: Space) -> None:
    """In the samples whose time has come, give a body its velocity or start a door."""
    keep_small()
    batch, part, state = space.batch, space.parts[index], space.states[index]
    varies = len(space.launches) > 1
    if varies:
        spread_if_changed(index, space)
    for lane in own_lanes(state.spread, batch):
        row = batch.first + batch.slot[lane] if varies else 0
        own = space.launches[row, space.roles[index].launch]
        if own.step != batch.step or state.stillness[lane] == CAUGHT:
            continue
        if part.kind > BOX:
            set_off(part, state, lane)
        else:
            state.vx[lane] += own.vx
            state.vy[lane] += own.vy
            state.stillness[lane] = 0.0
            state.top_speed = max(state.top_speed, point_speed(part, state, lane))


@inlined
def _advance(state: Record, lane: int, dt: float) -> None:
    state.x[lane] += state.vx[lane] * dt
    state.y[lane] += state.vy[lane] * dt


@inlined
def _turn(state: Record, lane: int, dt: float, damping: float) -> None:
    # Past a radian a step, which the series does not hold for, a turn cannot be followed anyway.
    angle = state.spin[lane] * dt
    angle = 1.0 if angle > 1.0 else -1.0 if angle < -1.0 else angle
    state.cos[lane], state.sin[lane] = rotate(state.cos[lane], state.sin[lane], angle)
    state.spin[lane] *= damping


@inlined
def _damp(state: Record, lane: int, damping: float) -> None:
    state.vx[lane] *= damping
    state.vy[lane] *= damping


@exact
def fly(part: Record, state: Record, batch: Record, dt: float, noise: float) -> None:
    """Move one part by one step in every lane. `noise` is in radians, and needs a spread part."""
    keep_apart()
    active, damping, spin_damping = padded(batch.active), part.damping, part.spin_damping
    if noise > 0.0:
        key = combine(part.key, batch.step)
        # Drawing has a loop of its own because its 32-bit numbers pack twice as many to a vector.
        for lane in range(active):
            batch.draw[lane] = bell(scramble(np.uint32(batch.key[lane] + key)))
        scale = noise / BELL_SD
        for lane in range(active):
            angle = batch.draw[lane] * scale
            state.vx[lane], state.vy[lane] = rotate(state.vx[lane], state.vy[lane], angle)
            _advance(state, lane, dt)
    elif state.spread:
        for lane in range(active):
            _advance(state, lane, dt)
    else:
        _advance(state, SHARED, dt)

    if part.turns and state.spread:
        for lane in range(active):
            _turn(state, lane, dt, spin_damping)
    elif part.turns:
        _turn(state, SHARED, dt, spin_damping)
    if damping != 1.0:
        state.top_speed *= max(damping, spin_damping)
        for lane in range(active if state.spread else 0):
            _damp(state, lane, damping)
        _damp(state, SHARED, damping)
