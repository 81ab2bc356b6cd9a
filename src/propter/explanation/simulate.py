"""`simulate`: what happens in a scene, without noise."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propter._io.results import ResultList, Row
from propter._support import progress
from propter._support.arguments import as_list, checked
from propter._support.errors import InputError, suggest
from propter.language.english.effects import effect_of
from propter.physics.engine import Event, run_once
from propter.physics.layout import Layout, lay_out
from propter.physics.reading import SceneSource, load_scenes
from propter.physics.scene import STEP_SECONDS
from propter.physics.world import outcome_of


@dataclass(frozen=True)
class Simulation:
    """One scene, run to its last step. `final` holds each body and door."""

    scene: str
    outcome: bool
    exit_step: int | None
    final: dict[str, tuple[float, float]]
    events: tuple[Event, ...]
    without: tuple[str, ...]
    layout: Layout = field(repr=False, compare=False)

    def paths(self) -> dict[str, NDArray[np.float64]]:
        """Each moving part's x, y and angle in radians, at the start and after every step."""
        paths = run_once(self.layout, self.without, with_paths=True).paths
        moving = enumerate(self.layout.moving)
        return {name: paths[:, index] for index, name in moving if name not in self.without}

    def __str__(self) -> str:
        scene = self.layout.scene
        heading = f"Scene {self.scene}" + "".join(f", without {name}" for name in self.without)
        moments = [(event.step, " touches ".join(event.objects)) for event in self.events]
        if self.exit_step is not None:
            moments.append((self.exit_step, f"{scene.target} is through the exit"))
        lines = [f"{heading}: {effect_of(outcome_of(scene, self.outcome)).item}."]
        for step, what in sorted(moments, key=lambda moment: moment[0]):
            lines.append(f"  step {step:>4} ({step * STEP_SECONDS:5.2f} s)  {what}")
        ends = (f"{name} ({x:.1f}, {y:.1f})" for name, (x, y) in self.final.items())
        return "\n".join([*lines, f"  at the end: {', '.join(ends)}"])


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


@checked
def simulate(
    scenes: SceneSource,
    *,
    without: str | Iterable[str] = (),
    scene: str | Iterable[str] | None = None,
) -> Simulations:
    """Run each scene to its last step, without noise.

    Parameters
    ----------
    scenes, scene
        As for `load_scenes`.
    without
        Bodies to leave out, wherever they appear.

    Returns
    -------
    Simulations
        One `Simulation` for each scene.

    Examples
    --------
    >>> simulate("launch")[0].outcome, simulate("launch", without="A")[0].outcome
    (True, False)
    """
    loaded = load_scenes(scenes, scene)
    removed = list(dict.fromkeys(as_list(without)))
    known = {name: None for each in loaded for name in each.bodies}
    unknown = [name for name in removed if name not in known]
    if unknown:
        raise InputError(
            *(f"`without=`: no scene has a ball or box {n!r}. {suggest(n, known)}" for n in unknown)
        )
    runs = []
    with progress.task("Simulating scenes", len(loaded)) as task:
        for each in loaded:
            runs.append(_simulate(lay_out(each), tuple(n for n in removed if n in each.bodies)))
            task.done += 1
    return Simulations(tuple(runs))


def _simulate(layout: Layout, without: tuple[str, ...]) -> Simulation:
    run = run_once(layout, without, with_paths=True)
    scene = layout.scene
    final = {
        name: (x, y)
        for name, (x, y, _) in zip(layout.moving, run.paths[-1].tolist(), strict=True)
        if name not in without and name not in scene.buttons
    }
    outcome = run.exit_step is not None
    return Simulation(str(scene.name), outcome, run.exit_step, final, run.events, without, layout)
