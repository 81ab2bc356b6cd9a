"""`explain -o report.html`: one page that holds its own data, style and script."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from jinja2 import Environment, FileSystemLoader

from propter._support import progress
from propter.causation.model_world import ModelWorld
from propter.causation.variable_world import VariableWorld
from propter.core.checking import CheckedWorld
from propter.explanation.results import Explanation, Explanations
from propter.language.english.clauses import capitalised
from propter.language.english.effects import effect_of
from propter.language.english.numbers import amount
from propter.language.english.reasons import percent, supposing

if TYPE_CHECKING:
    from propter.physics.storyboard import Take
    from propter.physics.world import SceneWorld

_FAN = 16
_FAN_STRIDE = 4


def _take(take: "Take", known: dict[str, list[list[float]]]) -> dict[str, Any]:
    """A path that is as in the actual run is left out."""
    from propter.physics.world import outcome_of
    from propter.views.stage import keyframes

    paths = {name: keyframes(path) for name, path in take.paths.items()}
    return {
        "paths": [[name, own] for name, own in paths.items() if own != known.get(name)],
        "exit": take.story.outcome_step,
        "result": effect_of(outcome_of(take.story)).item,
        "fan": take.fan[:, ::_FAN_STRIDE].round().astype(int).tolist(),
    }


def _stage(world: "SceneWorld", explanation: Explanation, seed: int) -> dict[str, Any]:
    from propter.physics.clips import clip_steps
    from propter.physics.storyboard import bounds_of, story_without, take
    from propter.views.stage import sprite_data

    steps = max(clip_steps(story_without(world, name)) for name in (None, *world.candidates))
    effect = effect_of(explanation.answer.outcome)
    actual = _take(take(world, None, steps, 0, 0, seed), {})
    return {
        "bounds": bounds_of(world),
        "steps": steps,
        "rate": world.scene.rate,
        "target": world.target,
        "fanStride": _FAN_STRIDE,
        "sprites": sprite_data(world.layout.scene, world.target),
        "actual": actual,
        "without": [
            _take(
                take(world, cause.candidate, steps, cause.aspects.noise, _FAN, seed),
                dict(actual["paths"]),
            )
            | {"change": capitalised(supposing(cause.judgement.candidate, effect))}
            | {
                "gone": None
                if cause.candidate in (*world.runs.omissions, *world.runs.slid, *world.runs.unmoved)
                else cause.candidate
            }
            for cause in explanation.causes
        ],
    }


def _graph(world: VariableWorld, explanation: Explanation) -> dict[str, Any]:
    from propter.views.graph import NODE_SIZE, lay_out_graph

    model = world.model
    causes = [model.index[cause.candidate] for cause in explanation.causes if cause.matters]
    layout = lay_out_graph(model, causes)
    rank = {index: place for place, index in enumerate(causes, 1)}
    nodes = []
    for index, (x, y) in layout.pop("centres").items():
        name = model.names[index]
        is_known = not isinstance(world, ModelWorld) or index in (
            model.effect,
            *world.inquiry.beliefs,
        )
        variable = world.describe_candidate(name) if is_known else None
        value = amount(variable, variable.value or 0) if variable else "?"
        if variable and variable.belief is not None:
            value += f"? {percent(variable.belief)}"
        nodes.append(
            {"name": name, "value": value, "label": model.specs[index].label or "", "x": x, "y": y}
            | {"rank": rank.get(index), "effect": index == model.effect}
            | {"absent": bool(variable and variable.is_absence)}
        )
    return layout | {"nodes": nodes, "nodeSize": NODE_SIZE}


def _pairs(numbers: dict[str, float]) -> list[tuple[str, float | None]]:
    """As pairs, since a script's objects reorder keys such as "2". None is undecided."""
    return [(name, None if math.isnan(value) else value) for name, value in numbers.items()]


def _entry(explanation: Explanation, seed: int) -> dict[str, Any]:
    world = explanation.world
    entry: dict[str, Any] = {"scene": explanation.title, "sentence": explanation.sentence}
    entry |= {"why_not": explanation.why_not, "notes": explanation.notes}
    entry["causes"] = [
        {"candidate": cause.candidate, "sentence": cause.sentence, "reasons": cause.reasons}
        | {"words": _pairs(cause.said), "aspects": _pairs(cause.aspects.values)}
        for cause in explanation.causes
    ]
    if isinstance(world, VariableWorld):
        entry["graph"] = _graph(world, explanation)
    elif not isinstance(world, CheckedWorld):
        entry["stage"] = _stage(cast("SceneWorld", world), explanation, seed)
    return entry


def report(explanations: Explanations) -> str:
    entries = []
    with progress.task("Writing the report", len(explanations)) as task:
        for each in explanations:
            entries.append(_entry(each, explanations.seed))
            task.done += 1
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("report.html").render(entries=entries)
