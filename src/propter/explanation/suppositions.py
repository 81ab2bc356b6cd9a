"""The other worlds that show a candidate's part, and the route by which it bears on the effect."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from propter._support.errors import InputError
from propter.causation.model_world import ModelWorld
from propter.causation.variable_world import VariableWorld
from propter.core.answers import Answer, Judgement
from propter.core.candidates import Candidate, State
from propter.core.findings import Finding
from propter.core.world import World
from propter.explanation.what_if import WhatIf, what_would_have_happened
from propter.models.graph import VariableGraph

_MOST_PREEMPTORS_TRIED = 20

Kind = Literal["alone", "witness", "no_rival"]


class Supposition(NamedTuple):
    """The candidate `alone` is otherwise, or with its `witness`; or there is `no_rival`."""

    kind: Kind
    result: WhatIf


def with_preemptor(world: World, answer: Answer, name: str) -> Answer:
    """Look for a cause in whose absence the named candidate would have decided the outcome."""
    named = answer.by_name[name]
    if named.role != "none" or not answer.is_certain or named.candidate.is_absence:
        return answer
    happened = answer.outcome.happened
    rivals = [each.candidate for each in answer.judgements if each.matters]
    for rival in rivals[:_MOST_PREEMPTORS_TRIED]:
        without = world.remove(rival.name)
        if without.settle()[0] == happened != without.remove(name).settle()[0]:
            is_cut_off = not (isinstance(world, ModelWorld) and world.adds_to(name, rival.name))
            finding = Finding(
                "preempted", float(is_cut_off), names=(rival.name,), values=rival.contrasts[:1]
            )
            preempted = replace(named, findings={**named.findings, "preempted": finding})
            judgements = (preempted if each is named else each for each in answer.judgements)
            return replace(answer, judgements=tuple(judgements))
    return answer


def _other_value(judgement: Judgement) -> State | None:
    """One that stops the effect, if any does. A number's usual value is the one to prefer."""
    findings = judgement.findings
    candidate = judgement.candidate
    if not candidate.is_quantity:
        stopping = findings["but_for"].values if "but_for" in findings else ()
        return next(iter([*stopping, *candidate.contrasts]), None)
    usual = float(findings["extremity"].values[0]) if "extremity" in findings else None
    usual = usual if usual is None or usual.is_integer() else float(f"{usual:.3g}")
    if "tipping_point" not in findings:
        return None if usual == candidate.value else usual
    low, high = map(float, findings["tipping_point"].values)
    if usual is not None and low < usual < high:
        return usual
    if math.isfinite(high - low):
        return (low + high) / 2
    edge = findings["tipping_point"].value
    step = abs(edge - float(candidate.value or 0)) / 4 or abs(edge) / 10 or 1
    beyond = edge + math.copysign(step, low + high)
    rounded = float(f"{beyond:.3g}")
    return rounded if low < rounded < high else beyond


def _settings(judgement: Judgement) -> Iterator[tuple[Kind, Mapping[str, State]]]:
    if (value := _other_value(judgement)) is not None:
        yield "alone", {judgement.candidate.name: value}
    cause = judgement.findings["cause"]
    if cause.basis == "exact" and (cause.held or len(cause.changed) > 1):
        yield "witness", {**cause.changed, **cause.held}
    if (preempted := judgement.findings.get("preempted")) and preempted.values:
        yield "no_rival", {preempted.names[0]: preempted.values[0]}


def suppositions(world: VariableWorld, judgement: Judgement, seed: int) -> list[Supposition]:
    found = []
    for kind, settings in _settings(judgement):
        texts = {name: str(value) for name, value in settings.items()}
        with suppress(InputError):  # a fault tree with no evidence has no one world to vary
            result = what_would_have_happened(world.model, texts, seed)  # type: ignore[arg-type]
            found.append(Supposition(kind, result))
    return found


def steps_toward_the_effect(model: VariableGraph) -> dict[int, int]:
    """For each ancestor, the next variable on a shortest path. The nearest come first."""
    toward = {model.effect: model.effect}
    queue = deque([model.effect])
    while queue:
        child = queue.popleft()
        for parent in model.parents[child]:
            if parent not in toward:
                toward[parent] = child
                queue.append(parent)
    return toward


def route_of(model: VariableGraph, judgement: Judgement, toward: Mapping[int, int]) -> list[int]:
    """A cause's chain, or else a shortest path. Empty if there is none."""
    if "chain" in judgement.findings:
        route = [model.index[name] for name in judgement.findings["chain"].names]
        if model.contrast:  # its chain leaves out the variable that the contrast is about
            route = route[:-1] or route
    else:
        route = [model.index[judgement.candidate.name]]
    if route[0] not in toward:
        return []
    while route[-1] != model.effect:
        route.append(toward[route[-1]])
    return route


def blocker_of(world: VariableWorld, blocked: int, route: list[int], seed: int) -> Candidate | None:
    """A parent that works against this variable, and without which it would have been otherwise."""
    model = world.model
    name = model.names[blocked]
    for parent in model.parents[blocked]:
        own = world.describe_in_words(model.names[parent])
        if own.is_event and parent not in route and model.opposes(parent, blocked):
            result = what_would_have_happened(model, {own.name: str(own.contrasts[0])}, seed)  # type: ignore[arg-type]
            if result.actual.get(name) != result.final.get(name) or result.outcome is False:
                return own
    return None


def blocked_at(model: VariableGraph, route: list[int], alone: WhatIf) -> int | None:
    """The first variable on the route that the change does not reach."""
    for index in route[1:] if alone.outcome else ():
        name = model.names[index]
        if alone.actual.get(name) == alone.final.get(name):
            return index
    return None
