"""Everything that a picture of a scene shows, computed once from the engine's runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from propter.core.aspects import stream_seed
from propter.core.world import Draws
from propter.physics.arenas import preset
from propter.physics.clips import Path, clip_steps, paths_of
from propter.physics.engine import sample_paths
from propter.physics.layout import fixed_bounds
from propter.physics.scene import Scene
from propter.physics.shapes import Bounds, around, bounds
from propter.physics.stories import Story
from propter.physics.world import SceneWorld

_MARGIN = 40
_BOUNDLESS = 1e4  # a part that is wider or taller, such as a floor, is not shown whole


@dataclass(frozen=True)
class Take:
    """One run without noise. `fan` is sample x frame x (x, y): the target's noisy paths."""

    story: Story
    without: str | None
    paths: dict[str, Path]
    fan: NDArray[np.float64]


@dataclass(frozen=True)
class Storyboard:
    """`scene` has its arena written out."""

    scene: Scene
    target: str
    bounds: Bounds
    steps: int
    actual: Take
    counterfactual: Take | None


def story_without(world: SceneWorld, without: str | None) -> Story:
    run = world.runs.whole(frozenset([without] if without else []))
    return Story.of(run, world.target, world.actual)


def take(
    world: SceneWorld, without: str | None, steps: int, noise: float, fan: int, seed: int
) -> Take:
    removed = frozenset([without] if without else [])
    story = story_without(world, without)
    paths = paths_of(world.layout, world.runs.plain(removed), steps)
    spread = np.empty((0, steps + 1, 2))
    if fan:
        variation = world.runs.variation(removed, {}, Draws(range(fan), stream_seed(seed), noise))
        if variation.is_random:
            stances = sample_paths(world.layout, variation, fan, steps)
            own = stances[:, :, world.layout.index[world.target]]
            spread = np.stack([own["x"], own["y"]], axis=-1)
    return Take(story, without, paths, spread)


def bounds_of(world: SceneWorld) -> Bounds:
    """The arena's view, widened to hold the scene's own parts. Billiards may enter from beyond."""
    view = preset(world.scene.arena).get("view")
    scene = world.scene if view else world.layout.scene
    own = [box for box in fixed_bounds(scene) if max(box[2] - box[0], box[3] - box[1]) < _BOUNDLESS]
    if not view or any(scene.gravity):
        own += map(bounds, scene.bodies.values())
    if not view or world.scene.arena == "table":
        own = [
            (left - _MARGIN, low - _MARGIN, right + _MARGIN, top + _MARGIN)
            for left, low, right, top in own
        ]
    left, bottom, right, top = around([view, *own] if view else own)
    return float(left), float(bottom), float(right), float(top)


def storyboard(
    world: SceneWorld, without: str | None, noise: float | None, fan: int, seed: int
) -> Storyboard:
    noise = world.usual_noise if noise is None else noise
    without = without if without in world.layout.scene.solids and without != world.target else None
    steps = max(clip_steps(story_without(world, name)) for name in {None, without})
    actual = take(world, None, steps, 0, 0, seed)
    other = take(world, without, steps, noise, fan, seed) if without else None
    return Storyboard(world.layout.scene, world.target, bounds_of(world), steps, actual, other)
