"""The close pairs at one place: which of them touch, and what each remembers of its contact."""

from propter.physics.kernel.contacts import find_contact
from propter.physics.kernel.events import begin, has_left
from propter.physics.kernel.jams import stop_if_jammed
from propter.physics.kernel.jit import inlined, merged
from propter.physics.kernel.places import first_lane, read, write
from propter.physics.kernel.records import (
    ASLEEP,
    CAUGHT,
    EXIT,
    TELEPORT,
    Record,
    Records,
    Space,
)
from propter.physics.kernel.rest import wake
from propter.physics.kernel.scratch import contacts_in, points_in
from propter.physics.kernel.solver import solve
from propter.physics.kernel.vectors import (
    Blocks,
    Condition,
    Number,
    Place,
    bits_of,
    lowest_bit,
    pick,
    where,
)


@inlined
def _in_play(place: Place, pair: Record, memory: Record, space: Space) -> Condition:
    """The lanes in which the pair is near and astir. Where it sleeps, its contact lasts."""
    body, other = space.states[pair.body], space.states[pair.other]
    own = read(body.stillness, place, body.spread)
    others = read(other.stillness, place, other.spread)
    is_near = (read(memory.near, place, True) > 0.0) & (max(own, others) < CAUGHT)
    sleeps = is_near & (min(own, others) >= ASLEEP)
    if bits_of(sleeps):
        step = space.batch.step
        write(memory.touched, place, step, sleeps & (read(memory.touched, place, True) == step - 1))
    return is_near & ~sleeps


@inlined
def _drop_idle_points(contact: Record, points: Records) -> None:
    """If no lane touches at two points, the solver need see only one."""
    for index in range(contact.points):
        points[index].depth = where(contact.touching > 0.0, points[index].depth, -1.0)
    kept, other = points[0], points[1]
    if contact.points == 1 or bits_of((kept.depth >= 0.0) & (other.depth >= 0.0)):
        return
    contact.points = 1
    moves = other.depth >= 0.0
    kept.depth = where(moves, other.depth, kept.depth)
    kept.feature = where(moves, other.feature, kept.feature)
    kept.first_arm = where(moves, other.first_arm, kept.first_arm)
    kept.second_arm = where(moves, other.second_arm, kept.second_arm)
    kept.first_lever = where(moves, other.first_lever, kept.first_lever)
    kept.second_lever = where(moves, other.second_lever, kept.second_lever)


@inlined
def _both(rows: Records, place: Place) -> tuple[Number, Number]:
    return read(rows[0], place, True), read(rows[1], place, True)


@inlined
def _recall(
    place: Place, lasts: Condition, memory: Record, contact: Record, points: Records
) -> None:
    """Start each point from the impulses that it had in the last step."""
    features, impulses = _both(memory.features, place), _both(memory.impulses, place)
    grips = _both(memory.grips, place)
    for index in range(contact.points):
        point = points[index]
        is_kept = lasts & (point.depth >= 0.0)
        is_first, is_second = (
            is_kept & (features[0] == point.feature),
            is_kept & (features[1] == point.feature),
        )
        point.impulse = where(is_second, impulses[1], where(is_first, impulses[0], 0.0))
        point.grip = where(is_second, grips[1], where(is_first, grips[0], 0.0))


@inlined
def _remember(place: Place, memory: Record, contact: Record, points: Records) -> None:
    touches = contact.touching > 0.0
    write(memory.features[1], place, -1.0, touches)
    for index in range(contact.points):
        point = points[index]
        write(
            memory.features[index], place, where(point.depth >= 0.0, point.feature, -1.0), touches
        )
        write(memory.impulses[index], place, point.impulse, touches)
        write(memory.grips[index], place, point.grip, touches)


@merged
def resolve(place: Place, blocks: Blocks, start: int, stop: int, space: Space) -> None:
    """Handle the pairs `space.close[start:stop]`."""
    batch, lane = space.batch, first_lane(place)
    contacts, points = contacts_in(space.contacts, place), points_in(space.points, place)
    nearby = 0
    for position in range(start, stop):
        index = space.nearby[nearby] = space.close[position]
        nearby += bits_of(read(space.memories[index].near, place, True) > 0.0) != 0
    if blocks is not None:
        wake(place, nearby, space)
    count = 0
    for position in range(nearby):
        index = space.nearby[position]
        pair, memory = space.pairs[index], space.memories[index]
        touches = _in_play(place, pair, memory, space)
        if not bits_of(touches):
            continue
        contact, own = contacts[count], points[2 * count]
        kind = space.parts[pair.other].kind
        if kind <= TELEPORT:  # a zone needs only the body's centre, which the broad phase has seen
            find_contact(place, blocks, pair, contact, own, space)
            touches &= max(own.depth, own[contact.points - 1].depth) >= 0.0
        lasts = read(memory.touched, place, True) == batch.step - 1
        write(memory.touched, place, batch.step, touches & (kind != EXIT))
        beginning = bits_of(touches & ~lasts)
        while beginning:
            offset = lowest_bit(beginning)
            beginning &= beginning - 1
            if kind != EXIT or has_left(pair, lane + offset, space):
                begin(
                    pair, lane + offset, pick(contact.nx, offset), pick(contact.ny, offset), space
                )
        if kind < TELEPORT and bits_of(touches):
            contact.pair, contact.first, contact.second = index, pair.first, pair.second
            contact.touching = where(touches, 1.0, 0.0)
            _drop_idle_points(contact, own)
            _recall(place, lasts, memory, contact, own)
            count += 1
    if count:
        solve(
            place,
            blocks,
            count,
            space.rules.dt if batch.step < space.request.steps - 1 else 0.0,
            space,
        )
    for index in range(count):
        _remember(place, space.memories[contacts[index].pair], contacts[index], points[2 * index])
    for index in range(count if space.rules.moving > space.rules.bodies else 0):
        other = space.pairs[contacts[index].pair].other
        if other >= space.rules.bodies and space.states[other].top_speed > 0.0:
            stop_if_jammed(place, index, count, space)
