"""What can be wrong with a scene whose parts are each fine."""

import math
from collections.abc import Collection, Iterator

from propter._io.documents.tree import KeyPath
from propter._support.errors import suggest
from propter.physics.arenas import furnish, preset
from propter.physics.kernel.geometry import Pose, rectangle_apart_squared, rectangles_gap
from propter.physics.layout import half_size, pose
from propter.physics.limits import energy, substeps
from propter.physics.scene import GROUPS, Ball, Box, Scene, Wall

MOST_BODIES = 100
MOST_PARTS = 500
MOST_SUBSTEPS = 500
_TOUCHING = 1e-6

Problem = tuple[KeyPath, str]


def check_scene(scene: Scene, unreadable: Collection[str] = ()) -> Iterator[Problem]:
    """Every problem, with its place. `unreadable` names parts whose faults are already reported."""
    whole = furnish(scene)
    parts = sum(len(getattr(whole, group)) for group in GROUPS)
    if len(whole.bodies) > MOST_BODIES or parts > MOST_PARTS:
        limits = f"{MOST_BODIES} balls and boxes, and {MOST_PARTS} parts in all"
        yield (), f"has {parts} parts, and the limit is {limits}. Remove some."
        return
    if whole.exit is None:
        yield ("arena",), "the empty arena has no exit. Add `exit: {position: [x, y], width: w}`."
    yield from _duplicates(scene)
    yield from _unknown_names(whole, unreadable)
    yield from _crooked_doors(whole)
    yield from _overlaps(whole)
    count = substeps(whole) if whole.bodies else 0
    if count > MOST_SUBSTEPS:
        name, body = max(whole.bodies.items(), key=lambda item: energy(item[1]))
        yield (
            (_group(body), name, "velocity"),
            f"{name} is too fast for the lightest and smallest body: a step would need {count:,} "
            f"parts, and the limit is {MOST_SUBSTEPS}. Slow it down.",
        )


def _group(body: Ball | Box) -> str:
    return "balls" if isinstance(body, Ball) else "boxes"


def _duplicates(scene: Scene) -> Iterator[Problem]:
    arena = preset(scene.arena)
    seen = {name: group for group in GROUPS for name in arena.get(group, ())}
    for group in GROUPS:
        for name in getattr(scene, group):
            # A part of the same kind and name replaces the arena's.
            if seen.setdefault(name, group) != group:
                yield (group, name), f"{name!r} is also one of the {seen[name]}. Rename it."


def _unknown_names(scene: Scene, unreadable: Collection[str]) -> Iterator[Problem]:
    bodies = scene.bodies
    wanted: list[tuple[KeyPath, str, str, Collection[str]]] = [
        (("target",), scene.target, "ball or box", bodies)
    ]
    for name, button in scene.buttons.items():
        wanted.append((("buttons", name, "door"), button.door, "door", scene.doors))
    for name, teleport in scene.teleports.items():
        steps = ("teleports", name, "carries")
        wanted += [(steps, carried, "ball or box", bodies) for carried in teleport.carries or ()]
    for place, name, kind, known in wanted:
        if name not in known and name not in unreadable:
            yield place, f"there is no {kind} {name!r} for `{place[-1]}`. {suggest(name, known)}"


def _crooked_doors(scene: Scene) -> Iterator[Problem]:
    for name, door in scene.doors.items():
        x, y = door.shut or door.position
        stops = [button.sends_to for button in scene.buttons.values() if button.door == name]
        offsets = [(px - x, py - y) for px, py in (door.position, *stops)]
        dx, dy = max(offsets, key=lambda offset: math.hypot(*offset))
        if any(abs(dx * oy - dy * ox) > 0.01 * math.hypot(dx, dy) for ox, oy in offsets):
            yield (
                ("doors", name),
                f"door {name} slides along one line, but its position, `shut` and its buttons' "
                "`sends_to` do not lie on one. Line them up.",
            )


def _depth(one: Ball | Box, at: Pose, other: Ball | Box | Wall, other_at: Pose) -> float:
    if isinstance(other, Ball):
        if isinstance(one, Box):
            return _depth(other, other_at, one, at)
        return one.radius + other.radius - math.dist(at[:2], other_at[:2])
    if isinstance(one, Ball):
        return one.radius - math.sqrt(rectangle_apart_squared(at, other_at, half_size(other)))
    return -rectangles_gap(at, half_size(one), other_at, half_size(other))


def _overlaps(scene: Scene) -> Iterator[Problem]:
    bodies = scene.bodies
    solids: dict[str, Ball | Box | Wall] = {**scene.walls, **scene.doors, **scene.buttons}
    earlier = [(name, part, pose(part)) for name, part in solids.items()]
    for name, body in bodies.items():
        at = pose(body)
        for other_name, other, other_at in earlier:
            depth = _depth(body, at, other, other_at)
            if depth > _TOUCHING:
                yield (
                    (_group(body), name, "position"),
                    f"{name} and {other_name} overlap by {depth:.3g} px at the start. "
                    "Move them apart.",
                )
        earlier.append((name, body, at))
