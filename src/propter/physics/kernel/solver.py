"""Sequential impulses, for the contacts at one place."""

import math

from propter.physics.kernel.geometry import rotate
from propter.physics.kernel.jit import inlined
from propter.physics.kernel.places import add, read
from propter.physics.kernel.records import BALL, BOX, Record, Records, Space
from propter.physics.kernel.scratch import contacts_in, motions_in, points_in
from propter.physics.kernel.vectors import Blocks, Condition, Number, Place, bits_of, largest, where

Velocity = tuple[Number, Number, Number]


@inlined
def _load(place: Place, index: int, motion: Record, space: Space) -> None:
    part, state, rules = space.parts[index], space.states[index], space.rules
    motion.vx = motion.old_vx = read(state.vx, place, state.spread)
    motion.vy = motion.old_vy = read(state.vy, place, state.spread)
    motion.spin = motion.old_spin = read(state.spin, place, state.spread)
    motion.push_x = motion.push_y = motion.push_spin = 0.0
    motion.inverse_mass, motion.inverse_moment = part.inverse_mass, part.inverse_moment
    motion.loaded, motion.is_body = 1, part.kind <= BOX
    # Flight has already damped and pulled a body, and Chipmunk bounces it as it was before.
    pull = rules.dt if motion.is_body else 0.0
    motion.free_vx = (motion.vx - pull * rules.gravity_x) * (1.0 / part.damping)
    motion.free_vy = (motion.vy - pull * rules.gravity_y) * (1.0 / part.damping)
    motion.free_spin = motion.spin * (1.0 / part.spin_damping)


@inlined
def parting(first: Velocity, second: Velocity, contact: Record, point: Record) -> Number:
    return ((second[0] - first[0]) * contact.nx + (second[1] - first[1]) * contact.ny) + (
        second[2] * point.second_arm - first[2] * point.first_arm
    )


@inlined
def _kicked(velocity: Velocity, motion: Record, x: Number, y: Number, torque: Number) -> Velocity:
    return (
        velocity[0] + x * motion.inverse_mass,
        velocity[1] + y * motion.inverse_mass,
        velocity[2] + torque * motion.inverse_moment,
    )


@inlined
def _apply(
    velocities: tuple[Velocity, Velocity],
    both: tuple[Record, Record],
    contact: Record,
    point: Record,
    impulse: Number,
    grip: Number,
) -> tuple[Velocity, Velocity]:
    x, y = impulse * contact.nx - grip * contact.ny, impulse * contact.ny + grip * contact.nx
    first_torque = impulse * point.first_arm + grip * point.first_lever
    second_torque = impulse * point.second_arm + grip * point.second_lever
    return (
        _kicked(velocities[0], both[0], -x, -y, -first_torque),
        _kicked(velocities[1], both[1], x, y, second_torque),
    )


@inlined
def velocity_of(motion: Record) -> Velocity:
    return motion.vx, motion.vy, motion.spin


@inlined
def _keep(velocity: Velocity, motion: Record) -> None:
    if motion.is_body:  # writing to a wall would make each of its contacts wait for the last
        motion.vx, motion.vy, motion.spin = velocity


@inlined
def _mass(both: tuple[Record, Record], first_arm: Number, second_arm: Number) -> Number:
    return 1.0 / (
        both[0].inverse_mass
        + both[0].inverse_moment * first_arm * first_arm
        + both[1].inverse_mass
        + both[1].inverse_moment * second_arm * second_arm
    )


@inlined
def _prepare(place: Place, contact: Record, points: Records, motions: Records, space: Space) -> int:
    """Also apply the impulses that carry over. Return the lanes that overlap too far, as bits."""
    rules = space.rules
    both = first, second = motions[contact.first], motions[contact.second]
    if not first.loaded:
        _load(place, contact.first, first, space)
    if not second.loaded:
        _load(place, contact.second, second, space)
    before = (
        (first.free_vx, first.free_vy, first.free_spin),
        (second.free_vx, second.free_vy, second.free_spin),
    )
    contact.friction = space.pairs[contact.pair].friction
    velocities = (velocity_of(first), velocity_of(second))
    overlapping = 0
    for index in range(contact.points):
        point = points[index]
        touches = point.depth >= 0.0
        point.mass = where(touches, _mass(both, point.first_arm, point.second_arm), 0.0)
        point.slip_mass = _mass(both, point.first_lever, point.second_lever)
        point.bias = rules.bias_rate * max(point.depth - rules.slop, 0.0)
        elasticity = space.pairs[contact.pair].elasticity
        point.bounce = elasticity * parting(before[0], before[1], contact, point)
        point.push = 0.0
        overlapping |= bits_of(point.bias > 0.0)
        velocities = _apply(velocities, both, contact, point, point.impulse, point.grip)
    _keep(velocities[0], first)
    _keep(velocities[1], second)
    return overlapping


@inlined
def _grip(
    first: Velocity, second: Velocity, contact: Record, point: Record, limit: Number
) -> Number:
    """Correct friction's impulse, and return by how much."""
    slip = ((second[1] - first[1]) * contact.nx - (second[0] - first[0]) * contact.ny) + (
        second[2] * point.second_lever - first[2] * point.first_lever
    )
    old = point.grip
    point.grip = min(max(old - slip * point.slip_mass, -limit), limit)
    return point.grip - old


