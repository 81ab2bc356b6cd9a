"""Running a laid-out scene: once with its events and paths, or many times with noise."""

import math
import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from propter.physics.conditions import Condition, Observed, Values, Watch, watch_of
from propter.physics.kernel import records, scratch
from propter.physics.kernel.entry import compiled
from propter.physics.kernel.records import NEVER, Records
from propter.physics.layout import Layout
from propter.physics.parts import MOST_STEPS

EventKind = Literal["collision", "button", "wall", "teleport", "zone"]
_EVENT_KINDS: dict[int, EventKind] = {
    records.BALL: "collision",
    records.BOX: "collision",
    records.DOOR: "wall",
    records.BUTTON: "button",
    records.WALL: "wall",
    records.TELEPORT: "teleport",
    records.ZONE: "zone",
}
_LEAST_REST_SPEED = 0.001
_NO_EVENTS = np.empty(0, records.EVENT)
_NO_LAUNCHES = np.empty((1, 0), records.LAUNCH)
_NO_ENDINGS = np.empty((0, 0), records.STANCE)
_NO_PATHS = np.empty((0, 0, 0), records.STANCE)
_scratch = threading.local()


class _Care(NamedTuple):
    """Sweeps of the solver, and of those that also ease overlaps; and what counts as rest.

    That is to stay, for `rest_seconds`, under the speed that gravity gives in `fall_seconds`.
    """

    sweeps: int
    easing_sweeps: int
    rest_seconds: float
    fall_seconds: float


_AS_CHIPMUNK = _Care(10, 10, 0, 0)
_FINE = _Care(10, 4, 0.15, 0.005)
_ROUGH = _Care(5, 1, 0.15, 0.01)  # noise in where bodies start dwarfs what this loses


class Event(NamedTuple):
    """Two parts begin to touch. `speeds` are theirs just before, in px/s."""

    step: int
    kind: EventKind
    objects: tuple[str, str]
    speeds: tuple[float, float]


@dataclass(frozen=True)
class Variation:
    """How samples differ from the scene as given. The last four noises are as in `Noise`."""

    without: Collection[str] = ()
    nudges: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # deviations, px
    launches: Mapping[str, Records] = field(default_factory=dict)  # one, or one a sample
    asleep: Collection[str] = ()  # until something that is awake touches them
    is_rough: bool = False
    seed: int = 0
    noisy_after: Mapping[str, int] = field(default_factory=dict)
    heading: float = 0.0
    collision: float = 0.0
    rebound: float = 0.0

    @property
    def is_random(self) -> bool:
        is_noisy = self.noisy_after and (self.heading or self.collision or self.rebound)
        return bool(self.nudges or is_noisy or any(len(own) > 1 for own in self.launches.values()))


@dataclass(frozen=True)
class Samples:
    """`moments` is sample x watch, in steps. `endings` is sample x body, where it was asked for."""

    layout: Layout
    variation: Variation
    summary: Records
    moments: Records
    endings: Records

    def moment(self, watch: Watch) -> Values:
        steps = self.moments[:, self.layout.watches.index(watch)]
        return np.where(steps == NEVER, math.inf, (steps + 1) / self.layout.scene.rate)

    def ending(self, body: str) -> Values:
        if body in self.variation.without:
            return np.full(len(self.summary), math.nan, records.STANCE)
        return np.asarray(self.endings[:, self.layout.index[body]])

    def is_open(self, condition: Condition) -> Values:
        """Whether a longer run might have given another value."""
        is_unfinished = self.summary["unfinished"] > 0
        if not (condition.needs_ending or is_unfinished.any()):
            return np.asarray(is_unfinished)
        if not condition.needs_ending:
            to_come = np.any([self.moment(each) == math.inf for each in condition.watches], axis=0)
            return np.asarray(is_unfinished & to_come)
        if self.layout.scene.steps:
            return np.asarray(is_unfinished)
        now, later = self.value(condition), condition.value(Observed(self.moment, self._flown_on))
        return np.asarray(is_unfinished | ~np.isclose(now, later, atol=1e-3, equal_nan=True))

    def _flown_on(self, body: str) -> Values:
        """Where a body that has left would be at the limit of time."""
        ending = self.ending(body).copy()
        seconds = MOST_STEPS / self.layout.scene.rate
        ending["x"] += ending["vx"] * seconds
        ending["y"] += ending["vy"] * seconds
        return ending

    def have_met(self, one: str, other: str) -> Values:
        return np.asarray(self.moment(watch_of(self.layout.scene, one, other)) < math.inf)

    def take_from(self, other: "Samples", chosen: Values) -> None:
        self.summary[chosen], self.moments[chosen] = other.summary[chosen], other.moments[chosen]
        if len(self.endings):
            self.endings[chosen] = other.endings[chosen]

    def value(self, condition: Condition) -> Values:
        if condition.lone_event:  # the usual case, and a hot one
            return np.asarray(
                self.moments[:, self.layout.watches.index(condition.lone_event)] != NEVER
            )
        return condition.value(Observed(self.moment, self.ending))


