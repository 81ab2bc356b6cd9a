"""The main loop."""

import math

from propter.physics.kernel.doors import stop_on_arrival
from propter.physics.kernel.flight import fly
from propter.physics.kernel.jit import exact, inlined
from propter.physics.kernel.lanes import lane_of, retire, spread, start_part, start_samples
from propter.physics.kernel.proximity import measure, spread_if_changed
from propter.physics.kernel.records import BOX, LANES, NEVER, SHARED, Record, Records
from propter.physics.kernel.touches import Space, resolve

_STEPS_BETWEEN_RANGE_CHECKS = 16


@inlined
def _start(batch: Record, roles: Records, space: Space) -> None:
    for index in range(len(space.parts)):
        start_part(space.parts[index], roles[index], space.states[index], batch)
        space.travelled[index] = space.jumps[index] = 0.0
    for index in range(len(space.pairs)):
        pair = space.pairs[index]
        absent = roles[pair.first].absent or roles[pair.second].absent
        space.due[index] = math.inf if absent else 0.0
        space.memories[index].in_use = 0


@inlined
def _move(noise: float, batch: Record, rules: Record, roles: Records, space: Space) -> None:
    for index in range(rules.moving):
        part, state = space.parts[index], space.states[index]
        space.travelled[index] += state.top_speed * rules.dt + space.jumps[index]
        space.jumps[index] = 0.0
        if state.top_speed > 0.0:
            noisy = noise > 0.0 and batch.step > roles[index].noisy_after
            if noisy and not state.spread:
                spread(part, state, batch)
            fly(part, state, batch, rules.dt, noise if noisy else 0.0)
    for index in range(rules.bodies, rules.moving):
        if space.states[index].top_speed > 0.0:
            stop_on_arrival(index, batch, rules, space.parts, space.states)


@inlined
def _differs(pair: Record, states: Records) -> bool:
    return bool(states[pair.first].spread or states[pair.second].spread)


@inlined
def _find_close(batch: Record, space: Space) -> int:
    count = 0
    for index in range(len(space.pairs)):
        pair = space.pairs[index]
        travelled = space.travelled[pair.first] + space.travelled[pair.second]
        if travelled < space.due[index]:
            continue
        memory = space.memories[index]
        gap = measure(pair, space.parts, space.states, memory, batch.active)
        space.due[index] = travelled + gap
        if gap <= 0.0:
            space.close[count] = index
            count += 1
            if not _differs(pair, space.states):
                # In case another contact spreads this pair before it is resolved.
                for word in range(LANES // 8):
                    memory.near_words[word] = 0x0101010101010101
            if not memory.in_use:
                memory.in_use = 1
                for slot in range(SHARED + 1):
                    memory.touched[slot] = -1
    return count


@inlined
def _sort_close(count: int, batch: Record, rules: Record, space: Space) -> int:
    """Put first the close pairs that are alike in all samples, and return how many they are."""
    changed = True
    while changed:
        changed = False
        for position in range(count):
            pair = space.pairs[space.close[position]]
            if _differs(pair, space.states):
                for side in range(2):
                    index = pair.second if side else pair.first
                    if not space.states[index].spread and index < rules.moving:
                        changed |= spread_if_changed(index, batch, rules, space.parts, space.states)
    shared = 0
    for position in range(count):
        index = space.close[position]
        if _differs(space.pairs[index], space.states):
            for word in range((batch.active + 7) // 8):
                batch.busy_words[word] |= space.memories[index].near_words[word]
        else:
            for later in range(position, shared, -1):
                space.close[later] = space.close[later - 1]
            space.close[shared] = index
            shared += 1
    return shared


@inlined
def _settled(slot: int, batch: Record, request: Record) -> bool:
    ended = batch.exit_step[slot] != NEVER or batch.lag[slot] > request.tolerance
    return bool(request.stop_early and ended)


@exact
def _touch(
    count: int, batch: Record, rules: Record, request: Record, space: Space, samples: Records
) -> None:
    shared = _sort_close(count, batch, rules, space)
    # The shared lane goes first, as the top one; it has no part in the others' contacts.
    batch.busy[SHARED] = shared > 0
    for word in range(SHARED // 8, -1, -1):
        if not batch.busy_words[word]:
            continue
        for lane in range(8 * word + 7, 8 * word - 1, -1):
            if not batch.busy[lane] or batch.active <= lane < SHARED:
                continue
            start, stop = (0, shared) if lane == SHARED else (shared, count)
            resolve(lane, start, stop, batch, rules, space)
            if lane != SHARED and _settled(batch.slot[lane], batch, request):
                retire(lane, batch, rules, space.parts, space.states, samples)
        batch.busy_words[word] = 0


@inlined
def _retire_out_of_range(
    batch: Record, rules: Record, request: Record, space: Space, samples: Records
) -> None:
    """Retire the samples whose target could not reach the exit in time at any possible speed."""
    zone, target = space.parts[rules.exit], space.states[rules.target]
    reach = request.speed_limit * (rules.steps - batch.step) * rules.substeps * rules.dt
    limit = zone.x * zone.cos + zone.y * zone.sin - rules.exit_depth - reach
    if not target.spread and target.x[SHARED] * zone.cos + target.y[SHARED] * zone.sin >= limit:
        return
    for lane in range(batch.active - 1, -1, -1):
        at = lane_of(target, lane)
        if target.x[at] * zone.cos + target.y[at] * zone.sin < limit:
            retire(lane, batch, rules, space.parts, space.states, samples)


@exact
def _record(frame: int, batch: Record, parts: Records, states: Records, paths: Records) -> None:
    for index in range(paths.shape[2]):
        state = states[index]
        for lane in range(batch.active):
            sample, at = batch.first + batch.slot[lane], lane_of(state, lane)
            paths[sample, frame, index, 0] = state.x[at]
            paths[sample, frame, index, 1] = state.y[at]
            turns = parts[index].kind >= BOX
            paths[sample, frame, index, 2] = (
                math.atan2(state.sin[at], state.cos[at]) if turns else 0
            )


@inlined
def roll_out(
    batch: Record,
    rules: Record,
    request: Record,
    roles: Records,
    space: Space,
    samples: Records,
    paths: Records,
) -> int:
    """Fill `samples`, and `paths` unless it is empty. Return the number of shared events."""
    for first in range(0, len(samples), LANES):
        start_samples(batch, request, first, min(LANES, len(samples) - first))
        _start(batch, roles, space)
        batch.events = 0
        if len(paths):
            _record(0, batch, space.parts, space.states, paths)
        while batch.active and batch.step < rules.steps and not _settled(SHARED, batch, request):
            for substep in range(rules.substeps):
                batch.tick += 1
                _move(request.noise if substep == 0 else 0.0, batch, rules, roles, space)
                if len(paths) and substep == rules.substeps - 1:
                    _record(batch.step + 1, batch, space.parts, space.states, paths)
                count = _find_close(batch, space)
                if count:
                    _touch(count, batch, rules, request, space, samples)
            batch.step += 1
            if request.speed_limit < math.inf and batch.step % _STEPS_BETWEEN_RANGE_CHECKS == 0:
                _retire_out_of_range(batch, rules, request, space, samples)
        for lane in range(batch.active - 1, -1, -1):
            retire(lane, batch, rules, space.parts, space.states, samples)
    return int(batch.events)
