"""Proposing scenes. Blind guesses rarely score, so each is staged backward from the exit.

Points and velocities are complex numbers, in px and px/s.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from propter.physics.parts import Ball, Box
from propter.physics.scene import BODY_GROUPS, ArenaName, Scene

_STEP_SECONDS = 1 / 50
_APART = 60.0
_SPEEDS = (150.0, 300.0)
_BUTTONS = (60 + 486.7j, 60 + 113.3j)


class Motion(NamedTuple):
    """A body is at `place` at `time`, and has moved steadily until then."""

    place: complex
    time: float
    velocity: complex = 0j
    is_box: bool = False

    def at(self, time: float) -> complex:
        return self.place + self.velocity * (time - self.time)


@dataclass
class Plot:
    """The first of `others` is the lead, who usually plays the candidate."""

    target: Motion
    others: list[Motion] = field(default_factory=list)
    is_shut: bool = False


def _leftward(rng: Random, spread: float) -> complex:
    return -cmath.rect(1, rng.uniform(-spread, spread))


def _arrival(rng: Random, nearest: float = 90, latest: float = 4.5) -> Motion:
    """A body on its way to the exit."""
    place = complex(rng.uniform(nearest, 620), 300)
    place += rng.uniform(-1, 1) * min(200, 0.45 * place.real) * 1j
    aim = complex(20, rng.gauss(300, 15 if rng.random() < 0.8 else 120)) - place
    return Motion(place, rng.uniform(1.2, latest), aim / abs(aim) * rng.uniform(*_SPEEDS))


def _struck(rng: Random, after: Motion, at_rest: bool) -> tuple[Motion, Motion]:
    """A body before the blow that sends it on as `after`, and the striker that deals it."""
    speed = abs(after.velocity)
    heading = after.velocity / abs(after.velocity)
    normal = heading if at_rest else heading * cmath.rect(1, rng.uniform(-1.65, 1.65))
    along = (after.velocity / normal).real
    before = 0j if at_rest else after.velocity - normal * rng.uniform(0.1, 1.3) * speed
    across = rng.gauss(0, 0.35 * speed) if at_rest else rng.uniform(-250, 250)
    striker = normal * complex(along, across)
    if abs(along) < 25:  # a resting ball can deflect it just as well
        striker = 0j
    striker_place = after.place - normal * _APART
    return after._replace(velocity=before), Motion(striker_place, after.time, striker)


def _aimed_at(rng: Random, victim: Motion, time: float, glance: float = 45) -> Motion:
    velocity = _leftward(rng, 0.6) * rng.uniform(180, 340)
    closing = (velocity - victim.velocity) or velocity
    off_centre = math.asin(rng.uniform(-glance, glance) / _APART)
    normal = closing / abs(closing) * cmath.rect(1, off_centre)
    return Motion(victim.at(time) - normal * _APART, time, velocity)


def strike(rng: Random) -> Plot:
    target, striker = _struck(rng, _arrival(rng), at_rest=rng.random() < 0.4)
    return Plot(target, [striker])


def nudge(rng: Random) -> Plot:
    target = _arrival(rng)._replace(time=rng.uniform(2.0, 4.5))
    return Plot(target, [_aimed_at(rng, target, target.time, glance=rng.choice([10, 57]))])


def shove(rng: Random) -> Plot:
    """The target is on its way to the exit, and a blow sends it there much faster."""
    after = _arrival(rng, latest=3.5)
    after = after._replace(velocity=after.velocity * rng.uniform(1.0, 1.3))
    aim = complex(20, rng.gauss(300, 20)) - after.place
    before = aim / abs(aim) * abs(after.velocity) * rng.uniform(0.3, 0.55)
    normal = (after.velocity - before) / abs(after.velocity - before)
    striker = normal * complex((after.velocity / normal).real, rng.uniform(-120, 120))
    return Plot(
        after._replace(velocity=before),
        [Motion(after.place - normal * _APART, after.time, striker)],
    )


def chain(rng: Random) -> Plot:
    target, middle = _struck(rng, _arrival(rng), at_rest=rng.random() < 0.6)
    time = middle.time - rng.uniform(0.3, 1.0)
    moving = Motion(middle.at(time), time, middle.velocity or -200)
    middle, first = _struck(rng, moving, at_rest=rng.random() < 0.8)
    return Plot(target, [first, middle])


def two_strikers(rng: Random) -> Plot:
    """Both are on course for a resting target, and arrive together or one after the other."""
    place = complex(rng.uniform(75, 260), rng.gauss(300, 12))
    time = rng.uniform(1.5, 4.5)
    # Mid-step, so that a pixel changes nothing.
    time = (round(time / _STEP_SECONDS) + 0.5) * _STEP_SECONDS
    delay = rng.choice([0, rng.uniform(0.4, 1.2)])
    side = rng.choice([-1, 1])
    strikers = []
    for sign, when in ((side, time), (-side, time + delay)):
        angle = rng.uniform(0.1, 0.4) if delay else rng.uniform(0.53, 0.62)
        normal = -cmath.rect(1, sign * angle)
        heading = normal * cmath.rect(1, -sign * rng.uniform(-0.1, 0.45))
        strikers.append(Motion(place - normal * _APART, when, heading * rng.uniform(180, 320)))
    return Plot(Motion(place, 0), strikers)


def clearing(rng: Random) -> Plot:
    """Something is in the target's way, or is about to be, and is knocked aside first."""
    target = _arrival(rng, nearest=140, latest=5.5)
    crossing = rng.choice([0, 0, cmath.rect(rng.uniform(70, 160), rng.uniform(0, math.tau))])
    is_box = not crossing and rng.random() < 0.6
    obstacle = Motion(target.place, target.time + 0.2, crossing, is_box)
    return Plot(target, [_aimed_at(rng, obstacle, target.time - rng.uniform(0.8, 2.2)), obstacle])


