"""How each part of a scene looks, in Okabe and Ito's colour-blind-safe palette."""

from collections.abc import Iterator
from typing import NamedTuple

from propter.physics.layout import FACING, Part, half_size, pose
from propter.physics.scene import Ball, Scene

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


class Sprite(NamedTuple):
    """A disc or a rectangle, where it starts. `text` is drawn on it."""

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


def _sprite(name: str, part: Part, fill: str, ink: str = INK, text: str = "") -> Sprite:
    half = (part.radius, part.radius) if isinstance(part, Ball) else half_size(part)
    return Sprite(name, isinstance(part, Ball), *pose(part), *half, fill, ink, text)


def sprites(scene: Scene) -> Iterator[Sprite]:
    """Back to front. Those that never move have no name."""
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
    yield from (_sprite("", wall, INK) for wall in scene.walls.values())
    yield from (_sprite(name, door, MUTED) for name, door in scene.doors.items())
    # A keeps its colour from scene to scene, wherever it is listed.
    others = sorted(scene.bodies.keys() - {scene.target}, key=lambda name: (name != "A", name))
    for index, name in enumerate(others):
        yield _sprite(name, scene.bodies[name], _BODIES[index % len(_BODIES)], text=name)
    yield _sprite(scene.target, scene.bodies[scene.target], BLUE, PAPER, scene.target)


def text_size(sprite: Sprite) -> float:
    """The height, in scene px, at which a name fits its body."""
    width = 1.7 * sprite.half_width
    return min(0.9 * sprite.half_height, 28.0, width / (0.62 * max(1, len(sprite.text))))
