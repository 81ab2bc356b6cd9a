"""The main loop."""

import math

import numpy as np

from propter.physics.kernel.doors import stop_on_arrival
from propter.physics.kernel.endings import mark_ended, mark_out_of_range, retire_done
from propter.physics.kernel.events import rebound
from propter.physics.kernel.flight import fly, launch
from propter.physics.kernel.jit import exact, inlined, keep_small, merged
from propter.physics.kernel.lanes import (
    NOT_TOUCHED,
    copy_memory,
    note_stance,
    nudge,
    spread,
    spread_if_changed,
    start_part,
    start_samples,
)
from propter.physics.kernel.proximity import measure, measure_blocks
from propter.physics.kernel.records import BOX, BUTTON, LANES, SHARED, Record, Records, Space
from propter.physics.kernel.rest import fall
from propter.physics.kernel.scratch import motions_in
from propter.physics.kernel.sweeps import hold_back
from propter.physics.kernel.touches import resolve
from propter.physics.kernel.vectors import WIDTH, Block, Blocks

_STEPS_BETWEEN_CHECKS = 16
_STEPS_BETWEEN_CHECKS_FOR_REST = 4
_NEVER_CLOSE = -2


@exact
def _start(blocks: Blocks, space: Space) -> None:
    keep_small()
    for index in range(len(space.parts)):
        start_part(index, space)
    for index in range(len(space.parts)):
        nudge(index, space)
    for index in range(
        len(space.parts)
    ):  # the other form of the kernel may have left anything here
        if blocks is None:
            motions_in(space.motions, 0)[index].loaded = 0
        else:
            motions_in(space.motions, blocks)[index].loaded = 0
    for index in range(0 if blocks is None else space.rules.bodies):
        spread(index, space)
    for index in range(len(space.pairs)):
        pair = space.pairs[index]
        absent = space.roles[pair.first].absent or space.roles[pair.second].absent
        space.schedule[index].due = math.inf if absent else -math.inf
        space.schedule[index].last_close = _NEVER_CLOSE


@merged
def _move(blocks: Blocks, space: Space) -> None:
    batch, rules, noise = space.batch, space.rules, space.request.heading
    furthest = 0.0
    for index in range(rules.moving):
        role, state = space.roles[index], space.states[index]
        if role.first_launch <= batch.step <= role.last_launch:
            launch(index, space)
        space.travelled[index] += state.top_speed * rules.dt + state.jump
        furthest = max(furthest, state.top_speed * rules.dt + state.jump)
        state.jump = 0.0
        if state.top_speed > 0.0:
            is_noisy = noise > 0.0 and batch.step > role.noisy_after
            if is_noisy and not state.spread:
                spread(index, space)
            fly(space.parts[index], state, batch, rules.dt, noise if is_noisy else 0.0)
    for index in range(rules.bodies, rules.moving):
        if space.states[index].top_speed > 0.0:
            stop_on_arrival(index, space)
    batch.clearance -= 2 * furthest
    if batch.any_late or 2 * furthest > rules.least_stride:
        batch.clearance = 0.0
        hold_back(blocks, space)
    if blocks is not None:
        for index in range(rules.bodies):
            if not space.roles[index].absent:
                fall(index, space)


@inlined
def _differs(pair: Record, states: Records) -> bool:
    return bool(states[pair.first].spread or states[pair.second].spread)


