"""A run as it is shown: how long it lasts, and where each part is in each frame."""

import numpy as np
from numpy.typing import NDArray

from propter.physics.conditions import is_within
from propter.physics.engine import Event, Variation, sample_paths
from propter.physics.layout import Layout
from propter.physics.parts import MOST_STEPS
from propter.physics.scene import Scene
from propter.physics.stories import Story

Path = NDArray[np.float64]
"""Frame x (x, y, angle in radians)."""
_LEAD_OUT_SECONDS = 0.5
_LONGEST_MISS_SECONDS = 60


def _is_asked_about(event: Event, scene: Scene) -> bool:
    part = event.objects[1]
    return part in scene.obstacles or bool(part in scene.solids and scene.solids[part].label)


def clip_steps(story: Story) -> int:
    """A scene's own length. Failing that, the usual one, or as long as the story needs."""
    run = story.run
    scene = run.layout.scene
    if scene.steps:
        return scene.steps
    lead_out = round(_LEAD_OUT_SECONDS * scene.rate)
    is_at_rest = any(scene.gravity) and run.steps < run.layout.usual_steps
    if is_at_rest or (story.condition.needs_ending and not run.is_unfinished):
        return min(run.steps + lead_out, MOST_STEPS)
    last = story.outcome_step
    if last is None:
        meetings = (e for e in story.events if e.kind == "collision" or _is_asked_about(e, scene))
        steps = [event.step for event in meetings if story.condition.target in event.objects] or [0]
        last = min(max(steps), max(_LONGEST_MISS_SECONDS * scene.rate, min(steps)))
    return min(max(run.layout.usual_steps, last + lead_out), MOST_STEPS)


def jumps_in(path: NDArray[np.float64]) -> NDArray[np.intp]:
    """The frames at which a teleport has just put the body down."""
    moves = np.hypot(*np.diff(path[:, :2], axis=0).T)
    beside = np.concatenate([moves[:1], moves, moves[-1:]])
    return np.flatnonzero(moves > 3 * np.maximum(beside[:-2], beside[2:]) + 20) + 1


def unbroken_pieces(path: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    return np.split(path[:, :2], jumps_in(path))


def paths_of(layout: Layout, variation: Variation, steps: int) -> dict[str, Path]:
    stances = sample_paths(layout, variation, 1, steps)[0]
    paths = {}
    for index, name in enumerate(layout.moving):
        if name not in variation.without:
            own = stances[:, index]
            paths[name] = np.column_stack([own["x"], own["y"], own["angle"]])
            if any(zone.effect == "remove" for zone in layout.scene.zones.values()):
                _carry_on(paths[name], own, name, layout)
    return paths


def _carry_on(path: Path, stances: NDArray[np.void], name: str, layout: Layout) -> None:
    """The engine stops what a zone has removed. It is shown flying on, through everything."""
    scene = layout.scene
    moving = np.flatnonzero((stances["vx"] != 0) | (stances["vy"] != 0))
    if name not in scene.bodies or not len(moving):
        return
    last = moving[-1]
    zones = (zone for zone in scene.zones.values() if zone.effect == "remove")
    if any(is_within(zone, stances[last]) for zone in zones):
        seconds = np.arange(len(path) - last)[:, None] / scene.rate
        velocity = np.array([stances["vx"][last], stances["vy"][last]])
        path[last:, :2] += velocity * seconds + np.array(scene.gravity) * seconds**2 / 2
