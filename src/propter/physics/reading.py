"""From a file, a bundled name or Python objects to checked scenes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from propter._io.bundled import FOLDERS
from propter._io.documents.entries import entries_in, open_source, require_kind
from propter._io.documents.schema import validate
from propter._io.documents.tree import Document, KeyPath, field_name
from propter._io.files import Location
from propter._support.arguments import as_list, checked
from propter._support.errors import InputError, pick, suggest
from propter.physics import lab
from propter.physics.arenas import furnish
from propter.physics.checks import check_scene
from propter.physics.scene import GROUPS, Scene

SceneSource = Location | Scene | Mapping[str, Any] | Iterable[Any]


@checked
def load_scenes(source: SceneSource, scene: str | Iterable[str] | None = None) -> list[Scene]:
    """Read and check scenes, all of them or those named.

    Parameters
    ----------
    source
        A YAML file, a JSON trial list, the name of a bundled scene, or scenes in memory.
    scene
        Only the scenes of these names.

    Returns
    -------
    list of Scene

    Examples
    --------
    >>> [scene.target for scene in load_scenes("launch")]
    ['B']
    """
    return scenes_in(open_source(source, "scene", FOLDERS["scene"]), scene)


def removable(scenes: Sequence[Scene], names: str | Iterable[str]) -> list[tuple[str, ...]]:
    """For each scene, those of the names that it has. Each must be in some scene."""
    wanted = list(dict.fromkeys(as_list(names)))
    solids = [furnish(scene).solids if wanted else {} for scene in scenes]
    known = {name: None for own in solids for name in own}
    unknown = [name for name in wanted if name not in known]
    if unknown:
        raise InputError(
            *(f"`without=`: no scene has a solid part {n!r}. {suggest(n, known)}" for n in unknown)
        )
    return [tuple(name for name in wanted if name in own) for own in solids]


def scenes_in(document: Document, wanted: str | Iterable[str] | None = None) -> list[Scene]:
    require_kind(document, "scene")
    scenes: dict[str, Scene] = {}
    for position, (place, entry, default_name) in enumerate(entries_in(document, "scene")):
        scene = _read_scene(document, place, entry, position, default_name)
        if scene:
            if str(scene.name) in scenes:
                document.report(place, f"two scenes are named {scene.name!r}. Rename one.")
            scenes[str(scene.name)] = scene
    document.raise_problems()
    if wanted is None:
        return list(scenes.values())
    if any("/" in str(name) for name in as_list(wanted)):  # one target of a scene
        for name, scene in list(scenes.items()):
            for target in scene.targets:
                scenes.setdefault(f"{name}/{target}", scene.model_copy(update={"target": target}))
    return pick(scenes, wanted, "scene")


def _read_scene(
    document: Document, place: KeyPath, entry: Any, position: int, default_name: str
) -> Scene | None:
    if lab.is_trial(entry):
        heading = f"trial {lab.trial_name(entry, position)}: "
    else:
        own = entry.get("name") if isinstance(entry, Mapping) else getattr(entry, "name", None)
        heading = f"scene {own or default_name}: " if place else ""
    faults: list[KeyPath] = []

    def report(steps: KeyPath, message: str) -> None:
        faults.append(steps)
        document.report((*place, *steps), heading + message)

    if lab.is_trial(entry):
        entry = lab.from_trial(entry, position, report)
    faults.clear()
    scene = validate(Scene, entry, report)
    unreadable = {str(steps[1]) for steps in faults if len(steps) > 1 and steps[0] in GROUPS}
    sound = scene or _sound_part(entry, faults)
    for steps, message in check_scene(sound, unreadable) if sound else ():
        report(steps, message)
    if scene and scene.name is None:
        return scene.model_copy(update={"name": default_name})
    return scene


def _sound_part(entry: Any, faults: list[KeyPath]) -> Scene | None:
    """The scene without its faulty parts, so that the rest can be checked in the same pass."""
    if not isinstance(entry, Mapping):
        return None
    keys = {field_name(str(key)): value for key, value in entry.items()}
    keys |= {key: dict(keys[key]) for key in GROUPS if isinstance(keys.get(key), Mapping)}
    for steps in filter(None, faults):
        key = str(steps[0])
        if key in GROUPS and len(steps) > 1 and isinstance(keys.get(key), Mapping):
            keys[key].pop(steps[1], None)
        elif key in (*GROUPS, "arena", "exit") or suggest(key, GROUPS).startswith("Did you"):
            return None  # what is left would be another scene, with problems of its own
        else:
            keys.pop(key, None)
    return validate(Scene, keys, lambda steps, message: None)