@inlined
def _relax(blocks: Blocks, contact: Record, points: Records, motions: Records) -> None:
    both = first, second = motions[contact.first], motions[contact.second]
    velocities = (velocity_of(first), velocity_of(second))
    for index in range(contact.points):
        point = points[index]
        speed = parting(velocities[0], velocities[1], contact, point)
        total = max(point.impulse - (point.bounce + speed) * point.mass, 0.0)
        impulse = total - point.impulse
        point.impulse = total
        grip = 0.0
        if blocks is not None:
            grip = _grip(velocities[0], velocities[1], contact, point, contact.friction * total)
        velocities = _apply(velocities, both, contact, point, impulse, grip)
    _keep(velocities[0], first)
    _keep(velocities[1], second)


@inlined
def _ease(contact: Record, points: Records, motions: Records) -> None:
    """As `_relax`, for the velocities that only undo overlaps."""
    both = first, second = motions[contact.first], motions[contact.second]
    pushes = (
        (first.push_x, first.push_y, first.push_spin),
        (second.push_x, second.push_y, second.push_spin),
    )
    for index in range(contact.points):
        point = points[index]
        speed = parting(pushes[0], pushes[1], contact, point)
        push = max((point.bias - speed) * point.mass, -point.push)
        point.push += push
        pushes = _apply(pushes, both, contact, point, push, 0.0)
    if first.is_body:
        first.push_x, first.push_y, first.push_spin = pushes[0]
    if second.is_body:
        second.push_x, second.push_y, second.push_spin = pushes[1]


@inlined
def _store(place: Place, part: Record, state: Record, motion: Record, dt: float) -> None:
    """Keep a body's new velocity, and ease it out of its overlaps."""
    add(state.vx, place, motion.vx - motion.old_vx)
    add(state.vy, place, motion.vy - motion.old_vy)
    add(state.x, place, motion.push_x * dt)
    add(state.y, place, motion.push_y * dt)
    speed = math.sqrt(motion.vx * motion.vx + motion.vy * motion.vy)
    eased = abs(motion.push_x) + abs(motion.push_y)
    if part.turns:
        add(state.spin, place, motion.spin - motion.old_spin)
        cos, sin = read(state.cos, place, True), read(state.sin, place, True)
        turned = rotate(cos, sin, min(max(motion.push_spin * dt, -1.0), 1.0))
        add(state.cos, place, turned[0] - cos)
        add(state.sin, place, turned[1] - sin)
    if part.kind != BALL:
        speed += part.outer * abs(motion.spin)
        eased += part.outer * abs(motion.push_spin)
    # Singles round, and this must stay a bound.
    state.top_speed = max(state.top_speed, 1.0001 * largest(speed))
    state.jump = max(state.jump, 1.0001 * largest(eased) * dt)


@inlined
def _keep_only(kept: Condition, points: Records, count: int) -> None:
    """Further sweeps leave the other lanes alone, so that no sample depends on its neighbours."""
    for index in range(count):
        point = points[index]
        point.mass = where(kept, point.mass, 0.0)
        point.slip_mass = where(kept, point.slip_mass, 0.0)


@inlined
def _keep_only_breaches(place: Place, count: int, space: Space) -> bool:
    """Sweeps cannot stop a heavy body from driving a light one into a wall.

    So where a body is deep in one, the wall has a last sweep to itself. Say whether any is.
    """
    contacts, points = contacts_in(space.contacts, place), points_in(space.points, place)
    breaches = 0
    for index in range(count):
        pair = space.pairs[contacts[index].pair]
        is_fixed = space.parts[pair.other].kind > BOX
        for point in range(2 * index, 2 * index + contacts[index].points):
            is_breach = (points[point].depth > pair.stride) & is_fixed
            breaches |= bits_of(is_breach)
            _keep_only(is_breach, points[point], 1)
    return breaches != 0


@inlined
def solve(place: Place, blocks: Blocks, count: int, ease_time: float, space: Space) -> None:
    """Resolve the contacts, starting from the impulses that they carry over.

    Chipmunk adds the bias velocity during the next step. Adding it here gives the same positions
    and keeps it out of the flight loops.
    """
    contacts, points = contacts_in(space.contacts, place), points_in(space.points, place)
    motions = motions_in(space.motions, place)
    overlapping = 0
    load = contacts.touching * 0.0  # over 1 where one sweep does not solve a lane exactly
    for index in range(count):
        overlapping |= _prepare(place, contacts[index], points[2 * index], motions, space)
        load += contacts[index].touching * space.pairs[contacts[index].pair].load
    is_coupled = load > 1.0
    easing_sweeps = space.request.easing_sweeps if overlapping else 0
    last = space.request.sweeps if bits_of(is_coupled) else 0
    for sweep in range(last + 1):
        if sweep == 1 and bits_of(load == 1.0):
            _keep_only(is_coupled, points, 2 * count)
        if sweep == last > 0 and not (overlapping and _keep_only_breaches(place, count, space)):
            break
        for index in range(count):
            _relax(blocks, contacts[index], points[2 * index], motions)
        for index in range(count if sweep < easing_sweeps or sweep == last > 0 else 0):
            _ease(contacts[index], points[2 * index], motions)
    for index in range(count):
        for body in (contacts[index].first, contacts[index].second):
            if motions[body].loaded and motions[body].is_body:
                _store(place, space.parts[body], space.states[body], motions[body], ease_time)
            motions[body].loaded = 0