def button(rng: Random) -> Plot:
    plot = strike(rng) if rng.random() < 0.25 else Plot(_arrival(rng))
    press = rng.uniform(1.5, 3.5)
    pad = rng.choice(_BUTTONS)
    later = press + rng.uniform(3.2, 5) - plot.target.time - plot.target.place.real / 250
    plot.target = plot.target._replace(time=plot.target.time + later)
    plot.others = [other._replace(time=other.time + later) for other in plot.others]
    second_delay = rng.uniform(0.8, 1.6)
    has_second_presser = not plot.others and rng.random() < 0.3
    delays = [0, second_delay] if has_second_presser else [0]
    for delay in delays:
        velocity = _leftward(rng, 0.3) * rng.uniform(200, 340)
        plot.others.insert(0, Motion(pad, press + delay, velocity))
    plot.is_shut = True
    return plot


PLOTS: tuple[Callable[[Random], Plot], ...] = (
    strike,
    nudge,
    shove,
    chain,
    two_strikers,
    clearing,
    button,
)


def _body(motion: Motion) -> Ball | Box:
    start = motion.at(0)
    velocity = motion.velocity
    position = (round(start.real, 1), round(start.imag, 1))
    if motion.is_box:
        return Box.model_construct(position=position)
    return Ball.model_construct(
        position=position, velocity=(float(round(velocity.real)), float(round(velocity.imag)))
    )


def propose(rng: Random, plot_of: Callable[[Random], Plot], with_door: bool) -> Scene | None:
    plot = plot_of(rng)
    if plot.is_shut and not with_door:
        return None
    if len(plot.others) < 2 and rng.random() < 0.2:
        place = complex(rng.uniform(100, 700), rng.uniform(60, 540))
        plot.others.append(
            Motion(place, rng.uniform(1, 4), _leftward(rng, 0.3) * rng.uniform(*_SPEEDS))
        )
    if rng.random() < 0.25 and not any(each.is_box for each in plot.others):
        rng.shuffle(plot.others)
    names = iter("AD")
    bodies = {"box" if each.is_box else next(names): _body(each) for each in plot.others}
    bodies["B"] = _body(plot.target)
    arena: ArenaName = rng.choice(["door-top", "door-bottom"])
    if not with_door:
        arena = "plain"
    elif plot.is_shut:
        arena = "door"
    return Scene.model_construct(
        arena=arena,
        target="B",
        balls={name: body for name, body in sorted(bodies.items()) if isinstance(body, Ball)},
        boxes={name: body for name, body in bodies.items() if isinstance(body, Box)},
    )


def moved(scene: Scene, name: str, shift: complex, boost: complex = 0j) -> Scene:
    """What stands on something is moved only sideways."""
    body = scene.bodies[name]
    place = complex(*body.position) + (shift.real if any(scene.gravity) else shift)
    velocity = complex(*body.velocity) + boost
    update = {"position": (round(place.real, 1), round(place.imag, 1))}
    if boost:
        update["velocity"] = (float(round(velocity.real)), float(round(velocity.imag)))
    group = next(group for group in BODY_GROUPS if name in getattr(scene, group))
    bodies = getattr(scene, group) | {name: body.model_copy(update=update)}
    return scene.model_copy(update={group: bodies})


def mutate(rng: Random, scene: Scene, name: str, scale: float) -> Scene:
    """Move one body, or change its velocity. One at rest stays at rest."""
    change = complex(rng.gauss(0, scale), rng.gauss(0, scale))
    if any(scene.bodies[name].velocity) and rng.random() < 0.4:
        return moved(scene, name, 0j, change / 2)
    return moved(scene, name, change)


def mean_speed(scene: Scene) -> float:
    """Of the bodies that move at the start."""
    speeds = [math.hypot(*body.velocity) for body in scene.bodies.values() if any(body.velocity)]
    return sum(speeds) / len(speeds) if speeds else 0.0


def at_speed(scene: Scene, speed: float) -> Scene:
    """The same paths, run faster or slower."""
    factor = speed / (mean_speed(scene) or speed)
    for name, body in scene.bodies.items() if abs(factor - 1) * speed > 0.5 else ():
        scene = moved(scene, name, 0j, complex(*body.velocity) * (factor - 1))
    return scene
