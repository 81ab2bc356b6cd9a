"""The arenas of published studies, as sets of ordinary parts.

Parts keep the names that they have in the lab's published events.
"""

from functools import cache
from typing import Any

from propter.physics.materials import TIMBER
from propter.physics.parts import Button, Door, Exit, Wall, Zone
from propter.physics.scene import GROUPS, ArenaName, Scene

_SCREEN = (0.0, 0.0, 800.0, 600.0)
_FAR = 2e4
_HOLES = (178.5714, 350.0, 521.4286)
_DOOR_AT = {"door": 300.0, "door-top": 486.67, "door-bottom": 113.33}


def _walls(**rectangles: tuple[float, float, float, float]) -> dict[str, Wall]:
    sides = {"top_wall": (400, 590, 800, 20), "bottom_wall": (400, 10, 800, 20)}
    return {
        name: Wall(position=(x, y), size=(width, height))
        for name, (x, y, width, height) in (sides | rectangles).items()
    }


def _button(side: str, y: float, door_y: float, pressed: bool) -> Button:
    return Button(
        position=(20, y),
        size=(20, 29.9),
        travel=(-10, 0),
        door="gate",
        sends_to=(30, door_y),
        pressed=pressed,
        label=f"the {side} button",
    )


def _below(height: float, **keys: Any) -> Zone:
    return Zone(position=(400, height - _FAR / 2), size=(_FAR, _FAR), **keys)


def _table() -> dict[str, Any]:
    """Zhou et al. (2023), at 100 px to the metre."""
    table = Wall(position=(400, 108), size=(300, 20), label="the table", **TIMBER)
    floor = _below(100, effect="remove", label="the floor")
    parts = {"walls": {"table": table}, "zones": {"floor": floor}}
    return {"seconds": 11.65, "view": (130.0, 10.0, 670.0, 420.0), **parts}


def _plinko() -> dict[str, Any]:
    """Gerstenberg, Siegel and Tenenbaum (2021). A ball of the usual size stops as it lands."""
    sides: dict[str, tuple[float, float, float, float]] = {
        "left_wall": (42, 341, 20, 522),
        "right_wall": (658, 341, 20, 522),
    }
    sides["bottom_wall"] = (350, 90, 636, 20)
    ends = [50.0, *(hole + side for hole in _HOLES for side in (-28, 28)), 650.0]
    for number, (left, right) in enumerate(zip(ends[::2], ends[1::2], strict=True), 1):
        sides[f"lid_{number}"] = ((left + right) / 2, 600, right - left, 4)
    walls = {
        name: Wall(position=(x, y), size=(width, height), elasticity=0.5, friction=0.9)
        for name, (x, y, width, height) in sides.items()
    }
    zones = {"ground": _below(125.2, effect="stop", label="the ground")}
    return {"seconds": 2, "view": (20.0, 70.0, 680.0, 670.0), "walls": walls, "zones": zones}


@cache
def preset(arena: ArenaName) -> dict[str, Any]:
    """An arena's parts, the usual length of a clip in it, and what a picture of it shows."""
    if arena == "empty":
        return {"seconds": 10}
    if arena == "table":
        return _table()
    if arena == "plinko":
        return _plinko()
    if arena == "plain":
        return {
            "seconds": 6,
            "view": _SCREEN,
            "walls": _walls(top_left_wall=(10, 500, 20, 200), bottom_left_wall=(10, 100, 20, 200)),
            "exit": Exit(position=(0, 300), width=200),
        }
    # The door latches once its top edge has risen to 392, or its bottom edge has fallen to 207.
    door = Door(
        position=(30, _DOOR_AT[arena]),
        size=(19.9, 186.67),
        shut=(30, 299.5),
        latch=0.835,
        label="the door",
    )
    return {
        "seconds": 10,
        "view": _SCREEN,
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
            "top": _button("top", 486.675, 486.665, pressed=arena == "door-top"),
            "bottom": _button("bottom", 113.326, 113.335, pressed=arena == "door-bottom"),
        },
        "exit": Exit(position=(0, 300), width=186.67),
    }


def furnish(scene: Scene) -> Scene:
    """The same scene with its arena's parts written out."""
    arena = preset(scene.arena)
    parts = {group: arena[group] | getattr(scene, group) for group in GROUPS if group in arena}
    opening = {"exit": scene.exit or arena.get("exit")}
    return scene.model_copy(update={**parts, **opening, "arena": "empty"})
