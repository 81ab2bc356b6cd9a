"""Speakers ready to judge one world at a time."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from propter._io.bundled import FOLDERS
from propter._io.files import Location, bundled_or_path
from propter.causation.sources import load_worlds
from propter.causation.variable_world import VariableWorld
from propter.core.aspects import CORE
from propter.core.measuring import Settings, measure
from propter.core.world import World
from propter.language.speaker import Speaker, load_speaker

_REFERENCE_SCENES = (
    "bystander",
    "button",
    "chain",
    "clearing",
    "double-prevention",
    "launch",
    "near-miss",
    "overdetermination",
    "preemption",
    "prevention",
)


def settings_for(
    speaker: Speaker, samples: int | None, seed: int, also: Sequence[str] = CORE
) -> Settings:
    names = tuple(dict.fromkeys([*also, *speaker.lexicon.aspects]))
    return Settings(names, (speaker.noise,), samples, seed)


def speaker_for(worlds: Sequence[World], speaker: Speaker) -> Speaker:
    """The speaker, or the one who speaks in its place about causal models."""
    if speaker.for_models and all(isinstance(world, VariableWorld) for world in worlds):
        return ready_speaker(FOLDERS["speaker"] / f"{speaker.for_models}.yaml")
    return speaker


def ready_speaker(source: Location | Speaker) -> Speaker:
    """A speaker that was never fitted has no context, and takes the classic scenes as one."""
    if not isinstance(source, Speaker):
        path = bundled_or_path(source, [FOLDERS["speaker"]], "speaker")
        if path.parent == FOLDERS["speaker"]:
            return _bundled(path)
    return _with_a_context(load_speaker(source))


@cache
def _bundled(path: Path) -> Speaker:
    return _with_a_context(load_speaker(path))


def _with_a_context(speaker: Speaker) -> Speaker:
    if speaker.context or speaker.depth == 0:
        return speaker
    worlds = [load_worlds(name)[0] for name in _REFERENCE_SCENES]
    measured = measure(worlds, settings_for(speaker, samples=1000, seed=0))
    meanings = np.concatenate([speaker.meanings(candidates) for candidates in measured])
    return speaker.with_context(speaker.reason_within(meanings, speaker.optimality))
