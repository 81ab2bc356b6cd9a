"""The answer for a scene or a user's world: what decided the outcome, what shaped it, the rest."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from propter.causation.inquiry import Inquiry
from propter.causation.removals import USUAL_PRIOR, removal_model
from propter.core.alternatives import Alternatives
from propter.core.answers import Answer, Judgement, Role
from propter.core.checking import CheckedWorld
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE, Aspects
from propter.core.world import World
from propter.explanation.word_choice import Vocabulary

_SLIGHT = 0.05
_SURELY_NEEDED = 0.9  # whatever the speaker would say


def simulated_answer(
    world: World, measured: Sequence[Aspects], vocabulary: Vocabulary, seed: int
) -> Answer:
    if not measured:
        return Answer(world.describe_outcome(), ())
    search = measured[0].search
    choices = vocabulary.choices(vocabulary.speaker.meanings(measured))
    judgements = [
        _as_spoken(world, aspects, chances, vocabulary)
        for aspects, chances in zip(measured, choices.tolist(), strict=True)
    ]
    # The speaker chooses the words, but the removals say what is part of a cause, as in `check`.
    extra = _from_removals(world, judgements, search, seed)
    for each in judgements:
        name = each.candidate.name
        if (
            each.value("cut_short")
            and not each.value("but_for")
            and world.remove(name).is_endless()
        ):
            extra[name] = [*extra[name], Finding.undecided("cause")]
    judgements = [
        _with_findings(each, extra.get(each.candidate.name, []), vocabulary) for each in judgements
    ]
    decisiveness = {each.candidate: each.decisiveness for each in measured}
    order = {
        each.candidate.name: _order(each, decisiveness[each.candidate.name]) for each in judgements
    }
    judgements.sort(key=lambda each: order[each.candidate.name])
    first = order[judgements[0].candidate.name]
    tied = (each for each in judgements[1:] if order[each.candidate.name] == first)
    best = max(judgements, key=lambda each: round(_pertinence(each), 9))
    return Answer(
        world.describe_outcome(),
        tuple(judgements),
        tied=tuple(each.candidate.name for each in tied if each.matters),
        is_exhaustive=search.complete,
        has_events=not isinstance(world, CheckedWorld),
        is_cut_short=world.is_cut_short(),
        passed_over=best.candidate.name
        if best is not judgements[0] and best.value("pertinence") > 0
        else None,
    )


def _as_spoken(
    world: World, aspects: Aspects, chances: Sequence[float], vocabulary: Vocabulary
) -> Judgement:
    word, words = vocabulary.pick(chances)
    is_worded = word != vocabulary.words[vocabulary.idle] or aspects.whether > _SURELY_NEEDED
    role: Role = "none"
    if is_worded and aspects.decisiveness >= DECISIVE:
        role = "needed" if aspects.whether >= DECISIVE else "part"
    elif is_worded and aspects.how >= DECISIVE:
        role = "shaped"
    sufficient = replace(aspects.findings["sufficient"], names=aspects.alternatives)
    is_needed = world.remove(aspects.candidate).settle()[0] != aspects.outcome
    but_for = Finding("but_for", float(is_needed))
    findings = aspects.findings | {"sufficient": sufficient, "but_for": but_for}
    if world.remove(aspects.candidate).is_cut_short() or _turns_on_time(aspects):
        findings["cut_short"] = Finding("cut_short", 1.0)
    return Judgement(world.describe_candidate(aspects.candidate), role, word, words, findings)


def _turns_on_time(aspects: Aspects) -> bool:
    """The samples that time ran out on could tip `whether`."""
    return abs(aspects.whether - DECISIVE) < aspects.findings["unsettled"].value


def _from_removals(
    world: World, judgements: Sequence[Judgement], search: Alternatives, seed: int
) -> dict[str, list[Finding]]:
    """Whether each is part of a cause, and pertinence where there is a choice to make."""
    needed = {each.candidate.name for each in judgements if each.value("but_for")}
    mentioned = needed.union(each.candidate.name for each in judgements if each.matters)
    is_plain = search.complete and search.names <= needed
    verdicts = {name: Finding("cause", float(name in needed)) for name in world.candidates}
    if is_plain and len(mentioned) < 2 and not isinstance(world, CheckedWorld):
        return {name: [verdict] for name, verdict in verdicts.items()}
    model = removal_model(world, world.most_runs, with_gates=not is_plain)
    if model is None:
        idle = world.idle_candidates()
        return {
            name: _from_samples(name, search, name in idle, name in needed)
            for name in world.candidates
        }
    inquiry = Inquiry(model, seed)
    if not is_plain:
        causes = inquiry.causes([model.index[name] for name in world.candidates])
        verdicts = {name: causes[model.index[name]] for name in world.candidates}
    found = {name: [verdict] for name, verdict in verdicts.items()}
    for name, verdict in verdicts.items():
        if name in mentioned or verdict.verdict:
            score = inquiry.pertinence.get(model.index[name])
            found[name].append(score or Finding("pertinence", 0.0))
    return found


def _from_samples(name: str, search: Alternatives, is_idle: bool, is_needed: bool) -> list[Finding]:
    """Where too many candidates interact to try every removal."""
    if is_needed or is_idle or (search.complete and name not in search.names):
        found = [Finding("cause", float(is_needed))]
    elif name in search.pivots:
        found = [Finding("cause", 1.0, "sampled")]
    else:
        found = [Finding.undecided("cause")]
    if search.orders:
        share = search.pivots.get(name, 0) / search.orders
        found.append(Finding.sampled("pivotal", share, search.orders))
    return found


def _with_findings(
    judgement: Judgement, extra: Sequence[Finding], vocabulary: Vocabulary
) -> Judgement:
    """What is part of a cause, or may be, is not said to have made no difference.

    People do say "caused" of what mattered only under noise, so that word stays, and is hedged.
    """
    findings = {**judgement.findings, **{finding.kind: finding for finding in extra}}
    judgement = replace(judgement, findings=findings)
    verdict = findings["cause"].verdict
    is_waiting = judgement.value("cut_short") and judgement.role == "shaped"
    if verdict is None and (is_waiting or not judgement.matters):
        words = dict.fromkeys(judgement.words, math.nan)
        return replace(judgement, role="undecided", word=None, words=words)
    if verdict is None or verdict == (judgement.role in ("needed", "part")):
        return judgement
    if judgement.role == "shaped":
        return replace(judgement, role="part")
    if not verdict and max(judgement.value("whether"), judgement.value("how")) < _SLIGHT:
        chances = vocabulary.among_the_true(np.ones(len(vocabulary.words)), "none", {})
        word, words = vocabulary.pick(chances.tolist())
        return replace(judgement, role="none", word=word, words=words)  # a backup, never reached
    if not verdict:
        is_modest = judgement.word == vocabulary.words[vocabulary.shaping]
        return replace(judgement, role="shaped" if is_modest else "close")
    chances = vocabulary.among_the_true(np.array(list(judgement.words.values())), "part", {})
    word, words = vocabulary.pick(chances.tolist())
    return replace(judgement, role="part", word=word, words=words)


def _pertinence(judgement: Judgement) -> float:
    score = judgement.value("pertinence")
    return 0.0 if math.isnan(score) else score


def _order(judgement: Judgement, decisiveness: float) -> tuple[float, ...]:
    """Among the decisive, what only stood aside or cleared the way is last, unless unusual."""
    how = judgement.value("how")
    stands_out = how >= DECISIVE or (judgement.candidate.normality or 1) < USUAL_PRIOR
    if not judgement.matters:
        tier = 0.5 if judgement.role == "undecided" else 0
    elif judgement.role == "shaped":
        tier = 1
    elif judgement.role == "close":
        tier = 1.25
    elif decisiveness < DECISIVE:
        tier = 1.5
    else:
        tier = 3 if stands_out else 2
    score = _pertinence(judgement) + judgement.value("pivotal")
    strength = decisiveness * (4 + how + judgement.value("moving")) + how
    return -tier, -round(score, 9), -round(strength, 1)
