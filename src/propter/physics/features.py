"""What can be read off a scene's actual run about one candidate, with no counterfactual."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from propter.physics.engine import Event, sample_paths
from propter.physics.kernel.records import Records
from propter.physics.layout import FACING
from propter.physics.piles import SETTLING_SECONDS, Pile
from propter.physics.stories import Story, downstream

_AT_REST = 0.5  # px/s: a box slows forever, but this looks still
_SAME_WAY = math.cos(math.radians(45))

Vector = NDArray[np.float64]


class SceneFeatures:
    """Each public method is the feature of its name in `world.FEATURES`."""

    def __init__(self, story: Story, collisions: list[Event], pile: Pile) -> None:
        self.story = story
        self.layout = story.run.layout
        self.target = story.condition.target
        self.collisions = collisions
        self.hits = [event for event in collisions if self.target in event.objects]
        self.pile = pile
        self.is_resting = self.target in pile.resting

    def targets(self, candidate: str) -> float:
        return sum(name != candidate for name in self.layout.scene.targets)

    def direct(self, candidate: str) -> float:
        return any(candidate in hit.objects for hit in self.hits)

    def last(self, candidate: str) -> float:
        return any(candidate in hit.objects for hit in self.hits if hit.step == self.hits[-1].step)

    def moving(self, candidate: str) -> float:
        body = self.layout.scene.bodies.get(candidate)
        door = self.layout.scene.doors.get(candidate)
        is_fixed = body is None and not (door and door.slides and door.slides.happened)
        if is_fixed or candidate in self.pile.resting or (body and body.could):
            return 0.0
        contacts = [event for event in self.collisions if candidate in event.objects]
        leading = [event for event in contacts if self.target in event.objects]
        if not leading:
            leading = [event for event in contacts if self._leads_to_target(event, candidate)]
        if not leading:
            return True
        first = leading[0]
        return first.speeds[first.objects.index(candidate)] > _AT_REST

    def struck(self, candidate: str) -> float:
        own = [event for event in self.collisions if candidate in event.objects]
        settling = SETTLING_SECONDS * self.layout.scene.rate if self.pile.resting else -1
        is_hit = any(max(event.speeds) > _AT_REST for event in own if event.step > settling)
        return is_hit and not self.moving(candidate)

    def _leads_to_target(self, contact: Event, candidate: str) -> bool:
        later = (event for event in self.collisions if event.step > contact.step)
        return self.target in downstream(set(contact.objects) - {candidate}, later)

    @cached_property
    def _path(self) -> Records:
        steps = self.hits[-1].step + 3
        stances = sample_paths(self.layout, self.story.run.variation, 1, steps)
        return stances[0, :, self.layout.index[self.target]].copy()

    def _velocities(self, hit: Event) -> tuple[Vector, Vector]:
        """The target's, before a hit and once the two have eased apart."""
        before, after = self._path[[hit.step + 1, hit.step + 3]][["vx", "vy"]].tolist()
        return np.array(before), np.array(after)

    def impact(self, candidate: str) -> float:
        if self.is_resting:
            return float(self.target in self.pile.above([candidate]))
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

    def _heads_for_the_exit(self, hit: Event, velocity: Vector) -> bool:
        opening = self.layout.scene.exit
        if opening is None or velocity @ FACING[opening.facing] <= 0:
            return False
        out = np.array(FACING[opening.facing])
        to_exit = np.subtract(opening.position, self._path[hit.step + 1][["x", "y"]].item())
        off_centre = to_exit - velocity * (to_exit @ out) / (velocity @ out)
        return math.hypot(*off_centre) <= opening.width / 2

    def tendency(self, candidate: str) -> float:
        hit = self._first_hit(candidate)
        return hit is not None and self._heads_for_the_exit(hit, self._velocities(hit)[0])

    def astray(self, candidate: str) -> float:
        scene = self.layout.scene
        is_lone_hit = len(self.hits) == 1 and self.direct(candidate)
        if not (scene.exit and is_lone_hit) or scene.when or any(scene.gravity):
            return 0.0
        (hit,) = self.hits
        before, after = self._velocities(hit)
        out = FACING[scene.exit.facing]
        is_onward = float(after @ out) > max(float(before @ out), 0)
        return is_onward and not self._heads_for_the_exit(hit, after)

    def concordance(self, candidate: str) -> float:
        hit = self._first_hit(candidate)
        if hit is None:
            return 0.0
        before, after = self._velocities(hit)
        push = after - before
        return bool(push @ before > _SAME_WAY * math.hypot(*push) * math.hypot(*before))
