"""Where a scene's noise goes, when something is removed or when nothing has been seen yet."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping

import numpy as np

from propter.core.world import Draws
from propter.physics.engine import Event, Run, Variation
from propter.physics.kernel import records
from propter.physics.kernel.records import NEVER, Records
from propter.physics.omissions import attempts
from propter.physics.parts import MOST_STEPS, Slide
from propter.physics.piles import Pile, displaced, reached_from
from propter.physics.scene import Noise
from propter.physics.stories import downstream

# Zhou et al. (2023): a gamma distribution's shape, and the furthest from straight up.
_IMPULSE_SHAPE = 5
_IMPULSE_TILT = math.radians(45)
_STIRRED = 2.0  # px
_ROUGH = 1.0  # px of noise in where bodies start
_MOST_REDRAWS = 100
_FROM_THE_START = -1
_USUAL_NOISE = Noise()


def _launches(step: int | Records, velocity: Records) -> Records:
    """From velocities as complex numbers."""
    launches = np.empty(len(velocity), records.LAUNCH)
    launches["step"], launches["vx"], launches["vy"] = step, velocity.real, velocity.imag
    return launches


def _both_ways(meetings: Iterable[Event]) -> list[tuple[str, str]]:
    return [pair for event in meetings for pair in (event.objects, event.objects[::-1])]


class Uncertainty:
    """`without` gives the run, with no noise, in which some parts are removed."""

    def __init__(self, pile: Pile, without: Callable[[frozenset[str]], Run]) -> None:
        self.pile = pile
        self.actual = pile.actual
        self.layout = pile.actual.layout
        self.scene = pile.scene
        self.noise = self.scene.noise or _USUAL_NOISE
        self.without = without

    def variation(
        self,
        removed: frozenset[str],
        shots: Mapping[str, Records],
        perturbed: Mapping[str, float],
        draws: Draws,
    ) -> Variation:
        """`shots` are the ideal ones of each body that now takes its shot."""
        noise, level = self.noise, draws.noise
        is_prediction = draws.hypothetical and not (removed or shots)
        onsets = self._onsets(removed, is_prediction) if level or draws.hypothetical else {}
        seen_until = min(onsets.values(), default=_FROM_THE_START if draws.hypothetical else NEVER)
        if draws.unsure is not None:
            onsets = {name: step for name, step in onsets.items() if name in draws.unsure}
        nudges = {name: (size, size) for name, size in perturbed.items()}
        launches: dict[str, Records] = {}
        asleep: set[str] = set()
        is_shaken = bool(level and onsets and (any(noise.position) or noise.impulse))
        if is_shaken:
            shaken, thrown, asleep = self._shaken(removed, onsets, draws)
            for name in shaken if any(noise.position) else ():
                own = nudges.get(name, (0, 0))
                x, y = (
                    math.hypot(level * sd, more)
                    for sd, more in zip(noise.position, own, strict=True)
                )
                nudges[name] = (x, y)
            onsets |= dict.fromkeys(shaken, _FROM_THE_START)
            launches |= self._impulses(thrown, draws)
        if is_prediction and level and noise.launch:
            launches |= {
                name: self._launch(name, draws)
                for name in onsets
                if any(self.scene.bodies[name].velocity)
            }
        for name, door in self.scene.doors.items():
            if door.slides and door.slides.at > seen_until:
                launches[name] = self._slide(name, door.slides, seen_until, draws)
        for name, ideal in shots.items():
            launches[name] = self._shot(name, ideal, draws)
        return Variation(
            removed,
            nudges,
            launches,
            asleep,
            is_rough=any(max(own) >= _ROUGH for own in nudges.values()),
            seed=draws.seed,
            noisy_after=onsets,
            heading=level * noise.heading,
            collision=level * noise.collision,
            rebound=noise.rebound if level else 0.0,
        )

    def _generator(self, name: str | None, draws: Draws) -> np.random.Generator:
        key = 0 if name is None else self.layout.parts["key"][self.layout.index[name]]
        return np.random.default_rng([draws.seed, draws.samples.start, key])

    def _meetings(self, removed: Collection[str]) -> list[Event]:
        return [e for e in self.actual.events if e.kind == "collision" or e.objects[1] in removed]

    def _onsets(self, removed: frozenset[str], is_prediction: bool) -> dict[str, int]:
        """What was seen is certain, so noise starts where a body would have met what is gone."""
        if is_prediction:
            return dict.fromkeys(self.scene.bodies, _FROM_THE_START)
        meetings = self._meetings(removed)
        onsets = downstream(removed, meetings)
        if self.pile.resting and onsets:  # a pile's contacts all begin at once
            pile = reached_from(removed, _both_ways(meetings)) - removed
            return dict.fromkeys(pile, min(onsets.values())) | onsets
        return onsets

    def _shaken(
        self, removed: frozenset[str], onsets: Mapping[str, int], draws: Draws
    ) -> tuple[set[str], set[str], set[str]]:
        """The bodies whose start is unsure, those thrown up, and those that sleep until touched.

        People imagine only what the removal disturbs. What moves for reasons of its own, and has
        nothing to do with the removal, goes as it did.
        """
        bodies = self.scene.bodies.keys() - removed
        resting = self.pile.resting
        links = _both_ways(self._meetings(()))
        apart = reached_from(bodies - resting - onsets.keys(), links) - onsets.keys()
        shaken = bodies - apart if resting else set(onsets)
        if draws.unsure is not None:
            shaken &= draws.unsure
        if not removed:
            return shaken, set(), set()
        thrown = self.pile.above(removed) & shaken
        # With nothing thrown, nothing would wake what the removed body held down.
        is_unseen = resting and not thrown
        if is_unseen and displaced(self.without(removed), self.actual, _STIRRED) - removed:
            return set(), set(), set()
        return shaken, thrown, resting - thrown - apart

    def _impulses(self, thrown: Collection[str], draws: Draws) -> dict[str, Records]:
        """Each body gets its own, along one direction."""
        if not (thrown and self.noise.impulse):
            return {}
        count = len(draws.samples)
        down = complex(*self.scene.gravity)
        tilt = self._generator(None, draws).uniform(-_IMPULSE_TILT, _IMPULSE_TILT, count)
        tilt.sort()  # samples that go alike are then solved side by side
        direction = -down / abs(down) * np.exp(1j * tilt)
        scale = draws.noise * self.noise.impulse / _IMPULSE_SHAPE
        return {
            name: _launches(
                0, direction * self._generator(name, draws).gamma(_IMPULSE_SHAPE, scale, count)
            )
            for name in sorted(thrown)
            if name not in self.layout.launches
        }

    def _launch(self, name: str, draws: Draws) -> Records:
        body = self.scene.bodies[name]
        sd = math.radians(draws.noise * self.noise.launch)
        turn = np.exp(1j * self._generator(name, draws).normal(0, sd, len(draws.samples)))
        return _launches(body.delay, complex(*body.velocity) * (turn if body.delay else turn - 1))

    def _slide(self, name: str, slide: Slide, seen_until: int, draws: Draws) -> Records:
        """Hindsight tells whether a door moved, but not just when (Gerstenberg 2022)."""
        rng = self._generator(name, draws)
        count = len(draws.samples)
        moves = rng.random(count) < (slide.chance if draws.hypothetical else slide.happened)
        last = (self.scene.steps or MOST_STEPS) - 1
        steps = np.full(count, float(slide.at))
        redrawn = np.full(count, slide.at <= last)
        for _ in range(_MOST_REDRAWS):
            drawn = rng.normal(slide.at, draws.noise * self.noise.timing, count)
            steps = np.where(redrawn, np.ceil(drawn), steps)
            redrawn &= (steps <= seen_until) | (steps > last)
            if not redrawn.any():
                break
        return _launches(
            np.where(moves, np.where(redrawn, slide.at, steps), NEVER), np.zeros(count, complex)
        )

    def _shot(self, name: str, ideal: Records, draws: Draws) -> Records:
        could = self.scene.bodies[name].could
        aim = self.noise.aim if could is None or could.aim is None else could.aim
        if not draws.noise:
            return typical(ideal)
        return attempts(ideal, draws.noise * aim, len(draws.samples), self._generator(name, draws))


def typical(shots: Records) -> Records:
    """The one shot that stands for them all where there is no noise."""
    return shots[:1]
