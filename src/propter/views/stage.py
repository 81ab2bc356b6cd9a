"""A scene as the data from which `stage.js` draws it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propter.physics.clips import jumps_in
from propter.physics.scene import Scene
from propter.views.style import sprites, text_size

_BEND = 0.02  # px a step: a smaller change of velocity needs no keyframe of its own
_MOST_KEYFRAME_GAP = 10


def keyframes(path: NDArray[np.float64]) -> list[list[float]]:
    """Rows of (frame, x, y, degrees), between which straight lines stay within half a px.

    A row with a fifth number follows a jump.
    """
    jumps = set(jumps_in(path).tolist())
    path = np.column_stack([path[:, :2], np.degrees(np.unwrap(path[:, 2]))])
    bends = np.abs(np.diff(path, 2, axis=0)).max(axis=1)
    is_due = np.arange(1, len(path) - 1) % _MOST_KEYFRAME_GAP == 0
    frames = [0, *(np.flatnonzero((bends > _BEND) | (is_due & (bends > 1e-6))) + 1), len(path) - 1]
    rows = zip(map(int, frames), path[frames].round(1).tolist(), strict=True)
    return [[frame, *pose, 1] if frame in jumps else [frame, *pose] for frame, pose in rows]


def sprite_data(scene: Scene, target: str) -> list[dict[str, Any]]:
    return [
        each._asdict()
        | {"size": text_size(each), "angle": math.degrees(math.atan2(each.sin, each.cos))}
        for each in sprites(scene, target)
    ]
