"""A scene as the arrays that the kernel reads."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from propter.physics import limits
from propter.physics.arenas import furnish
from propter.physics.kernel import records
from propter.physics.kernel.geometry import Pose, Size
from propter.physics.kernel.records import Records
from propter.physics.scene import (
    GROUPS,
    STEP_SECONDS,
    Ball,
    Box,
    Button,
    Door,
    Exit,
    Point,
    Scene,
    Teleport,
    Wall,
)

Part = Ball | Box | Wall | Teleport
FACING = {"left": (-1.0, 0.0), "right": (1.0, 0.0), "up": (0.0, 1.0), "down": (0.0, -1.0)}
_OVERLAP_LEFT_AFTER_A_SECOND = 0.0017970074436457143  # Chipmunk's default collision bias
_KINDS = {
    Ball: records.BALL,
    Box: records.BOX,
    Door: records.DOOR,
    Button: records.BUTTON,
    Wall: records.WALL,
    Teleport: records.TELEPORT,
}
_BLANK_PART = dict.fromkeys(records.PART.names or (), 0.0) | {"damping": 1.0, "door": -1}


@dataclass(frozen=True)
class Layout:
    """`names` lists the parts in array order: bodies, doors and buttons, then what never moves."""

    scene: Scene
    names: tuple[str, ...]
    parts: Records
    pairs: Records
    rules: Records

    @property
    def moving(self) -> tuple[str, ...]:
        return self.names[: self.rules["moving"][0]]


def pose(part: Part) -> Pose:
    """Where a part starts."""
    x, y = part.position
    if isinstance(part, Button) and part.pressed:
        x = x + part.travel[0]
        y = y + part.travel[1]
    angle = 0.0 if isinstance(part, Ball) else math.radians(part.angle)
    return x, y, math.cos(angle), math.sin(angle)


def half_size(part: Box | Wall | Teleport) -> Size:
    return part.size[0] / 2, part.size[1] / 2


def parts_of(scene: Scene) -> dict[str, Part]:
    return {name: part for group in GROUPS for name, part in getattr(scene, group).items()}


def lay_out(scene: Scene) -> Layout:
    """Lay out a scene that has passed its checks."""
    scene = furnish(scene)
    assert scene.exit is not None
    parts = parts_of(scene)
    names = tuple(parts)
    exit_depth = limits.least_radius(scene.bodies[scene.target])
    fields = [_part_fields(name, part, scene, names) for name, part in parts.items()]
    fields.append(_exit_fields(scene.exit, exit_depth))
    array = np.array([tuple((_BLANK_PART | record).values()) for record in fields], records.PART)

    substeps = limits.substeps(scene)
    dt = STEP_SECONDS / substeps
    array["damping"] **= 1 / substeps
    bodies = len(scene.bodies)
    target = names.index(scene.target)
    rules = records.single(
        records.RULES,
        steps=scene.steps,
        substeps=substeps,
        bodies=bodies,
        moving=bodies + len(scene.doors) + len(scene.buttons),
        target=target,
        exit=len(names),
        dt=dt,
        bias_rate=(1 - _OVERLAP_LEFT_AFTER_A_SECOND**dt) / dt,
        exit_half_width=math.inf if scene.exit.anywhere else scene.exit.width / 2,
        exit_depth=2 * exit_depth,
    )
    carried = []
    for name, teleport in scene.teleports.items():
        if teleport.active:
            riders = scene.bodies if teleport.carries is None else dict.fromkeys(teleport.carries)
            carried += [(names.index(body), names.index(name)) for body in riders]
    shapes = tuple((int(record["kind"]), record.get("radius", 0.0)) for record in fields)
    return Layout(scene, names, array, _pairs(shapes, tuple(carried), target), rules)


def _part_fields(name: str, part: Part, scene: Scene, names: tuple[str, ...]) -> dict[str, float]:
    fields = dict(zip(("x", "y", "cos", "sin"), pose(part), strict=True))
    # Keyed by name, a body's noise stays the same when others are added or reordered.
    fields.update(kind=_KINDS[type(part)], key=zlib.crc32(name.encode(errors="replace")))
    if isinstance(part, Ball):
        fields["radius"] = part.radius
    else:
        fields["half_width"], fields["half_height"] = half_size(part)
    if isinstance(part, Teleport):
        fields["to_x"], fields["to_y"] = part.to
    else:
        fields["elasticity"] = part.elasticity
    if isinstance(part, Ball | Box):
        fields["vx"], fields["vy"] = part.velocity
        fields.update(inverse_mass=1 / part.mass, damping=part.damping)
    if isinstance(part, Box):
        fields.update(inverse_moment=1 / limits.moment(part), spin=math.radians(part.spin))
    if isinstance(part, Door):
        axis = _door_axis(name, scene)
        fields["axis_x"], fields["axis_y"] = axis
        fields.update(door=names.index(name), speed=part.speed, latch=part.latch)
        fields["shut"] = _along(part.shut or part.position, axis)
    if isinstance(part, Button):
        axis = _direction([part.travel])
        fields["axis_x"], fields["axis_y"] = axis
        fields.update(door=names.index(part.door), speed=part.speed)
        fields["released"] = _along(part.position, axis)
        fields["pressed"] = fields["released"] + _along(part.travel, axis)
        fields["door_goal"] = _along(part.sends_to, _door_axis(part.door, scene))
    return fields


def _along(point: Point, axis: Point) -> float:
    return point[0] * axis[0] + point[1] * axis[1]


def _direction(offsets: Iterable[Point]) -> Point:
    x, y = max(offsets, key=lambda offset: math.hypot(*offset))
    length = math.hypot(x, y)
    return (x / length, y / length) if length else (0.0, 0.0)


def _door_axis(name: str, scene: Scene) -> Point:
    door = scene.doors[name]
    x, y = door.shut or door.position
    stops = [button.sends_to for button in scene.buttons.values() if button.door == name]
    return _direction((px - x, py - y) for px, py in (door.position, *stops))


def _exit_fields(opening: Exit, radius: float) -> dict[str, float]:
    """The strip, one to three radii behind the exit's line, in which a crossing is examined."""
    cos, sin = FACING[opening.facing]
    x, y = opening.position
    centre = {"x": x + 2 * radius * cos, "y": y + 2 * radius * sin, "cos": cos, "sin": sin}
    return {"kind": records.EXIT, "half_width": radius, "half_height": 1e12, **centre}


@lru_cache(maxsize=64)
def _pairs(
    shapes: tuple[tuple[int, float], ...], carried: tuple[tuple[int, int], ...], target: int
) -> Records:
    solid = [index for index, (kind, _) in enumerate(shapes) if kind <= records.WALL]
    bodies = [index for index in solid if shapes[index][0] <= records.BOX]
    touching = [(first, second) for first in bodies for second in solid[first + 1 :]]
    # Ten sweeps may not converge, so order matters: Chipmunk meets fixed parts first.
    touching.sort(key=lambda pair: -shapes[pair[1]][0])
    pairs = []
    for first, second in (*touching, *carried):
        rectangles = (shapes[first][0] != records.BALL) + (shapes[second][0] != records.BALL)
        kind = (records.DISC_DISC, records.DISC_RECTANGLE, records.RECTANGLE_RECTANGLE)[rectangles]
        pairs.append((first, second, kind, shapes[first][1] + shapes[second][1]))
    pairs.append((target, len(shapes) - 1, records.DISC_RECTANGLE, 0.0))
    return np.array(pairs, records.PAIR)
