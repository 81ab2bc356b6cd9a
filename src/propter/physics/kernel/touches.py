"""What happens in one sample when parts touch: events, presses, jumps, exits and bounces."""

import math
from typing import NamedTuple

from propter.physics.kernel.contacts import disc_disc, disc_rectangle, rectangle_rectangle
from propter.physics.kernel.doors import press
from propter.physics.kernel.geometry import to_local
from propter.physics.kernel.jit import exact, inlined
from propter.physics.kernel.lanes import lane_of, pose_at
from propter.physics.kernel.records import (
    BOX,
    BUTTON,
    DISC_DISC,
    DISC_RECTANGLE,
    EXIT,
    NEVER,
    SHARED,
    TELEPORT,
    Record,
    Records,
)
from propter.physics.kernel.solver import solve


class Space(NamedTuple):
    """A layout and its working memory."""

    parts: Records
    pairs: Records
    states: Records
    memories: Records
    contacts: Records
    close: Records  # the pairs that are near in some lane during this tick
    due: Records  # by pair: the sum of its parts' `travelled` before which it cannot touch
    travelled: Records  # by part: a bound on how far it has moved in any lane
    jumps: Records  # by part: the furthest that this tick's contacts moved it in any lane
    expected: Records
    events: Records


@inlined
def _find_contacts(pair: Record, lane: int, space: Space, at: int) -> int:
    one, other = space.parts[pair.first], space.parts[pair.second]
    first, second = space.states[pair.first], space.states[pair.second]
    pose, other_pose = pose_at(first, lane_of(first, lane)), pose_at(second, lane_of(second, lane))
    other_size = (other.half_width, other.half_height)
    if pair.shapes == DISC_DISC:
        return disc_disc(pose, other_pose, pair.reach, space.contacts[at])
    if pair.shapes == DISC_RECTANGLE:
        return disc_rectangle(pose, pair.reach, other_pose, other_size, space.contacts[at])
    size = (one.half_width, one.half_height)
    return rectangle_rectangle(pose, size, other_pose, other_size, space.contacts, at)


@inlined
def _has_left(target: Record, lane: int, zone: Record, rules: Record) -> bool:
    """Whether the target, now in the zone behind the exit, came through the opening."""
    pose = (zone.x, zone.y, zone.cos, zone.sin)
    x, y = to_local(target.x[lane], target.y[lane], pose)
    vx, vy = to_local(target.vx[lane], target.vy[lane], (0.0, 0.0, zone.cos, zone.sin))
    off_centre = abs(y * vx - (x + rules.exit_depth) * vy)
    return bool(x > -zone.half_width and vx > 0.0 and off_centre <= rules.exit_half_width * vx)


@exact
def _lag(pair: Record, step: int, expected: Records) -> int:
    lag = NEVER
    for index in range(len(expected)):
        event = expected[index]
        if event.first == pair.first and event.second == pair.second:
            lag = min(lag, abs(event.step - step))
    return lag


@exact
def _log(pair: Record, batch: Record, states: Records, events: Records) -> None:
    if batch.events < len(events):
        event, first, second = events[batch.events], states[pair.first], states[pair.second]
        event.step, event.first, event.second = batch.step, pair.first, pair.second
        event.first_speed = math.hypot(first.vx[SHARED], first.vy[SHARED])
        event.second_speed = math.hypot(second.vx[SHARED], second.vy[SHARED])
    batch.events += 1


@inlined
def _begin(pair: Record, lane: int, batch: Record, space: Space) -> None:
    other, slot = space.parts[pair.second], batch.slot[lane]
    if lane == SHARED:
        _log(pair, batch, space.states, space.events)
    if other.kind == BUTTON:
        press(pair.second, lane, space.parts, space.states)
    if (other.kind <= BOX or other.kind == BUTTON) and batch.exit_step[slot] == NEVER:
        batch.lag[slot] = max(batch.lag[slot], _lag(pair, batch.step, space.expected))
    if other.kind == TELEPORT:
        state = space.states[pair.first]
        jump = abs(other.to_x - state.x[lane]) + abs(other.to_y - state.y[lane])
        space.travelled[pair.first] += jump
        state.x[lane], state.y[lane] = other.to_x, other.to_y


@inlined
def resolve(lane: int, start: int, stop: int, batch: Record, rules: Record, space: Space) -> None:
    """Handle the pairs `space.close[start:stop]` in one lane, or in the shared one."""
    slot, count, left = batch.slot[lane], 0, False
    for position in range(start, stop):
        index = space.close[position]
        pair, memory = space.pairs[index], space.memories[index]
        if lane != SHARED and not memory.near[lane]:
            continue
        other = space.parts[pair.second]
        if other.kind == EXIT:
            left = _has_left(space.states[pair.first], lane, other, rules)
            continue
        found = _find_contacts(pair, lane, space, count)
        if not found:
            continue
        # A contact may date from before the samples parted ways.
        before = slot if memory.touched[slot] == batch.tick - 1 else SHARED
        persists = memory.touched[before] == batch.tick - 1
        memory.touched[slot] = batch.tick
        if not persists:
            _begin(pair, lane, batch, space)
        if other.kind == TELEPORT:
            continue
        for point in range(found):
            contact = space.contacts[count + point]
            contact.pair, contact.point, contact.impulse = index, point, 0.0
            contact.first, contact.second = pair.first, pair.second
            for old in range(2 if persists else 0):
                if memory.features[before, old] == contact.feature:
                    contact.impulse = memory.impulses[before, old]
        memory.features[slot, 1] = -1
        count += found

    if left:
        batch.exit_step[slot] = min(batch.exit_step[slot], batch.step)
    if count:
        ease_time = rules.dt if batch.tick < rules.steps * rules.substeps else 0.0
        solve(space.contacts, count, lane, ease_time, rules, space.parts, space.states, space.jumps)
    for index in range(count):
        contact = space.contacts[index]
        memory = space.memories[contact.pair]
        memory.features[slot, contact.point] = contact.feature
        memory.impulses[slot, contact.point] = contact.impulse
