"""From whatever the user has to worlds, or to one causal model. Only scenes load the engine."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from propter._io.bundled import FOLDERS
from propter._io.documents.entries import entries_in, open_source
from propter._io.documents.tree import Document
from propter._support import progress
from propter._support.errors import InputError, choose
from propter._support.pairs import Pairs, as_list
from propter.core.world import World
from propter.models.reading import (
    Loaded,
    is_loaded,
    is_model,
    load_models,
    models_in,
    network_format,
    one_of,
)

if TYPE_CHECKING:
    from propter.models.reading import ModelSource
    from propter.physics.reading import SceneSource
    from propter.physics.world import SceneWorld

WorldSource: TypeAlias = "SceneSource | ModelSource | World | Iterable[World]"
SceneNames: TypeAlias = str | Iterable[str] | None


def is_scene(world: World) -> "TypeGuard[SceneWorld]":
    return hasattr(world, "layout")


def _scene_worlds(document: Document, scene: SceneNames) -> list[World]:
    from propter.physics.reading import scenes_in
    from propter.physics.world import SceneWorld

    scenes = scenes_in(document, scene)
    worlds = list[World]()
    with progress.task("Simulating scenes", len(scenes)) as task:
        for each in scenes:
            worlds.append(SceneWorld(each))
            task.done += 1
    return worlds


def _load(source: Any, scene: SceneNames, effect: str | None, evidence: Pairs) -> list[Any]:
    """Worlds, or else models."""
    found: list[Any]
    if is_loaded(source) or (
        isinstance(source, str | os.PathLike) and network_format(Path(source))
    ):
        found = load_models(source, effect, evidence)
    else:
        source = [source] if isinstance(source, World) else source
        document = open_source(source, "example", FOLDERS["model"], FOLDERS["scene"])
        listed = (entries_in(Document("", document.content), kind) for kind in ("model", "scene"))
        entries = [entry for own in listed for _, entry, _ in own]
        if any(map(is_model, entries)):
            found = models_in(document, effect, evidence)
        elif effect or evidence:
            raise InputError(
                "--effect and --evidence are for causal models. A scene has its target."
            )
        elif entries and all(isinstance(entry, World) for entry in entries):
            found = document.content
        else:
            return _scene_worlds(document, scene)
    by_name = {each.name: each for each in found}
    return [by_name[choose("entry", str(n), by_name)] for n in as_list(scene)] if scene else found


def load_worlds(
    source: WorldSource, scene: SceneNames = None, effect: str | None = None, evidence: Pairs = ()
) -> list[World]:
    """From a file of scenes or models, a network, a bundled name, or objects in memory."""
    found = _load(source, scene, effect, evidence)
    if isinstance(found[0], World):
        return found
    from propter.causation.lookup import as_structure
    from propter.causation.model_world import ModelWorld

    return [ModelWorld(as_structure(model)) for model in found]


def load_causal(
    source: WorldSource, scene: str | None, effect: str | None, evidence: Pairs
) -> Loaded:
    """One model. For any other world, the model that its removals define."""
    found = one_of({each.name: each for each in _load(source, scene, effect, evidence)}, None)
    model: Loaded | None = found.causal_structure() if isinstance(found, World) else found
    if model is None:
        raise InputError(
            f"In {found.name}, too many candidates interact to try every removal. "
            "Use `explain` or `aspects`, or keep it to 12 candidates."
        )
    return model
