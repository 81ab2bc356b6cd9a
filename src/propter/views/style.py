"""How each part of a scene looks, in Okabe and Ito's colour-blind-safe palette."""

from collections.abc import Iterator
from typing import NamedTuple

from propter.physics.layout import FACING
from propter.physics.parts import Part, Point
from propter.physics.scene import Scene
from propter.physics.shapes import pose, shape_of

INK = "#222222"
PAPER = "#ffffff"
MUTED = "#8a8a8a"
ORANGE = "#e69f00"
SKY = "#56b4e9"
GREEN = "#009e73"
YELLOW = "#f0e442"
BLUE = "#0072b2"
VERMILION = "#d55e00"
PURPLE = "#cc79a7"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, YELLOW, MUTED)
_BODIES = (ORANGE, SKY, PURPLE, GREEN, YELLOW)
_EXIT_DEPTH = 20
_LONGEST_NAME = 8
_ZONE = "#e4eef5"
_DARK = (INK, BLUE, VERMILION)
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


def _sprite(name: str, part: Part, fill: str, text: str = "") -> Sprite:
    shape = shape_of(part)
    fill = _COLOURS[part.colour] if part.colour else fill
    corners = () if shape.is_rectangle else shape.corners
    half = (shape.inner,) * 2 if corners else shape.half  # a polygon's is the room for its text
    ink = PAPER if fill in _DARK else INK
    return Sprite(name, bool(shape.radius), *pose(part), *half, fill, ink, text, corners)


def _text(scene: Scene, name: str) -> str:
    """A body's label, if that is a name too."""
    label = scene.bodies[name].label
    return label if label and len(label) <= _LONGEST_NAME and " " not in label else name


def sprites(scene: Scene, target: str) -> Iterator[Sprite]:
    """Back to front."""
    yield from (_sprite(name, zone, _ZONE) for name, zone in scene.zones.items())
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
        )
    for teleport in scene.teleports.values():
        fill = "#cfe3d9" if teleport.active else "#e8e8e8"
        yield _sprite("", teleport, fill, text="in" if teleport.active else "")
        yield Sprite(
            "", True, *teleport.to, 1, 0, 20, 20, fill, text="out" if teleport.active else ""
        )
    yield from (_sprite(name, button, GREEN) for name, button in scene.buttons.items())
    yield from (_sprite(name, wall, INK) for name, wall in scene.walls.items())
    yield from (_sprite(name, part, MUTED) for name, part in scene.obstacles.items())
    yield from (_sprite(name, door, MUTED) for name, door in scene.doors.items())
    # A keeps its colour from scene to scene, wherever it is listed.
    others = sorted(scene.bodies.keys() - {target}, key=lambda name: (name != "A", name))
    taken = {_COLOURS[body.colour] for body in scene.bodies.values() if body.colour}
    spare = [fill for fill in (BLUE, *_BODIES) if fill not in taken]
    of_target, *rest = spare if len(spare) > 1 else (BLUE, *_BODIES)
    for index, name in enumerate(others):
        yield _sprite(name, scene.bodies[name], rest[index % len(rest)], _text(scene, name))
    yield _sprite(target, scene.bodies[target], of_target, _text(scene, target))


def text_size(sprite: Sprite) -> float:
    """The height, in scene px, at which a name fits its body."""
    width = 1.7 * sprite.half_width
    return min(0.9 * sprite.half_height, 28.0, width / (0.62 * max(1, len(sprite.text))))
