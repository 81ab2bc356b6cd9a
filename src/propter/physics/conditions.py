"""A scene's outcome: a formula over what happens in it, and how it ends."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._support import formulas
from propter._support.errors import InputError, suggest
from propter._support.formulas import Constant, Formula, Operation, Variable
from propter.physics.parts import Zone
from propter.physics.scene import Scene
from propter.physics.shapes import pose

EXITS = "exits(target)"
_ON_THE_EDGE = 0.05  # px: the engine may stop a body that far short of a large zone
# What each function's names must be. All but the first three are about how things end.
_NAMING = {
    "exits": ("body",),
    "touches": ("body", "solid part"),
    "enters": ("body", "zone"),
    "ends_in": ("body", "zone"),
    **dict.fromkeys(("x", "y", "angle", "speed"), ("body",)),
}
_EVENTS = ("exits", "touches", "enters")
_MEASURES = {"x": "place", "y": "place", "time": "time", "angle": "angle", "speed": "speed"}
_USUALLY_WITHIN = {"place": 25.0, "time": 0.25, "angle": 15.0}
_NEVER = Variable("never")
_TIMING = {"time": 1, "before": 2}
_FUNCTIONS = {name: formulas.FUNCTIONS[name] for name in ("min", "max", "abs", "pow")}
_FUNCTIONS |= {name: (len(kinds),) * 2 for name, kinds in _NAMING.items()}
_FUNCTIONS |= {name: (count, count) for name, count in _TIMING.items()}
_YES_OR_NO = {*_EVENTS, "ends_in", "before", "and", "or", "xor", "not", *formulas.COMPARISONS}

Watch = tuple[str, str | None]
"""A body, and what it touches or enters; None for the exit."""
Values = NDArray[Any]


def _folding(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: reduce(function, values)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": _folding(np.logical_and),
    "or": _folding(np.logical_or),
    "xor": _folding(np.logical_xor),
    "not": np.logical_not,
    "if": np.where,
    "+": _folding(lambda a, b: np.add(a, b, dtype=float)),
    "*": _folding(lambda a, b: np.multiply(a, b, dtype=float)),
    "negate": lambda value: np.multiply(value, -1.0),
    "invert": lambda value: np.divide(1.0, value),
    "min": _folding(np.minimum),
    "max": _folding(np.maximum),
    "pow": np.float_power,
    "abs": np.abs,
    **formulas.COMPARISONS,
}


@lru_cache(maxsize=64)
def _parse(text: str) -> Formula:
    return formulas.parse(text, _FUNCTIONS)


def watch_of(scene: Scene, one: str, other: str | None = None) -> Watch:
    """The two in the order of the scene's parts."""
    if other is None:
        return one, None
    first, second = sorted((one, other), key=list(scene.parts).index)
    return first, second


def is_within(zone: Zone, stance: Values) -> Values:
    x, y, cos, sin = pose(zone)
    dx, dy = stance["x"] - x, stance["y"] - y
    is_between = np.abs(dx * cos + dy * sin) <= zone.size[0] / 2 + _ON_THE_EDGE
    return np.asarray(is_between & (np.abs(dy * cos - dx * sin) <= zone.size[1] / 2 + _ON_THE_EDGE))


class Observed(NamedTuple):
    """By sample: the second at which each event first came, or inf; and each body's last stance."""

    moment: Callable[[Watch], Values]
    ending: Callable[[str], Values]


