"""What can be read off a scene's actual run about one candidate, with no counterfactual."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from propter.physics.engine import Event, Run, run_once
from propter.physics.layout import FACING, Layout

_AT_REST = 0.5  # px/s: a box slows forever, but this looks still
_SAME_WAY = math.cos(math.radians(45))

Vector = NDArray[np.float64]


def downstream(sources: Iterable[str], collisions: Iterable[Event]) -> dict[str, int]:
    """The step at which each body first touches a source, or a body that did so earlier."""
    joined = dict.fromkeys(sources, -1)
    for step, _, pair, _ in collisions:
        for body, other in (pair, pair[::-1]):
            if body not in joined and joined.get(other, step) < step:
                joined[body] = step
    return {body: step for body, step in joined.items() if step >= 0}


class SceneFeatures:
    """Each public method is the feature of its name in `world.FEATURES`."""

    def __init__(self, layout: Layout, run: Run) -> None:
        self.layout = layout
        self.target = layout.scene.target
        self.collisions = [event for event in run.until_exit() if event.kind == "collision"]
        self.hits = [event for event in self.collisions if self.target in event.objects]

    def direct(self, candidate: str) -> float:
        return any(candidate in hit.objects for hit in self.hits)

    def last(self, candidate: str) -> float:
        return any(candidate in hit.objects for hit in self.hits if hit.step == self.hits[-1].step)

    def moving(self, candidate: str) -> float:
        contacts = [event for event in self.collisions if candidate in event.objects]
        leading = [event for event in contacts if self.target in event.objects]
        if not leading:
            leading = [event for event in contacts if self._leads_to_target(event, candidate)]
        if not leading:
            return True
        first = leading[0]
        return first.speeds[first.objects.index(candidate)] > _AT_REST

    def _leads_to_target(self, contact: Event, candidate: str) -> bool:
        later = (event for event in self.collisions if event.step > contact.step)
        return self.target in downstream(set(contact.objects) - {candidate}, later)

    @cached_property
    def _path(self) -> Vector:
        paths = run_once(self.layout, with_paths=True).paths
        return paths[:, self.layout.names.index(self.target), :2].copy()

    def _velocities(self, hit: Event) -> tuple[Vector, Vector]:
        """The target's, in px a step, before a hit and once the two have eased apart."""
        after = min(hit.step + 2, len(self._path) - 2)
        return (
            self._path[hit.step + 1] - self._path[hit.step],
            self._path[after + 1] - self._path[after],
        )

    def impact(self, candidate: str) -> float:
        joined = {candidate: -1} | downstream([candidate], self.collisions)
        changes = [0.0]
        for hit in self.hits:
            (other,) = set(hit.objects) - {self.target}
            if joined.get(other, hit.step) < hit.step:
                before, after = self._velocities(hit)
                faster = max(math.hypot(*before), math.hypot(*after), 1e-9)
                changes.append(min(1.0, math.dist(before, after) / faster))
        return max(changes)

    def _first_hit(self, candidate: str) -> Event | None:
        return next((hit for hit in self.hits if candidate in hit.objects), None)

    def tendency(self, candidate: str) -> float:
        opening = self.layout.scene.exit
        hit = self._first_hit(candidate)
        if hit is None or opening is None:
            return 0.0
        out = np.array(FACING[opening.facing])
        velocity = self._velocities(hit)[0]
        to_exit = opening.position - self._path[hit.step]
        if velocity @ out <= 0:
            return 0.0
        off_centre = to_exit - velocity * (to_exit @ out) / (velocity @ out)
        return math.hypot(*off_centre) <= opening.width / 2

    def concordance(self, candidate: str) -> float:
        hit = self._first_hit(candidate)
        if hit is None:
            return 0.0
        before, after = self._velocities(hit)
        push = after - before
        return bool(push @ before > _SAME_WAY * math.hypot(*push) * math.hypot(*before))
