import json
import math
import random

import numpy as np
import pytest
from oracle import Oracle

import propter
from propter.stimuli.wishes import Wish


def goes_through(trial, *without):
    return Oracle(trial, without).run()


def a_shapes_the_ending(trial):
    endings = []
    for shift in (0, 0.01):
        oracle = Oracle(trial)
        oracle.bodies["A"].position += (shift, shift)
        oracle.run(stop_at_exit=True)
        endings.append(oracle.target.position)
    return math.dist(*endings) > 1e-9


def touches_target(trial, name):
    oracle = Oracle(trial)
    oracle.run(stop_at_exit=True)
    return any({name, "B"} <= set(map(str, np.hstack(each))) for each in oracle.collisions)


def needs_either(trial):
    alone = goes_through(trial, "A") and goes_through(trial, "D")
    return alone and not goes_through(trial, "A", "D") and a_shapes_the_ending(trial)


def heads_in_anyway(trial):
    return goes_through(trial, "A") and a_shapes_the_ending(trial)


IN_PYMUNK = {
    "launch": lambda t: not goes_through(t, "A") and touches_target(t, "A"),
    "clearing": lambda t: not goes_through(t, "A") and not a_shapes_the_ending(t),
    "deflection": heads_in_anyway,
    "preemption": lambda t: needs_either(t) and not touches_target(t, "D"),
    "overdetermination": lambda t: needs_either(t) and touches_target(t, "D"),
}


@pytest.mark.parametrize("structure", IN_PYMUNK)
def test_designs_hold_in_pymunk_and_on_a_fresh_seed(structure, tmp_path):
    found = propter.design(structure, count=10, budget=300, seed=1)
    path = tmp_path / "trials.json"
    found.write(path)
    trials = json.loads(path.read_text())
    assert len({json.dumps(trial["balls"]) for trial in trials}) == 10
    assert all(goes_through(trial) and IN_PYMUNK[structure](trial) for trial in trials)

    wish = Wish.of(structure, "A", propter.aspects("launch", also="all")[0].values)
    for scene in propter.load_scenes(path):
        measured = propter.aspects(scene, also="all", seed=random.Random(5).getrandbits(20))
        assert not wish.shortfall({each.candidate: each.values for each in measured})


def test_a_minimal_pair_changes_one_body():
    (start,) = propter.load_scenes("launch")
    found = propter.design("not happened", start="launch", count=2, budget=300)
    assert found.complete
    for scene in found:
        assert sum(body != start.bodies[name] for name, body in scene.bodies.items()) == 1
        assert not propter.simulate(scene)[0].outcome


def test_an_impossible_wish_shows_its_nearest_miss(cli):
    status, out, _ = cli("design", "--want", "whether>0.9,whether<0.1", "--budget", 1)
    assert status == 1
    assert "The nearest miss fails whether" in out


def test_the_workers_do_not_change_the_scenes():
    one, two = (propter.design("launch", count=3, budget=300, workers=n) for n in (1, 2))
    assert list(one) == list(two)


def test_a_misspelt_wish_is_named(cli):
    status, _, err = cli("design", "--want", "wether>0.9")
    assert status == 2
    assert "'whether'" in err


def test_speakers_disagree_more_than_on_any_published_clip(study_scenes):
    def disagreements(scenes):
        paper, journal = (
            propter.explain(scenes, speaker=name).to_table().filter(candidate="A").sort("scene")
            for name in ("paper", "journal")
        )
        words = [name for name in paper.columns if name.startswith("p_")]
        return np.abs(paper[words].to_numpy() - journal[words].to_numpy()).sum(axis=1) / 2

    found = propter.design(disagree=["paper", "journal"], count=2, budget=300)
    assert disagreements(list(found)).min() > disagreements(study_scenes).max()


def test_runs_merge_at_one_speed_and_are_explained_as_wished(tmp_path):
    options = {"count": 2, "speed": 220, "workers": 1, "budget": 120}
    first = propter.design("launch", **options)
    first.write(tmp_path / "first.json")
    second = propter.design("deflection", beside=tmp_path / "first.json", **options)
    second.write(tmp_path / "both.json")
    assert [scene.name for scene in propter.load_scenes(tmp_path / "both.json")] == list("0123")
    answers = propter.explain([*first, *second])
    assert [each.causes[0].word for each in answers] == ["caused"] * 2 + ["affected"] * 2
    for scene in (*first, *second):
        speeds = [math.hypot(*own.velocity) for own in scene.bodies.values() if any(own.velocity)]
        assert sum(speeds) / len(speeds) == pytest.approx(220, abs=1.5)
