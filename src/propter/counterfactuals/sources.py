"""From whatever the user has to worlds."""

from collections.abc import Iterable

from propter import progress
from propter.counterfactuals.world import World
from propter.physics.reading import SceneSource

WorldSource = SceneSource | World | Iterable[World]


def load_worlds(source: WorldSource, scene: str | Iterable[str] | None = None) -> list[World]:
    from propter.counterfactuals.scenes import SceneWorld
    from propter.physics.reading import load_scenes

    if isinstance(source, World):
        return [source]
    if isinstance(source, list | tuple) and source and isinstance(source[0], World):
        return list(source)
    scenes = load_scenes(source, scene)  # type: ignore[arg-type]
    worlds: list[World] = []
    with progress.task("Simulating scenes", len(scenes)) as task:
        for each in scenes:
            worlds.append(SceneWorld(each))
            task.done += 1
    return worlds
