"""Running a laid-out scene: once with its events and paths, or many times with noise."""

import math
import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter.physics.kernel import records
from propter.physics.kernel.entry import compiled
from propter.physics.kernel.records import NEVER, Records
from propter.physics.layout import Layout
from propter.physics.limits import speed_with_all_energy

EventKind = Literal["collision", "button", "wall", "teleport"]
_EVENT_KINDS: dict[int, EventKind] = {
    records.BALL: "collision",
    records.BOX: "collision",
    records.DOOR: "wall",
    records.BUTTON: "button",
    records.WALL: "wall",
    records.TELEPORT: "teleport",
}
_NO_EVENTS = np.empty(0, records.EVENT)
_NO_PATHS = np.empty((0, 0, 0, 3))
_scratch = threading.local()


class Event(NamedTuple):
    """Two parts begin to touch. `speeds` are theirs just before, in px/s."""

    step: int
    kind: EventKind
    objects: tuple[str, str]
    speeds: tuple[float, float]


@dataclass(frozen=True)
class Variation:
    """How samples differ from the scene as given."""

    without: Collection[str] = ()
    nudges: Mapping[str, float] = field(default_factory=dict)  # standard deviation of the start, px
    noisy_after: Mapping[str, int] = field(default_factory=dict)
    noise: float = 0.0  # standard deviation of each step's turn, in degrees
    seed: int = 0

    @property
    def is_random(self) -> bool:
        return bool(self.nudges or (self.noise and self.noisy_after))


@dataclass(frozen=True)
class Story:
    exit_step: int | None
    events: tuple[Event, ...]

    def until_exit(self) -> list[Event]:
        last = NEVER if self.exit_step is None else self.exit_step
        return [event for event in self.events if event.step <= last]


@dataclass(frozen=True)
class Run(Story):
    """A run without noise. `paths` is frame x moving part x (x, y, angle), from the start."""

    paths: NDArray[np.float64]
    raw_events: Records


def run_once(layout: Layout, without: Collection[str] = (), *, with_paths: bool = False) -> Run:
    paths = _empty_paths(layout, 1) if with_paths else _NO_PATHS
    samples = np.empty(1, records.SAMPLE)
    raw = _NO_EVENTS
    count = 64
    while count > len(raw):
        raw = np.empty(count, records.EVENT)
        count = _call(layout, Variation(without), samples, events=raw, paths=paths)
    names = layout.names
    kinds = layout.parts["kind"].tolist()
    events = tuple(
        Event(step, _EVENT_KINDS[kinds[second]], (names[first], names[second]), (speed, other))
        for step, first, second, speed, other in raw[:count].tolist()
    )
    exit_step = int(samples["exit_step"][0])
    first_path = paths[0] if with_paths else paths
    return Run(None if exit_step == NEVER else exit_step, events, first_path, raw[:count])


def roll_out(
    layout: Layout,
    variation: Variation,
    samples: range,
    *,
    to_the_end: bool = False,
    expected: Run | None = None,
    tolerance: int = NEVER,
) -> Records:
    """One record a sample: `exit_step` (NEVER for a miss), `lag`, and the target's `x` and `y`.

    Unless `to_the_end`, a sample stops once its outcome is settled, or once one of its collisions
    or presses is more than `tolerance` steps from its like in the `expected` run.
    """
    result = np.empty(len(samples) if variation.is_random else 1, records.SAMPLE)
    # When the expected run is a miss, every event of a missing sample counts, however late.
    every_event = expected is not None and expected.exit_step is None
    _call(
        layout,
        variation,
        result,
        first_sample=samples.start,
        stop_early=not to_the_end,
        speed_limit=math.inf if to_the_end or every_event else _speed_limit(layout, variation),
        expected=_NO_EVENTS if expected is None else expected.raw_events,
        tolerance=tolerance,
    )
    return result if len(result) == len(samples) else result.repeat(len(samples))


def sample_paths(layout: Layout, variation: Variation, count: int) -> NDArray[np.float64]:
    """Sample x frame x moving part x (x, y, angle), for the same samples as `roll_out`."""
    paths = _empty_paths(layout, count)
    _call(layout, variation, np.empty(count, records.SAMPLE), paths=paths)
    return paths


def _empty_paths(layout: Layout, count: int) -> NDArray[np.float64]:
    return np.empty((count, layout.rules["steps"][0] + 1, len(layout.moving), 3))


def _speed_limit(layout: Layout, variation: Variation) -> float:
    """The fastest that the target can cover ground, with room for rounding and easing apart."""
    scene = layout.scene
    if variation.nudges or any(teleport.active for teleport in scene.teleports.values()):
        return math.inf
    bodies = scene.bodies
    present = [body for name, body in bodies.items() if name not in variation.without]
    batted = 2 * max((door.speed for door in scene.doors.values()), default=0.0)
    return 1.05 * speed_with_all_energy(bodies[scene.target], present) + batted


def _working_memory(parts: int, pairs: int) -> tuple[Records, ...]:
    """This thread's scratch arrays. They only grow, and the kernel clears what it uses."""
    room = getattr(_scratch, "room", (0, 0))
    if parts > room[0] or pairs > room[1]:
        parts = max(parts, room[0])
        pairs = max(pairs, room[1])
        _scratch.room = (parts, pairs)
        _scratch.arrays = (
            _aligned(1, records.BATCH),
            _aligned(parts, records.STATE),
            _aligned(pairs, records.MEMORY),
            np.zeros(2 * pairs, records.CONTACT),
            np.zeros(pairs, np.int64),
            np.zeros(pairs),
            np.zeros(parts),
            np.zeros(parts),
        )
    arrays: tuple[Records, ...] = _scratch.arrays
    return arrays


def _aligned(count: int, record: np.dtype[np.void]) -> Records:
    """Zeroed records that start on a cache line, so that no vector load straddles two."""
    size = count * record.itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(record)


def _call(
    layout: Layout,
    variation: Variation,
    samples: Records,
    *,
    first_sample: int = 0,
    stop_early: bool = False,
    speed_limit: float = math.inf,
    expected: Records = _NO_EVENTS,
    tolerance: int = NEVER,
    events: Records = _NO_EVENTS,
    paths: NDArray[np.float64] = _NO_PATHS,
) -> int:
    without = variation.without
    onsets = variation.noisy_after
    nudges = variation.nudges
    roles = [
        (name in without, onsets.get(name, NEVER), nudges.get(name, 0)) for name in layout.names
    ]
    request = records.single(
        records.REQUEST,
        seed=variation.seed,
        first_sample=first_sample,
        tolerance=tolerance,
        stop_early=stop_early,
        noise=math.radians(variation.noise),
        speed_limit=speed_limit,
    )
    batch, *memory = _working_memory(len(layout.parts), len(layout.pairs))
    cast = np.array([*roles, (False, NEVER, 0.0)], records.ROLE)  # the exit comes last
    scene = (layout.rules, request, cast, layout.parts, layout.pairs)
    return int(compiled()(batch, *scene, *memory, expected, events, samples, paths))
