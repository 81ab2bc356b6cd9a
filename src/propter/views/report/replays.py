"""A scene as the page replays it: what happened, and what would have without each candidate."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propter.core.answers import Judgement
from propter.language.english.clauses import capitalised
from propter.language.english.effects import effect_of
from propter.language.english.narration import event_text
from propter.language.english.reasons import supposing
from propter.physics.clips import clip_steps, unbroken_pieces
from propter.physics.shapes import Bounds
from propter.physics.storyboard import Take, bounds_of, story_without, take
from propter.physics.trimming import action_in
from propter.physics.world import SceneWorld, outcome_of, thing
from propter.views.stage import keyframes, sprite_data
from propter.views.style import legend_of, sprites

MOST_REPLAYS = 12
_FAN = 16
_FAN_STRIDE = 5
_MOST_EVENTS = 8
_MISS_SECONDS = 1  # how much longer than the actual run one that misses is shown
_IN_VIEW = 32  # px inside the edge, at which a ball shows whole

Data = dict[str, Any]


def _fan_line(sample: NDArray[np.float64]) -> str:
    """An SVG path, in whole px. The scene's y axis points up, and SVG's down."""
    parts = []
    for piece in unbroken_pieces(sample):
        points = (np.concatenate([piece[:-1:_FAN_STRIDE], piece[-1:]]) * (1, -1)).round()
        moves = np.diff(points, axis=0).astype(int)
        moves = moves[moves.any(axis=1)]
        if len(moves):
            steps = " ".join(map(str, moves.ravel().tolist())).replace(" -", "-")
            parts.append(f"M{points[0, 0]:.0f} {points[0, 1]:.0f}l{steps}")
    return "".join(parts)


def _events(world: SceneWorld, run: Take) -> list[tuple[int, str]]:
    """Each pair's first meeting, with the target's kept first, and then the outcome."""
    scene = world.layout.scene
    firsts = {}
    for event in reversed(run.story.events):
        is_told = event.kind != "wall" or event.objects[1] in (*world.candidates, *scene.doors)
        if is_told and event.step > 1 and max(event.speeds) > 0:  # a pile touches from the start
            firsts[frozenset(event.objects)] = event
    told = sorted(firsts.values(), key=lambda own: (world.target not in own.objects, own.step))
    events = []
    for step, kind, names, speeds in told[:_MOST_EVENTS]:
        mover, other = names[::-1] if kind == "collision" and speeds[1] > speeds[0] else names
        events.append((step, event_text(kind, thing(scene, mover), thing(scene, other))))
    if run.story.outcome_step is not None:
        events.append((run.story.outcome_step, effect_of(outcome_of(run.story)).statement))
    return sorted(events, key=lambda event: event[0])


def _opening(actual: Take, names: Sequence[str], bounds: Bounds, span: range) -> int:
    """The first step at which all of these are in view, or else as many as ever are."""
    seen = np.zeros(len(span))
    for path in (actual.paths[name] for name in names if name in actual.paths):
        places = path[span.start : span.stop, :2]
        is_inside = (places > np.add(bounds[:2], _IN_VIEW)) & (
            places < np.add(bounds[2:], -_IN_VIEW)
        )
        seen += is_inside.all(axis=1)
    return span[int(seen.argmax())]


def _take(run: Take, last: int, caption: str, known: Data) -> Data:
    """A path that is as in the actual run is left out."""
    paths = {name: keyframes(path[: last + 1]) for name, path in run.paths.items()}
    return {
        "caption": caption,
        "paths": [[name, own] for name, own in paths.items() if own != known.get(name)],
    }


def stage_of(
    world: SceneWorld, judgements: Sequence[Judgement], named: str | None, noise: float, seed: int
) -> Data:
    replayed = [
        each.candidate
        for place, each in enumerate(judgements)
        if place < MOST_REPLAYS or each.candidate.name == named
    ]
    removals = (None, *(each.name for each in replayed))
    steps = max(clip_steps(story_without(world, name)) for name in removals)
    bounds = bounds_of(world)
    scene = world.layout.scene
    actual = take(world, None, steps, 0, 0, seed)
    others = [take(world, each.name, steps, noise, _FAN, seed) for each in replayed]
    first, end = action_in(actual, bounds)
    ends = [max(end, action_in(each, bounds)[1]) for each in others]
    for place, each in enumerate(others):
        if not each.story.happened and not any(scene.gravity):
            ends[place] = min(ends[place], end + _MISS_SECONDS * scene.rate)
    last = max([end, *ends])

    effect = effect_of(world.describe_outcome())
    shown = _take(actual, last, f"What happened: {effect.item}.", {})
    kept = {*world.runs.omissions, *world.runs.slid, *world.runs.unmoved}
    takes = []
    for candidate, run, own_end in zip(replayed, others, ends, strict=True):
        change = capitalised(supposing(candidate, effect))
        fan = (_fan_line(sample[first : own_end + 1]) for sample in run.fan)
        result = effect.would_stay if run.story.happened == effect.happened else effect.would_fail
        caption = f"{change}, {'and with no noise, ' if len(run.fan) else ''}{result}."
        takes.append(
            _take(run, last, caption, dict(shown["paths"]))
            | {"candidate": candidate.name, "change": change, "end": own_end}
            | {"gone": None if candidate.name in kept else candidate.name}
            | {"fan": list(filter(None, fan))}
        )
    drawn = list(sprites(scene, world.target))
    span = range(first, end + 1)
    return {
        "bounds": bounds,
        "rate": scene.rate,
        "target": world.target,
        "first": first,
        "sprites": sprite_data(scene, world.target),
        "legend": legend_of(drawn, scene),
        "obstacles": [[name, part.label or name] for name, part in scene.obstacles.items()],
        "events": [event for event in _events(world, actual) if first <= event[0] <= end],
        "actual": shown | {"end": end, "fan": [], "gone": None},
        "others": takes,
        "views": [
            {
                "opening": _opening(actual, [each.candidate.name, world.target], bounds, span),
                "without": [each.candidate.name, *_rivals(each)],
            }
            for each in judgements
        ],
    }


def _rivals(judgement: Judgement) -> Sequence[str]:
    return judgement.findings["preempted"].names if "preempted" in judgement.findings else ()