@merged
def _find_close(blocks: Blocks, space: Space) -> None:
    batch = space.batch
    pairs, schedules, distances = space.pairs, space.schedule, space.travelled
    count = 0
    clearance = math.inf
    for index in range(len(pairs)):
        pair, schedule = pairs[index], schedules[index]
        travelled = distances[pair.first] + distances[pair.second]
        if travelled < schedule.due:
            clearance = min(clearance, schedule.due - travelled)
            continue
        memory = space.memories[index]
        if blocks is not None:
            gap = measure_blocks(pair, memory, space)
        else:
            gap = measure(pair, memory, space)
        schedule.due = travelled + gap
        clearance = min(clearance, gap)
        if gap > 0.0:
            continue
        space.close[count] = index
        count += 1
        if not _differs(pair, space.states):
            # In case another contact spreads this pair before it is resolved.
            for word in range(LANES // 8):
                memory.near_words[word] = 0x0101010101010101
        if schedule.last_close == _NEVER_CLOSE:
            for lane in range(SHARED + 1):
                memory.touched[lane] = NOT_TOUCHED
        schedule.last_close = batch.step
    batch.close, batch.clearance = count, clearance


@exact
def _sort_close(space: Space) -> int:
    """Put first the close pairs that are alike in all samples, and return how many they are."""
    keep_small()
    batch = space.batch
    changed = True
    while changed:
        changed = False
        for position in range(batch.close):
            pair = space.pairs[space.close[position]]
            if _differs(pair, space.states):
                for side in range(2):
                    index = np.int64(pair.second if side else pair.first)
                    kind = space.parts[index].kind
                    if not space.states[index].spread and (kind <= BOX or kind == BUTTON):
                        changed |= spread_if_changed(index, space)
    shared = 0
    for position in range(batch.close):
        index = space.close[position]
        memory = space.memories[index]
        if _differs(space.pairs[index], space.states):
            for word in range((batch.active + 7) // 8):
                batch.busy_words[word] |= memory.near_words[word]
            # A contact may date from before the samples parted ways.
            for lane in range(batch.active if memory.touched[SHARED] == batch.step - 1 else 0):
                copy_memory(memory, SHARED, lane)
        else:
            for later in range(position, shared, -1):
                space.close[later] = space.close[later - 1]
            space.close[shared] = index
            shared += 1
    return shared


@merged
def _touch_lanes(blocks: Blocks, shared: int, space: Space) -> None:
    batch = space.batch
    # The shared lane has no part in the others' contacts.
    batch.busy[SHARED] = shared > 0
    for word in range(SHARED // 8 + 1):
        if not batch.busy_words[word]:
            continue
        for lane in range(8 * word, 8 * word + 8):
            if batch.busy[lane] and not batch.active <= lane < SHARED:
                start, stop = (0, shared) if lane == SHARED else (shared, batch.close)
                resolve(lane, blocks, start, stop, space)
        batch.busy_words[word] = 0


@merged
def _touch_blocks(blocks: Blocks, space: Space) -> None:
    batch = space.batch
    for first in range(0, batch.active, WIDTH):
        if batch.busy_words[first // 8] | batch.busy_words[first // 8 + 1]:
            resolve(Block(first), blocks, 0, batch.close, space)
            batch.busy_words[first // 8] = batch.busy_words[first // 8 + 1] = 0


@exact
def _record(frame: int, space: Space) -> None:
    keep_small()
    batch = space.batch
    for index in range(space.paths.shape[2]):
        for lane in range(batch.active):
            stance = space.paths[batch.first + batch.slot[lane], frame, index]
            note_stance(space.parts[index], space.states[index], lane, stance)


@merged
def _mark_those_over(space: Space) -> None:
    step, request = space.batch.step, space.request
    if request.rest_steps:
        is_due = step % _STEPS_BETWEEN_CHECKS_FOR_REST == 0
    else:
        is_due = step >= request.least_steps and step % _STEPS_BETWEEN_CHECKS == 0
    if is_due:
        mark_ended(space)
    if request.speed_limit < math.inf and step % _STEPS_BETWEEN_CHECKS == 0:
        mark_out_of_range(space)


@merged
def roll_out(blocks: Blocks, space: Space) -> int:
    """Fill the space's results, but for those that are empty. Return the number of events."""
    batch = space.batch
    for first in range(0, len(space.samples), LANES):
        start_samples(first, min(LANES, len(space.samples) - first), space)
        _start(blocks, space)
        if len(space.paths):
            _record(0, space)
        while batch.active:
            _move(blocks, space)
            if len(space.paths):
                _record(batch.step + 1, space)
            if batch.clearance <= 0.0:
                _find_close(blocks, space)
            shared = _sort_close(space) if batch.close else 0
            if blocks is not None:
                _touch_blocks(blocks, space)
                rebound(space)
            elif batch.close:
                _touch_lanes(blocks, shared, space)
            batch.step += 1
            is_time_up = batch.step == space.request.steps
            if not (is_time_up or len(space.paths)):
                _mark_those_over(space)
            if is_time_up or batch.any_done:
                retire_done(is_time_up, space)
    return int(batch.events)
