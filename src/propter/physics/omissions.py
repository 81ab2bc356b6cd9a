"""Shots that were not taken (Gerstenberg and Stephan 2021)."""

import numpy as np

from propter.physics.conditions import watch_of
from propter.physics.engine import Variation, roll_out, run_once
from propter.physics.kernel import records
from propter.physics.kernel.records import Records
from propter.physics.layout import Layout
from propter.physics.parts import Shots, Span
from propter.physics.stories import Story


def _values(span: Span) -> Records:
    return span.first + span.by * np.arange(len(span))


def every_shot(could: Shots) -> Records:
    """As launches: by delay, then by angle, then by speed."""
    grid = np.meshgrid(*map(_values, (could.delay, could.angle, could.speed)), indexing="ij")
    delay, degrees, speed = (axis.ravel() for axis in grid)
    shots = np.empty(len(delay), records.LAUNCH)
    shots["step"] = delay.round()
    shots["vx"] = speed * np.cos(np.radians(degrees))
    shots["vy"] = speed * np.sin(np.radians(degrees))
    return shots


def ideal_shots(layout: Layout, name: str) -> Records:
    """Those that would have reversed the outcome, with no noise. The soonest to hit is first."""
    could = layout.scene.bodies[name].could
    assert could is not None
    (target,) = layout.scene.targets
    actual = Story.of(run_once(layout, Variation(), stop_early=True), target)
    shots = every_shot(could)
    tried = roll_out(layout, Variation(launches={name: shots}), range(len(shots)))
    reverses = actual.holds_in(tried) != actual.happened
    if could.given_contact:
        reverses &= tried.have_met(name, target)
    hit_at = tried.moment(watch_of(layout.scene, name, target))[reverses]
    return shots[reverses][hit_at.argsort(kind="stable")]


def attempts(ideal: Records, aim: float, count: int, rng: np.random.Generator) -> Records:
    """Each tries for an ideal shot, and gets each component of its velocity a little wrong."""
    shots: Records = rng.choice(ideal, count)
    for component in ("vx", "vy"):
        shots[component] *= rng.normal(1, aim, count)
    return shots
