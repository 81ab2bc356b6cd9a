"""The engine with gravity, friction and polygons, against pymunk and against mechanics."""

import math
import random

import numpy as np
import pytest
from random_trials import mixed_trials
from rigid_oracle import RigidOracle

import propter
from propter.physics.engine import Variation, roll_out
from propter.physics.layout import lay_out

FLOOR = {"position": [400, 0], "size": [3000, 40], "friction": 0.8, "elasticity": 0.5}


def random_scene(seed, steps=180):
    """A ball, a box and a polygon, thrown above a floor and a tilted obstacle."""
    rng = random.Random(seed)

    def material():
        return {"friction": rng.uniform(0.1, 1), "elasticity": rng.uniform(0, 0.8)}

    def body(x, **shape):
        motion = {"velocity": [rng.uniform(-150, 150), rng.uniform(-100, 50)], "damping": 1}
        motion |= {"spin": rng.uniform(-200, 200), "angle": rng.uniform(0, 360)}
        place = {"position": [x, rng.uniform(230, 300)], "mass": rng.uniform(0.5, 3)}
        return place | motion | material() | shape

    xs = rng.sample([280, 400, 520], 3)
    obstacle = rng.choice([{"sides": 5, "radius": 60}, {"radius": 50}, {"size": [140, 30]}])
    obstacle |= {"position": [rng.uniform(300, 500), 90], "angle": rng.uniform(-30, 30)}
    return {
        "arena": "empty",
        "gravity": [0, -600],
        "rate": 60,
        "steps": steps,
        "target": "ball",
        "when": "x(target) < 400",
        "walls": {"floor": FLOOR},
        "obstacles": {"bump": obstacle | material()},
        "balls": {"ball": body(xs[0], radius=rng.uniform(25, 40))},
        "boxes": {"box": body(xs[1], size=[rng.uniform(50, 80), rng.uniform(50, 70)])},
        "polygons": {"gem": body(xs[2], sides=rng.randint(4, 7), radius=rng.uniform(40, 50))},
    }


def test_trajectories_follow_pymunk_through_the_first_collisions():
    errors, contacts = [], []
    for keys in (random_scene(seed, steps=70) for seed in range(200)):
        (run,) = propter.simulate(keys)
        theirs = RigidOracle(keys).paths(70)
        gaps = (np.abs(path - theirs[name])[:, :2].max() for name, path in run.paths().items())
        errors.append(max(gaps))
        contacts.append(len(run.events))
    assert np.mean(contacts) > 4
    assert np.median(errors) < 0.01
    assert np.mean(np.array(errors) < 1) > 0.85


def test_outcome_rates_follow_pymunk_after_that():
    keys = [random_scene(seed) for seed in range(400)]
    ours, theirs = [], []
    for each, run in zip(keys, propter.simulate(keys), strict=True):
        ends = {name: path[-1] for name, path in RigidOracle(each).paths(180).items()}
        theirs.append([ends[name][0] < 400 for name in run.final])
        ours.append([x < 400 for x, _ in run.final.values()])
        assert run.outcome == (run.final["ball"][0] < 400)
    assert 0.3 < np.mean(theirs) < 0.7
    assert np.mean(ours, axis=0) == pytest.approx(np.mean(theirs, axis=0), abs=0.02)
    assert np.mean(np.array(ours) == theirs) > 0.97


def test_doors_buttons_and_exits_work_in_blocks_as_they_do_in_lanes():
    """A far polygon changes nothing but the form of the kernel that runs."""
    far = {"polygons": {"far": {"position": [9000, 9000], "sides": 3, "radius": 40}}}
    same = []
    for scene in propter.load_scenes(mixed_trials(120, seed=5)) + propter.load_scenes("teleport"):
        keys = scene.model_dump(exclude_unset=True)
        lanes, blocks = (propter.simulate(each)[0] for each in (keys, keys | far))
        is_near = all(math.dist(end, blocks.final[name]) < 0.5 for name, end in lanes.final.items())
        same.append(is_near and lanes.exit_step == blocks.exit_step)
    assert np.mean(same) > 0.9
    assert same[-1]


