"""A scene as the arrays that the kernel reads."""

import math
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from propter.physics.arenas import furnish, preset
from propter.physics.conditions import Condition, Watch, watch_of
from propter.physics.kernel import records
from propter.physics.kernel.records import NEVER, Records
from propter.physics.pairs import STRIDE, Traits, pairs_of, scattered, traits_of
from propter.physics.parts import (
    Ball,
    Body,
    Box,
    Button,
    Door,
    Exit,
    Obstacle,
    Part,
    Point,
    Polygon,
    Solid,
    Teleport,
    Wall,
    Zone,
)
from propter.physics.scene import Scene
from propter.physics.shapes import Bounds, Shape, around, bounds, edges, pose, shape_of

FACING = {"left": (-1.0, 0.0), "right": (1.0, 0.0), "up": (0.0, 1.0), "down": (0.0, -1.0)}
# Chipmunk's defaults.
_OVERLAP_LEFT_AFTER_A_SECOND = 0.0017970074436457143
_SLOP = float(np.float32(0.1))
_SLICK = 0.05

_KINDS = {
    Ball: records.BALL,
    Box: records.BOX,
    Polygon: records.BOX,
    Door: records.DOOR,
    Button: records.BUTTON,
    Wall: records.WALL,
    Obstacle: records.WALL,
    Teleport: records.TELEPORT,
    Zone: records.ZONE,
}
_BLANK_PART = dict.fromkeys(records.PART.names or (), 0.0)
_BLANK_PART |= {"damping": 1.0, "spin_damping": 1.0, "door": -1}

Fields = dict[str, float]


@dataclass(frozen=True)
class Layout:
    """`names` lists the parts in array order: bodies, doors and buttons, then what never moves.

    `scene` has its arena written out. `usual_steps` is its length, or the least if that is open.
    `launches` are the delayed starts: a step, and the velocity that a body then gains.
    """

    scene: Scene
    names: tuple[str, ...]
    conditions: dict[str, Condition]
    watches: tuple[Watch, ...]
    usual_steps: int
    in_blocks: bool
    launches: dict[str, tuple[int, float, float]]
    parts: Records
    corners: Records
    pairs: Records
    rules: Records
    roles: Records  # as they are where nothing is changed

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @property
    def moving(self) -> tuple[str, ...]:
        return self.names[: self.rules["moving"][0]]


def has_lasting_contacts(scene: Scene) -> bool:
    is_rough = any(part.friction for part in scene.solids.values())
    return bool(any(scene.gravity) or is_rough or scene.polygons or scene.obstacles)


def lay_out(scene: Scene) -> Layout:
    """Lay out a scene that has passed its checks."""
    usual_steps = scene.steps or round(preset(scene.arena)["seconds"] * scene.rate) + 1
    scene = furnish(scene)
    parts = scene.parts
    names = tuple(parts)
    conditions = {target: Condition(scene, target) for target in scene.targets}
    own_watches = (watch for condition in conditions.values() for watch in condition.watches)
    deciding = dict.fromkeys(own_watches)
    shots = (
        watch_of(scene, name, scene.targets[0]) for name, body in scene.bodies.items() if body.could
    )
    watches = tuple(deciding | dict.fromkeys(shots))
    in_blocks = has_lasting_contacts(scene)

    shapes = {name: shape_of(part) for name, part in parts.items()}
    fields = [_part_fields(name, part, shapes[name], scene, names) for name, part in parts.items()]
    corners = _corners(shapes.values() if scene.polygons or scene.obstacles else (), fields)
    for record in fields:
        record["turns"] = record["kind"] in (
            (records.BALL, records.BOX) if in_blocks else (records.BOX,)
        )
    traits = [
        traits_of(part, shapes[name], own)
        for (name, part), own in zip(parts.items(), fields, strict=True)
    ]
    watched = []
    for body, other in watches:
        watched.append((names.index(body), len(fields) if other is None else names.index(other)))
        if other is None and scene.exit:
            fields.append(_exit_fields(scene.exit, shapes[body].inner))
            traits.append(Traits(records.EXIT, False, False, 0, math.inf, 0, 0, False))
    array = np.array([tuple((_BLANK_PART | record).values()) for record in fields], records.PART)
    pairs = pairs_of(tuple(traits), tuple(_sensed(scene, names)), tuple(watched))
    if in_blocks:
        pairs = scattered(pairs, array["key"])

    needs_ending = any(each.needs_ending for each in conditions.values())
    rules = _rules(scene, names, len(deciding), needs_ending, min(each.inner for each in traits))
    launches = {n: (body.delay, *body.velocity) for n, body in scene.bodies.items() if body.delay}
    for name, door in scene.doors.items():
        if door.slides and door.slides.happened:
            launches[name] = (door.slides.at, 0.0, 0.0)
    tracked = [names.index(name) for own in conditions.values() for name in own.bodies]
    roles = _usual_roles(len(array), tracked, [names.index(name) for name in launches if in_blocks])
    arrays = (array, corners, pairs, rules, roles)
    return Layout(scene, names, conditions, watches, usual_steps, in_blocks, launches, *arrays)


