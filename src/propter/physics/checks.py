"""What can be wrong with a scene whose parts are each fine."""

import math
from collections.abc import Collection, Iterator

from propter._io.documents.tree import KeyPath
from propter._support.errors import InputError, suggest
from propter.physics.arenas import furnish, preset
from propter.physics.conditions import Condition
from propter.physics.layout import door_stops
from propter.physics.parts import Part, Point
from propter.physics.scene import BODY_GROUPS, GROUPS, Scene
from propter.physics.shapes import bounds, edges, is_convex, outline, shape_of

MOST_BODIES = 100
MOST_PARTS = 500
MOST_SHOTS = 1_000_000
_TOUCHING = 1e-6
_TOUCHING_IN_A_PILE = 1.0  # px: where another engine left it, or as rounded

Problem = tuple[KeyPath, str]


def check_scene(scene: Scene, unreadable: Collection[str] = ()) -> Iterator[Problem]:
    """Every problem, with its place. `unreadable` names parts whose faults are already reported."""
    whole = furnish(scene)
    parts = sum(len(getattr(whole, group)) for group in GROUPS)
    if len(whole.bodies) > MOST_BODIES or parts > MOST_PARTS:
        limits = f"{MOST_BODIES} bodies, and {MOST_PARTS} parts in all"
        yield (), f"has {parts} parts, and the limit is {limits}. Remove some."
        return
    yield from _duplicates(scene)
    yield from _unknown_names(whole, unreadable)
    yield from _crooked_doors(whole)
    yield from _impossible_shots(whole)
    dented = list(_dents(whole))
    yield from dented or _overlaps(whole)
    known = (target for target in whole.targets if target in whole.bodies and not unreadable)
    try:
        for target in known:
            Condition(whole, target)
    except InputError as error:
        yield (
            ("when" if scene.when else "arena",),
            f"in `when`, {error}" if scene.when else str(error),
        )


def _group(name: str, scene: Scene) -> str:
    return next(group for group in BODY_GROUPS if name in getattr(scene, group))


def _dents(scene: Scene) -> Iterator[Problem]:
    for group in ("polygons", "obstacles"):
        for name, part in getattr(scene, group).items():
            if part.corners and not is_convex(part.corners):
                yield (
                    (group, name, "corners"),
                    f"the corners of {name} do not go round a convex area. List them in order, "
                    "once each, or split it into convex parts.",
                )


def _impossible_shots(scene: Scene) -> Iterator[Problem]:
    for name, body in scene.bodies.items():
        if not body.could:
            continue
        place = (_group(name, scene), name, "could")
        count = len(body.could.delay) * len(body.could.angle) * len(body.could.speed)
        if count > MOST_SHOTS:
            yield (
                place,
                f"{name} has {count:,} shots, and the limit is {MOST_SHOTS:,}. Raise a `by`.",
            )
        if any(body.velocity):
            yield place, f"{name} moves, so its shot was taken. Remove `could` or `velocity`."
        if name in scene.targets or len(scene.targets) > 1:
            yield (
                place,
                "a shot not taken needs one target, which is another body. Change `target`.",
            )
        if min(body.could.delay.first, body.could.speed.first) < 0:
            yield place, f"{name} has a negative delay or speed. Start from 0 or more."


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
        (("target",), target, "ball or box", bodies) for target in scene.targets
    ]
    wanted += [
        (("candidates",), name, "solid part", scene.solids) for name in scene.candidates or ()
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
    for name in scene.doors:
        offsets = door_stops(name, scene)
        dx, dy = max(offsets, key=lambda offset: math.hypot(*offset))
        if any(abs(dx * oy - dy * ox) > 0.01 * math.hypot(dx, dy) for ox, oy in offsets):
            yield (
                ("doors", name),
                f"door {name} slides along one line, but its position, `shut`, `slides` and "
                "its buttons' `sends_to` do not lie on one. Line them up.",
            )


def _gap(corners: list[Point], others: list[Point]) -> float:
    """How far some points all lie beyond the face of a polygon that they are furthest beyond."""
    return max(
        min((x - a[0]) * (b[1] - a[1]) - (y - a[1]) * (b[0] - a[0]) for x, y in others)
        / math.dist(a, b)
        for a, b in edges(tuple(corners))
    )


def _distance(point: Point, corners: list[Point]) -> float:
    if _gap(corners, [point]) <= 0:
        return 0.0
    nearest = math.inf
    for start, end in edges(tuple(corners)):
        edge = complex(*end) - complex(*start)
        offset = (complex(*point) - complex(*start)) / edge
        nearest = min(nearest, abs(offset - min(max(offset.real, 0), 1)) * abs(edge))
    return nearest


def _depth(one: Part, other: Part) -> float:
    radius, other_radius = shape_of(one).radius, shape_of(other).radius
    if radius and other_radius:
        return radius + other_radius - math.dist(one.position, other.position)
    if radius or other_radius:
        disc, polygon = (one, other) if radius else (other, one)
        return radius + other_radius - _distance(disc.position, outline(polygon))
    return -max(_gap(outline(one), outline(other)), _gap(outline(other), outline(one)))


def _overlaps(scene: Scene) -> Iterator[Problem]:
    allowed = _TOUCHING_IN_A_PILE if any(scene.gravity) else _TOUCHING
    bodies = scene.bodies
    parts = scene.parts
    earlier = {name: bounds(parts[name]) for name in scene.solids if name not in bodies}
    for name, body in bodies.items():
        left, bottom, right, top = own = bounds(body)
        for other, box in earlier.items():
            is_near = left < box[2] and box[0] < right and bottom < box[3] and box[1] < top
            depth = _depth(body, parts[other]) if is_near else 0.0
            if depth > allowed:
                yield (
                    (_group(name, scene), name, "position"),
                    f"{name} and {other} overlap by {depth:.3g} px at the start. Move them apart.",
                )
        earlier[name] = own
