"""Whether a person could follow a scene."""

import math
from itertools import pairwise

import numpy as np

from propter.physics.clips import paths_of
from propter.physics.scene import Scene
from propter.physics.storyboard import bounds_of
from propter.physics.world import SceneWorld

_LEAD_IN = 25  # steps, as are the next three
_LEAD_OUT = 15
_BETWEEN_EVENTS = 12
_IN_VIEW = 15
SPEEDS = (60, 420)
_MOST_EVENTS = 4
_MOST_BOUNCES = 2
_EDGE = 30
_UNSEEN = 1.0  # px


def has_plain_speeds(scene: Scene) -> bool:
    speeds = (math.hypot(*body.velocity) for body in scene.bodies.values())
    return all(speed == 0 or SPEEDS[0] <= speed <= SPEEDS[1] for speed in speeds)


def _stands(world: SceneWorld) -> bool:
    """Nothing that starts at rest moves by as much as can be seen."""
    bodies = world.scene.bodies.values()
    is_still = not any(any(body.velocity) for body in bodies)
    return not is_still or max(world.runs.pile.drifts.values()) < _UNSEEN


def is_watchable(world: SceneWorld) -> bool:
    """Few events, at once or well apart, on screen and between bodies that have been in view."""
    scene = world.layout.scene
    if any(scene.gravity):
        return _stands(world)
    run = world.actual
    events = run.events
    last = world.layout.usual_steps
    meetings = [event for event in events if event.kind != "wall"]
    gaps = [later.step - earlier.step for earlier, later in pairwise(meetings)]
    bounces = sum(event.kind == "wall" and world.target in event.objects for event in events)
    most_bounces = 2 * _MOST_BOUNCES if not run.happened else _MOST_BOUNCES
    if (
        len(meetings) > _MOST_EVENTS
        or bounces > most_bounces
        or any(0 < gap < _BETWEEN_EVENTS for gap in gaps)
        or any(not _LEAD_IN <= event.step <= last - _LEAD_OUT for event in meetings)
        or not _LEAD_IN <= (run.outcome_step or _LEAD_IN) <= last - _LEAD_OUT
    ):
        return False
    left, bottom, right, top = bounds_of(world)
    paths = paths_of(world.layout, run.run.variation, last)
    x, y = np.stack([paths[name][: run.outcome_step, :2].T for name in scene.bodies], axis=1)
    shown = (left < x) & (x < right - _EDGE) & (bottom < y) & (y < top)
    if np.any(shown.sum(axis=1) < 2 * _IN_VIEW) or np.any((x < right) & ((y < bottom) | (y > top))):
        return False
    row = {name: index for index, name in enumerate(scene.bodies)}
    return all(
        shown[row[name], event.step - _IN_VIEW : event.step + 1].all()
        for event in meetings
        for name in event.objects
        if name in row
    )
