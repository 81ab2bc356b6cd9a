"""What happens in one sample when parts meet or part: presses, jumps, catches, exits and noise."""

import math

import numpy as np

from propter.physics.kernel.doors import press
from propter.physics.kernel.geometry import rotate, to_local
from propter.physics.kernel.jit import exact, inlined, keep_small
from propter.physics.kernel.lanes import lanes_of
from propter.physics.kernel.noise import BELL_SD, bell, combine, normal_pair
from propter.physics.kernel.records import (
    BOX,
    BUTTON,
    CAUGHT,
    EXIT,
    NEVER,
    SHARED,
    TELEPORT,
    Record,
    Space,
)

_SLOWEST_DEFLECTED = 50.0  # px/s (Zhou et al. 2023)


@inlined
def _lag(pair: Record, space: Space) -> int:
    lag = NEVER
    for index in range(len(space.expected)):
        event = space.expected[index]
        if event.first == pair.body and event.second == pair.other:
            lag = min(lag, abs(event.step - space.batch.step))
    return lag


@inlined
def _log(pair: Record, lane: int, nx: float, ny: float, space: Space) -> None:
    batch = space.batch
    if batch.events < len(space.events):
        event = space.events[batch.events]
        first, second = space.states[pair.body], space.states[pair.other]
        other_lane = lane if second.spread else SHARED
        side = 1.0 if pair.body == pair.first else -1.0
        event.step, event.first, event.second = batch.step, pair.body, pair.other
        event.first_speed = math.hypot(first.vx[lane], first.vy[lane])
        event.second_speed = math.hypot(second.vx[other_lane], second.vy[other_lane])
        event.nx, event.ny = side * nx, side * ny
    batch.events += 1


@inlined
def _mark(watch: int, lag: int, lane: int, space: Space) -> None:
    """Note a watched event and an event's lag, and whether the sample has then no more to tell."""
    batch, request = space.batch, space.request
    for own in lanes_of(lane, batch):
        if batch.waiting[own] or not space.rules.ends_with_events:
            batch.lag[own] = max(batch.lag[own], lag)
        sample = batch.first + batch.slot[own]
        if watch >= 0 and space.moments[sample, watch] == NEVER:
            space.moments[sample, watch] = batch.step
            batch.waiting[own] -= watch < space.rules.deciding
        is_told = space.rules.ends_with_events and not batch.waiting[own]
        if request.stop_early and (is_told or batch.lag[own] > request.tolerance):
            batch.done[own] = batch.any_done = 1


@inlined
def _draw(index: int, pair: Record, lane: int, space: Space) -> np.uint32:
    meeting = space.parts[pair.body].key + space.parts[pair.other].key + 2 * space.parts[index].key
    return combine(space.batch.key[lane], combine(meeting, space.batch.step))


@inlined
def _deflect(index: int, pair: Record, lane: int, space: Space) -> None:
    state = space.states[index]
    vx, vy = state.vx[lane], state.vy[lane]
    is_noisy = space.batch.step > space.roles[index].noisy_after and state.spread
    if is_noisy and vx * vx + vy * vy > _SLOWEST_DEFLECTED**2:
        # In quarters, since the series holds only for small angles.
        angle = bell(_draw(index, pair, lane, space)) * (space.request.collision / BELL_SD / 4)
        cos, sin = rotate(1.0, 0.0, angle)
        for _ in range(2):
            cos, sin = cos * cos - sin * sin, 2 * cos * sin
        state.vx[lane], state.vy[lane] = vx * cos - vy * sin, vx * sin + vy * cos


@exact
def begin(pair: Record, lane: int, nx: float, ny: float, space: Space) -> None:
    """Two parts have begun to touch. The normal points from the first to the second."""
    keep_small()
    other, state = space.parts[pair.other], space.states[pair.body]
    if len(space.events) and other.kind != EXIT:
        _log(pair, lane, nx, ny, space)
    is_matched = space.request.tolerance != NEVER and (other.kind <= BOX or other.kind == BUTTON)
    if is_matched or pair.watch >= 0:
        _mark(pair.watch, _lag(pair, space) if is_matched else 0, lane, space)
    if other.kind == BUTTON:
        press(pair.other, lane, space.parts, space.states)
    if other.kind == TELEPORT:
        space.travelled[pair.body] += abs(other.to_x - state.x[lane]) + abs(
            other.to_y - state.y[lane]
        )
        state.x[lane], state.y[lane] = other.to_x, other.to_y
    if other.catches:
        state.stillness[lane] = CAUGHT
        state.vx[lane] = state.vy[lane] = state.spin[lane] = state.late[lane] = 0.0
    if space.request.collision > 0.0 and other.kind < TELEPORT:
        for side in range(2 if other.kind <= BOX else 1):
            _deflect(pair.other if side else pair.body, pair, lane, space)


@inlined
def has_left(pair: Record, lane: int, space: Space) -> bool:
    """Whether a body, now in the strip behind the exit, came through the opening."""
    body, zone = space.states[pair.body], space.parts[pair.other]
    pose = (zone.x, zone.y, zone.cos, zone.sin)
    x, y = to_local(body.x[lane], body.y[lane], pose)
    vx, vy = to_local(body.vx[lane], body.vy[lane], (0.0, 0.0, zone.cos, zone.sin))
    off_centre = abs(y * vx - (x + 2 * zone.half_width) * vy)
    return bool(
        x > -zone.half_width and vx > 0.0 and off_centre <= space.rules.exit_half_width * vx
    )


@inlined
def rebound(space: Space) -> None:
    """A body that has just parted from an obstacle keeps a random share of its speed."""
    batch = space.batch
    for index in range(len(space.pairs) if space.request.rebound > 0.0 else 0):
        pair = space.pairs[index]
        was_close = space.schedule[index].last_close >= batch.step - 1
        if not (pair.rebounds and was_close and batch.step > space.roles[pair.body].noisy_after):
            continue
        state, touched = space.states[pair.body], space.memories[index].touched
        for lane in range(batch.active):
            if touched[lane] == batch.step - 1:
                share = space.request.rebound * abs(
                    normal_pair(_draw(pair.body, pair, lane, space))[0]
                )
                state.vx[lane] *= share
                state.vy[lane] *= share
                speed = math.sqrt(state.vx[lane] ** 2 + state.vy[lane] ** 2)
                turning = abs(state.spin[lane]) * space.parts[pair.body].outer
                state.top_speed = max(state.top_speed, speed + turning)