def _rules(
    scene: Scene, names: tuple[str, ...], deciding: int, needs_ending: bool, least_radius: float
) -> Records:
    dt = 1 / scene.rate
    bodies = len(scene.bodies)
    opening = scene.exit
    return records.single(
        records.RULES,
        bodies=bodies,
        moving=bodies + len(scene.doors) + len(scene.buttons),
        target=names.index(scene.targets[0]),
        exit=len(names),
        deciding=deciding,
        ends_with_events=not needs_ending,
        dt=dt,
        bias_rate=(1 - _OVERLAP_LEFT_AFTER_A_SECOND**dt) / dt,
        slop=max(_SLOP, 2 * scene.skin),  # so that bodies placed touching stay where they are
        gravity_x=scene.gravity[0],
        gravity_y=scene.gravity[1],
        least_stride=STRIDE * least_radius,
        exit_half_width=opening.width / 2 if opening and not opening.anywhere else math.inf,
        **_stage(scene),
    )


def _usual_roles(count: int, tracked: list[int], held: list[int]) -> Records:
    roles = np.zeros(count, records.ROLE)
    roles["noisy_after"] = roles["first_launch"] = NEVER
    roles["last_launch"] = -1
    roles["tracked"][tracked] = True
    roles["asleep"][held] = True
    return roles


def _part_fields(
    name: str, part: Part, shape: Shape, scene: Scene, names: tuple[str, ...]
) -> Fields:
    x, y, cos, sin = pose(part)
    fields = {"x": x, "y": y, "cos": cos, "sin": sin, "kind": _KINDS[type(part)]}
    # Keyed by its start, a body's noise stays the same whatever is added, renamed or reordered.
    fields.update(key=zlib.crc32(struct.pack("<dd", x + 0.0, y + 0.0)), outer=shape.outer)
    fields["corners"] = len(shape.corners)
    if shape.radius:
        fields["radius"] = shape.radius
    else:
        fields["half_width"], fields["half_height"] = shape.half
        fields["radius"] = scene.skin if isinstance(part, Solid) else 0.0
    if isinstance(part, Body):
        fields["vx"], fields["vy"] = (0.0, 0.0) if part.delay else part.velocity
        fields.update(inverse_mass=1 / part.mass, inverse_moment=1 / (part.mass * shape.inertia))
        fields.update(damping=part.damping, spin_damping=part.spin_damping or part.damping)
        fields["spin"] = math.radians(part.spin)
        fields["creeps"] = not shape.radius and part.friction > _SLICK
    elif isinstance(part, Door):
        axis = door_axis(name, scene)
        fields["axis_x"], fields["axis_y"] = axis
        fields.update(door=names.index(name), speed=part.speed, latch=part.latch)
        fields["shut"] = _along(part.shut or part.position, axis)
        fields["door_goal"] = _along(part.slides.to, axis) if part.slides else 0.0
    elif isinstance(part, Button):
        axis = _direction([part.travel])
        fields["axis_x"], fields["axis_y"] = axis
        fields.update(door=names.index(part.door), speed=part.speed)
        fields["released"] = _along(part.position, axis)
        fields["pressed"] = fields["released"] + _along(part.travel, axis)
        fields["door_goal"] = _along(part.sends_to, door_axis(part.door, scene))
    elif isinstance(part, Teleport):
        fields["to_x"], fields["to_y"] = part.to
    elif isinstance(part, Zone):
        fields["catches"] = part.effect != "none"
    return fields


