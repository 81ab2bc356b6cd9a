"""A scene as a study shows it: cut to the action, and in the study's colours and names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from propter._support.arguments import Pairs, as_pairs
from propter._support.errors import InputError, choose, suggest
from propter.physics.parts import Colour
from propter.physics.scene import SOLID_GROUPS, Scene
from propter.physics.storyboard import Storyboard, Take

_LEAD_IN_SECONDS = 0.2
_LEAD_OUT_SECONDS = 0.6
_REACH = 40  # px beyond the view, at which a body begins to show
_STILL = 0.02  # px a step


def _last_step(board: Storyboard) -> int:
    """That of the outcome or, in a miss, of the target's first rebound after its last meeting."""
    story = board.actual.story
    if any(board.scene.gravity) or len(board.scene.targets) > 1 or story.condition.needs_ending:
        return board.steps
    if story.outcome_step is not None:
        return story.outcome_step
    events = [event for event in story.events if event.step < board.steps]
    own = [event for event in events if board.target in event.objects]
    met = max((event.step for event in own if event.kind == "collision"), default=0)
    rebounds = (event.step for event in own if event.kind != "collision" and event.step >= met)
    left, _, right, _ = board.bounds
    path = board.actual.paths[board.target]
    exit_x = board.scene.exit.position[0] if board.scene.exit else None
    near = (
        step
        for step in rebounds
        if exit_x is None or abs(path[step, 0] - exit_x) < (right - left) / 5
    )
    return next(near, board.steps)


def trimmed(board: Storyboard) -> Storyboard:
    """From just before anything is seen to move until just after the outcome."""
    left, bottom, right, top = board.bounds
    is_active = np.zeros(board.steps, bool)
    for path in board.actual.paths.values():
        x, y = path[1:, 0], path[1:, 1]
        is_seen = (
            (left - _REACH < x) & (x < right + _REACH) & (bottom - _REACH < y) & (y < top + _REACH)
        )
        is_active |= is_seen & (np.abs(np.diff(path, axis=0)).max(axis=1) > _STILL)
    active = np.flatnonzero(is_active)
    if board.counterfactual or not len(active):
        return board
    rate = board.scene.rate
    last = min(
        min(_last_step(board), int(active[-1])) + round(_LEAD_OUT_SECONDS * rate), board.steps
    )
    first = min(max(int(active[0]) - round(_LEAD_IN_SECONDS * rate), 0), last - 1)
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
