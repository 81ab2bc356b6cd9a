"""When a sample is over: its outcome is settled, or nothing more can happen to what is tracked."""

from propter.physics.kernel.jit import exact, inlined, keep_small
from propter.physics.kernel.lanes import lane_of, point_speed, retire
from propter.physics.kernel.records import ASLEEP, CAUGHT, LANES, SHARED, Space

_AT_REST = 1e-10  # px/s: a damped body never quite stops, and what is left must be unmeasurable


@inlined
def _recedes(beyond: float, speed: float, pull: float) -> bool:
    return beyond > 0.0 and min(speed, pull) >= 0.0 and max(speed, pull) > 0.0


@inlined
def _is_on_course(index: int, other: int, lane: int, space: Space) -> bool:
    a, b = space.states[index], space.states[other]
    i, j = lane_of(a, lane), lane_of(b, lane)
    x, y, vx, vy = b.x[j] - a.x[i], b.y[j] - a.y[i], b.vx[j] - a.vx[i], b.vy[j] - a.vy[i]
    reach = space.parts[index].outer + space.parts[other].outer
    would_meet = (x * vy - y * vx) ** 2 < reach * reach * (vx * vx + vy * vy)
    return bool(x * vx + y * vy < 0.0 and would_meet and b.stillness[j] != CAUGHT)


@exact
def _is_gone(index: int, lane: int, space: Space) -> bool:
    """It has been caught, or is leaving the stage with no other body on course for it."""
    keep_small()
    rules, state = space.rules, space.states[index]
    at, outer = lane_of(state, lane), space.parts[index].outer
    if state.stillness[at] == CAUGHT:
        return True
    x, y, vx, vy = state.x[at], state.y[at], state.vx[at], state.vy[at]
    if space.batch.step < space.request.least_steps or not (
        _recedes(rules.left - x - outer, -vx, -rules.gravity_x)
        or _recedes(x - outer - rules.right, vx, rules.gravity_x)
        or _recedes(rules.bottom - y - outer, -vy, -rules.gravity_y)
        or _recedes(y - outer - rules.top, vy, rules.gravity_y)
    ):
        return False
    for other in range(rules.bodies):
        if not space.roles[other].absent and _is_on_course(index, other, lane, space):
            return False
    return True


@inlined
def _is_at_rest(index: int, lane: int, space: Space) -> bool:
    state = space.states[index]
    at = lane_of(state, lane)
    if index < space.rules.bodies and space.request.rest_steps:
        return bool(state.stillness[at] >= ASLEEP)
    return point_speed(space.parts[index], state, at) < _AT_REST


@exact
def _is_astir(lane: int, tracked_only: bool, space: Space) -> bool:
    keep_small()
    for index in range(space.rules.moving):
        role = space.roles[index]
        if role.absent or (tracked_only and not role.tracked) or _is_at_rest(index, lane, space):
            continue
        if index >= space.rules.bodies or not _is_gone(index, lane, space):
            return True
    return False


@inlined
def _are_tracked_gone(lane: int, space: Space) -> bool:
    for index in range(space.rules.bodies):
        role = space.roles[index]
        if role.tracked and not role.absent and not _is_gone(index, lane, space):
            return False
    return True


@inlined
def mark_ended(space: Space) -> None:
    batch = space.batch
    for index in range(space.rules.moving):
        if batch.step <= space.roles[index].last_launch:
            return
    may_cut = space.request.stop_early or batch.step >= space.request.least_steps
    for lane in range(batch.active):
        if (may_cut and _are_tracked_gone(lane, space)) or not _is_astir(lane, False, space):
            batch.done[lane] = batch.any_done = 1


@inlined
def mark_out_of_range(space: Space) -> None:
    """The samples whose target could not reach the exit in time at any possible speed."""
    batch, rules, request = space.batch, space.rules, space.request
    zone, target = space.parts[rules.exit], space.states[rules.target]
    reach = request.speed_limit * (request.steps - batch.step) * rules.dt
    limit = zone.x * zone.cos + zone.y * zone.sin - 2 * zone.half_width - reach
    if not target.spread and target.x[SHARED] * zone.cos + target.y[SHARED] * zone.sin >= limit:
        return
    for lane in range(batch.active):
        at = lane_of(target, lane)
        if target.x[at] * zone.cos + target.y[at] * zone.sin < limit:
            batch.done[lane] = batch.any_done = 1


@exact
def retire_done(is_time_up: bool, space: Space) -> None:
    """When time is up, a sample is unfinished if what it tracks is still on the move."""
    keep_small()
    batch = space.batch
    for word in range(LANES // 8 - 1, -1, -1):
        if is_time_up or batch.done_words[word]:
            for lane in range(min(8 * word + 8, batch.active) - 1, 8 * word - 1, -1):
                if is_time_up or batch.done[lane]:
                    retire(lane, not batch.done[lane] and _is_astir(lane, True, space), space)
            batch.done_words[word] = 0
    batch.any_done = 0
