"""The JSON trial lists of the Causality in Cognition Lab, as scenes."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

from propter._io.documents.entries import Report
from propter._io.documents.tree import field_name
from propter._support.errors import InputError, quoted, suggest
from propter.physics.arenas import preset
from propter.physics.parts import MOST_SPEED, Body, Box
from propter.physics.scene import ArenaName, Scene

VELOCITY_UNIT = 200
BRICK_SIZE = (35, 100)
_SLIDING_VELOCITY_UNIT = 500
_SLIDING_SIZE = (36, 100)
_SLIDING_STEPS = 701
_USUAL_SLIDING_STEP = 280  # a list does not say when a brick that stayed put was expected to move
_SENSOR_SIDE = 20
ARENAS: dict[str, ArenaName] = {"middle": "door", "top": "door-top", "bottom": "door-bottom"}
_UNUSED = [-99, -99]
_TRIAL_KEYS = (
    "trial",
    "trial_number",
    "description",
    "balls",
    "boxes",
    "objects",
    "gate",
    "bricks",
)
_PART_KEYS = (*Box.model_fields, "radius", "name", "exists", "rotation", "status")
_BRICK_KEYS = ("orientation", "position", "velocity", "step", "sensor_pos")
_STEPS = {"plain": 301, "door": 501, "door-top": 501, "door-bottom": 501}
_HELD_KEYS = {
    "name",
    "description",
    "arena",
    "steps",
    "target",
    "balls",
    "boxes",
    "exit",
}
_NOTES = ("note", "comment", "_")
_PROPS = ("brick", "teleport_entrance", "teleport_exit")


def is_trial(entry: Any) -> bool:
    keys = _tidy(entry) if isinstance(entry, dict) else {}
    return "trial" in keys or (isinstance(keys.get("balls"), list) and "target" not in keys)


def _tidy(entry: dict[str, Any]) -> dict[str, Any]:
    return {field_name(str(key)): value for key, value in entry.items() if value is not None}


def _known(entry: dict[str, Any], keys: Sequence[str], report: Report) -> dict[str, Any]:
    """A key that is not understood might describe another world, so none is passed over."""
    for key in entry:
        if key not in keys and not key.startswith(_NOTES):
            report(
                (),
                f"unknown key {quoted(key)}. {suggest(key, keys)} "
                "If it is only a note, start it with note_.",
            )
    return {key: value for key, value in entry.items() if key in keys}


def trial_name(trial: dict[str, Any], position: int) -> str:
    return str(_tidy(trial).get("trial", position)).removesuffix(".0")


def from_trial(trial: dict[str, Any], position: int, report: Report) -> dict[str, Any]:
    """The keys of the scene that a trial describes."""
    trial = _known(_tidy(trial), _TRIAL_KEYS, report)
    unit = _SLIDING_VELOCITY_UNIT if "bricks" in trial else VELOCITY_UNIT
    balls = {
        name: _body(ball, name, unit, report)
        for name, ball in _named(trial, "balls", report).items()
    }
    boxes = {
        name: _body(box, name, unit, report) for name, box in _named(trial, "boxes", report).items()
    }
    arena = _arena(trial, report)
    target = "E" if "E" in balls else "B"
    keys = {
        "name": trial_name(trial, position),
        "description": str(trial["description"]) if "description" in trial else None,
        "arena": arena,
        "steps": _STEPS[arena],
        "target": target,
        "balls": balls,
        "boxes": boxes,
        "exit": preset(arena)["exit"].model_copy(update={"anywhere": True}),
        **_props(_named(trial, "objects", report), target, report),
    }
    if "bricks" in trial:
        if "gate" in trial or "objects" in trial:
            report(
                ("bricks",), "bricks belong to another arena than a gate or objects. Write YAML."
            )
        keys |= _with_sliding_bricks(trial, report)
    return keys


def _with_sliding_bricks(trial: dict[str, Any], report: Report) -> dict[str, Any]:
    """The arena of Gerstenberg (2022), whose bricks may slide until they meet a sensor."""
    doors = {}
    for name, brick in _named(trial, "bricks", report, _BRICK_KEYS).items():
        try:
            doors[name] = _sliding_brick(name, brick, report)
        except (KeyError, TypeError, ValueError, ZeroDivisionError):
            report(
                ("bricks",),
                f"{name} needs numbers for {', '.join(_BRICK_KEYS[1:])}, and some speed.",
            )
    posts = {"top_left_wall": 550, "bottom_left_wall": 50}
    return {
        "steps": _SLIDING_STEPS,
        "walls": {name: {"position": (10, y), "size": (20, 200)} for name, y in posts.items()},
        "exit": {"position": (0, 300), "width": 300, "anywhere": True},
        "doors": doors,
        "noise": {"heading": 0.6, "timing": 175},
    }


def _sliding_brick(name: str, brick: dict[str, Any], report: Report) -> dict[str, Any]:
    velocity = complex(*_body(brick, name, _SLIDING_VELOCITY_UNIT, report)["velocity"])
    heading = velocity / abs(velocity)
    start = complex(*map(float, brick["position"]))
    angle = float(brick.get("orientation", 0))
    own = heading / cmath.rect(1, math.radians(angle))
    reach = (abs(own.real) * _SLIDING_SIZE[0] + abs(own.imag) * _SLIDING_SIZE[1] + _SENSOR_SIDE) / 2
    sensor = complex(*map(float, brick["sensor_pos"]))
    end = start + heading * max(((sensor - start) / heading).real - reach, 0)
    happened = float(brick["step"]) < _SLIDING_STEPS
    slides = {"to": (end.real, end.imag), "chance": 0.5, "happened": happened}
    slides["at"] = brick["step"] if happened else _USUAL_SLIDING_STEP
    shape = {"position": brick["position"], "size": _SLIDING_SIZE, "angle": angle}
    return shape | {"speed": abs(velocity), "slides": slides}


def _named(
    trial: dict[str, Any], group: str, report: Report, keys: Sequence[str] = _PART_KEYS
) -> dict[str, dict[str, Any]]:
    entries = trial.get(group, [])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        report((group,), f"{group} is {quoted(entries)}. It should be a list of objects.")
        return {}
    named: dict[str, dict[str, Any]] = {}
    for index, entry in enumerate(map(_tidy, entries)):
        name = entry.pop("name", None)
        if name is None:
            report((group, index), f"{group}[{index}] has no name. Add one.")
        elif str(name) in named:
            report((group, index), f"two {group} are named {quoted(name)}. Rename one.")
        elif entry.pop("exists", True) and entry.get("position") != _UNUSED:
            named[str(name)] = _known(entry, keys, report)
    return named


def _body(entry: dict[str, Any], name: str, unit: int, report: Report) -> dict[str, Any]:
    try:
        x, y = (unit * float(value) for value in entry.get("velocity", (0, 0)))
    except (TypeError, ValueError, OverflowError):
        x = y = float("nan")
    is_in_range = abs(x) <= MOST_SPEED and abs(y) <= MOST_SPEED
    if not is_in_range or isinstance(entry.get("velocity"), str):
        most = MOST_SPEED // unit
        report(
            (),
            f"the velocity of {name} is {quoted(entry['velocity'])}. It should be two finite "
            f"numbers from -{most} to {most}, in units of {unit} px/s.",
        )
        x = y = 0.0
    return entry | {"velocity": (x, y)}


def _arena(trial: dict[str, Any], report: Report) -> ArenaName:
    if "gate" not in trial:
        return "plain"
    gate = trial["gate"]
    written = gate
    if isinstance(gate, dict):
        written = _known(_tidy(gate), ["start_pos"], report).get("start_pos")
    start = str(written).strip().lower()
    if start not in ARENAS:
        report(("gate",), f"gate is {quoted(gate)}. It needs a start_pos. {suggest(start, ARENAS)}")
    return ARENAS.get(start, "door")


def _props(props: dict[str, dict[str, Any]], target: str, report: Report) -> dict[str, Any]:
    for name in props.keys() - set(_PROPS):
        report(("objects",), f"unknown object {quoted(name)}. {suggest(name, _PROPS)}")
    placed = {
        name: {("angle" if key == "rotation" else key): value for key, value in prop.items()}
        for name, prop in props.items()
    }
    keys: dict[str, Any] = {}
    if "brick" in placed:
        keys["walls"] = {"brick": {"size": BRICK_SIZE, **placed["brick"]}}
    entrance = placed.get("teleport_entrance")
    if entrance:
        if "teleport_exit" not in placed:
            report(("objects",), "the teleport_entrance has no teleport_exit. Add one.")
        else:
            wiring = {"to": placed["teleport_exit"].get("position"), "carries": [target]}
            active = entrance.pop("status", True)
            keys["teleports"] = {"teleport": {**entrance, **wiring, "active": active}}
    return keys


def to_trial(scene: Scene, number: int) -> dict[str, Any]:
    """A scene in the lab's format, if that can hold it."""

    def entry(name: str, body: Body) -> dict[str, Any]:
        velocity = [speed / VELOCITY_UNIT for speed in body.velocity]
        stated = body.model_dump(mode="json", exclude_defaults=True, exclude={"velocity"})
        return {"name": name, **stated, "velocity": velocity}

    extras = scene.model_dump(exclude_defaults=True).keys() - _HELD_KEYS
    has_usual_exit = scene.exit is None or scene.exit.anywhere
    is_usual = (
        scene.arena in _STEPS and scene.steps in (None, _STEPS[scene.arena]) and has_usual_exit
    )
    if extras or not is_usual or scene.target != ("E" if "E" in scene.balls else "B"):
        raise InputError("The lab's format cannot hold this scene's arena or target. Write YAML.")
    trial = {"trial": number, "balls": [entry(*item) for item in scene.balls.items()]}
    if scene.boxes:
        trial["boxes"] = [entry(*item) for item in scene.boxes.items()]
    for start, arena in ARENAS.items():
        if arena == scene.arena:
            trial["gate"] = {"start_pos": start}
    return trial | {"description": scene.description}
