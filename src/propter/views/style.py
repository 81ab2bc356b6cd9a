"""How each part of a scene looks, in Okabe and Ito's colour-blind-safe palette."""

import colorsys
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from rich.cells import cell_len

from propter.physics.layout import FACING
from propter.physics.parts import Part, Point
from propter.physics.scene import Scene
from propter.physics.shapes import pose, shape_of

INK = "#222222"
PAPER = "#ffffff"
MUTED = "#8a8a8a"
WALL = "#4a535c"
ORANGE = "#e69f00"
SKY = "#56b4e9"
GREEN = "#009e73"
YELLOW = "#f0e442"
BLUE = "#0072b2"
VERMILION = "#d55e00"
PURPLE = "#cc79a7"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, YELLOW, MUTED)
_BODIES = (ORANGE, SKY, PURPLE, GREEN, YELLOW)
# From Paul Tol's muted scheme, for when those run out.
_FURTHER_BODIES = ("#332288", "#999933", "#882255", "#ccddaa", "#117733", "#663333")
_GOLDEN_TURN = 0.382
_EXIT_DEPTH = 20
_LONGEST_NAME = 8
_ZONE = "#e4eef5"
_DARKEST_FOR_INK = 0.45  # of luma
_MOST_IN_A_LEGEND = 16
_LEAST_LEGIBLE = 11  # px, of a name on a body
_COLOURS = {"black": INK, "white": PAPER, "grey": MUTED, "red": VERMILION, "orange": ORANGE}
_COLOURS |= {"yellow": YELLOW, "green": GREEN, "blue": BLUE, "purple": PURPLE}


class Sprite(NamedTuple):
    """A disc, a rectangle or else `corners`, where it starts. `text` is drawn on it."""

    name: str
    is_disc: bool
    x: float
    y: float
    cos: float
    sin: float
    half_width: float
    half_height: float
    fill: str
    ink: str = INK
    text: str = ""
    corners: tuple[Point, ...] = ()
    kind: str = "body"


def _ink_on(fill: str) -> str:
    luma = colorsys.rgb_to_yiq(*(own / 255 for own in bytes.fromhex(fill[1:])))[0]
    return PAPER if luma < _DARKEST_FOR_INK or fill == VERMILION else INK


def _body_colours() -> Iterator[str]:
    """No two are the same. Past the palettes, each hue lies far from the last few."""
    yield from (BLUE, *_BODIES, *_FURTHER_BODIES)
    for turn in count():
        colour = colorsys.hls_to_rgb(turn * _GOLDEN_TURN % 1, (0.8, 0.35, 0.6)[turn % 3], 0.55)
        yield "#" + bytes(round(255 * own) for own in colour).hex()


def _sprite(name: str, part: Part, fill: str, kind: str, text: str = "") -> Sprite:
    shape = shape_of(part)
    fill = _COLOURS[part.colour] if part.colour else fill
    corners = () if shape.is_rectangle else shape.corners
    half = (shape.inner,) * 2 if corners else shape.half  # a polygon's is the room for its text
    return Sprite(
        name, bool(shape.radius), *pose(part), *half, fill, _ink_on(fill), text, corners, kind
    )


def _text(scene: Scene, name: str) -> str:
    """A body's label, if that is a name too."""
    label = scene.bodies[name].label
    return label if label and len(label) <= _LONGEST_NAME and " " not in label else name


def sprites(scene: Scene, target: str) -> Iterator[Sprite]:
    """Back to front."""
    yield from (_sprite(name, zone, _ZONE, "zone") for name, zone in scene.zones.items())
    if scene.exit:
        x, y = scene.exit.position
        cos, sin = FACING[scene.exit.facing]
        half = _EXIT_DEPTH / 2
        yield Sprite(
            "",
            False,
            x - cos * half,
            y - sin * half,
            cos,
            sin,
            half,
            scene.exit.width / 2,
            VERMILION,
            kind="exit",
        )
    for teleport in scene.teleports.values():
        fill = "#cfe3d9" if teleport.active else "#e8e8e8"
        yield _sprite("", teleport, fill, "teleport", text="in" if teleport.active else "")
        yield Sprite(
            "",
            True,
            *teleport.to,
            1,
            0,
            20,
            20,
            fill,
            text="out" if teleport.active else "",
            kind="teleport",
        )
    yield from (_sprite(name, button, GREEN, "button") for name, button in scene.buttons.items())
    yield from (_sprite(name, wall, INK, "wall") for name, wall in scene.walls.items())
    yield from (_sprite(name, part, MUTED, "obstacle") for name, part in scene.obstacles.items())
    yield from (_sprite(name, door, MUTED, "door") for name, door in scene.doors.items())
    # A keeps its colour from scene to scene, wherever it is listed.
    others = sorted(scene.bodies.keys() - {target}, key=lambda name: (name != "A", name))
    taken = {_COLOURS[body.colour] for body in scene.bodies.values() if body.colour}
    spare = (fill for fill in _body_colours() if fill not in taken)
    of_target = next(spare)
    for name, fill in (*zip(others, spare, strict=False), (target, of_target)):
        yield _sprite(name, scene.bodies[name], fill, "body", _text(scene, name))


def legend_of(drawn: Iterable[Sprite], scene: Scene) -> list[tuple[str, str, str]]:
    """The kind, colour and words of each thing that does not say what it is."""
    bodies = []
    others = []
    for sprite in drawn:
        part = scene.parts.get(sprite.name)
        label = part.label if part else None
        if sprite.kind != "body":
            others.append((sprite.kind, sprite.fill, label or sprite.kind))
        elif (label or sprite.text) != sprite.text or text_size(sprite) < _LEAST_LEGIBLE:
            bodies.append((sprite.kind, sprite.fill, label or sprite.text))
    return [*bodies[:_MOST_IN_A_LEGEND], *list(dict.fromkeys(others))[:_MOST_IN_A_LEGEND]]


def text_size(sprite: Sprite) -> float:
    """The height, in scene px, at which a name fits its body."""
    width = 1.7 * sprite.half_width
    return min(0.9 * sprite.half_height, 28.0, width / (0.62 * max(1, cell_len(sprite.text))))
