"""A scene as a study shows it: cut to the action, and in the study's colours and names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from propter._support.arguments import Pairs, as_pairs
from propter._support.errors import InputError, choose, suggest
from propter.physics.parts import Colour
from propter.physics.scene import SOLID_GROUPS, Scene
from propter.physics.shapes import Bounds
from propter.physics.storyboard import Storyboard, Take

_LEAD_IN_SECONDS = 0.2
_LEAD_OUT_SECONDS = 0.6
_REACH = 40  # px beyond the view, at which a body begins to show
_STILL = 0.02  # px a step


def _last_step(take: Take, bounds: Bounds, steps: int) -> int:
    """That of the outcome or, in a miss, of the target's first rebound after its last meeting."""
    story = take.story
    scene = story.run.layout.scene
    target = story.condition.target
    if any(scene.gravity) or len(scene.targets) > 1 or story.condition.needs_ending:
        return steps
    if story.outcome_step is not None:
        return story.outcome_step
    own = [event for event in story.events if event.step < steps and target in event.objects]
    met = max((event.step for event in own if event.kind == "collision"), default=0)
    rebounds = (event.step for event in own if event.kind != "collision" and event.step >= met)
    left, _, right, _ = bounds
    path = take.paths[target]
    exit_x = scene.exit.position[0] if scene.exit else None
    near = (
        step
        for step in rebounds
        if exit_x is None or abs(path[step, 0] - exit_x) < (right - left) / 5
    )
    return next(near, steps)


def action_in(take: Take, bounds: Bounds) -> tuple[int, int]:
    """From just before anything is seen to move until just after the outcome."""
    left, bottom, right, top = bounds
    steps = len(take.paths[take.story.condition.target]) - 1
    is_active = np.zeros(steps, bool)
    for path in take.paths.values():
        x, y = path[1:, 0], path[1:, 1]
        is_seen = (
            (left - _REACH < x) & (x < right + _REACH) & (bottom - _REACH < y) & (y < top + _REACH)
        )
        is_active |= is_seen & (np.abs(np.diff(path, axis=0)).max(axis=1) > _STILL)
    active = np.flatnonzero(is_active)
    rate = take.story.run.layout.scene.rate
    if not len(active):
        return 0, min(rate, steps)
    last = min(_last_step(take, bounds, steps), int(active[-1]))
    last = min(last + round(_LEAD_OUT_SECONDS * rate), steps)
    return min(max(int(active[0]) - round(_LEAD_IN_SECONDS * rate), 0), last - 1), last


def trimmed(board: Storyboard) -> Storyboard:
    if board.counterfactual:
        return board
    first, last = action_in(board.actual, board.bounds)
    paths = {name: path[first : last + 1] for name, path in board.actual.paths.items()}
    take = Take(board.actual.story, None, paths, board.actual.fan)
    return replace(board, steps=last - first, actual=take)


def dressed(
    scenes: Sequence[Scene], colour: Pairs, name: Pairs, also: Iterable[Scene] = ()
) -> list[Scene]:
    """The scenes, and then any others, with these parts' colours and labels set."""
    changes: dict[str, dict[str, Any]] = {}
    for part, own in as_pairs("`colour=`", colour).items():
        changes.setdefault(part, {})["colour"] = choose("colour", own, get_args(Colour))
    for part, own in as_pairs("`name=`", name).items():
        changes.setdefault(part, {})["label"] = own or None
    known = {part for scene in scenes for part in scene.solids}
    for part in changes.keys() - known:
        raise InputError(f"No scene has a part {part!r} to colour or name. {suggest(part, known)}")

    def changed(parts: Mapping[str, Any]) -> dict[str, Any]:
        return {key: own.model_copy(update=changes.get(key)) for key, own in parts.items()}

    return [
        scene.model_copy(update={group: changed(getattr(scene, group)) for group in SOLID_GROUPS})
        if changes
        else scene
        for scene in (*scenes, *also)
    ]
