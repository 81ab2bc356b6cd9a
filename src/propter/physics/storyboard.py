"""Everything that a picture of a scene shows, computed once from the engine's runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from propter.core.aspects import stream_seed
from propter.core.world import Draws
from propter.physics.arenas import SCREEN
from propter.physics.engine import Story, run_once, sample_paths
from propter.physics.layout import parts_of, pose
from propter.physics.scene import Ball, Scene
from propter.physics.world import SceneWorld

Path = NDArray[np.float64]
"""Frame x (x, y, angle in radians)."""
_MARGIN = 40


@dataclass(frozen=True)
class Take(Story):
    """One run without noise. `fan` is sample x frame x (x, y): the target's noisy paths."""

    without: str | None
    paths: dict[str, Path]
    fan: NDArray[np.float64]


@dataclass(frozen=True)
class Storyboard:
    """`scene` has its arena written out. `bounds` is left, bottom, right and top."""

    scene: Scene
    bounds: tuple[float, float, float, float]
    actual: Take
    counterfactual: Take | None


def take(world: SceneWorld, without: str | None, noise: float, fan: int, seed: int) -> Take:
    layout = world.layout
    removed = [without] if without else []
    run = run_once(layout, removed, with_paths=True)
    paths = {name: run.paths[:, i] for i, name in enumerate(layout.moving) if name != without}
    draws = Draws(range(fan), stream_seed(seed), noise)
    variation = world.remove(*removed).variation(draws)
    spread = np.empty((0, len(run.paths), 2))
    if fan and variation.is_random:
        spread = sample_paths(layout, variation, fan)[:, :, layout.names.index(world.target), :2]
    return Take(run.exit_step, run.events, without, paths, spread.copy())


def bounds_of(world: SceneWorld) -> tuple[float, float, float, float]:
    """The screen or, in an arena of the user's own, whatever holds every part at the start."""
    scene = world.layout.scene
    own = world.scene.arena == "empty"
    corners = [] if own else [(0.0, 0.0), SCREEN]
    for name, part in parts_of(scene if own else world.scene).items():
        x, y, cos, sin = pose(part)
        width, height = (2 * part.radius,) * 2 if isinstance(part, Ball) else part.size
        dx = (abs(cos) * width + abs(sin) * height) / 2
        dy = (abs(sin) * width + abs(cos) * height) / 2
        if own or name not in scene.bodies:
            corners += [(x - dx, y - dy), (x + dx, y + dy)]
    corners += [each.to for each in scene.teleports.values()]
    if scene.exit and (own or world.scene.exit) and not scene.exit.anywhere:
        (x, y) = scene.exit.position
        half = scene.exit.width / 2
        dx, dy = (0, half) if scene.exit.facing in ("left", "right") else (half, 0)
        corners += [(x - dx, y - dy), (x + dx, y + dy)]
    low = np.min(corners, axis=0) - _MARGIN * own
    high = np.max(corners, axis=0) + _MARGIN * own
    return float(low[0]), float(low[1]), float(high[0]), float(high[1])


def storyboard(
    world: SceneWorld, without: str | None, noise: float, fan: int, seed: int
) -> Storyboard:
    other = take(world, without, noise, fan, seed) if without in world.candidates else None
    return Storyboard(world.layout.scene, bounds_of(world), take(world, None, 0, 0, seed), other)
