"""How fast things can get, and so how finely a step must be cut."""

import math
from collections.abc import Iterable

from propter.physics.scene import STEP_SECONDS, Ball, Box, Scene


def moment(box: Box) -> float:
    return box.mass * (box.size[0] ** 2 + box.size[1] ** 2) / 12


def least_radius(body: Ball | Box) -> float:
    return body.radius if isinstance(body, Ball) else min(body.size) / 2


def energy(body: Ball | Box) -> float:
    turning = moment(body) * math.radians(body.spin) ** 2 if isinstance(body, Box) else 0.0
    return (body.mass * (body.velocity[0] ** 2 + body.velocity[1] ** 2) + turning) / 2


def speed_with_all_energy(body: Ball | Box, bodies: Iterable[Ball | Box]) -> float:
    return math.sqrt(2 * sum(map(energy, bodies)) / body.mass)


def substeps(scene: Scene) -> int:
    """Enough parts to a step that nothing travels more than half the smallest radius in one."""
    bodies = list(scene.bodies.values())
    fastest = speed_with_all_energy(min(bodies, key=lambda body: body.mass), bodies)
    sliding = [door.speed for door in scene.doors.values()]
    sliding += [button.speed for button in scene.buttons.values()]
    fastest = max(fastest, 2 * max(sliding, default=0))  # it bats a body away at twice its speed
    return max(1, math.ceil(fastest * STEP_SECONDS / (min(map(least_radius, bodies)) / 2)))
