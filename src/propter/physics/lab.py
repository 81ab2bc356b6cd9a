"""The JSON trial lists of the Causality in Cognition Lab, as scenes."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from propter._io.documents.entries import Report
from propter._io.documents.tree import field_name
from propter._support.errors import InputError, quoted, suggest
from propter.physics.arenas import preset
from propter.physics.scene import MOST_SPEED, ArenaName, Body, Box, Scene

VELOCITY_UNIT = 200
BRICK_SIZE = (35, 100)
ARENAS: dict[str, ArenaName] = {"middle": "door", "top": "door-top", "bottom": "door-bottom"}
_UNUSED = [-99, -99]
_TRIAL_KEYS = ("trial", "trial_number", "description", "balls", "boxes", "objects", "gate")
_PART_KEYS = (*Box.model_fields, "radius", "name", "exists", "rotation", "status")
_PROPS = ("brick", "teleport_entrance", "teleport_exit")


def is_trial(entry: Any) -> bool:
    keys = _tidy(entry) if isinstance(entry, dict) else {}
    return "trial" in keys or (isinstance(keys.get("balls"), list) and "target" not in keys)


def _tidy(entry: dict[str, Any]) -> dict[str, Any]:
    return {field_name(str(key)): value for key, value in entry.items() if value is not None}


def _without_notes(entry: dict[str, Any], keys: Sequence[str], report: Report) -> dict[str, Any]:
    """Labs add notes of their own, so only a near miss of a key that matters is an error."""
    for key in entry:
        if key in keys:
            continue
        meant = get_close_matches(key, keys, n=1, cutoff=0.75)
        if meant:
            report((), f"unknown key {quoted(key)}. Did you mean {meant[0]!r}?")
    return {key: value for key, value in entry.items() if key in keys}


def trial_name(trial: dict[str, Any], position: int) -> str:
    return str(_tidy(trial).get("trial", position)).removesuffix(".0")


def from_trial(trial: dict[str, Any], position: int, report: Report) -> dict[str, Any]:
    """The keys of the scene that a trial describes."""
    trial = _without_notes(_tidy(trial), _TRIAL_KEYS, report)
    balls = {
        name: _body(ball, name, report) for name, ball in _named(trial, "balls", report).items()
    }
    boxes = {name: _body(box, name, report) for name, box in _named(trial, "boxes", report).items()}
    arena = _arena(trial, report)
    target = "E" if "E" in balls else "B"
    return {
        "name": trial_name(trial, position),
        "description": str(trial["description"]) if "description" in trial else None,
        "arena": arena,
        "target": target,
        "balls": balls,
        "boxes": boxes,
        "exit": preset(arena)["exit"].model_copy(update={"anywhere": True}),
        **_props(_named(trial, "objects", report), target, report),
    }


def _named(trial: dict[str, Any], group: str, report: Report) -> dict[str, dict[str, Any]]:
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
            named[str(name)] = _without_notes(entry, _PART_KEYS, report)
    return named


def _body(entry: dict[str, Any], name: str, report: Report) -> dict[str, Any]:
    try:
        x, y = (VELOCITY_UNIT * float(value) for value in entry.get("velocity", (0, 0)))
    except (TypeError, ValueError, OverflowError):
        x = y = float("nan")
    is_in_range = abs(x) <= MOST_SPEED and abs(y) <= MOST_SPEED
    if not is_in_range or isinstance(entry.get("velocity"), str):
        most = MOST_SPEED // VELOCITY_UNIT
        report(
            (),
            f"the velocity of {name} is {quoted(entry['velocity'])}. It should be two finite "
            f"numbers from -{most} to {most}, in units of {VELOCITY_UNIT} px/s.",
        )
        x = y = 0.0
    return entry | {"velocity": (x, y)}


def _arena(trial: dict[str, Any], report: Report) -> ArenaName:
    if "gate" not in trial:
        return "plain"
    gate = trial["gate"]
    written = _tidy(gate).get("start_pos") if isinstance(gate, dict) else gate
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

    is_plain = not (scene.walls or scene.doors or scene.buttons or scene.teleports or scene.steps)
    has_usual_exit = scene.exit is None or scene.exit.anywhere
    target = "E" if "E" in scene.balls else "B"
    if not (is_plain and has_usual_exit) or scene.arena == "empty" or scene.target != target:
        raise InputError("The lab's format cannot hold this scene's arena or target. Write YAML.")
    trial = {"trial": number, "balls": [entry(*item) for item in scene.balls.items()]}
    if scene.boxes:
        trial["boxes"] = [entry(*item) for item in scene.boxes.items()]
    for start, arena in ARENAS.items():
        if arena == scene.arena:
            trial["gate"] = {"start_pos": start}
    return trial | {"description": scene.description}
