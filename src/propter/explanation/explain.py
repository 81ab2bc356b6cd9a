"""`explain`: the cause worth mentioning, the sentence that people would use, and why."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from propter._io.files import Location
from propter._support import defaults, progress
from propter._support.arguments import Pairs, checked
from propter._support.errors import InputError
from propter._support.workers import Workers
from propter.causation.numeric.world import NumericWorld
from propter.causation.sources import WorldSource, load_worlds
from propter.causation.variable_world import VariableWorld
from propter.core.answers import Answer
from propter.core.aspects import CORE
from propter.core.measuring import Aspects, measure, require_candidates
from propter.core.world import World
from propter.explanation.from_models import model_answer
from propter.explanation.from_simulations import simulated_answer
from propter.explanation.results import Explanation, Explanations
from propter.explanation.speakers import ready_speaker, settings_for, speaker_for
from propter.explanation.suppositions import with_preemptor
from propter.explanation.word_choice import Vocabulary
from propter.language.speaker import Speaker

_DEFAULT_SEED = 0

Judged = tuple[Answer, Sequence[Aspects]]


@checked
def explain(
    scenes: WorldSource = defaults.EXAMPLE,
    *,
    speaker: Location | Speaker = defaults.SPEAKER,
    candidate: str | None = None,
    all_candidates: bool = False,
    effect: str | None = None,
    why: str | None = None,
    evidence: Pairs = (),
    scene: str | Iterable[str] | None = None,
    samples: int | None = None,
    seed: int = 0,
    workers: Workers = None,
) -> Explanations:
    """Say what made a difference, as a person would.

    Parameters
    ----------
    scenes
        Scenes, causal models, a network or any `World`: a file, a bundled name or objects.
    speaker
        Who chooses the words: a bundled name, a speaker or lexicon file, or a `Speaker`.
    candidate
        Say why this one is, or is not, the answer.
    all_candidates
        Print every candidate with all its reasons. The result holds them either way.
    effect, evidence
        For a causal model, as for `load_model`.
    why
        Explain this variable in the effect's place: why that, in turn. In a network, the effect
        stays among the evidence, and an unobserved variable is supposed as the explanation has it.
    scene
        Only the scenes or models of these names.
    samples, seed
        The noisy simulations of each counterfactual, and their seed. By default there are 1,000,
        or fewer in a large scene.
    workers
        A number of cores, a Dask scheduler's address or an executor. It never changes a result.

    Returns
    -------
    Explanations
        One `Explanation` for each world, and for each target of a scene.

    Examples
    --------
    >>> explain("prevention")[0].sentence
    'A prevented B from going through the exit.'
    >>> explain("oxygen")[0].sentence
    'A camper dropped a match, which caused the forest to burn.'
    """
    voice = ready_speaker(speaker)
    worlds = load_worlds(scenes, scene, effect, evidence, seed, candidate)
    worlds = worlds if why is None else [_about(world, why) for world in worlds]
    require_candidates(worlds, [] if candidate is None else [candidate])
    vocabulary = Vocabulary(speaker_for(worlds, voice))
    explanations = []
    judged = _steady_answers(worlds, vocabulary, samples, seed, workers)
    for world, (answer, aspects) in zip(worlds, judged, strict=True):
        named = candidate if candidate in answer.by_name else None
        if named:
            answer = with_preemptor(world, answer, named)
        words = vocabulary.speaker.lexicon.words
        further = partial(_explain_next, world, voice, all_candidates, seed)
        explanations.append(
            Explanation.of(world, answer, aspects, words, named, all_candidates, further)
        )
    source = Path(scenes).name if isinstance(scenes, str | os.PathLike) else None
    return Explanations(tuple(explanations), seed, vocabulary.speaker, samples, source)


def _about(world: World, name: str) -> VariableWorld:
    if not isinstance(world, VariableWorld):
        raise InputError("`why=` is for causal models. In a scene, name another `target`.")
    (index,) = world.model.indices_of("`why=`", [name])
    if not world.model.parents[index]:
        raise InputError(f"`why=`: {name} is a root, so the model does not say why it was so.")
    return world.about(name)


def _explain_next(world: World, voice: Speaker, in_full: bool, seed: int, name: str) -> Explanation:
    return explain(_about(world, name), speaker=voice, all_candidates=in_full, seed=seed)[0]


def answers(
    worlds: Sequence[World],
    vocabulary: Vocabulary,
    samples: int | None,
    seed: int,
    workers: Workers,
) -> list[Judged]:
    also = [*CORE, "direct", "struck", "unsettled", *vocabulary.speaker.lexicon.wording_aspects]
    measured = measure(worlds, settings_for(vocabulary.speaker, samples, seed, also), workers)
    judged: list[Judged] = []
    with progress.task("Choosing causes and words", len(worlds)) as task:
        for world, aspects in zip(worlds, measured, strict=True):
            if isinstance(world, VariableWorld):
                judged.append((model_answer(world, aspects, vocabulary), aspects))
            else:
                judged.append((simulated_answer(world, aspects, vocabulary, seed), aspects))
            task.done += 1
    return judged


def _steady_answers(
    worlds: Sequence[World],
    vocabulary: Vocabulary,
    samples: int | None,
    seed: int,
    workers: Workers,
) -> list[Judged]:
    """A near tie must not turn on the seed. Where one does, the default seed settles it."""
    judged = answers(worlds, vocabulary, samples, seed, workers)
    if seed == _DEFAULT_SEED:
        return judged
    varying = [
        place
        for place, (_, measured) in enumerate(judged)
        if isinstance(worlds[place], NumericWorld)
        or any(any(each.errors.values()) for each in measured)
    ]
    if varying:
        again = answers(
            [_reseeded(worlds[i]) for i in varying], vocabulary, samples, _DEFAULT_SEED, workers
        )
        for place, settled in zip(varying, again, strict=True):
            if _decisions(settled[0]) != _decisions(judged[place][0]):
                judged[place] = settled
    return judged


def _reseeded(world: World) -> World:
    return NumericWorld(world.model, _DEFAULT_SEED) if isinstance(world, NumericWorld) else world


def _decisions(answer: Answer) -> list[tuple[str, str | None, str]]:
    return [(each.candidate.name, each.word, each.role) for each in answer.judgements]
