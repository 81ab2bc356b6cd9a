"""Free flight: noise, movement and damping, in vector loops."""

import numpy as np

from propter.physics.kernel.geometry import rotate
from propter.physics.kernel.jit import exact, inlined
from propter.physics.kernel.noise import BELL_SD, bell, combine, scramble
from propter.physics.kernel.records import BOX, SHARED, Record


@inlined
def turn(state: Record, lane: int, angle: float) -> None:
    # Only a box that a door is crushing spins faster than the series allows.
    angle = 1.0 if angle > 1.0 else -1.0 if angle < -1.0 else angle
    state.cos[lane], state.sin[lane] = rotate(state.cos[lane], state.sin[lane], angle)


@inlined
def _advance(state: Record, lane: int, dt: float) -> None:
    state.x[lane] += state.vx[lane] * dt
    state.y[lane] += state.vy[lane] * dt


@inlined
def _turn_and_damp(state: Record, lane: int, is_box: bool, dt: float, damping: float) -> None:
    state.vx[lane] *= damping
    state.vy[lane] *= damping
    if is_box:
        turn(state, lane, state.spin[lane] * dt)
        state.spin[lane] *= damping


@exact
def fly(part: Record, state: Record, batch: Record, dt: float, noise: float) -> None:
    """Move one part by one tick in every lane. `noise` is in radians, and needs a spread part."""
    active, damping, is_box = batch.active, part.damping, part.kind == BOX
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

    if is_box or damping != 1.0:
        state.top_speed *= damping
        if state.spread:
            for lane in range(active):
                _turn_and_damp(state, lane, is_box, dt, damping)
        else:
            _turn_and_damp(state, SHARED, is_box, dt, damping)