@dataclass(frozen=True)
class Run(Samples):
    """One sample without noise, with its events."""

    raw_events: Records

    @cached_property
    def events(self) -> tuple[Event, ...]:
        names = self.layout.names
        kinds = self.layout.parts["kind"].tolist()
        return tuple(
            Event(step, _EVENT_KINDS[kinds[second]], (names[first], names[second]), (speed, other))
            for step, first, second, speed, other, _, _ in self.raw_events.tolist()
        )

    @property
    def steps(self) -> int:
        return int(self.summary["steps"][0])

    @property
    def is_unfinished(self) -> bool:
        """Time ran out with something that the outcome is about still on the move."""
        return bool(self.summary["unfinished"][0])


class Length(NamedTuple):
    """A sample ends between these, once nothing more can happen to what the outcome is about."""

    least: int
    most: int

    @classmethod
    def of(cls, layout: Layout, is_open: bool = False) -> "Length":
        is_given = layout.scene.steps and not is_open
        return cls(layout.usual_steps, layout.usual_steps if is_given else MOST_STEPS)


def run_once(
    layout: Layout, variation: Variation, *, stop_early: bool = False, length: Length | None = None
) -> Run:
    """With `stop_early`, it ends as soon as the outcome is settled."""
    results = _results(layout, 1, with_endings=True)
    raw = _NO_EVENTS
    count = 64 * len(layout.scene.bodies)
    while count > len(raw):
        raw = np.empty(count, records.EVENT)
        count = _call(layout, variation, results, length, stop_early=stop_early, events=raw)
    return Run(layout, variation, *results, raw[:count].copy())


def roll_out(
    layout: Layout,
    variation: Variation,
    samples: range,
    *,
    length: Length | None = None,
    with_endings: bool = False,
    expected: Run | None = None,
    tolerance: int = NEVER,
) -> Samples:
    """A sample stops once its outcome is settled.

    It also stops once one of its collisions or presses is more than `tolerance` steps from its
    like in the `expected` run. Where all samples are alike, they have the scene's full length.
    """
    with_endings = with_endings or not layout.rules["ends_with_events"][0]
    results = _results(layout, len(samples) if variation.is_random else 1, with_endings)
    # When the expected run is a miss, every event of a missing sample counts, however late.
    is_all_needed = with_endings or (
        expected is not None and expected.moments.max(initial=0) == NEVER
    )
    _call(
        layout,
        variation,
        results,
        length if variation.is_random else None,
        first_sample=samples.start,
        stop_early=True,
        speed_limit=math.inf if is_all_needed else _speed_limit(layout, variation),
        expected=_NO_EVENTS if expected is None else expected.raw_events,
        tolerance=tolerance,
    )
    summary, moments, endings = (
        own.repeat(len(samples), axis=0) if len(own) == 1 else own for own in results
    )
    return Samples(layout, variation, summary, moments, endings)


def sample_paths(layout: Layout, variation: Variation, count: int, steps: int) -> Records:
    """Sample x frame x moving part, from the start, for the same samples as `roll_out`."""
    paths = np.empty((count, steps + 1, len(layout.moving)), records.STANCE)
    _call(layout, variation, _results(layout, count, False), Length(steps, steps), paths=paths)
    return paths


def _results(layout: Layout, count: int, with_endings: bool) -> tuple[Records, Records, Records]:
    moments = np.empty((count, len(layout.watches)), np.int32)
    shape = (count, layout.rules["bodies"][0])
    endings = np.empty(shape, records.STANCE) if with_endings else _NO_ENDINGS
    return np.empty(count, records.SAMPLE), moments, endings


def _speed_limit(layout: Layout, variation: Variation) -> float:
    """The fastest that the target can near the exit, with room for rounding and easing apart."""
    scene = layout.scene
    is_plain = scene.steps and layout.watches == ((scene.target, None),) and not layout.in_blocks
    is_launched = variation.launches or layout.launches or variation.nudges
    if not is_plain or is_launched or any(each.active for each in scene.teleports.values()):
        return math.inf
    bodies = scene.bodies
    rows = zip(bodies, layout.parts[["vx", "vy", "spin", "inverse_moment"]].tolist(), strict=False)
    twice_energy = sum(
        bodies[name].mass * (vx * vx + vy * vy) + spin * spin / inverse_moment
        for name, (vx, vy, spin, inverse_moment) in rows
        if name not in variation.without
    )
    batted = 2 * max((door.speed for door in scene.doors.values()), default=0.0)
    return 1.05 * math.sqrt(twice_energy / bodies[scene.targets[0]].mass) + batted


