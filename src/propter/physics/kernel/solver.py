"""Sequential impulses without friction, for the contacts of one sample."""

import numpy as np

from propter.physics.kernel.flight import turn
from propter.physics.kernel.jit import exact, inlined
from propter.physics.kernel.lanes import lane_of, point_speed
from propter.physics.kernel.records import BALL, BOX, Record, Records

SLOP = float(np.float32(0.1))
SWEEPS = 10


@inlined
def _load(part: Record, state: Record, lane: int) -> None:
    lane = lane_of(state, lane)
    state.now_vx, state.now_vy = state.vx[lane], state.vy[lane]
    state.now_spin = 0.0 if part.kind == BALL else state.spin[lane]
    state.push_x = state.push_y = state.push_spin = 0.0


@inlined
def _speed(state: Record, contact: Record, arm: float) -> float:
    return float(state.now_vx * contact.nx + state.now_vy * contact.ny + state.now_spin * arm)


@inlined
def _push_speed(state: Record, contact: Record, arm: float) -> float:
    return float(state.push_x * contact.nx + state.push_y * contact.ny + state.push_spin * arm)


@inlined
def _kick(
    part: Record, state: Record, contact: Record, arm: float, impulse: float, push: float
) -> None:
    if part.kind <= BOX:
        x, y = contact.nx * part.inverse_mass, contact.ny * part.inverse_mass
        spin = arm * part.inverse_moment
        state.now_vx += impulse * x
        state.now_vy += impulse * y
        state.now_spin += impulse * spin
        state.push_x += push * x
        state.push_y += push * y
        state.push_spin += push * spin


@inlined
def _apply(contact: Record, parts: Records, states: Records, impulse: float, push: float) -> None:
    first, second = contact.first, contact.second
    _kick(parts[first], states[first], contact, contact.first_arm, -impulse, -push)
    _kick(parts[second], states[second], contact, contact.second_arm, impulse, push)


@inlined
def _prepare(contact: Record, lane: int, rules: Record, parts: Records, states: Records) -> None:
    one, other = parts[contact.first], parts[contact.second]
    first, second = states[contact.first], states[contact.second]
    _load(one, first, lane)
    _load(other, second, lane)
    contact.mass = 1.0 / (
        one.inverse_mass
        + one.inverse_moment * contact.first_arm * contact.first_arm
        + other.inverse_mass
        + other.inverse_moment * contact.second_arm * contact.second_arm
    )
    contact.bias = rules.bias_rate * max(0.0, contact.depth - SLOP)
    # Flight has already damped these speeds, and Chipmunk restores the undamped ones.
    contact.bounce = (one.elasticity * other.elasticity) * (
        _speed(second, contact, contact.second_arm) / other.damping
        - _speed(first, contact, contact.first_arm) / one.damping
    )
    contact.push = 0.0


@inlined
def _relax(contact: Record, parts: Records, states: Records) -> float:
    """Correct one contact's impulses, and return by how much."""
    first, second = states[contact.first], states[contact.second]
    first_arm, second_arm = contact.first_arm, contact.second_arm
    speed = _speed(second, contact, second_arm) - _speed(first, contact, first_arm)
    parting = _push_speed(second, contact, second_arm) - _push_speed(first, contact, first_arm)
    impulse = max(-(contact.bounce + speed) * contact.mass, -contact.impulse)
    push = max((contact.bias - parting) * contact.mass, -contact.push)
    contact.impulse += impulse
    contact.push += push
    _apply(contact, parts, states, impulse, push)
    return float(abs(impulse) + abs(push))


@inlined
def _store(part: Record, state: Record, lane: int, dt: float) -> float:
    """Keep a body's new velocity, ease it out of its overlaps, and return how far that took it."""
    if part.kind > BOX:
        return 0.0
    state.vx[lane], state.vy[lane] = state.now_vx, state.now_vy
    state.x[lane] += state.push_x * dt
    state.y[lane] += state.push_y * dt
    if part.kind == BOX:
        state.spin[lane] = state.now_spin
        turn(state, lane, state.push_spin * dt)
    speed = point_speed(part, state.now_vx, state.now_vy, state.now_spin)
    state.top_speed = max(state.top_speed, speed)
    eased = abs(state.push_x) + abs(state.push_y) + point_speed(part, 0.0, 0.0, state.push_spin)
    state.push_x = state.push_y = state.push_spin = 0.0
    return float(eased * dt)


@exact
def solve(
    contacts: Records,
    count: int,
    lane: int,
    ease_time: float,
    rules: Record,
    parts: Records,
    states: Records,
    jumps: Records,
) -> None:
    """Resolve the contacts, starting from the impulses that they carry over.

    Chipmunk adds the bias velocity during the next step. Adding it here gives the same positions
    and keeps it out of the flight loops. `jumps` collects each body's largest such shift.
    """
    for index in range(count):
        _prepare(contacts[index], lane, rules, parts, states)
    for index in range(count):
        if contacts[index].impulse != 0.0:
            _apply(contacts[index], parts, states, contacts[index].impulse, 0.0)
    # One sweep solves a lone contact exactly.
    for _ in range(SWEEPS if count > 1 else 1):
        change = 0.0
        for index in range(count):
            change += _relax(contacts[index], parts, states)
        if change == 0.0:
            break
    for index in range(count):
        for side in range(2):
            body = contacts[index].second if side else contacts[index].first
            jumps[body] = max(jumps[body], _store(parts[body], states[body], lane, ease_time))
