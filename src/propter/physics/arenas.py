"""The arenas of Beller et al. (2020) and Gerstenberg et al. (2021), as sets of ordinary parts.

Parts keep the names that they have in the lab's published events.
"""

from functools import cache
from typing import Any

from propter.physics.scene import GROUPS, ArenaName, Button, Door, Exit, Scene, Wall

SCREEN = (800.0, 600.0)
_DOOR_AT = {"door": 300.0, "door-top": 486.67, "door-bottom": 113.33}


def _walls(**rectangles: tuple[float, float, float, float]) -> dict[str, Wall]:
    sides = {"top_wall": (400, 590, 800, 20), "bottom_wall": (400, 10, 800, 20)}
    return {
        name: Wall(position=(x, y), size=(width, height))
        for name, (x, y, width, height) in (sides | rectangles).items()
    }


def _button(y: float, door_y: float, pressed: bool) -> Button:
    return Button(
        position=(20, y),
        size=(20, 29.9),
        travel=(-10, 0),
        door="gate",
        sends_to=(30, door_y),
        pressed=pressed,
    )


@cache
def preset(arena: ArenaName) -> dict[str, Any]:
    """The scene keys that an arena supplies."""
    if arena == "empty":
        return {"steps": 501}
    if arena == "plain":
        return {
            "steps": 301,
            "walls": _walls(top_left_wall=(10, 500, 20, 200), bottom_left_wall=(10, 100, 20, 200)),
            "exit": Exit(position=(0, 300), width=200),
        }
    # The door latches once its top edge has risen to 392, or its bottom edge has fallen to 207.
    door = Door(position=(30, _DOOR_AT[arena]), size=(19.9, 186.67), shut=(30, 299.5), latch=0.835)
    return {
        "steps": 501,
        "walls": _walls(
            top_top_left_wall=(10, 540.8425, 20, 78.334),
            bottom_top_left_wall=(10, 432.5075, 20, 78.335),
            top_bottom_left_wall=(10, 167.5025, 20, 78.335),
            bottom_bottom_left_wall=(10, 59.1675, 20, 78.335),
            top_button_stopper=(-10, 486.675, 20, 30),
            bottom_button_stopper=(-10, 113.335, 20, 30),
        ),
        "doors": {"gate": door},
        "buttons": {
            "top": _button(486.675, 486.665, pressed=arena == "door-top"),
            "bottom": _button(113.326, 113.335, pressed=arena == "door-bottom"),
        },
        "exit": Exit(position=(0, 300), width=186.67),
    }


def furnish(scene: Scene) -> Scene:
    """The same scene with its arena's parts written out."""
    arena = preset(scene.arena)
    parts = {group: arena[group] | getattr(scene, group) for group in GROUPS if group in arena}
    ending = {"steps": scene.steps or arena["steps"], "exit": scene.exit or arena.get("exit")}
    return scene.model_copy(update={**parts, **ending, "arena": "empty"})
