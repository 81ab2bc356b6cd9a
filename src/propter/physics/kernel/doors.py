"""Doors and buttons: parts of infinite mass that slide to a goal and stop."""

import numpy as np

from propter.physics.kernel.jit import exact, inlined, keep_apart, keep_small
from propter.physics.kernel.lanes import own_lanes
from propter.physics.kernel.places import read
from propter.physics.kernel.records import BUTTON, DOOR, Record, Records, Space
from propter.physics.kernel.vectors import WIDTH, Block, bits_of, lowest_bit


@inlined
def _place(part: Record, state: Record, lane: int) -> float:
    return float(state.x[lane] * part.axis_x + state.y[lane] * part.axis_y)


@inlined
def _velocity(part: Record, state: Record, lane: int) -> float:
    return float(state.vx[lane] * part.axis_x + state.vy[lane] * part.axis_y)


@inlined
def _arrived(part: Record, state: Record, lane: int) -> bool:
    velocity = _velocity(part, state, lane)
    past = _place(part, state, lane) - float(state.goal[lane])
    return (velocity != 0.0) & (velocity * past >= 0.0)


@exact
def _send(part: Record, state: Record, lane: int, goal: float, direction: float) -> None:
    speed = direction * part.speed if direction * (goal - _place(part, state, lane)) > 0 else 0.0
    state.vx[lane], state.vy[lane] = speed * part.axis_x, speed * part.axis_y
    state.goal[lane] = goal
    state.top_speed = part.speed


@exact
def set_off(door: Record, state: Record, lane: int) -> None:
    """Start a door that slides by itself."""
    _send(
        door,
        state,
        lane,
        door.door_goal,
        1.0 if door.door_goal > _place(door, state, lane) else -1.0,
    )


@exact
def press(index: int, lane: int, parts: Records, states: Records) -> None:
    """Push a button in and send its door on its way. A door that would pass shut stops there."""
    keep_small()
    button = parts[index]
    _send(button, states[index], lane, button.pressed, 1.0)
    door, state = parts[button.door], states[button.door]
    direction = 1.0 if button.door_goal > door.shut else -1.0
    latch = door.shut - direction * door.latch
    passes_shut = direction * (latch - _place(door, state, lane)) > 0.0
    _send(door, state, lane, latch if passes_shut else button.door_goal, direction)


@exact
def _stop(index: int, lane: int, space: Space) -> None:
    keep_small()
    rules, parts, states = space.rules, space.parts, space.states
    part, state = parts[index], states[index]
    state.vx[lane] = state.vy[lane] = 0.0
    if part.kind == DOOR and abs(state.goal[lane] - part.shut) <= part.latch + 1e-9:
        for other in range(rules.bodies, rules.moving):
            if parts[other].kind == BUTTON and parts[other].door == index:
                _send(parts[other], states[other], lane, parts[other].released, -1.0)


@exact
def stop_on_arrival(index: int, space: Space) -> None:
    """Stop a door or button that has reached its goal. A door that shuts releases its buttons."""
    keep_apart()
    part, state, batch = space.parts[index], space.states[index], space.batch
    lanes = own_lanes(state.spread, batch)
    moving = arrived = 0
    for lane in range(np.uint32(lanes.start), np.uint32(lanes.stop)):
        moving += _velocity(part, state, lane) != 0.0
        batch.draw[lane] = _arrived(part, state, lane)  # free until the next flight
        arrived += batch.draw[lane]
    if not moving:
        state.top_speed = 0.0
    for first in range(lanes.start, lanes.stop if arrived else 0, WIDTH):
        bits = bits_of(read(batch.draw, Block(first), True) > 0.0)
        bits &= (1 << min(lanes.stop - first, WIDTH)) - 1
        while bits:
            _stop(index, first + lowest_bit(bits), space)
            bits &= bits - 1
