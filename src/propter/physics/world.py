"""A physical scene as a world, for one of its targets."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from propter.core.candidates import Candidate
from propter.core.findings import Finding
from propter.core.outcomes import Outcome, SceneEvent
from propter.core.world import Draws, Runs, World
from propter.physics.engine import Event
from propter.physics.features import SceneFeatures
from propter.physics.parts import Body
from propter.physics.piles import displaced
from propter.physics.runs import SceneRuns
from propter.physics.scene import THROUGH_THE_EXIT, Scene
from propter.physics.stories import Story

_FEW = 3  # meetings in the longest run
_TRACE = 1.0  # px by which a resting target must end elsewhere
# Microseconds, for each step of one sample: for a pair of parts, and for a body in a pile.
_PAIR_EFFORT = 1e-4
_PILE_EFFORT = 0.02
_LEAST_STEPS_TO_SETTLE = 150


def worlds_of(scene: Scene) -> list["SceneWorld"]:
    runs = SceneRuns(scene)
    return [SceneWorld(runs, target) for target in scene.targets]


def thing(scene: Scene, name: str) -> Candidate:
    part = scene.parts[name]
    return Candidate(
        name,
        label=part.label,
        normality=getattr(part, "prior", None),
        is_fixed=not isinstance(part, Body),
    )


def outcome_of(story: Story) -> Outcome:
    condition = story.condition
    scene = condition.scene
    target = Candidate(condition.target, label=scene.bodies[condition.target].label)
    kind, others, measure = condition.gist()
    is_worded = scene.outcome != THROUGH_THE_EXIT
    event = SceneEvent(
        kind, tuple(thing(scene, name) for name in others), measure if story.happened else None
    )
    wording = scene.outcome if is_worded or kind == "exits" else None
    return Outcome(target, story.happened, wording, kept=scene.keeps, event=event)


class SceneWorld(World):
    needs_checking = False

    def __init__(self, runs: SceneRuns, target: str) -> None:
        self.runs = runs
        self.scene = runs.scene
        self.layout = runs.layout
        self.name = str(self.scene.name)
        self.target = target
        self.actual = Story.of(runs.actual, target)
        self.candidates = tuple(dict.fromkeys(name for name in self._named() if name != target))
        solids = self.layout.scene.solids
        self.priors = {name: solids[name].prior for name in self.candidates}
        self.usual_noise = runs.usual_noise
        self._settled: dict[frozenset[str], tuple[bool, list[str]]] = {}
        self._unfinished: set[frozenset[str]] = set()

    def _named(self) -> Iterator[str]:
        """Besides bodies: obstacles, what has a label, and a door that stopped the target."""
        scene = self.scene
        if scene.candidates is not None:
            yield from scene.candidates
            return
        yield from (*scene.bodies, *scene.obstacles)
        yield from (name for name, part in scene.solids.items() if part.label)
        if not self.actual.happened:
            struck = {e.objects[1] for e in self.actual.events if e.objects[0] == self.target}
            yield from (name for name in self.layout.scene.doors if name in struck)

    @property
    def title(self) -> str:
        return f"{self.name}/{self.target}" if len(self.scene.targets) > 1 else self.name

    def identity(self) -> str:
        changes = (sorted(self.removed), self.perturbed)
        return f"{self.scene.model_dump_json()} {self.target} {changes}"

    @property
    def family(self) -> Hashable:
        return self.runs

    @cached_property
    def effort(self) -> float:  # type: ignore[override]
        steps = max(self.actual.outcome_step or self.runs.actual.steps, _LEAST_STEPS_TO_SETTLE)
        piled = len(self.runs.pile.resting)
        return steps * (_PAIR_EFFORT * len(self.layout.pairs) + _PILE_EFFORT * piled)

    @cached_property
    def features(self) -> SceneFeatures:
        return SceneFeatures(self.actual, self._meetings(self.actual), self.runs.pile)

    def _meetings(self, story: Story) -> list[Event]:
        return [e for e in story.events if e.kind == "collision" or e.objects[1] in self.priors]

    def _story(self, removed: frozenset[str]) -> Story:
        if not removed:
            return self.actual
        return Story.of(self.runs.until_settled(removed), self.target, self.actual)

    def run(self, draws: Draws) -> Runs:
        samples = self.runs.sample(self.removed, self.perturbed, draws)
        detail = None
        if draws.need == "detail":
            endings = [samples.ending(name) for name in self.actual.condition.bodies]
            detail = np.column_stack([ending[axis] for ending in endings for axis in "xy"])
        is_faithful = samples.summary["lag"] <= draws.tolerance
        condition = self.actual.condition
        return Runs(
            self.actual.holds_in(samples),
            detail,
            is_faithful if draws.need == "faithful" else None,
            samples.value(condition) if condition.is_numeric else None,
            None if self.scene.steps else samples.is_open(condition),
        )

    def settle(self) -> tuple[bool, Collection[str]]:
        """Copies share `_settled`, since alternatives and pertinence ask for the same runs."""
        if self.removed not in self._settled:
            story = self._story(self.removed)
            met = story.meeting_parts(self.priors)
            met.update(
                self.runs.omissions, self.runs.slid, self.runs.unmoved, story.condition.bodies
            )
            met -= self.removed
            involved = [name for name in self.candidates if name in met]
            self._settled[self.removed] = story.happened, involved
            if story.outcome_step is None and story.run.is_open(story.condition)[0]:
                self._unfinished.add(self.removed)
        return self._settled[self.removed]

    def leaves_trace(self, name: str) -> bool:
        """Without it, the target meets other things, or buttons are first pressed otherwise."""

        def gist(story: Story) -> list[object]:
            presses = {e.objects[1]: e for e in reversed(story.events) if e.kind == "button"}
            own = (event for event in story.events if self.target in event.objects)
            return [story.value, story.outcome_step, presses, *own]

        if name not in self.settle()[1]:
            return False
        without = frozenset([name])
        if self.features.is_resting:  # in a pile, every contact feels every change
            moved = displaced(self.runs.whole(without), self.runs.actual, _TRACE)
            return self.target in moved or bool(self.features.impact(name))
        return gist(self._story(without)) != gist(self.actual)

    def is_cut_short(self) -> bool:
        happened, _ = self.settle()
        if self.removed not in self._unfinished:
            return False
        if not self.scene.steps:
            return True
        longer = Story.of(self.runs.whole(self.removed, is_open=True), self.target, self.actual)
        return longer.happened != happened

    def is_endless(self) -> bool:
        """What is trapped, and only bounces to and fro, has had its chance."""
        if self.scene.steps or not self.is_cut_short():
            return False
        story = self._story(self.removed)
        return not story.happened and sum(self.target in e.objects for e in story.events) < _FEW

    def describe_candidate(self, name: str) -> Candidate:
        candidate = thing(self.layout.scene, name)
        if name in self.runs.unmoved:
            return replace(candidate, omitted="move")
        if name not in self.runs.omissions:
            return replace(candidate, has_slid=name in self.runs.slid)
        could = self.scene.bodies[name].could
        return replace(candidate, omitted="hit" if could and could.given_contact else "attempt")

    def describe_outcome(self) -> Outcome:
        return replace(outcome_of(self.actual), is_at_rest=self.features.is_resting)

    def exact_aspect(self, aspect: str, candidate: str) -> Finding | None:
        """A target at rest has no path to change. What bears it is what shapes how it stands."""
        if aspect == "how" and self.features.is_resting:
            return Finding(aspect, self.features.impact(candidate))
        return None

    def feature(self, name: str, candidate: str) -> float:
        if name == "numeric":
            return float(self.actual.condition.is_numeric)
        own = getattr(self.features, "direct" if name == "contact" else name, None)
        return float(own(candidate)) if own else super().feature(name, candidate)
