"""What participants see and are asked. Nothing here tells a scene's name or a model's answer."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from propter._io.tables.reading import TableSource, read_table
from propter._support import defaults
from propter._support.errors import InputError
from propter.language.english.asking import choices_about, rating_question
from propter.language.speaker import Speaker
from propter.language.spellings import Words
from propter.physics.storyboard import storyboard
from propter.physics.trimming import trimmed
from propter.physics.world import SceneWorld
from propter.studies.fitting.fixed import spoken_words
from propter.studies.responses.columns import KNOWN_COLUMNS, ROLES
from propter.studies.responses.data import Unit
from propter.studies.responses.matching import Names, code_of
from propter.views.stage import keyframes, sprite_data

Trial = dict[str, Any]


class Asked(NamedTuple):
    world: SceneWorld
    candidate: str


def clip_of(world: SceneWorld, lead: str) -> dict[str, Any]:
    """The `lead` and the target may swap their colours, unless either was given one."""
    board = trimmed(storyboard(world, None, 0, 0, 0))
    scene = board.scene
    pair = scene.bodies.keys() & {lead, world.target}
    is_free = len(pair) == 2 and not any(scene.bodies[name].colour for name in pair)
    return {
        "bounds": board.bounds,
        "steps": board.steps,
        "rate": scene.rate,
        "sprites": sprite_data(scene, world.target),
        "swappable": sorted(pair) if is_free else [],
        "paths": [[name, keyframes(path)] for name, path in board.actual.paths.items()],
    }


def _sentences(asked: Asked, speaker: Speaker) -> dict[str, str]:
    cause = asked.world.describe_candidate(asked.candidate)
    return choices_about(cause, asked.world.describe_outcome(), speaker.lexicon.words)


def choice_trial(asked: Asked, speaker: Speaker, question: str | None) -> Trial:
    code = code_of(asked.world.title)
    return {
        "clips": [code],
        "data": {"scene": code, "candidate": asked.candidate},
        "question": _question(asked, question or "Which sentence best describes the clip?"),
        "options": list(_sentences(asked, speaker).items()),
    }


def _question(asked: Asked, template: str) -> str:
    cause = asked.world.describe_candidate(asked.candidate)
    return rating_question(template, cause, asked.world.describe_outcome())


def rating_trial(asked: Asked, question: str | None) -> Trial:
    code = code_of(asked.world.title)
    return {
        "clips": [code],
        "data": {"scene": code, "candidate": asked.candidate},
        "question": _question(asked, question or "How responsible was {cause} for {outcome}?"),
        "ends": ["not at all", "very much"],
    }


def listener_trial(first: Asked, second: Asked, word: str, speaker: Speaker) -> Trial:
    codes = [code_of(each.world.title) for each in (first, second)]
    said = _sentences(first, speaker)[word]
    return {
        "clips": codes,
        "data": {
            "scene_a": codes[0],
            "scene_b": codes[1],
            "candidate": first.candidate,
            "word": word,
        },
        "question": (
            f"Someone saw one of these clips, and said: \u201c{said}\u201d Which did they see?"
        ),
        "ends": ["surely the left", "surely the right"],
    }


def chosen_pairs(
    asked: Sequence[Asked], speaker: Speaker, seed: int
) -> list[tuple[Asked, Asked, str]]:
    """Each scene meets two that the same sentences fit, with the word that parts them most."""
    units = [Unit(each.world.title, each.candidate) for each in asked]
    worlds = list({each.world.title: each.world for each in asked}.values())
    chances = spoken_words(worlds, units, speaker, defaults.SAMPLES, 0, None).chances
    alike: dict[tuple[str, ...], list[int]] = {}
    for place, each in enumerate(asked):
        alike.setdefault((each.candidate, *_sentences(each, speaker).values()), []).append(place)
    pairs = []
    for ring in alike.values():
        Random(seed).shuffle(ring)
        for first, second in list(zip(ring, [*ring[1:], ring[0]], strict=True))[
            : len(ring) - (len(ring) < 3)
        ]:
            word = speaker.words[int(np.abs(chances[first] - chances[second]).argmax())]
            pairs.append((asked[first], asked[second], word))
    if not pairs:
        raise InputError("No two scenes have the same outcome, so none can be paired. Add some.")
    return pairs


def given_pairs(
    source: TableSource, asked: Sequence[Asked], speaker: Speaker
) -> list[tuple[Asked, Asked, str]]:
    table = read_table(source, KNOWN_COLUMNS)
    by_title = {each.world.title: each for each in asked}
    scenes = Names("scene", by_title)
    words = Words(speaker.lexicon)
    columns = (table.column(table.require(ROLES[role])) for role in ("scene_a", "scene_b", "word"))
    pairs = []
    for row, (first, second, word) in enumerate(zip(*columns, strict=True)):
        try:
            pairs.append(
                (
                    by_title[scenes.require(first)],
                    by_title[scenes.require(second)],
                    words.require(word),
                )
            )
        except InputError as error:
            raise InputError(f"{table.place(row)}: {error}") from None
    if not pairs:
        raise InputError(f"{table.source}: lists no pair. Add some.")
    return pairs
