"""A physical scene as a world."""

from collections.abc import Collection, Iterable

import numpy as np

from propter.counterfactuals.world import Draws, Runs, World
from propter.physics.engine import Event, Run, Variation, roll_out, run_once
from propter.physics.kernel.records import NEVER
from propter.physics.layout import lay_out
from propter.physics.scene import Scene

_AT_REST = 0.5  # px/s: a box slows forever, but this looks still


def downstream(sources: Iterable[str], collisions: Iterable[Event]) -> dict[str, int]:
    """The step at which each body first touches a source, or a body that did so earlier."""
    joined = dict.fromkeys(sources, -1)
    for step, _, pair, _ in collisions:
        for body, other in (pair, pair[::-1]):
            if body not in joined and joined.get(other, step) < step:
                joined[body] = step
    return {body: step for body, step in joined.items() if step >= 0}


def _is_noun(name: str) -> bool:
    words = name.split()
    return len(name) > 1 and words[0] != "the" and name.islower() and "".join(words).isalpha()


def _until_exit(run: Run) -> list[Event]:
    last = NEVER if run.exit_step is None else run.exit_step
    return [event for event in run.events if event.step <= last]


class SceneWorld(World):
    """Noise goes to the bodies downstream of what was removed, from when they would have met."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.name, self.target, self.outcome_words = str(scene.name), scene.target, scene.outcome
        self.candidates = tuple(name for name in scene.bodies if name != scene.target)
        self.layout = lay_out(scene)
        self.actual = run_once(self.layout)
        self.collisions = [event for event in self.actual.events if event.kind == "collision"]

    def variation(self, draws: Draws) -> Variation:
        onsets = downstream(self.removed, self.collisions)
        if draws.unsure is not None:
            onsets = {name: step for name, step in onsets.items() if name in draws.unsure}
        return Variation(self.removed, self.perturbed, onsets, draws.noise, draws.seed)

    def run(self, draws: Draws) -> Runs:
        matched, detailed = draws.need == "faithful", draws.need == "detail"
        samples = roll_out(
            self.layout,
            self.variation(draws),
            draws.samples,
            to_the_end=detailed,
            expected=self.actual if matched else None,
            tolerance=0 if matched else NEVER,
        )
        return Runs(
            outcome=samples["exit_step"] != NEVER,
            detail=np.column_stack([samples["x"], samples["y"]]) if detailed else None,
            faithful=samples["lag"] == 0 if matched else None,
        )

    def settle(self) -> tuple[bool, Collection[str]]:
        run = run_once(self.layout, self.removed) if self.removed else self.actual
        meetings = (event for event in _until_exit(run) if event.kind in ("collision", "button"))
        involved = {name for event in meetings for name in event.objects}
        return run.exit_step is not None, [name for name in self.candidates if name in involved]

    def label(self, name: str) -> str:
        """A name such as `A` or `Suzy` stands alone, and one such as `box` takes an article."""
        return self.scene.bodies[name].label or (f"the {name}" if _is_noun(name) else name)

    def is_direct(self, candidate: str) -> bool:
        return any({candidate, self.target} == set(event.objects) for event in self.collisions)

    def is_moving(self, candidate: str) -> bool:
        """Judged just before it touches the target, or else before its first link to the target."""
        own = [event for event in self.collisions if candidate in event.objects]
        leading = [event for event in own if self.target in event.objects] or [
            event for event in own if self._leads_to_target(event, candidate)
        ]
        return not leading or leading[0].speeds[leading[0].objects.index(candidate)] > _AT_REST

    def _leads_to_target(self, contact: Event, candidate: str) -> bool:
        later = (event for event in self.collisions if event.step > contact.step)
        return self.target in downstream(set(contact.objects) - {candidate}, later)
