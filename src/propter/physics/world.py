"""A physical scene as a world."""

from collections.abc import Collection

import numpy as np

from propter.core.candidates import Candidate
from propter.core.outcomes import Outcome
from propter.core.world import Draws, Runs, World
from propter.physics.engine import Run, Variation, roll_out, run_once
from propter.physics.features import SceneFeatures, downstream
from propter.physics.kernel.records import NEVER
from propter.physics.layout import lay_out
from propter.physics.scene import Scene


def outcome_of(scene: Scene, happened: bool) -> Outcome:
    target = Candidate(scene.target, label=scene.bodies[scene.target].label)
    return Outcome(target, happened, scene.outcome)


class SceneWorld(World):
    """Noise goes to the bodies downstream of what was removed, from when they would have met."""

    needs_checking = False

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.name = str(scene.name)
        self.target = scene.target
        self.priors = {name: body.prior for name, body in scene.bodies.items()}
        self._settled: dict[frozenset[str], tuple[bool, list[str]]] = {}
        self.candidates = tuple(name for name in scene.bodies if name != scene.target)
        self.layout = lay_out(scene)
        self.actual = run_once(self.layout)
        self.features = SceneFeatures(self.layout, self.actual)
        self.collisions = [event for event in self.actual.events if event.kind == "collision"]

    def variation(self, draws: Draws) -> Variation:
        onsets = downstream(self.removed, self.collisions)
        if draws.unsure is not None:
            onsets = {name: step for name, step in onsets.items() if name in draws.unsure}
        return Variation(self.removed, self.perturbed, onsets, draws.noise, draws.seed)

    def run(self, draws: Draws) -> Runs:
        matched = draws.need == "faithful"
        detailed = draws.need == "detail"
        samples = roll_out(
            self.layout,
            self.variation(draws),
            draws.samples,
            to_the_end=detailed,
            expected=self.actual if matched else None,
            tolerance=draws.tolerance if matched else NEVER,
        )
        return Runs(
            outcome=samples["exit_step"] != NEVER,
            detail=np.column_stack([samples["x"], samples["y"]]) if detailed else None,
            faithful=samples["lag"] <= draws.tolerance if matched else None,
        )

    def settle(self) -> tuple[bool, Collection[str]]:
        """Copies share `_settled`, since alternatives and pertinence ask for the same runs."""
        if self.removed not in self._settled:
            run = run_once(self.layout, self.removed) if self.removed else self.actual
            meetings = (
                event for event in run.until_exit() if event.kind in ("collision", "button")
            )
            met = {name for event in meetings for name in event.objects}
            involved = [name for name in self.candidates if name in met]
            self._settled[self.removed] = run.exit_step is not None, involved
        return self._settled[self.removed]

    def leaves_trace(self, name: str) -> bool:
        """Without it, the target meets other things, or buttons are first pressed otherwise."""

        def story(run: Run) -> list[object]:
            events = run.until_exit()
            presses = {e.objects[1]: e for e in reversed(events) if e.kind == "button"}
            return [run.exit_step, presses, *(e for e in events if self.target in e.objects)]

        is_involved = name in self.settle()[1]
        return is_involved and story(run_once(self.layout, [name])) != story(self.actual)

    def describe_candidate(self, name: str) -> Candidate:
        return Candidate(name, label=self.scene.bodies[name].label, normality=self.priors[name])

    def describe_outcome(self) -> Outcome:
        return outcome_of(self.scene, self.settle()[0])

    def feature(self, name: str, candidate: str) -> float:
        own = getattr(self.features, "direct" if name == "contact" else name, None)
        return float(own(candidate)) if own else super().feature(name, candidate)
