"""A causal model as the page draws it: its graph, each candidate's route, and other worlds."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from propter.causation.model_world import ModelWorld
from propter.causation.variable_world import VariableWorld
from propter.core.answers import Judgement
from propter.core.candidates import Candidate, State
from propter.explanation.suppositions import (
    Supposition,
    blocked_at,
    blocker_of,
    route_of,
    steps_toward_the_effect,
    suppositions,
)
from propter.explanation.what_if import WhatIf
from propter.language.english import clauses
from propter.language.english.effects import effect_of
from propter.language.english.narration import blocked_text, if_unobserved, title_of, value_text
from propter.language.english.parsing import is_clause
from propter.models.graph import VariableGraph
from propter.views.report.boxes import boxes_for

MOST_NODES = 40
MOST_SUPPOSED = 12  # candidates, where each takes inference or a pass over a large model
_SMALL = 200  # variables
_MOST_PARENTS = 9
_MOST_ROOTS = 12
_SLIGHT = 0.005  # a smaller change of chance does not show
_WAYS = {"alone": "Had it been otherwise", "witness": "With other changes"}

Data = dict[str, Any]


def _shown(world: VariableWorld, routes: Sequence[list[int]], toward: dict[int, int]) -> list[int]:
    """The routes of the best candidates, and then what is nearest to the effect."""
    model = world.model
    aside = [i for i in map(model.index.__getitem__, world.candidates) if i not in toward]
    if len(toward) + len(aside) <= MOST_NODES / 2:
        return sorted([*toward, *aside])
    kept = {model.effect}
    arriving = Counter[int]()
    for place, route in enumerate([*routes, *([index, toward[index]] for index in toward)]):
        new = [(own, onward) for own, onward in pairwise(route) if own not in kept]
        if place == 0:  # the best cause is shown, if only by the two ends of a long route
            new = new if len(new) < MOST_NODES else [*new[:8], *new[-8:]]
        elif not new or new[-1][1] not in kept or arriving[new[-1][1]] >= _MOST_PARENTS:
            continue
        roots = sum(not model.parents[own] for own in (*kept, *(own for own, _ in new)))
        if len(kept) + len(new) <= MOST_NODES and roots <= _MOST_ROOTS:
            kept.update(own for own, _ in new)
            arriving.update(onward for _, onward in new)
    return sorted(kept)


def _described(world: VariableWorld, index: int) -> tuple[Candidate, bool]:
    """The variable, and whether its value is known or believed."""
    model = world.model
    name = model.names[index]
    if index == model.effect:
        effect = effect_of(world.describe_outcome())
        own = world.describe_in_words(name)
        is_worded = own.is_boolean and effect.has_verb and not is_clause(own.label or "")
        is_worded &= effect.happened == bool(own.value)  # or its words are those for the opposite
        if foil := world.describe_outcome().foil:  # the effect holds wherever this does not
            instead = f"instead, {effect_of(foil).item}"
            return replace(own, label=instead, value=0, is_boolean=True), True
        label = clauses.statement(effect.clause, True) if is_worded else own.label
        label = label or (name if model.is_formula else None)
        return replace(own, label=label), True
    if isinstance(world, ModelWorld) and index not in world.inquiry.beliefs:
        return world.describe_in_words(name), world.is_certain
    own = world.describe_candidate(name)
    return own, world.is_certain or name in world.candidates or own.belief is not None


def _is_absent(variable: Candidate, value: State | None) -> bool:
    """Only what either happens or does not can be absent. A number that is 0 is a value."""
    if variable.is_boolean:
        return value == 0
    is_yes_or_no = isinstance(value, str) and variable.has_default and len(variable.contrasts) == 1
    return is_yes_or_no and variable.is_absence == (value == variable.value)


def _state_in(result: WhatIf, variable: Candidate) -> tuple[State | None, float | None]:
    """Where it is not certain, the chance is that of the value shown for what happened."""
    name = variable.name
    if name not in result.final:  # an effect that is a formula
        is_sure = result.outcome is not None
        value = int(not variable.value) if result.outcome is False else variable.value
        return (
            (None, None)
            if math.isnan(result.probability)
            else (value, None if is_sure else result.probability)
        )
    value = result.final[name]
    if not result.chances or value is None or result.chances[name][value] > 1 - 1e-12:
        return value, None
    assert variable.value is not None
    return variable.value, result.chances[name][variable.value]


def _states(model: VariableGraph, result: WhatIf, variables: Mapping[int, Candidate]) -> list[Any]:
    """For each node that differs: its text, and whether it is absent, changed and set."""
    reached = set(map(model.index.__getitem__, result.set))
    for index, parents in enumerate(model.parents):
        if not reached.isdisjoint(parents):
            reached.add(index)
    states = []
    for index in sorted(reached & variables.keys()):
        variable = variables[index]
        value, chance = _state_in(result, variable)
        before = 1 if variable.belief is None else variable.belief
        is_changed = (
            value != variable.value or abs((1 if chance is None else chance) - before) > _SLIGHT
        )
        is_set = variable.name in result.set
        if is_set or is_changed:
            text = value_text(variable, value, chance)
            states.append([index, text, _is_absent(variable, value), is_changed, is_set])
    return states


def _view(
    world: VariableWorld,
    judgement: Judgement,
    route: list[int],
    supposed: Sequence[Supposition],
    variables: Mapping[int, Candidate],
    seed: int,
) -> Data:
    model = world.model
    alone = next((each.result for each in supposed if each.kind == "alone"), None)
    blocked = blocked_at(model, route, alone) if alone and judgement.role == "none" else None
    note = "" if route else "It has no path to the outcome."
    if blocked is not None:
        note = blocked_text(_described(world, blocked)[0], blocker_of(world, blocked, route, seed))
    worlds = []
    for each in supposed:
        rival = world.describe_in_words(next(iter(each.result.set)))
        joiner = "With" if rival.is_boolean and not rival.value else "Without"
        name = _WAYS.get(each.kind) or f"{joiner} \u201c{title_of(rival)}\u201d"
        caption = each.result.sentence + if_unobserved(judgement.candidate)
        states = _states(model, each.result, variables)
        worlds.append({"name": name, "kind": each.kind, "caption": caption, "states": states})
    return {"route": route, "blocked": blocked, "note": note, "worlds": worlds}


def graph_of(
    world: VariableWorld,
    judgements: Sequence[Judgement],
    ranks: Mapping[str, int],
    named: str | None,
    seed: int,
) -> Data:
    model = world.model
    toward = steps_toward_the_effect(model)
    routes = {each.candidate.name: route_of(model, each, toward) for each in judgements}
    first = sorted(routes, key=lambda name: name != named)
    shown = _shown(world, [routes[name] for name in first], toward)
    shown = sorted({*shown, model.index[named]}) if named else shown
    described = {index: _described(world, index) for index in shown}
    variables = {index: own for index, (own, _) in described.items()}

    is_cheap = world.is_certain and len(model.names) <= _SMALL
    views = []
    for place, each in enumerate(judgements):
        name = each.candidate.name
        is_supposed = is_cheap or place < MOST_SUPPOSED or name == named
        supposed = suppositions(world, each, seed) if is_supposed else []
        views.append(_view(world, each, routes[name], supposed, variables, seed))

    nodes: dict[int, Data] = {}
    for index, (variable, is_known) in described.items():
        value = value_text(variable, variable.value, variable.belief)
        nodes[index] = {
            "id": index,
            "name": variable.name,
            "title": title_of(variable),
            "value": value if is_known else "?",
            "isAbsent": is_known and _is_absent(variable, variable.value),
            "isEffect": index == model.effect,
            "rank": ranks.get(variable.name),
        }
    values = {index: [own["value"]] for index, own in nodes.items()}
    for other in (own for view in views for own in view["worlds"]):
        for index, text, *_ in other["states"]:
            values[index].append(text)
    links = [
        (parent, index) for index in shown for parent in model.parents[index] if parent in nodes
    ]
    boxes, layout = boxes_for({i: own["title"] for i, own in nodes.items()}, values, links)
    return {
        "caption": "What happened."
        if world.is_certain
        else "What is known, and how likely the rest is.",
        "size": layout.size,
        "nodes": [own | boxes[i]._asdict() | {"at": layout.centres[i]} for i, own in nodes.items()],
        "edges": [
            {
                "link": link,
                "curve": layout.curves[link],
                "opposes": model.opposes(*link)
                and not (model.contrast and link[1] == model.effect),
            }
            for link in links
        ],
        "hidden": len(model.names) - len(shown),
        "views": views,
    }
