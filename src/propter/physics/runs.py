"""A scene's runs under changes. All of its targets are measured from the same ones."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from propter._support import defaults
from propter.core.world import Draws
from propter.physics.engine import Length, Run, Samples, Variation, roll_out, run_once
from propter.physics.kernel.records import LAUNCH, NEVER, Records
from propter.physics.layout import lay_out
from propter.physics.omissions import ideal_shots
from propter.physics.piles import Pile
from propter.physics.scene import Scene
from propter.physics.uncertainty import Uncertainty, typical

_MOST_RUNS_KEPT = 4096
_MOST_SAMPLES_KEPT = 2**16
_CROWD = 20
_PATIENCE_SECONDS = 100
_NO_LAUNCH = np.array([(NEVER, 0, 0)], LAUNCH)
_MOST_REDRAWS = 50

Kept = TypeVar("Kept")


class SceneRuns:
    """To "remove" a body that `could` have taken a shot is to undo the omission: it takes one.

    To "remove" a door that slid by itself is to keep it where it was. One that was expected to
    slide, did not, and was in nothing's way, slides.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.layout = lay_out(scene)
        self.omissions = [name for name, body in scene.bodies.items() if body.could]
        self.slid = [n for n, door in scene.doors.items() if door.slides and door.slides.happened]
        self.actual = run_once(self.layout, Variation())
        waiting = {n: door.slides.at for n, door in scene.doors.items() if door.slides}
        met = {event.objects[1] for event in self.actual.events} if waiting else ()
        self.unmoved = {n: at for n, at in waiting.items() if n not in (*self.slid, *met)}
        self.usual_noise = 1.0 if scene.noise else defaults.NOISE
        self.pile = Pile(self.actual)
        self._runs: dict[Hashable, Any] = {}
        self._samples: dict[Hashable, Any] = {}

    def _kept(
        self, store: dict[Hashable, Any], room: int, key: Hashable, make: Callable[[], Kept]
    ) -> Kept:
        if len(self.scene.targets) == 1:
            return make()
        found: Kept | None = store.get(key)
        if found is None:
            if len(store) > room:
                store.clear()
            found = store[key] = make()
        return found

    @cached_property
    def _sampled_length(self) -> Length:
        """In a crowd some bodies all but stop, and would keep their whole batch waiting."""
        least, most = Length.of(self.layout)
        if len(self.scene.bodies) <= _CROWD:
            return Length(least, most)
        patience = max(_PATIENCE_SECONDS * self.scene.rate, 2 * self.actual.steps)
        return Length(least, max(least, min(most, patience)))

    @cached_property
    def ideal_shots(self) -> dict[str, Records]:
        return {name: ideal_shots(self.layout, name) for name in self.omissions}

    def _changes(self, removed: frozenset[str]) -> tuple[frozenset[str], dict[str, Records]]:
        """What is gone, and who shoots. With no shot that would have helped, a body stays put."""
        shots = {name: self.ideal_shots[name] for name in self.omissions if name in removed}
        return removed.difference(shots), {name: own for name, own in shots.items() if len(own)}

    def plain(self, removed: frozenset[str]) -> Variation:
        gone, shots = self._changes(removed)
        launches = {name: typical(own) for name, own in shots.items()}
        return self._with_doors_undone(Variation(gone, launches=launches))

    def _with_doors_undone(self, variation: Variation) -> Variation:
        held = dict.fromkeys((name for name in self.slid if name in variation.without), _NO_LAUNCH)
        for name in self.unmoved.keys() & set(variation.without):
            held[name] = np.array([(self.unmoved[name], 0, 0)], LAUNCH)
        if not held:
            return variation
        gone = frozenset(variation.without).difference(held)
        return replace(variation, without=gone, launches={**variation.launches, **held})

    def whole(self, removed: frozenset[str], is_open: bool = False) -> Run:
        """With no noise, to the clip's end or, if `is_open`, for as long as it takes."""
        if not (removed or is_open):
            return self.actual
        length = Length.of(self.layout, is_open)
        return self._kept(
            self._runs,
            _MOST_RUNS_KEPT,
            (removed, length),
            lambda: run_once(self.layout, self.plain(removed), length=length),
        )

    def until_settled(self, removed: frozenset[str]) -> Run:
        if not removed:
            return self.actual
        return self._kept(
            self._runs,
            _MOST_RUNS_KEPT,
            removed,
            lambda: run_once(self.layout, self.plain(removed), stop_early=True),
        )

    def variation(
        self, removed: frozenset[str], perturbed: Mapping[str, float], draws: Draws
    ) -> Variation:
        return self._with_doors_undone(
            Uncertainty(self.pile, self.whole).variation(*self._changes(removed), perturbed, draws)
        )

    def sample(
        self, removed: frozenset[str], perturbed: Mapping[str, float], draws: Draws
    ) -> Samples:
        def make() -> Samples:
            samples = self._roll_out(removed, perturbed, draws)
            shots = self._changes(removed)[1]
            bodies = self.scene.bodies
            must_hit = [n for n in shots if (could := bodies[n].could) and could.given_contact]
            for attempt in range(1, _MOST_REDRAWS if must_hit and draws.noise else 0):
                missed = ~np.all(
                    [samples.have_met(n, self.scene.targets[0]) for n in must_hit], axis=0
                )
                if not missed.any():
                    break
                again = self._roll_out(
                    removed, perturbed, draws._replace(seed=draws.seed + attempt)
                )
                samples.take_from(again, missed)
            return samples

        room = _MOST_SAMPLES_KEPT // len(draws.samples)
        return self._kept(self._samples, room, (removed, tuple(perturbed.items()), draws), make)

    def _roll_out(
        self, removed: frozenset[str], perturbed: Mapping[str, float], draws: Draws
    ) -> Samples:
        is_matched = draws.need == "faithful"
        return roll_out(
            self.layout,
            self.variation(removed, perturbed, draws),
            draws.samples,
            length=self._sampled_length,
            with_endings=draws.need == "detail",
            expected=self.actual if is_matched else None,
            tolerance=draws.tolerance if is_matched else NEVER,
        )
