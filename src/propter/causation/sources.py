"""From whatever the user has to worlds, or to one causal model. Only scenes load the engine."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from propter._io.bundled import FOLDERS
from propter._io.documents.entries import entries_in, kind_of, require_kind
from propter._io.documents.tree import Document
from propter._io.files import Location
from propter._support import progress
from propter._support.arguments import Pairs
from propter._support.errors import InputError, pick, quoted
from propter.causation.model_world import ModelWorld
from propter.causation.numeric.world import NumericWorld
from propter.causation.removals import removal_model
from propter.core import alternatives
from propter.core.checking import CheckedWorld
from propter.core.world import World
from propter.models.numeric.interface import NumericModel
from propter.models.reading import LoadedModel, models_in, only_one, open_models

WorldSource = Location | BaseModel | LoadedModel | World | Mapping[str, Any] | Iterable[Any]
"""A file, a bundled name, or scenes, models or worlds in memory."""
SceneNames = str | Iterable[str] | None


def _scene_worlds(document: Document, scene: SceneNames) -> list[World]:
    from propter.physics.reading import scenes_in
    from propter.physics.world import worlds_of

    scenes = scenes_in(document, scene)
    worlds: list[World] = []
    with progress.task("Simulating scenes", len(scenes)) as task:
        for each in scenes:
            worlds += worlds_of(each)
            task.done += 1
    return worlds


def _own_worlds(entries: list[Any], scene: SceneNames) -> list[World]:
    for entry in entries:
        if not isinstance(entry, World):
            raise InputError(f"{quoted(entry)} is in a list of worlds, and is none. Remove it.")
    if scene is not None:
        entries = pick({str(world.name): world for world in entries}, scene, "world")
    return [CheckedWorld(world) if world.needs_checking else world for world in entries]


def open_worlds(source: Any) -> Document:
    if isinstance(source, type) and issubclass(source, World):
        raise InputError(f"{source.__name__} is a class. Pass an instance: {source.__name__}().")
    source = [source] if isinstance(source, World) else source
    document = open_models(source, "scene or model", FOLDERS["model"], FOLDERS["scene"])
    require_kind(document, "scene", "model")
    return document


def _entries(document: Document) -> list[Any]:
    listed = (entries_in(Document("", document.content), kind) for kind in ("model", "scene"))
    return [entry for own in listed for _, entry, _ in own]


def holds_models(document: Document) -> bool:
    return any(
        isinstance(own, LoadedModel) or kind_of(own) == "model" for own in _entries(document)
    )


def _load(source: Any, scene: SceneNames, effect: str | None, evidence: Pairs) -> list[Any]:
    """Worlds, or else causal models."""
    document = open_worlds(source)
    if holds_models(document):
        return list(models_in(document, effect, evidence, scene).values())
    if effect is not None or evidence:
        raise InputError("`effect=` and `evidence=` are for causal models. A scene has its target.")
    if any(isinstance(entry, World) for entry in _entries(document)):
        return _own_worlds(document.content, scene)
    return _scene_worlds(document, scene)


def load_worlds(
    source: WorldSource,
    scene: SceneNames = None,
    effect: str | None = None,
    evidence: Pairs = (),
    seed: int = 0,
    asked: str | None = None,
) -> list[World]:
    found = _load(source, scene, effect, evidence)
    return [_as_world(each, seed, asked) for each in found]


def _as_world(loaded: World | LoadedModel, seed: int, asked: str | None) -> World:
    if isinstance(loaded, NumericModel):
        return NumericWorld(loaded, seed)
    return loaded if isinstance(loaded, World) else ModelWorld(loaded, seed, asked)


def load_causal(
    source: WorldSource, scene: str | None, effect: str | None, evidence: Pairs
) -> LoadedModel:
    """One model. For any other world, the model that its removals define."""
    loaded = _load(source, scene, effect, evidence)
    if len(loaded) > 1 and len({getattr(each, "family", each) for each in loaded}) == 1:
        raise InputError(
            f"Scene {loaded[0].name} has {len(loaded)} targets. "
            f"Pick one, as in `scene={loaded[0].title}`."
        )
    found = only_one(loaded)
    model: LoadedModel | None = (
        removal_model(found, alternatives.MOST_RUNS) if isinstance(found, World) else found
    )
    if model is None:
        raise InputError(
            f"In {found.name}, too many candidates interact to try every removal. "
            "Use `explain` or `aspects`, or keep it to 12 candidates."
        )
    return model
