"""One short, seeded search. `design` runs many, and pools what they find."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from propter.core.measuring import Settings, measure
from propter.explanation.explain import explain
from propter.explanation.speakers import settings_for
from propter.language.speaker import Speaker
from propter.physics.checks import check_scene
from propter.physics.scene import Scene
from propter.physics.world import SceneWorld, worlds_of
from propter.stimuli.stacking import propose_tower
from propter.stimuli.staging import PLOTS, at_speed, moved, mutate, propose
from propter.stimuli.watchable import has_plain_speeds, is_watchable
from propter.stimuli.wishes import ROLES, Wish

_PROPOSALS = 450
_CLIMBERS = 3
_CLIMBING_STEPS = 30
_MOST_CONFIRMED = 5
_ROUGH_SAMPLES = 64
_NUDGE_SAMPLES = 400
_FINAL_SAMPLES = 4000
_DIAGONAL_NUDGES = 12
_DISAGREEMENT_KEPT = 0.9

Values = dict[str, dict[str, float]]


@dataclass(frozen=True)
class SearchSpec:
    """`speaker` gives the words in the wish. With `rivals`, their disagreement is to be largest."""

    wish: Wish
    candidate: str
    aspects: tuple[str, ...]
    speaker: Speaker | None
    rivals: tuple[Speaker, ...]
    noises: tuple[float, ...]
    arena: str
    start: Scene | None
    must_be_watchable: bool
    speed: float | None = None


class Judged(NamedTuple):
    """`shortfall` is 0 where the wish is met. `disagreement` is a total variation distance."""

    scene: Scene
    values: Values
    shortfall: float
    disagreement: float
    is_simultaneous: bool

    @property
    def loss(self) -> float:
        return 4 * self.shortfall - self.disagreement


class Search(NamedTuple):
    spec: SearchSpec
    seed: str


class Finds(NamedTuple):
    confirmed: list[Judged]
    nearest: Judged | None


def _choices(speaker: Speaker, world: SceneWorld, samples: int, seed: int) -> np.ndarray:
    settings = settings_for(speaker, samples, seed, also=())
    return speaker.reason(speaker.meanings(measure([world], settings, workers=1)[0])).speakers[-1]


def judge(
    spec: SearchSpec, scene: Scene, samples: int, seed: int, screen: bool = True
) -> Judged | None:
    """None for a scene that is not sound or, if `screen`, that nobody could follow."""
    needed = {spec.candidate, *(whose for whose, _ in spec.wish.names.values())}
    scene = at_speed(scene, spec.speed) if spec.speed and screen else scene
    screen = screen and spec.must_be_watchable
    if not needed <= scene.bodies.keys() or (screen and not has_plain_speeds(scene)):
        return None
    if next(check_scene(scene), None):
        return None
    (world,) = worlds_of(scene)
    if screen and ("not happened" if world.actual.happened else "happened") in spec.wish.conditions:
        return None
    if screen and not is_watchable(world):
        return None
    settings = Settings(spec.aspects, spec.noises, samples, seed)
    measured = measure([world], settings, 1, list(needed))[0]
    values = {each.candidate: each.values for each in measured}
    if spec.speaker:
        choices = _choices(spec.speaker, world, samples, seed)
        for name, shares in zip(world.candidates, choices, strict=True):
            values.get(name, {}).update(zip(spec.speaker.words, shares.tolist(), strict=True))
    row = world.candidates.index(spec.candidate)
    said = [_choices(rival, world, samples, seed)[row] for rival in spec.rivals]
    apart = float(np.abs(said[0] - said[1]).sum() / 2) if said else 0.0
    steps = [event.step for event in world.actual.events if event.kind != "wall"]
    is_simultaneous = len(set(steps)) < len(steps) and not world.features.is_resting
    return Judged(scene, values, spec.wish.shortfall(values), apart, is_simultaneous)


def _nudged(rng: Random, scene: Scene) -> Iterator[Scene]:
    """Every body moved a pixel at once, and then each alone in each direction."""
    for _ in range(_DIAGONAL_NUDGES):
        together = scene
        for name in scene.bodies:
            together = moved(together, name, complex(rng.choice([-1, 1]), rng.choice([-1, 1])))
        yield together
    for name, shift in itertools.product(
        scene.bodies, (1, -1) if any(scene.gravity) else (1, -1, 1j, -1j)
    ):
        yield moved(scene, name, shift)


def _confirmed(rng: Random, spec: SearchSpec, rough: Judged) -> Judged | None:
    """Each check has a fresh seed, so that a scene which was only lucky fails one of them."""
    least_disagreement = _DISAGREEMENT_KEPT * rough.disagreement
    for scene in _nudged(rng, rough.scene):
        judged = judge(spec, scene, _NUDGE_SAMPLES, rng.getrandbits(32), screen=False)
        if judged is None or judged.shortfall or judged.disagreement < least_disagreement:
            return None
    final = judge(spec, rough.scene, _FINAL_SAMPLES, rng.getrandbits(32))
    return (
        final if final and not final.shortfall and _is_told_as_wished(spec, final.scene) else None
    )


def _is_told_as_wished(spec: SearchSpec, scene: Scene) -> bool:
    """`explain` names the candidate in a named structure's role, and nothing else beside it."""
    for structure in spec.wish.structures if spec.arena != "table" else ():
        role, peers = ROLES[structure]
        answer = explain(worlds_of(scene), workers=1)[0].answer
        own = answer.by_name[spec.candidate]
        mattering = [(each.role, each.word) for each in answer.judgements if each.matters]
        if mattering != [(role, own.word)] * (1 + peers) or not own.matters:
            return False
    return True


