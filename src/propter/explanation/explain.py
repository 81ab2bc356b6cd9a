"""`explain`: the sentence that people would use for each candidate, and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from propter import defaults
from propter.counterfactuals.measure import CUT_SHORT, Aspects, measure
from propter.counterfactuals.sources import WorldSource, load_worlds
from propter.counterfactuals.world import World
from propter.explanation.reasons import reasons
from propter.explanation.voices import ready_speaker, settings_for
from propter.files import Location
from propter.language.sentences import Clause, as_sentence, fill
from propter.language.speaker import Speaker
from propter.results import ResultList, Row
from propter.workers import Workers


@dataclass(frozen=True)
class Cause:
    """`words` gives the probability that a person picks each word; `word` is the likeliest."""

    candidate: str
    sentence: str
    word: str
    words: dict[str, float]
    reasons: tuple[str, ...]
    aspects: Aspects


@dataclass(frozen=True)
class Explanation:
    """One world's candidates, most pertinent first. `sentence` is the answer to "why?"."""

    scene: str
    outcome: bool
    sentence: str
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    world: World = field(repr=False, compare=False)

    def __str__(self) -> str:
        lines = [] if self.causes and self.causes[0].sentence == self.sentence else [self.sentence]
        for cause in self.causes:
            likely = sorted(cause.words.items(), key=lambda item: -item[1])
            shares = (f"{word.replace('_', ' ')} {share:.0%}" for word, share in likely)
            lines += [cause.sentence, *(f"  {reason}" for reason in cause.reasons)]
            lines.append(f"  Word choice: {', '.join(shares)}.")
        return "\n".join([*lines, *self.notes])


class Explanations(ResultList[Explanation]):
    """As a table, one row for each scene and candidate."""

    def rows(self) -> list[Row]:
        return [
            {"scene": each.scene, "outcome": each.outcome, "candidate": cause.candidate}
            | {"rank": rank, "sentence": cause.sentence, "word": cause.word}
            | {f"p_{word}": share for word, share in cause.words.items()}
            | cause.aspects.values
            for each in self
            for rank, cause in enumerate(each.causes, 1)
        ]

    def document(self) -> Any:
        return [
            {
                "scene": each.scene,
                "outcome": each.outcome,
                "sentence": each.sentence,
                "causes": [
                    {
                        "candidate": cause.candidate,
                        "sentence": cause.sentence,
                        "word": cause.word,
                        "words": cause.words,
                        "reasons": cause.reasons,
                        "aspects": cause.aspects.values,
                    }
                    for cause in each.causes
                ],
                "notes": each.notes,
            }
            for each in self
        ]

    def __str__(self) -> str:
        if len(self) == 1:
            return str(self[0])
        return "\n\n".join(f"Scene {each.scene}\n{each}" for each in self)


def explain(
    scenes: WorldSource = defaults.EXAMPLE,
    *,
    speaker: Location | Speaker = defaults.SPEAKER,
    scene: str | Iterable[str] | None = None,
    samples: int = defaults.SAMPLES,
    seed: int = 0,
    workers: Workers = None,
) -> Explanations:
    """Say what made a difference, as a person would.

    >>> [cause.sentence for cause in explain("prevention")[0].causes]
    ['A prevented B from going through the exit.']
    """
    voice = ready_speaker(speaker)
    settings = settings_for(voice, samples, seed)
    worlds = load_worlds(scenes, scene)
    measured = zip(worlds, measure(worlds, settings, workers), strict=True)
    return Explanations(tuple(_explain(world, own, voice) for world, own in measured))


def _explain(world: World, candidates: Sequence[Aspects], speaker: Speaker) -> Explanation:
    effect = Clause(world.label(world.target), world.outcome_words)
    outcome, _ = world.settle()
    if not candidates:
        what = effect.form("VBD") if outcome else f"failed to {effect.predicate}"
        sentence = as_sentence(f"{effect.subject} {what}, with nothing else present")
        return Explanation(world.name, outcome, sentence, (), (), world)
    choices = speaker.reason(speaker.meanings(candidates)).speakers[-1].tolist()
    causes = []
    for aspects, shares in zip(candidates, choices, strict=True):
        words = dict(zip(speaker.words, shares, strict=True))
        word = max(words, key=words.__getitem__)
        entry = speaker.lexicon.words[word]
        template = (entry.says if outcome else entry.says_if_not) or f"{{cause}}: {word}"
        sentence = as_sentence(fill(template, world.label(aspects.candidate), effect))
        why = tuple(reasons(world, aspects, effect))
        causes.append(Cause(aspects.candidate, sentence, word, words, why, aspects))
    causes.sort(key=lambda cause: -_strength(cause.aspects))
    notes = () if candidates[0].alternatives_complete else (as_sentence(CUT_SHORT),)
    return Explanation(world.name, outcome, causes[0].sentence, tuple(causes), notes, world)


def _strength(aspects: Aspects) -> float:
    decisive = aspects.whether + aspects.sufficient - aspects.whether * aspects.sufficient
    return decisive * (4 + aspects.how + aspects.moving) + aspects.how