def on_a_slope(degrees, **bodies):
    angle = math.radians(degrees)
    gravity = [1000 * math.sin(angle), -1000 * math.cos(angle)]
    keys = {"arena": "empty", "gravity": gravity, "steps": 50, "target": "B", "when": "x(B)"}
    floor = FLOOR | {"friction": 1, "elasticity": 0}
    return propter.simulate(keys | {"walls": {"floor": floor}} | bodies)[0].outcomes["B"]


def test_a_box_slides_only_past_the_angle_of_friction():
    box = {"position": [0, 40], "size": [120, 40], "friction": 0.5, "damping": 1}
    assert abs(on_a_slope(25, boxes={"B": box})) < 0.5
    pull = 1000 * (math.sin(math.radians(35)) - 0.5 * math.cos(math.radians(35)))
    assert on_a_slope(35, boxes={"B": box}) == pytest.approx(pull / 2, rel=0.03)


def test_a_body_that_gathers_speed_slowly_does_not_fall_asleep():
    travelled = on_a_slope(0.3, balls={"B": {"position": [0, 50]}})
    assert travelled == pytest.approx(1000 * math.sin(math.radians(0.3)) / 2, rel=0.05)


def test_a_disc_rolls_down_at_two_thirds_of_the_pull():
    travelled = on_a_slope(20, balls={"B": {"position": [0, 50], "friction": 1}})
    assert travelled == pytest.approx(1000 * math.sin(math.radians(20)) / 3, rel=0.03)


def test_a_polygon_turns_about_its_centre_of_mass():
    wedge = {"position": [0, 100], "corners": [[0, 0], [0, 30], [90, 0]], "spin": 90}
    keys = {"arena": "empty", "steps": 9, "target": "B", "when": "x(B)", "polygons": {"B": wedge}}
    assert propter.simulate(keys)[0].final["B"] == pytest.approx((30, 110))


def test_no_sample_depends_on_its_block_or_on_the_last_kernel_to_run():
    layout = lay_out(propter.load_scenes(random_scene(3))[0])
    shaken = Variation(
        nudges={"ball": (9, 9), "gem": (9, 9)}, noisy_after={"box": -1}, collision=20
    )
    whole = roll_out(layout, shaken, range(300)).endings
    propter.aspects("overdetermination", workers=1)
    for index in (0, 77, 299):
        assert (
            roll_out(layout, shaken, range(index, index + 1)).endings[0].tolist()
            == whole[index].tolist()
        )
    assert whole["x"][:, 0].std() > 10


def test_a_tower_of_touching_bricks_stands_and_soon_sleeps():
    boxes = {
        f"b{level}": {"position": [400 + 5 * (level % 2), 138 + 40 * level]} for level in range(8)
    }
    (run,) = propter.simulate({"arena": "table", "target": "b7", "boxes": boxes})
    assert not run.outcome
    assert run.steps < 200
    assert all(math.dist(run.final[name], box["position"]) < 2.5 for name, box in boxes.items())


def test_a_delayed_ball_hangs_until_its_step():
    ball = {"position": [0, 500], "delay": 30}
    keys = {"arena": "empty", "gravity": [0, -1000], "steps": 60, "target": "B", "when": "y(B)"}
    heights = propter.simulate(keys | {"balls": {"B": ball}})[0].paths()["B"][:, 1]
    assert (heights[:31] == 500).all()
    assert heights[-1] == pytest.approx(500 - 1000 * 0.6**2 / 2, abs=7)


@pytest.mark.parametrize("speed", [900, 5000, 90_000])
@pytest.mark.parametrize(
    "barrier", [{"size": [2, 400]}, {"corners": [[0, -200], [3, 0], [0, 200]]}]
)
def test_nothing_fast_passes_through_anything_thin(speed, barrier):
    ball = {"position": [700, 310], "velocity": [-speed, 0], "radius": 4}
    keys = {"target": "B", "steps": 60, "balls": {"B": ball}}
    group = "walls" if "size" in barrier else "obstacles"
    (run,) = propter.simulate(keys | {group: {"pane": {"position": [400, 300], **barrier}}})
    assert run.events[0].objects == ("B", "pane")
    assert run.paths()["B"][:, 0].min() > 400