def change_from(start: Scene, scene: Scene) -> float:
    """How far the bodies' starts have moved, in px, plus their velocities, in px/s."""
    pairs = zip(start.bodies.values(), scene.bodies.values(), strict=True)
    return sum(
        math.dist(a.position, b.position) + math.dist(a.velocity, b.velocity) for a, b in pairs
    )


def _proposals(rng: Random, spec: SearchSpec) -> Iterator[Scene | None]:
    for _ in range(_PROPOSALS):
        if spec.start:
            scale = math.exp(rng.uniform(math.log(2), math.log(250)))
            yield mutate(rng, spec.start, rng.choice(list(spec.start.bodies)), scale)
        elif spec.arena == "table":
            yield propose_tower(rng)
        else:
            yield propose(rng, rng.choice(PLOTS), spec.arena == "door")


def _climb(rng: Random, spec: SearchSpec, best: Judged, seed: int) -> Judged:
    start = spec.start
    # A minimal pair differs in one body only.
    names = [n for n, body in best.scene.bodies.items() if not start or body != start.bodies[n]]
    if not names:
        return best
    for _ in range(_CLIMBING_STEPS):
        if not (best.shortfall or spec.rivals):
            break
        scene = mutate(rng, best.scene, rng.choice(names), rng.choice([2, 6, 18]))
        tried = judge(spec, scene, _ROUGH_SAMPLES, seed)
        if tried and tried.loss <= best.loss:
            best = tried
    return best


def search(job: Search) -> Finds:
    spec = job.spec
    rng = Random(job.seed)
    seed = rng.getrandbits(32)
    judged = (judge(spec, scene, _ROUGH_SAMPLES, seed) for scene in _proposals(rng, spec) if scene)

    def order(each: Judged) -> tuple[float, float]:
        if spec.start:
            return each.loss, change_from(spec.start, each.scene)
        return each.loss, each.is_simultaneous

    ranked = sorted(filter(None, judged), key=order)
    ranked[:_CLIMBERS] = [_climb(rng, spec, each, seed) for each in ranked[:_CLIMBERS]]
    ranked.sort(key=order)
    hopeful = [each for each in ranked if not each.shortfall][: 6 * _MOST_CONFIRMED]
    confirmed = filter(None, (_confirmed(rng, spec, each) for each in hopeful))
    return Finds(list(itertools.islice(confirmed, _MOST_CONFIRMED)), ranked[0] if ranked else None)
