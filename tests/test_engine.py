import gzip
import json
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import Oracle
from random_trials import mixed_trials

import propter
from propter.physics.engine import Variation, roll_out, run_once, sample_paths
from propter.physics.kernel.geometry import rotate
from propter.physics.kernel.noise import BELL_SD, bell, combine, scramble
from propter.physics.kernel.records import NEVER
from propter.physics.layout import lay_out


def layout_of(source):
    return lay_out(propter.load_scenes(source)[0])


def test_reference_trajectories_and_events(data, study_scenes):
    scenes = propter.load_scenes(study_scenes)
    runs = json.loads(gzip.decompress((data / "language-2020/trajectories.json.gz").read_bytes()))
    assert len(runs) == 119
    for reference in runs:
        run = propter.simulate(scenes[reference["trial"]], without=reference["without"])[0]
        paths = run.paths()
        for name in reference["positions"].keys() - set(reference["without"]):
            assert np.abs(paths[name][:, :2] - reference["positions"][name]).max() < 1e-6
        assert run.outcome == reference["outcome"]
        assert sorted((e.step, e.kind, sorted(e.objects)) for e in run.events) == sorted(
            (e["step"], e["kind"], sorted(e["objects"])) for e in reference["events"]
        )


def agreement(trials):
    close = same = 0
    for trial, run in zip(trials, propter.simulate(trials), strict=True):
        oracle = Oracle(trial)
        same += oracle.run() == run.outcome
        close += all(math.dist(b.position, run.final[n]) < 0.01 for n, b in oracle.bodies.items())
    return close / len(trials), same / len(trials)


def test_random_scenes_end_as_in_pymunk():
    close, same = agreement(mixed_trials(400, seed=2))
    assert close >= 0.97
    assert same >= 0.99


@pytest.mark.parametrize("experiment", ["2ball", "3ball", "teleport"])
def test_2021_scenes_end_as_in_pymunk(data, experiment):
    trials = json.loads((data / f"csm-2021/{experiment}_trials.json").read_text())
    assert agreement(trials) == (1, 1)


def replayed_turns(layout, seed, sample, onsets, steps):
    """The kernel's own draws, in the order in which the oracle asks for them."""
    with np.errstate(over="ignore"):
        key = combine(seed, sample)
        draws = [
            bell(scramble(key + combine(layout.parts["key"][layout.names.index(name)], step)))
            / BELL_SD
            for step in range(steps)
            for name, after in onsets.items()
            if step > after
        ]
    return lambda mean, sd, draws=iter(draws): sd * next(draws)  # noqa: B008


def test_noisy_lanes_follow_pymunk_given_the_same_turns():
    close = []
    for trial in mixed_trials(40, seed=3):
        onsets = {"B": 60, "A": 150}
        variation = Variation(noisy_after=onsets, heading=2.0, seed=7)
        layout = layout_of([trial])
        ends = sample_paths(layout, variation, 300, layout.usual_steps)[
            :, -1, layout.names.index("B")
        ]
        for index in (0, 131, 299):
            oracle = Oracle(trial)
            oracle.run(onsets, 2.0, replayed_turns(layout, 7, index, onsets, oracle.steps))
            close.append(math.dist(oracle.target.position, ends[index][["x", "y"]].item()) < 0.01)
    assert np.mean(close) >= 0.95


def test_stopping_early_and_batching_change_no_sample():
    for trial in mixed_trials(60, seed=4):
        layout = layout_of([trial])
        variation = Variation(noisy_after={"A": 10, "B": 80}, heading=1.5)
        whole = roll_out(layout, variation, range(600), with_endings=True)
        assert (roll_out(layout, variation, range(600)).moments == whole.moments).all()
        alone = roll_out(layout, variation, range(411, 412), with_endings=True)
        assert alone.ending("B")["x"] == pytest.approx(whole.ending("B")["x"][411], abs=1e-3)


def test_headings_spread_as_a_gaussian_random_walk():
    ball = {"position": (0, 0), "velocity": (200, 0)}
    far_exit = {"position": (-1e5, 0), "width": 100}
    scene = {"arena": "empty", "steps": 100, "exit": far_exit, "target": "B", "balls": {"B": ball}}
    variation = Variation(noisy_after={"B": -1}, heading=1.0)
    paths = sample_paths(layout_of(scene), variation, 20_000, 100)[:, :, 0]
    moves = np.diff(np.stack([paths["x"], paths["y"]], axis=-1), axis=1)
    headings = np.degrees(np.arctan2(moves[..., 1], moves[..., 0]))
    assert np.hypot(moves[..., 0], moves[..., 1]) == pytest.approx(4, abs=1e-9)
    assert headings[:, -1].std() == pytest.approx(10, rel=0.02)
    assert np.mean(np.abs(headings[:, -1]) > 19.6) == pytest.approx(0.05, abs=0.006)
    turns = np.diff(headings, axis=1)
    for one, other in ((turns[:, 1:], turns[:, :-1]), (turns[1:], turns[:-1])):
        assert abs(np.corrcoef(one.ravel(), other.ravel())[0, 1]) < 0.003


