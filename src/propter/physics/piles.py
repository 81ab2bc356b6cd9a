"""What rests on what, and what stays where it is, in a scene with gravity."""

import math
from collections.abc import Collection, Iterable
from functools import cached_property

from propter.physics.engine import Run
from propter.physics.shapes import shape_of

SETTLING_SECONDS = 0.2
_LEAST_TILT = 0.25  # of a contact's normal toward straight up, for one body to bear the other


def reached_from(sources: Iterable[str], links: Iterable[tuple[str, str]]) -> set[str]:
    onward: dict[str, list[str]] = {}
    for start, end in links:
        onward.setdefault(start, []).append(end)
    found = set(sources)
    waiting = list(found)
    while waiting:
        new = set(onward.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def displaced(run: Run, other: Run, least: float) -> set[str]:
    """The bodies that end further apart than that in two runs."""
    gaps = (run.endings[0][axis] - other.endings[0][axis] for axis in "xy")
    pairs = zip(run.layout.names, map(math.hypot, *gaps), strict=False)
    return {name for name, gap in pairs if gap > least}


class Pile:
    def __init__(self, actual: Run) -> None:
        self.actual = actual
        self.scene = actual.layout.scene

    @cached_property
    def drifts(self) -> dict[str, float]:
        """How far each body ends from where it started."""
        starts = self.actual.layout.parts[["x", "y"]].tolist()
        ends = self.actual.endings[0][["x", "y"]].tolist()
        return dict(zip(self.scene.bodies, map(math.dist, starts, ends), strict=True))

    @cached_property
    def resting(self) -> set[str]:
        """The bodies that gravity holds in place from start to end, but for some settling."""
        if not any(self.scene.gravity):
            return set()
        return {
            name
            for name, body in self.scene.bodies.items()
            if self.drifts[name] < shape_of(body).outer / 5 and not any(body.velocity)
        }

    @cached_property
    def _bearings(self) -> list[tuple[str, str]]:
        """Each part, and a body that lies on it at the start."""
        names = self.actual.layout.names
        gx, gy = self.scene.gravity
        found = []
        for step, body, other, _, _, nx, ny in self.actual.raw_events.tolist() if gx or gy else ():
            tilt = (nx * gx + ny * gy) / math.hypot(gx, gy)
            if step <= SETTLING_SECONDS * self.scene.rate and abs(tilt) > _LEAST_TILT:
                lower, upper = (other, body) if tilt > 0 else (body, other)
                found.append((names[lower], names[upper]))
        return [(lower, upper) for lower, upper in found if upper in self.scene.bodies]

    def above(self, names: Collection[str]) -> set[str]:
        """What lies on any of these, directly or through others."""
        return reached_from(names, self._bearings).difference(names)
