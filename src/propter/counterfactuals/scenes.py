"""A physical scene as a world."""

from collections.abc import Collection

import numpy as np

from propter.counterfactuals.scene_features import SceneFeatures, downstream
from propter.counterfactuals.world import Draws, Runs, World
from propter.physics.engine import Variation, roll_out, run_once
from propter.physics.kernel.records import NEVER
from propter.physics.layout import lay_out
from propter.physics.scene import Scene


def _is_noun(name: str) -> bool:
    words = name.split()
    return len(name) > 1 and words[0] != "the" and name.islower() and "".join(words).isalpha()


class SceneWorld(World):
    """Noise goes to the bodies downstream of what was removed, from when they would have met."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.name, self.target, self.outcome_words = str(scene.name), scene.target, scene.outcome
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
        matched, detailed = draws.need == "faithful", draws.need == "detail"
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
        run = run_once(self.layout, self.removed) if self.removed else self.actual
        meetings = (event for event in run.until_exit() if event.kind in ("collision", "button"))
        involved = {name for event in meetings for name in event.objects}
        return run.exit_step is not None, [name for name in self.candidates if name in involved]

    def label(self, name: str) -> str:
        """A name such as `A` or `Suzy` stands alone, and one such as `box` takes an article."""
        return self.scene.bodies[name].label or (f"the {name}" if _is_noun(name) else name)

    def feature(self, name: str, candidate: str) -> float:
        return float(getattr(self.features, name)(candidate))