@given(st.floats(-0.7, 0.7))
def test_series_rotation_is_exact_enough(angle):
    assert rotate(1.0, 0.0, angle) == pytest.approx((math.cos(angle), math.sin(angle)), abs=1e-10)


@pytest.mark.parametrize("speed", [5, 17.3, 60, 400])
def test_a_shut_door_stops_a_fast_ball(speed):
    ball = {"name": "B", "position": [700, 300], "velocity": [-speed, 0]}
    run = propter.simulate([{"trial": 0, "balls": [ball], "gate": {"start_pos": "middle"}}])[0]
    assert not run.outcome
    assert run.paths()["B"][:, 0].min() > 40
    assert run.events[0].objects == ("B", "gate")


def test_unequal_masses_collide_as_in_the_textbook():
    balls = {
        "A": {"position": (700, 300), "velocity": (-100, 0), "mass": 3},
        "B": {"position": (600, 300), "radius": 10},
    }
    paths = propter.simulate({"target": "B", "balls": balls})[0].paths()
    assert np.diff(paths["A"][50:52, 0]) * 50 == pytest.approx(-50)
    assert np.diff(paths["B"][50:52, 0]) * 50 == pytest.approx(-150)


def test_a_closed_room_keeps_its_energy_and_its_balls():
    rng = random.Random(0)
    balls = {
        f"b{index}": {
            "position": (150 + 90 * (index % 6), 100 + 90 * (index // 6)),
            "velocity": (rng.uniform(-300, 300), rng.uniform(-300, 300)),
        }
        for index in range(24)
    }
    lids = {f"lid{x}": {"position": (x, 300), "size": (20, 600)} for x in (40, 790)}
    run = propter.simulate({"target": "b0", "balls": balls, "walls": lids})[0]
    paths = np.stack(list(run.paths().values()))
    energy = (np.diff(paths[..., :2], axis=1) ** 2).sum(axis=(0, 2))
    assert len(run.events) > 200
    assert np.median(energy[-50:]) == pytest.approx(energy[0], rel=0.05)
    assert paths[..., 0].min() > 60
    assert paths[..., 1].max() < 570


@pytest.mark.parametrize(
    ("facing", "velocity"),
    [("left", (-200, 0)), ("right", (200, 0)), ("up", (0, 200)), ("down", (0, -200))],
)
def test_an_exit_counts_only_its_own_opening_and_direction(facing, velocity):
    def outcome(start, moving):
        opening = {"position": (0, 0), "width": 100, "facing": facing}
        ball = {"position": start, "velocity": moving}
        scene = {"arena": "empty", "exit": opening, "target": "B", "balls": {"B": ball}}
        return propter.simulate(scene)[0].outcome

    vx, vy = velocity
    assert outcome((-vx, -vy), velocity)
    assert not outcome((vx, vy), (-vx, -vy))
    assert not outcome((-vx + vy, -vy + vx), velocity)


def test_a_sideways_door_of_the_users_own_opens():
    scene = {
        "arena": "empty",
        "target": "B",
        "exit": {"position": (0, 300), "width": 100, "facing": "up"},
        "balls": {
            "A": {"position": (300, 100), "velocity": (0, 200)},
            "B": {"position": (0, -500), "velocity": (0, 200)},
        },
        "doors": {"hatch": {"position": (0, 280), "size": (120, 20), "speed": 100}},
        "buttons": {
            "pad": {
                "position": (300, 280),
                "size": (40, 20),
                "door": "hatch",
                "sends_to": (-150, 280),
            }
        },
    }
    run = propter.simulate(scene)[0]
    assert run.outcome
    assert run.final["hatch"] == pytest.approx((-150, 280), abs=2)
    assert not propter.simulate(scene, without="A")[0].outcome


def test_lag_is_the_gap_to_the_expected_event():
    scene = propter.load_scenes("launch")[0]
    expected = run_once(lay_out(scene), Variation())
    later = scene.balls["A"].model_copy(update={"position": (860 + 3 * 4.8, 300)})
    delayed = lay_out(scene.model_copy(update={"balls": scene.balls | {"A": later}}))
    assert (
        roll_out(delayed, Variation(), range(1), expected=expected, tolerance=9).summary["lag"] == 3
    )
    assert roll_out(delayed, Variation(), range(1), tolerance=9).summary["lag"] == NEVER