class Condition:
    """The outcome for one target, in a scene whose arena is written out."""

    def __init__(self, scene: Scene, target: str) -> None:
        self.scene = scene
        self.target = target
        self.formula = _parse(scene.when or EXITS)
        self.watches: dict[Watch, None] = {}
        self.bodies: dict[str, None] = {}
        self.needs_ending = False
        self._check(self.formula)
        top = self.formula
        self.is_numeric = not (isinstance(top, Operation) and top.name in _YES_OR_NO)
        is_event = isinstance(top, Operation) and top.name in _EVENTS
        self.lone_event = next(iter(self.watches)) if is_event else None
        if target not in self.bodies:
            raise InputError(
                f"nothing is said of the target, {target}. Name it, or change `target`."
            )
        if scene.within and not self.is_numeric:
            raise InputError("the outcome is true or false, so `within` has no part. Remove that.")

    def names_in(self, call: Operation) -> list[str]:
        written = (
            each.name if isinstance(each, Variable) else str(getattr(each, "value", "..."))
            for each in call.operands
        )
        return [self.target if name == "target" else name for name in written]

    def _watch(self, call: Operation) -> Watch:
        return watch_of(self.scene, *self.names_in(call))

    def _check(self, part: Formula) -> None:
        if isinstance(part, Operation) and part.name in _NAMING:
            self._check_call(part)
        elif isinstance(part, Operation):
            for operand in part.operands:
                is_event = isinstance(operand, Operation) and operand.name in _EVENTS
                if part.name in _TIMING and not is_event:
                    raise InputError(f"`{part.name}` takes events. Use {', '.join(_EVENTS)}.")
                self._check(operand)
        elif part != _NEVER and (isinstance(part, Variable) or isinstance(part.value, str)):
            name = part.name if isinstance(part, Variable) else part.value
            raise InputError(f"{name!r} stands alone. Say what of it, as in `x({name}) < 400`.")

    def _check_call(self, call: Operation) -> None:
        scene = self.scene
        names = self.names_in(call)
        if call.name == "touches" and names[0] not in scene.bodies:
            names.reverse()
        for name, kind in zip(names, _NAMING[call.name], strict=True):
            known: Mapping[str, Any] = (
                scene.bodies if kind == "body" else scene.zones if kind == "zone" else scene.solids
            )
            if name not in known:
                raise InputError(f"there is no {kind} {name!r}. {suggest(name, known)}")
        if len(set(names)) < len(names):
            raise InputError(f"{names[0]} cannot touch itself. Name another part, or target.")
        if call.name == "exits" and scene.exit is None:
            raise InputError(
                "the arena has no exit. Add `exit: {position: [x, y], width: w}`, or say what the "
                "outcome is with `when`."
            )
        self.bodies |= {name: None for name in names if name in scene.bodies}
        if call.name in _EVENTS:
            self.watches[self._watch(call)] = None
        else:
            self.needs_ending = True

    def value(self, seen: Observed) -> Values:
        """By sample. A body that is not there has no place, and nothing happens to it."""
        with np.errstate(all="ignore"):
            return np.asarray(self._value(self.formula, seen), float if self.is_numeric else bool)

    def _value(self, part: Formula, seen: Observed) -> Any:
        if isinstance(part, Constant):
            return float(part.value)
        if not isinstance(part, Operation):
            return math.inf
        if part.name in _EVENTS:
            return seen.moment(self._watch(part)) < math.inf
        if part.name in _NAMING:
            return self._of_the_ending(part, seen)
        if part.name in _TIMING:
            events = (each for each in part.operands if isinstance(each, Operation))
            times = [seen.moment(self._watch(event)) for event in events]
            return times[0] if part.name == "time" else times[0] < times[1]
        return _OPERATIONS[part.name](*(self._value(each, seen) for each in part.operands))

    def _of_the_ending(self, call: Operation, seen: Observed) -> Any:
        body, *others = self.names_in(call)
        stance = seen.ending(body)
        if call.name == "speed":
            return np.hypot(stance["vx"], stance["vy"])
        if call.name == "angle":
            return np.degrees(stance["angle"])
        if call.name != "ends_in":
            return stance[call.name]
        return is_within(self.scene.zones[others[0]], stance)

    @property
    def within(self) -> float:
        """How near to a number counts as the same."""
        return self.scene.within or _USUALLY_WITHIN.get(self._measure(), _USUALLY_WITHIN["place"])

    def _measure(self) -> str:
        names = (each.name for each in formulas.walk(self.formula) if isinstance(each, Operation))
        measures = {_MEASURES[name] for name in names if name in _MEASURES}
        return measures.pop() if len(measures) == 1 else "other"

    def gist(self) -> tuple[str, list[str], str | None]:
        """For wording: the kind of event, the other part in it, and what a number measures."""
        measure = self._measure() if self.is_numeric else None
        call, denial = self.formula, ""
        if isinstance(call, Operation) and call.name in ("not", "time"):
            denial = "not " if call.name == "not" else ""
            call = call.operands[0]
        if isinstance(call, Operation) and call.name in (*_EVENTS, "ends_in"):
            return denial + call.name, [n for n in self.names_in(call) if n != self.target], measure
        return "number" if self.is_numeric else "formula", [], measure
