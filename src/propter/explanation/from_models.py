"""The answer for a causal model: its causes in `rank`'s order, and then the rest."""

import math
from collections.abc import Sequence

import numpy as np

from propter.causation.variable_world import VariableWorld
from propter.core.answers import Answer, Judgement, Role
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE, Aspects
from propter.explanation.word_choice import Vocabulary

Findings = dict[str, Finding]


def model_answer(
    world: VariableWorld, measured: Sequence[Aspects], vocabulary: Vocabulary
) -> Answer:
    model = world.model
    aspects = {each.candidate: each.findings for each in measured}
    findings: dict[int, Findings] = {}
    for index in world.ranked:
        name = model.names[index]
        findings[index] = aspects[name] | {each.kind: each for each in world.findings(name)}
    roles = {index: role_of(own) for index, own in findings.items()}
    causes = [index for index, role in roles.items() if role in ("needed", "part")]
    choices = vocabulary.choices_for([findings[index] for index in causes])
    spoken = dict(zip(causes, choices, strict=True))

    judgements = {}
    for index, role in roles.items():
        candidate = world.describe_candidate(model.names[index])
        word: str | None = None
        words = dict.fromkeys(vocabulary.words, math.nan)
        if role != "undecided":
            chances = spoken.get(index, np.ones(len(vocabulary.words)))
            true = vocabulary.among_the_true(chances, role, findings[index], candidate.is_event)
            word, words = vocabulary.pick(true.tolist())
        judgements[index] = Judgement(candidate, role, word, words, findings[index])

    # The best sure cause leads. After it, the undecided keep their places among the causes.
    order = sorted(roles, key=lambda index: (index not in causes[:1], roles[index] == "none"))
    tiers = world.tiers
    rivals = [index for index in world.ranked if roles[index] != "none"]
    is_passed_over = bool(rivals) and tiers[rivals[0]] < tiers[order[0]]
    fixed = world.fixed_cause() if set(roles.values()) <= {"none"} else None
    chains = (own["chain"].names[1:-1] for own in findings.values() if "chain" in own)
    links = {*filter(None, [fixed])}.union(*chains).difference(world.candidates)
    return Answer(
        world.describe_outcome(),
        tuple(judgements[index] for index in order),
        {name: world.describe_candidate(name) for name in links},
        is_certain=world.is_certain,
        fixed_cause=fixed,
        passed_over=model.names[rivals[0]] if is_passed_over else None,
        tied=tuple(model.names[i] for i in causes[1:] if tiers[i] == tiers[causes[0]]),
        needed_roots=tuple(model.names[index] for index in world.needed_roots),
        accounts=tuple(world.accounts()),
    )


def role_of(findings: Findings) -> Role:
    verdict = findings["cause"].verdict
    if verdict is None:
        return "undecided"
    if not verdict:
        return "none"
    return "needed" if findings["whether"].value >= DECISIVE - 1e-12 else "part"
