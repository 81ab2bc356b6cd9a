"""Gravity and sleep. A body that has been slow for a while stops, until something stirs it."""

import math

from propter.physics.kernel.jit import inlined
from propter.physics.kernel.places import add, read, write
from propter.physics.kernel.records import ASLEEP, BALL, BOX, BUTTON, CAUGHT, Space
from propter.physics.kernel.vectors import WIDTH, Block, Place, bits_of, largest, where

# Of the speed that counts as rest. A pile of rough boxes creeps a little by the solver's own error.
_GAIN = 0.05
_GAIN_IF_IT_CREEPS = 0.25
_STEADY = 0.98  # of its speed when it began to be slow


@inlined
def fall(index: int, space: Space) -> None:
    """In every lane, put a body to sleep or else let it gain speed."""
    rules, request = space.rules, space.request
    part, state = space.parts[index], space.states[index]
    gain = request.rest_speed * (_GAIN_IF_IT_CREEPS if part.creeps else _GAIN)
    top_speed = 0.0
    for first in range(0, space.batch.active, WIDTH):
        place = Block(first)
        stillness = read(state.stillness, place, True)
        was_awake = stillness < ASLEEP
        if not bits_of(was_awake):
            continue
        vx, vy = read(state.vx, place, True), read(state.vy, place, True)
        turning = abs(read(state.spin, place, True)) * part.outer
        pace = math.sqrt(vx * vx + vy * vy + turning * turning)
        write(state.pace, place, pace, stillness == 0.0)
        # What is slow but gathering speed, as on a slight slope, is not at rest.
        earlier = read(state.pace, place, True)
        gains = pace > earlier + gain
        if not part.creeps:  # nor is what coasts
            is_steady = (pace > gain) & (pace > _STEADY * earlier)
            gains |= is_steady & (stillness + 1.0 >= request.rest_steps)
        stillness = where((pace < request.rest_speed) & ~gains, stillness + 1.0, 0.0)
        is_awake = was_awake & (stillness < request.rest_steps)
        write(state.stillness, place, where(is_awake, stillness, ASLEEP), was_awake)
        if bits_of(was_awake & ~is_awake):
            write(state.vx, place, 0.0, ~is_awake)
            write(state.vy, place, 0.0, ~is_awake)
            write(state.spin, place, 0.0, ~is_awake)
        gain_x = where(is_awake, rules.gravity_x * rules.dt, 0.0)
        gain_y = where(is_awake, rules.gravity_y * rules.dt, 0.0)
        add(state.vx, place, gain_x)
        add(state.vy, place, gain_y)
        vx, vy = vx + gain_x, vy + gain_y
        speed = math.sqrt(vx * vx + vy * vy) + turning * (0.0 if part.kind == BALL else 1.0)
        top_speed = max(top_speed, largest(where(is_awake, speed, 0.0)))
    # A ball that only spins must still be turned.
    state.top_speed = 1.0001 * top_speed + 1e-9


@inlined
def wake(place: Place, nearby: int, space: Space) -> None:
    """What touches shares the least stillness, so that a pile sleeps and wakes as one."""
    # Only lanes in which a body has just woken go round again, so that none depends on the others.
    has_woken = read(space.states[0].stillness, place, True) >= 0.0
    while bits_of(has_woken):
        is_unsettled = has_woken
        has_woken = is_unsettled & ~is_unsettled
        for position in range(nearby):
            index = space.nearby[position]
            pair = space.pairs[index]
            kind = space.parts[pair.other].kind
            if kind > BUTTON:
                continue
            body, other = space.states[pair.body], space.states[pair.other]
            own = read(body.stillness, place, True)
            others = read(other.stillness, place, other.spread)
            if kind > BOX:
                speed = abs(read(other.vx, place, other.spread)) + abs(
                    read(other.vy, place, other.spread)
                )
                others = where(speed > 0.0, 0.0, ASLEEP)
            least, most = min(own, others), max(own, others)
            is_near = read(space.memories[index].near, place, True) > 0.0
            differs = is_unsettled & is_near & (least < most) & (most < CAUGHT)
            if bits_of(differs):
                write(body.stillness, place, least, differs)
                if kind <= BOX:
                    write(other.stillness, place, least, differs)
                    has_woken |= differs & (most == ASLEEP)