def _working_memory(parts: int, pairs: int) -> tuple[Records, ...]:
    """This thread's scratch arrays. They only grow, and the kernel clears what it uses."""
    room = getattr(_scratch, "room", (0, 0))
    if parts > room[0] or pairs > room[1]:
        parts = max(parts, room[0])
        pairs = max(pairs, room[1])
        _scratch.room = (parts, pairs)
        byte = np.dtype(np.uint8)
        _scratch.arrays = (
            _aligned(1, records.BATCH),
            _aligned(parts, records.STATE),
            np.zeros(parts),
            _aligned(pairs, records.MEMORY),
            np.zeros(pairs, records.SCHEDULE),
            np.zeros(parts, records.INDEX),
            np.zeros(pairs, records.INDEX),
            np.zeros(pairs, records.INDEX),
            _aligned((pairs + 1) * scratch.CONTACT_BYTES, byte),
            _aligned(2 * (pairs + 1) * scratch.POINT_BYTES, byte),
            _aligned(parts * scratch.MOTION_BYTES, byte),
        )
    arrays: tuple[Records, ...] = _scratch.arrays
    return arrays


def _aligned(count: int, record: np.dtype[np.generic]) -> Records:
    """Zeroed records that start on a cache line, so that no vector load straddles two."""
    size = count * record.itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(record)


def _launch_table(layout: Layout, variation: Variation, roles: Records) -> Records:
    """Sample x launched part. Each such part's role gets its column, and when to look at it."""
    launches = {name: np.array([own], records.LAUNCH) for name, own in layout.launches.items()}
    launches |= variation.launches
    for column, (name, own) in enumerate(launches.items()):
        role = roles[layout.index[name]]
        steps = own["step"][(own["step"] != NEVER) & (role["absent"] == 0)]
        role["launch"] = column
        role["first_launch"], role["last_launch"] = steps.min(initial=NEVER), steps.max(initial=-1)
    return np.column_stack(np.broadcast_arrays(*launches.values())) if launches else _NO_LAUNCHES


def _roles(layout: Layout, variation: Variation) -> Records:
    roles, index = layout.roles.copy(), layout.index
    for name in variation.without:
        roles["absent"][index[name]] = True
    for name in variation.asleep:
        roles["asleep"][index[name]] = True
    for name, step in variation.noisy_after.items():
        roles["noisy_after"][index[name]] = step
    for name, sizes in variation.nudges.items():
        roles["nudge"][index[name]] = sizes
    return roles


def _call(
    layout: Layout,
    variation: Variation,
    results: tuple[Records, Records, Records],
    length: Length | None,
    *,
    first_sample: int = 0,
    stop_early: bool = False,
    speed_limit: float = math.inf,
    expected: Records = _NO_EVENTS,
    tolerance: int = NEVER,
    events: Records = _NO_EVENTS,
    paths: Records = _NO_PATHS,
) -> int:
    scene = layout.scene
    length = length or Length.of(layout)
    care = (_ROUGH if variation.is_rough else _FINE) if layout.in_blocks else _AS_CHIPMUNK
    request = records.single(
        records.REQUEST,
        seed=variation.seed,
        first_sample=first_sample,
        tolerance=tolerance,
        stop_early=stop_early,
        least_steps=length.least,
        steps=length.most,
        rest_steps=math.ceil(care.rest_seconds * scene.rate),
        sweeps=care.sweeps,
        easing_sweeps=care.easing_sweeps,
        heading=math.radians(variation.heading),
        collision=math.radians(variation.collision),
        rebound=variation.rebound,
        speed_limit=speed_limit,
        rest_speed=max(care.fall_seconds * math.hypot(*scene.gravity), _LEAST_REST_SPEED),
    )
    batch, *memory = _working_memory(len(layout.parts), len(layout.pairs))
    roles = _roles(layout, variation)
    launches = _launch_table(layout, variation, roles)
    given = (layout.parts, layout.corners, layout.pairs, roles, launches, expected)
    kernel = compiled(layout.in_blocks)
    return int(kernel(layout.rules, request, batch, *given, *memory, events, *results, paths))
