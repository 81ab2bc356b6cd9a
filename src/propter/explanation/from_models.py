"""The answer for a causal model: its causes in `rank`'s order, and then the rest."""

import math
from collections.abc import Sequence

import numpy as np

from propter._support.arrays import Array
from propter.causation.model_world import ModelWorld
from propter.core.answers import Answer, Judgement, Role
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE, Aspects
from propter.explanation.word_choice import Vocabulary
from propter.models.sampling import to_flags

_CAUSES_AT_ONCE = 128

Findings = dict[str, Finding]


def model_answer(world: ModelWorld, measured: Sequence[Aspects], vocabulary: Vocabulary) -> Answer:
    model = world.model
    aspects = {each.candidate: each.findings for each in measured}
    findings: dict[int, Findings] = {}
    for index in world.ranked:
        name = model.names[index]
        findings[index] = aspects[name] | {each.kind: each for each in world.findings(name)}
    roles = {index: _role(own) for index, own in findings.items()}
    causes = [index for index, role in roles.items() if role in ("needed", "part")]
    spoken = _spoken(world, causes, findings, roles, vocabulary)

    judgements = {}
    for index, role in roles.items():
        word: str | None = None
        words = dict.fromkeys(vocabulary.words, math.nan)
        if role != "undecided":
            chances = spoken.get(index, np.ones(len(vocabulary.words)))
            is_decisive = role == "needed" or findings[index]["sufficient"].value == 1
            word, words = vocabulary.pick(
                vocabulary.among_the_true(chances, role, is_decisive).tolist()
            )
        candidate = world.describe_candidate(model.names[index])
        judgements[index] = Judgement(candidate, role, word, words, findings[index])

    # The best sure cause leads. After it, the undecided keep their places among the causes.
    order = sorted(roles, key=lambda index: (index not in causes[:1], roles[index] == "none"))
    tiers = world.inquiry.tiers
    is_passed_over = (
        bool(order) and roles[order[0]] != "none" and tiers[world.ranked[0]] < tiers[order[0]]
    )
    gates = [index for index in tiers if index not in roles]
    fixed = _fixed_cause(world, gates) if set(roles.values()) <= {"none"} else None
    chains = (own["chain"].names[1:-1] for own in findings.values() if "chain" in own)
    links = {*filter(None, [fixed])}.union(*chains).difference(world.candidates)
    roots = (index for index in world.inquiry.roots if world.inquiry.scorer.stopping.get(index))
    return Answer(
        world.describe_outcome(),
        tuple(judgements[index] for index in order),
        {name: world.describe_candidate(name) for name in links},
        is_certain=model.is_certain,
        fixed_cause=fixed,
        passed_over=model.names[world.ranked[0]] if is_passed_over else None,
        needed_roots=tuple(model.names[index] for index in roots),
    )


def _role(findings: Findings) -> Role:
    verdict = findings["cause"].verdict
    if verdict is None:
        return "undecided"
    if not verdict:
        return "none"
    return "needed" if findings["whether"].value >= DECISIVE - 1e-12 else "part"


def _fixed_cause(world: ModelWorld, gates: Sequence[int]) -> str | None:
    found = world.inquiry.causes(gates)
    return next((world.model.names[index] for index in gates if found[index].verdict), None)


def _spoken(
    world: ModelWorld,
    causes: Sequence[int],
    findings: dict[int, Findings],
    roles: dict[int, Role],
    vocabulary: Vocabulary,
) -> dict[int, Array]:
    """Each cause's chances of each word.

    A cause shares the credit with those that outrank it and, unless it was needed, with its equals.
    It shares none with what led to it or followed from it.
    """
    speaker = vocabulary.speaker
    # An undecided aspect counts as absent, which can only weaken the word.
    aspects = {
        name: np.nan_to_num([findings[index][name].value for index in causes])
        for name in speaker.lexicon.aspects
    }
    tiers = np.array([world.inquiry.tiers[index] for index in causes])
    is_spare = np.array([roles[index] != "needed" for index in causes], bool)
    is_behind = _ancestry(world, causes)
    spoken: dict[int, Array] = {}
    for start in range(0, len(causes), _CAUSES_AT_ONCE):
        rows = np.arange(start, min(start + _CAUSES_AT_ONCE, len(causes)))
        competes = tiers < tiers[rows, None] + is_spare[rows, None]
        competes &= ~(is_behind[rows] | is_behind[:, rows].T)
        competes[rows - start, rows] = True
        meanings = speaker.meanings_of(aspects, competes.astype(float))[rows - start, rows]
        spoken |= zip(
            (causes[row] for row in rows.tolist()), vocabulary.choices(meanings), strict=True
        )
    return spoken


def _ancestry(world: ModelWorld, causes: Sequence[int]) -> np.ndarray:
    """Cause x cause: whether the second is an ancestor of the first."""
    bit_of = {index: 1 << place for place, index in enumerate(causes)}
    behind = world.model.equations.ancestors_among(bit_of)
    rows = [to_flags(behind[index], len(causes)) for index in causes]
    return np.array(rows, bool).reshape(len(causes), len(causes))
