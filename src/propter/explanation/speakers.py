"""Speakers ready to judge one world at a time."""

from collections.abc import Sequence

import numpy as np

from propter._io.files import Location
from propter.causation.sources import load_worlds
from propter.core.aspects import CORE
from propter.core.measuring import Settings, measure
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


def settings_for(speaker: Speaker, samples: int, seed: int, also: Sequence[str] = CORE) -> Settings:
    names = tuple(dict.fromkeys([*also, *speaker.lexicon.aspects]))
    return Settings(names, (speaker.noise,), samples, seed)


def ready_speaker(source: Location | Speaker) -> Speaker:
    """A speaker that was never fitted has no context, and takes the classic scenes as one."""
    speaker = load_speaker(source)
    if speaker.context or speaker.depth == 0:
        return speaker
    worlds = [load_worlds(name)[0] for name in _REFERENCE_SCENES]
    measured = measure(worlds, settings_for(speaker, samples=1000, seed=0))
    meanings = np.concatenate([speaker.meanings(candidates) for candidates in measured])
    return speaker.with_context(speaker.reason_within(meanings, speaker.optimality))
