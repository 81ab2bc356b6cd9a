"""`explain`: the cause worth mentioning, the sentence that people would use, and why."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from propter._io.files import Location
from propter._support import defaults, progress
from propter._support.pairs import Pairs
from propter._support.workers import Workers
from propter.causation.pertinence.scoring import Scorer
from propter.causation.sources import WorldSource, load_worlds
from propter.core.aspects import CORE
from propter.core.measuring import (
    CUT_SHORT,
    Aspects,
    Settings,
    measure,
    require_candidates,
)
from propter.core.world import World
from propter.explanation.reasons import each_enough, reasons, why_not
from propter.explanation.results import Cause, Explanation, Explanations
from propter.explanation.speakers import ready_speaker, settings_for
from propter.language.english.templates import as_sentence, fill
from propter.language.speaker import Speaker


def explain(
    scenes: WorldSource = defaults.EXAMPLE,
    *,
    speaker: Location | Speaker = defaults.SPEAKER,
    candidate: str | None = None,
    effect: str | None = None,
    evidence: Pairs = (),
    scene: str | Iterable[str] | None = None,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
) -> Explanations:
    """Say what made a difference in scenes, causal models or any `World`, as a person would.

    Name a `candidate` to hear why it is, or is not, the answer.

    >>> explain("prevention")[0].sentence
    'A prevented B from going through the exit.'
    """
    voice = ready_speaker(speaker)
    settings = settings_for(voice, samples, seed, also=[*CORE, "direct"])
    worlds = load_worlds(scenes, scene, effect, evidence)
    explanations = []
    require_candidates(worlds, [candidate] if candidate else [])
    measured = measure(worlds, settings, workers)
    idle = _word_for_no_part(voice, settings)
    with progress.task("Choosing causes and words", len(worlds)) as task:
        for world, own in zip(worlds, measured, strict=True):
            explanations.append(_explain(world, own, voice, idle, candidate, seed))
            task.done += 1
    return Explanations(tuple(explanations), seed)


def _word_for_no_part(speaker: Speaker, settings: Settings) -> str:
    """A lexicon does not say which word is its "made no difference", so the speaker is asked."""
    nothing = Aspects("", 0, "", True, dict.fromkeys(settings.names, 0.0), {}, (), True)
    return speaker.words[int(speaker.reason(speaker.meanings([nothing])).speakers[-1].argmax())]


def _cause(
    world: World, aspects: Aspects, speaker: Speaker, idle: str, shares: Sequence[float]
) -> Cause:
    words = dict(zip(speaker.words, shares, strict=True))
    word = max(words, key=words.__getitem__)
    mention = world.mention(aspects.candidate)
    entry = speaker.lexicon.words[word]
    template = entry.says if aspects.outcome else entry.says_if_not
    if aspects.outcome and aspects.values["direct"] and mention.agent and world.effect.causative:
        template = entry.says_directly or template
    sentence = as_sentence(
        fill(template, mention, world.effect) if template else f"{mention.phrase}: {word}"
    )
    matters = (aspects.is_decisive or aspects.how >= 0.5) and (
        word != idle or aspects.whether > 0.9
    )
    why = tuple(reasons(world, aspects))
    return Cause(aspects.candidate, sentence, word, words, why, aspects, matters)


def _in_order(world: World, causes: list[Cause], seed: int) -> list[Cause]:
    """What decided the outcome, then what shaped it, then the rest. Pertinence orders each.

    Among the first, what only stood aside or cleared the way comes last, unless it was unusual.
    """
    unusual = set[str]()

    def tier(cause: Cause) -> int:
        stands_out = cause.aspects.how >= 0.5 or cause.candidate in unusual
        return cause.matters * (1 + cause.aspects.is_decisive * (1 + stands_out))

    mentioned = [cause.candidate for cause in causes if cause.matters]
    if len(mentioned) > 1 and (structure := world.causal_structure()):
        nodes = (structure.nodes[structure.index[name]] for name in mentioned)
        unusual.update(node.name for node in nodes if node.prior[node.actual] < max(node.prior))
        scorer = Scorer(structure, [structure.index[name] for name in mentioned], seed=seed)
        scores = dict(zip(mentioned, scorer.scores("default")[0].tolist(), strict=True))
        causes = [replace(cause, pertinence=scores.get(cause.candidate)) for cause in causes]

    def order(cause: Cause) -> tuple[float, ...]:
        score = cause.pertinence or 0.0
        own = cause.aspects
        strength = own.decisiveness * (4 + own.how + own.moving) + own.how
        return -tier(cause), 0 if math.isnan(score) else -round(score, 9), -round(strength, 1)

    return sorted(causes, key=order)


def _explain(
    world: World,
    candidates: Sequence[Aspects],
    speaker: Speaker,
    idle: str,
    named: str | None,
    seed: int,
) -> Explanation:
    choices = (
        speaker.reason(speaker.meanings(candidates)).speakers[-1].tolist() if candidates else []
    )
    causes = [
        _cause(world, each, speaker, idle, shares)
        for each, shares in zip(candidates, choices, strict=True)
    ]
    causes = _in_order(world, causes, seed)
    outcome = candidates[0].outcome if candidates else world.settle()[0]
    has_answer = causes and causes[0].matters
    sentence = causes[0].sentence if has_answer else as_sentence(world.effect.statement(outcome))
    notes = list(each_enough(world, causes))
    if candidates and not candidates[0].alternatives_complete:
        notes.append(as_sentence(CUT_SHORT))
    named = named if named in world.candidates else None
    standing = why_not(world, causes, named) if named else None
    return Explanation(
        world.name, outcome, sentence, tuple(causes), tuple(notes), named, standing, world
    )
