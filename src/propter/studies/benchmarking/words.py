"""How often a speaker's top word, and the agent that it names, are people's."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from propter._support.arrays import Array
from propter.causation.model_world import ModelWorld
from propter.core.answers import Answer, Judgement
from propter.explanation.explain import answers
from propter.explanation.word_choice import Vocabulary
from propter.language.speaker import Speaker
from propter.studies.benchmarking.predictions import Setting
from propter.studies.benchmarking.sets import AGENT_COLUMNS, Judgments

FITTED_SPEAKER = "stories"
_GRID = {
    "theta": (0.45, 0.55, 0.65, 0.75, 0.85),
    "omega": (0.2, 0.4, 0.6),
    "optimality": (2, 3, 4, 6),
}
_KEYS = ("caused", "enabled", "affected", "no_difference")


class Agreement(NamedTuple):
    """Out of `items`. The arrays are by setting: the agreements, and the mean squared error."""

    items: int
    agreed: int
    by_setting: Array
    errors: Array


def speaker_settings(speaker: Speaker) -> list[Setting]:
    if speaker.name != FITTED_SPEAKER or speaker.lexicon.parameters.keys() != {"theta", "omega"}:
        return []
    return [dict(zip(_GRID, own, strict=True)) for own in itertools.product(*_GRID.values())]


def has_words(judgments: Judgments) -> bool:
    """A verdict, the share who said yes to "did it cause it?", is a word too."""
    return judgments.kind in ("words", "verdict")


def score_speakers(judgments: Judgments, speakers: Sequence[Speaker]) -> list[Agreement]:
    worlds = [ModelWorld(model) for model in judgments.models.values()]
    agreements = []
    for speaker in speakers:
        judged = answers(worlds, Vocabulary(speaker), samples=1, seed=0, workers=1)
        by_name = {world.name: answer for world, (answer, _) in zip(worlds, judged, strict=True)}
        if judgments.people.keys() <= set(AGENT_COLUMNS):
            agreements.append(_agents(judgments, by_name))
        else:
            agreements.append(_words(judgments, by_name, speaker))
    return agreements


class _Case(NamedTuple):
    """One item in one of its worlds. There is no judgement of what is no candidate there."""

    row: int
    weight: float
    happened: bool
    judgement: Judgement | None


def _words(judgments: Judgments, by_name: dict[str, Answer], speaker: Speaker) -> Agreement:
    cases = [
        _Case(
            row, weight, by_name[name].outcome.happened, by_name[name].by_name.get(item.candidate)
        )
        for row, item in enumerate(judgments.items)
        for name, weight in item.worlds.items()
    ]
    said = [case.judgement.words if case.judgement else {"no_difference": 1.0} for case in cases]
    results = [_compared(judgments, _shares(judgments, cases, said))]
    causes = {place: own for place, (*_, own) in enumerate(cases) if own and own.matters}
    findings = [judgement.findings for judgement in causes.values()]
    for setting in speaker_settings(speaker):
        parameters = {name: setting[name] for name in speaker.lexicon.parameters}
        update = {"optimality": setting["optimality"], "parameters": parameters}
        vocabulary = Vocabulary(speaker.model_copy(update=update))
        choices = vocabulary.choices_for(findings)
        for (place, own), chances in zip(causes.items(), choices, strict=True):
            true = vocabulary.among_the_true(chances, own.role, own.findings)
            said[place] = vocabulary.pick(true.tolist())[1]
        results.append(_compared(judgments, _shares(judgments, cases, said)))
    agreed, errors = np.array(results).T
    return Agreement(len(judgments.items), int(agreed[0]), agreed[1:], errors[1:])


def _shares(
    judgments: Judgments, cases: Sequence[_Case], said: Sequence[Mapping[str, float]]
) -> dict[str, Array]:
    """By word, its chance for each item over its worlds. In a miss, any cause *prevented*."""
    shares = {word: np.zeros(len(judgments.items)) for word in (*_KEYS, "prevented")}
    for case, words in zip(cases, said, strict=True):
        prevents = "prevented" in judgments.people and not case.happened
        for word, chance in words.items():
            key = "prevented" if prevents and word != "no_difference" else word
            if key in shares and chance > 0:
                shares[key][case.row] += case.weight * chance
    return shares


def _compared(judgments: Judgments, model: dict[str, Array]) -> tuple[float, float]:
    """The items on which the top word is people's, and the mean squared error of the shares."""
    people = dict(judgments.people)
    if "rating" in people:
        is_caused = np.argmax(list(model.values()), axis=0) == 0
        agreed = is_caused == (people["rating"] > 0.5)
        return agreed.sum(), float(np.mean((model["caused"] - people["rating"]) ** 2))
    if "allowed" in people:
        people["enabled"] = people.get("enabled", 0) + people.pop("allowed")
    error = np.mean([(model[word] - own) ** 2 for word, own in people.items()])
    if "no_difference" not in people:  # these are rates of acceptance, and most may accept none
        people["no_difference"] = np.full(len(judgments.items), 0.5)
    tops = [np.array(list(own))[np.argmax(list(own.values()), axis=0)] for own in (people, model)]
    return (tops[0] == tops[1]).sum(), float(error)


def _agents(judgments: Judgments, by_name: dict[str, Answer]) -> Agreement:
    agreed = []
    for question in dict.fromkeys(item.question for item in judgments.items):
        rows = [row for row, item in enumerate(judgments.items) if item.question == question]
        worlds = judgments.items[rows[0]].worlds
        answer = by_name[max(worlds, key=worlds.__getitem__)]
        for form, shares in judgments.people.items():
            named = answer.direct_cause if form == "lexical" else answer.distal_cause
            most = [
                judgments.items[row].candidate for row in rows if shares[row] == shares[rows].max()
            ]
            agreed.append(named is not None and named.candidate.name in most)
    return Agreement(len(agreed), sum(agreed), np.empty(0), np.empty(0))
