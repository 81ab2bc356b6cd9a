"""A noisy rollout of a tower and of a Plinko drop, on one core, beside pymunk and Box2D 3.

Each peer has the published noise and stops as propter does: at rest, or on landing. Their times
leave out building the world. propter's include drawing the noise. Box2D 3 needs `pip install
pyb2d3`, and has no collision noise, which would cost it a callback.
"""

import math
import random
import time
from importlib.util import find_spec

from common import best_seconds, data, hardware
from published_scenes import plinko_drops, towers
from rigid_oracle import RigidOracle

import propter
from propter import Draws
from propter.physics.arenas import furnish
from propter.physics.engine import roll_out
from propter.physics.runs import SceneRuns

SAMPLES = 1000
PEER_SAMPLES = 8
ITERATIONS = 15  # the study's own, which pymunk needs to get 94% of its labels
REST_SPEED, REST_SECONDS = 10, 0.15


def keys_of(scene):
    return furnish(scene).model_dump(exclude_none=True)


def kicks(rng, names):
    tilt = rng.uniform(-math.pi / 4, math.pi / 4)
    speeds = {name: rng.gammavariate(5, 469 / 5) for name in names}
    return {name: (v * math.sin(tilt), v * math.cos(tilt)) for name, v in speeds.items()}


def pymunk_tower(rng, keys, above, with_collision_noise):
    def deflect(arbiter, space, data):
        for body in arbiter.bodies:
            if body.velocity.length > 50:
                body.velocity = body.velocity.rotated(rng.gauss(0, 0.4))

    shifted = {
        name: box | {"position": (box["position"][0] + rng.gauss(0, 6), box["position"][1])}
        for name, box in keys["boxes"].items()
        if name != "black"
    }
    world = RigidOracle(keys | {"boxes": shifted}, damping=1 - 1 / 60, slop=1)
    space, bodies = world.space, list(world.bodies.values())
    space.iterations = ITERATIONS
    space.idle_speed_threshold, space.sleep_time_threshold = REST_SPEED, REST_SECONDS
    if with_collision_noise:
        space.on_collision(begin=deflect)
    thrown = kicks(rng, above)
    for name, body in world.bodies.items():
        if name in thrown:
            body.velocity = thrown[name]
        else:
            body.sleep()
    start = time.perf_counter()
    for _ in range(175):
        for _ in range(4):
            space.step(1 / 60)
        awake = [body for body in bodies if not body.is_sleeping]
        if not awake:
            break
        for body in awake:
            if body.position.y < 100:
                space.remove(body, *body.shapes)
                bodies.remove(body)
    return time.perf_counter() - start


def box2d_tower(rng, keys, above):
    import pyb2d3 as b2d

    world = b2d.World(gravity=(0, -10))
    shape = b2d.shape_def(density=10, material=b2d.surface_material(friction=0.6, restitution=0.2))
    world.create_static_body(position=(4, 1.08)).create_shape(shape, b2d.box(hx=1.5, hy=0.1))
    thrown = kicks(rng, above)
    bodies = []
    for name, box in keys["boxes"].items():
        if name != "black":
            x, y = box["position"]
            body = world.create_dynamic_body(
                position=((x + rng.gauss(0, 6)) / 100, y / 100),
                rotation=math.radians(box["angle"]),
                linear_velocity=tuple(v / 100 for v in thrown.get(name, (0, 0))),
                linear_damping=1,
                sleep_threshold=REST_SPEED / 100,
                is_awake=name in thrown,
            )
            body.create_shape(shape, b2d.box(hx=0.4, hy=0.2))
            bodies.append(body)
    start = time.perf_counter()
    for _ in range(175):
        for _ in range(4):
            world.step(1 / 60, 4)
        awake = [body for body in bodies if body.awake]
        if not awake:
            break
        for body in awake:
            if body.position[1] < 1:
                bodies.remove(body)
                body.destroy()
    seconds = time.perf_counter() - start
    world.destroy()
    return seconds


def pymunk_drop(rng, keys):
    def rebound(arbiter, space, data):
        ball.velocity *= abs(rng.gauss(0, 0.7))

    world = RigidOracle(keys)
    space, ball = world.space, world.bodies["ball"]
    for name in keys["obstacles"]:
        world.shapes[name].collision_type = 1
    space.on_collision(0, 1, separate=rebound)
    ball.velocity = ball.velocity.rotated(rng.gauss(0, 0.3))
    start = time.perf_counter()
    for _ in range(1000):
        for _ in range(4):
            space.step(1 / 240)
        if ball.position.y < 125.5:
            break
    return time.perf_counter() - start


def own_seconds(scenes, removed):
    def roll_all():
        draws = Draws(range(SAMPLES), noise=1.0, hypothetical=not removed)
        for runs in every_run:
            roll_out(runs.layout, runs.variation(removed, {}, draws), draws.samples)

    every_run = [SceneRuns(scene) for scene in scenes]
    seconds = best_seconds(roll_all, 2)
    return seconds / SAMPLES / len(scenes)


def peer_seconds(rollout, cases):
    def once():
        rng = random.Random(0)
        return sum(rollout(rng, *case) for case in cases for _ in range(PEER_SAMPLES))

    return min(once(), once()) / PEER_SAMPLES / len(cases)


def main():
    def show(name, peer, theirs, ours):
        print(
            f"| {name} | {peer} | {theirs * 1e6:,.0f} µs "
            f"| {ours * 1e6:.1f} µs | {theirs / ours:.0f} |"
        )

    print(hardware())
    print("| Scenes | Peer | Its time | propter | Ratio |\n|---|---|--:|--:|--:|")
    published = list(towers(data("")))
    scenes = propter.load_scenes([scene for scene, _ in published])
    cases = [
        (keys_of(scene), [name for name, row in rows.items() if row["above"] == "1"])
        for scene, (_, rows) in zip(scenes, published, strict=True)
    ]
    ours = own_seconds(scenes, frozenset(["black"]))
    for name, is_noisy in (("pymunk", True), ("pymunk, no collision noise", False)):
        show(
            "Towers", name, peer_seconds(pymunk_tower, [(*case, is_noisy) for case in cases]), ours
        )
    if find_spec("pyb2d3"):
        show("Towers", "Box2D 3, no collision noise", peer_seconds(box2d_tower, cases), ours)
    drops = propter.load_scenes([scene for scene, _ in plinko_drops(data(""))])
    theirs = peer_seconds(pymunk_drop, [(keys_of(scene),) for scene in drops])
    show("Plinko", "pymunk", theirs, own_seconds(drops, frozenset()))


if __name__ == "__main__":
    main()
