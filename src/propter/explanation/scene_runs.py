"""What happens in a scene, without noise."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propter._io.documents.tree import Document
from propter._io.results import ResultList, Row
from propter._support import progress
from propter.language.english.effects import effect_of
from propter.physics.clips import clip_steps, paths_of
from propter.physics.engine import Event, Variation, run_once
from propter.physics.layout import Layout, lay_out
from propter.physics.materials import LANDING_PLACE
from propter.physics.reading import removable, scenes_in
from propter.physics.stories import Story
from propter.physics.world import outcome_of


@dataclass(frozen=True)
class Simulation:
    """One scene, run to its last step. `final` holds each body and door.

    `outcomes` has each target's: true or false, or a number. `outcome` is whether any is true, and
    `exit_step` the step at which an event first made one so.
    """

    scene: str
    outcome: bool
    outcomes: dict[str, bool | float]
    exit_step: int | None
    final: dict[str, tuple[float, float]]
    events: tuple[Event, ...]
    without: tuple[str, ...]
    steps: int
    stories: tuple[Story, ...] = field(repr=False, compare=False)
    layout: Layout = field(repr=False, compare=False)

    def paths(self) -> dict[str, NDArray[np.float64]]:
        """Each moving part's x, y and angle in radians, at the start and after every step."""
        return paths_of(self.layout, Variation(self.without), self.steps)

    def __str__(self) -> str:
        scene = self.layout.scene
        heading = f"Scene {self.scene}" + "".join(f", without {name}" for name in self.without)
        moments = [
            (step, (" enters " if kind == "zone" else " touches ").join(objects))
            for step, kind, objects, _ in self.events
        ]
        for watch, step in zip(
            self.layout.watches, self.stories[0].run.moments[0].tolist(), strict=True
        ):
            if watch[1] is None and step <= self.steps:
                moments.append((step, f"{watch[0]} is through the exit"))
        lines = [f"{heading}: {'; '.join(map(_told, self.stories))}."]
        for step, what in sorted(moments, key=lambda moment: moment[0]):
            lines.append(f"  step {step:>4} ({step / scene.rate:5.2f} s)  {what}")
        ends = (f"{name} ({x:.1f}, {y:.1f})" for name, (x, y) in self.final.items())
        return "\n".join([*lines, f"  at the end: {', '.join(ends)}"])


def _told(story: Story) -> str:
    condition = story.condition
    if condition.is_numeric and story.happened:
        if condition.scene.when == LANDING_PLACE:
            return f"{condition.target} landed at x = {story.value:.5g}"
        return f"for {condition.target}, {condition.scene.when} is {story.value:.5g}"
    return effect_of(outcome_of(story)).item


class Simulations(ResultList[Simulation]):
    """As a table, one row for each scene and body."""

    def rows(self) -> list[Row]:
        return [
            {"scene": run.scene, "outcome": run.outcome, "object": name, "x": x, "y": y}
            for run in self
            for name, (x, y) in run.final.items()
        ]

    def document(self) -> Any:
        return [
            {
                "scene": run.scene,
                "outcome": run.outcome,
                "outcomes": run.outcomes,
                "exit_step": run.exit_step,
                "final": run.final,
                "events": [
                    {"step": event.step, "kind": event.kind, "objects": event.objects}
                    for event in run.events
                ],
            }
            for run in self
        ]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))


def run_scenes(
    document: Document, scene: str | Iterable[str] | None, without: str | Iterable[str]
) -> Simulations:
    loaded = scenes_in(document, scene)
    runs = []
    with progress.task("Simulating scenes", len(loaded)) as task:
        for each, removed in zip(loaded, removable(loaded, without), strict=True):
            runs.append(_simulate(lay_out(each), removed))
            task.done += 1
    return Simulations(tuple(runs))


def _simulate(layout: Layout, without: tuple[str, ...]) -> Simulation:
    scene = layout.scene
    run = run_once(layout, Variation(without))
    every_story = [Story.of(run, target) for target in scene.targets]
    stories = [each for each in every_story if each.condition.target not in without] or every_story
    steps = max(map(clip_steps, stories))
    paths = paths_of(layout, run.variation, steps)
    final = {
        name: (float(path[-1, 0]), float(path[-1, 1]))
        for name, path in paths.items()
        if name not in scene.buttons
    }
    outcomes = {
        each.condition.target: each.value if each.condition.is_numeric else each.happened
        for each in stories
    }
    return Simulation(
        str(scene.name),
        any(each.happened for each in stories),
        outcomes,
        min((each.outcome_step for each in stories if each.outcome_step is not None), default=None),
        final,
        tuple(event for event in run.events if event.step < steps),
        without,
        steps,
        tuple(stories),
        layout,
    )
