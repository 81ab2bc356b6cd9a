"""Which parts may meet, and in what order the kernel takes them."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from propter.physics.kernel import records
from propter.physics.kernel.records import Records
from propter.physics.parts import Body, Obstacle, Part, Solid
from propter.physics.shapes import Shape

STRIDE = 0.75  # of the smaller body's radius, in a step. No published scene comes near it


class Traits(NamedTuple):
    """What a part's pairs depend on. Many scenes have the same, and share their pairs."""

    kind: int
    is_disc: bool
    is_polygon: bool
    radius: float
    inner: float
    elasticity: float
    friction: float
    is_obstacle: bool


def traits_of(part: Part, shape: Shape, fields: Mapping[str, float]) -> Traits:
    is_disc = bool(shape.radius)
    material = (part.elasticity, part.friction) if isinstance(part, Solid) else (0.0, 0.0)
    is_polygon = not (is_disc or shape.is_rectangle)
    inner = shape.inner if isinstance(part, Body) else math.inf
    kind = int(fields["kind"])
    return Traits(
        kind, is_disc, is_polygon, fields["radius"], inner, *material, isinstance(part, Obstacle)
    )


@lru_cache(maxsize=64)
def pairs_of(
    traits: tuple[Traits, ...],
    sensed: tuple[tuple[int, int], ...],
    watched: tuple[tuple[int, int], ...],
) -> Records:
    solid = [index for index, own in enumerate(traits) if own.kind <= records.WALL]
    bodies = [index for index in solid if traits[index].kind <= records.BOX]
    touching = [(body, other) for body in bodies for other in solid[body + 1 :]]
    # Ten sweeps may not converge, so order matters: Chipmunk meets fixed parts first.
    touching.sort(key=lambda pair: -traits[pair[1]].kind)
    columns = {pair: column for column, pair in enumerate(watched)}
    rows = []
    for body, other in dict.fromkeys([*touching, *sensed, *watched]):
        a, b = traits[body], traits[other]
        first, second = (other, body) if b.is_disc and not a.is_disc else (body, other)
        shapes, reach = _shapes(a, b), a.radius + b.radius
        if b.kind >= records.ZONE:  # only the centre counts
            shapes, reach = records.DISC_RECTANGLE, 0.0
        whole = (first, second, body, other, shapes, columns.get((body, other), -1), b.is_obstacle)
        stride = STRIDE * min(a.inner, b.inner)
        friction = a.friction * b.friction
        has_two_points = shapes >= records.RECTANGLE_RECTANGLE
        load = 2 if has_two_points or (friction and records.BOX in (a.kind, b.kind)) else 1
        rows.append((*whole, reach, stride, a.elasticity * b.elasticity, friction, load))
    return np.array(rows, records.PAIR)


def _shapes(one: Traits, other: Traits) -> int:
    discs = one.is_disc + other.is_disc
    if one.is_polygon or other.is_polygon:
        return records.DISC_POLYGON if discs else records.POLYGON_POLYGON
    return (records.RECTANGLE_RECTANGLE, records.DISC_RECTANGLE, records.DISC_DISC)[discs]


def scattered(pairs: Records, keys: Records) -> Records:
    """In an order that depends only on where parts start, with the lesser key first in a pair.

    Contacts that follow one another then seldom share a body, so the processor overlaps them.
    """
    pairs = pairs.copy()
    first, second = keys[pairs["first"]], keys[pairs["second"]]
    is_even = np.isin(
        pairs["shapes"], (records.DISC_DISC, records.RECTANGLE_RECTANGLE, records.POLYGON_POLYGON)
    )
    swaps = is_even & (first > second)
    pairs["first"][swaps], pairs["second"][swaps] = pairs["second"][swaps], pairs["first"][swaps]
    return pairs[np.argsort((first + second) * 0x9E3779B % 2**32, kind="stable")]