def _corners(shapes: Iterable[Shape], fields: list[Fields]) -> Records:
    rows: list[tuple[float, ...]] = []
    for shape, record in zip(shapes, fields, strict=False):
        record["first_corner"] = len(rows)
        for (x, y), (end_x, end_y) in edges(shape.corners) if shape.corners else ():
            dx, dy = end_x - x, end_y - y
            rows.append((x, y, dx, dy, dy / math.hypot(dx, dy), -dx / math.hypot(dx, dy)))
    return np.array(rows, records.CORNER)


def _along(point: Point, axis: Point) -> float:
    return point[0] * axis[0] + point[1] * axis[1]


def _direction(offsets: Iterable[Point]) -> Point:
    x, y = max(offsets, key=lambda offset: math.hypot(*offset))
    length = math.hypot(x, y)
    return (x / length, y / length) if length else (0.0, 0.0)


def door_stops(name: str, scene: Scene) -> list[Point]:
    """Each place that a door has or is sent to, from where it is shut."""
    door = scene.doors[name]
    x, y = door.shut or door.position
    stops = [button.sends_to for button in scene.buttons.values() if button.door == name]
    stops += [door.slides.to] if door.slides else []
    return [(px - x, py - y) for px, py in (door.position, *stops)]


def door_axis(name: str, scene: Scene) -> Point:
    return _direction(door_stops(name, scene))


def _exit_fields(opening: Exit, radius: float) -> Fields:
    """The strip, one to three radii behind the exit's line, in which a crossing is examined."""
    cos, sin = FACING[opening.facing]
    x, y = opening.position
    centre = {"x": x + 2 * radius * cos, "y": y + 2 * radius * sin, "cos": cos, "sin": sin}
    return {
        "kind": records.EXIT,
        "half_width": radius,
        "half_height": 1e12,
        "outer": 1e12,
        **centre,
    }


def fixed_bounds(scene: Scene) -> Iterator[Bounds]:
    """Of each part that is no body, of wherever a door or a teleport leads, and of the exit."""
    bodies = scene.bodies
    yield from (bounds(part) for name, part in scene.parts.items() if name not in bodies)
    yield from ((*teleport.to, *teleport.to) for teleport in scene.teleports.values())
    for name, door in scene.doors.items():
        x, y = door.shut or door.position
        left, bottom, right, top = bounds(door)
        for along_x, along_y in door_stops(name, scene):
            dx, dy = x + along_x - door.position[0], y + along_y - door.position[1]
            yield left + dx, bottom + dy, right + dx, top + dy
    if scene.exit:
        (x, y), (cos, sin) = scene.exit.position, FACING[scene.exit.facing]
        half = 1e12 if scene.exit.anywhere else scene.exit.width / 2
        dx, dy = half * abs(sin), half * abs(cos)
        yield x - dx, y - dy, x + dx, y + dy


def _stage(scene: Scene) -> Fields:
    stage = around([*fixed_bounds(scene)] or [bounds(scene.bodies[scene.targets[0]])])
    return dict(zip(("left", "bottom", "right", "top"), stage, strict=True))


def _sensed(scene: Scene, names: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """Each body, and each part that is not solid but does something to it."""
    for name, teleport in scene.teleports.items():
        riders = scene.bodies if teleport.carries is None else teleport.carries
        yield from ((names.index(body), names.index(name)) for body in riders if teleport.active)
    for name, zone in scene.zones.items():
        if zone.effect != "none":
            yield from ((body, names.index(name)) for body in range(len(scene.bodies)))
