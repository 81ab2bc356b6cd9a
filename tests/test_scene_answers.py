"""What is said of scenes of every kind, and what must not change it."""

import math
import random
from pathlib import Path

import numpy as np
import pytest
from random_trials import mixed_trials

import propter
from propter.stimuli.stacking import propose_tower

CASES = Path(__file__).parent / "cases/scenes"
EVERYDAY = {scene.name[:2]: scene for scene in propter.load_scenes(CASES / "everyday.yaml")}


def keys_of(source):
    return propter.load_scenes(source)[0].model_dump(exclude_unset=True)


@pytest.mark.parametrize(
    ("scene", "sentence"),
    [
        ("tower", "The black brick kept the white one on the table."),
        ("omission", "A did not hit B, so B did not go through the exit."),
        ("ramp", "The ball caused the wedge to end up in the bin."),
        (CASES / "slow-launch.yaml", "A caused B to go through the exit."),
        (EVERYDAY["03"], "A knocked B wide."),
        (EVERYDAY["11"], "The door prevented B from going through the exit."),
        (EVERYDAY["16"], "A prevented B from going through the exit."),
    ],
)
def test_headlines(scene, sentence):
    assert propter.explain(scene)[0].sentence == sentence


def test_a_contact_after_the_exit_is_no_link():
    assert propter.aspects(EVERYDAY["10"])[0].how == 0


def test_a_fast_launch_has_its_full_impact():
    assert propter.aspects(CASES / "fast-launch.yaml", only="impact")[0].values == {"impact": 1}


def test_the_clips_length_decides_only_where_it_is_given_and_then_is_noted():
    keys = keys_of(CASES / "slow-counterfactual.yaml")
    assert propter.predict(keys, without="A")[0].mean == pytest.approx(0.7, abs=0.06)
    assert not any("length" in note for note in propter.explain(keys)[0].notes)
    assert "without A, it ends before" in " ".join(propter.explain(keys | {"steps": 301})[0].notes)
    (cut,) = propter.explain(keys_of(CASES / "slow-launch.yaml") | {"steps": 301})
    assert not cut.outcome
    assert "this: it ends before" in " ".join(cut.notes)


@pytest.mark.parametrize("elasticity", [0, 1])
@pytest.mark.parametrize("second", [{}, {"C": {"position": [400, 345], "radius": 20}}])
def test_a_door_stops_at_what_it_pins(elasticity, second):
    keys = keys_of(CASES / "crush.yaml")
    keys["balls"] |= second
    keys["balls"]["B"]["elasticity"] = elasticity
    (run,) = propter.simulate(keys)
    assert 340 < run.final["press"][1] < 400
    assert 400 < run.final["B"][1] < 440


def test_a_heavy_body_drives_no_light_one_through_a_wall():
    balls = {"A": {"position": [400, 300], "velocity": [0, 300], "mass": 1e5, "elasticity": 0}}
    balls["B"] = {"position": [400, 550], "mass": 0.01}
    assert propter.simulate({"target": "B", "balls": balls})[0].paths()["B"][:, 1].max() < 580


def open_ended_scenes():
    rng = random.Random(1)
    flat = [keys_of([trial]) | {"steps": None} for trial in mixed_trials(24, seed=8)]
    towers = (propose_tower(rng) for _ in range(8))
    return flat + [tower.model_dump(exclude_unset=True) for tower in towers if tower]


def figures(keys, **options):
    rows = propter.aspects(keys, samples=300, only=["whether", "how", "moving"], **options)
    return {row.candidate: row.values for row in rows}


@pytest.mark.parametrize("keys", open_ended_scenes())
def test_a_far_body_names_and_order_change_nothing(keys):
    usual = figures(keys)
    far = {"position": [5000, 3000], "velocity": [1500, 0], "radius": 2, "mass": 0.01}
    with_far = figures(keys | {"balls": keys.get("balls", {}) | {"Z": far}})
    assert with_far.pop("Z")["whether"] == 0
    assert with_far == usual

    groups = {
        group: {f"x{name}": part for name, part in reversed(keys.get(group, {}).items())}
        for group in ("balls", "boxes")
    }
    renamed = figures(keys | groups | {"target": "xB"})
    for name, values in usual.items():
        assert renamed.get(f"x{name}", renamed.get(name)) == pytest.approx(values, abs=0.02)


def mirrored(keys):
    """A tower about the table's middle, and billiards about the exit's."""

    def flip(part):
        (x, y), (vx, vy) = part["position"], part.get("velocity", (0, 0))
        is_tower = keys["arena"] == "table"
        motion = (
            {"position": [800 - x, y]}
            if is_tower
            else {"position": [x, 600 - y], "velocity": [vx, -vy]}
        )
        return part | motion | {"angle": -part.get("angle", 0)}

    return keys | {g: {n: flip(p) for n, p in keys.get(g, {}).items()} for g in ("balls", "boxes")}


def test_mirroring_changes_only_the_samples():
    gaps = []
    for keys in (each for each in open_ended_scenes() if each["arena"] in ("plain", "table")):
        one, other = (propter.aspects(each, only="whether") for each in (keys, mirrored(keys)))
        if one[0].outcome == other[0].outcome:  # a collapse is chaotic
            gaps += [a.whether - b.whether for a, b in zip(one, other, strict=True)]
    assert len(gaps) > 50
    assert np.percentile(np.abs(gaps), 95) < 0.06


RACE = {
    "target": "B",
    "balls": {
        "B": {"position": [700, 200], "velocity": [-200, 0]},
        "D": {"position": [700, 420], "velocity": [-100, 0]},
    },
    "zones": {"line": {"position": [290, 300], "size": [20, 560]}},
    "steps": 250,
}


@pytest.mark.parametrize(
    ("when", "value"),
    [
        ("enters(target, line)", True),
        ("before(enters(B, line), enters(D, line))", True),
        ("before(enters(D, line), enters(B, line))", False),
        ("before(enters(D, line), exits(B))", True),
        ("touches(bottom_left_wall, B) and not touches(B, D)", True),
        ("ends_in(B, line)", False),
        ("time(enters(D, line)) - time(enters(B, line))", 2),
        ("time(exits(B))", math.inf),
        ("x(D) + speed(B)", 400),
    ],
)
def test_outcomes_are_formulas(when, value):
    assert propter.simulate(RACE | {"when": when})[0].outcomes["B"] == pytest.approx(
        value, abs=0.03
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"when": "enters(B, lane)"}, "Did you mean 'line'"),
        ({"when": "B"}, "stands alone"),
        ({"when": "time(x(B))"}, "takes events"),
        ({"when": "enters(D, line)"}, "nothing is said of the target"),
        ({"within": 3}, "true or false"),
        ({"candidates": ["Q"]}, "no solid part 'Q'"),
        (
            {
                "obstacles": {
                    "o": {"position": [0, 900], "corners": [[0, 0], [9, 9], [9, 0], [0, 9]]}
                }
            },
            "convex",
        ),
        ({"obstacles": {"o": {"position": [0, 900], "sides": 3}}}, "needs either"),
        ({"balls": {"B": {"position": [400, 300], "could": {}}}}, "needs one target"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(propter.InputError, match=message):
        propter.load_scenes(RACE | keys)


def test_a_lab_files_unknown_key_is_refused_unless_it_is_a_note():
    (trial,) = mixed_trials(1, seed=0)
    assert propter.load_scenes([trial | {"note_by": "me"}]) == propter.load_scenes([trial])
    with pytest.raises(propter.InputError, match="unknown key 'magnets'"):
        propter.load_scenes([trial | {"magnets": []}])


def test_targets_share_their_samples_and_sum_to_the_expected_count():
    keys = keys_of("tower")
    keys["boxes"]["top"] = {"position": [520, 218]}
    rows = propter.aspects(
        keys | {"target": ["white", "top"]}, candidate="black", only="whether"
    ).rows()
    alone = propter.aspects(keys, candidate="black", only="whether")[0]
    assert [row["target"] for row in rows] == ["white", "top"]
    assert rows[0]["whether"] == alone.whether > 0.2
    assert rows[0]["expected_count"] == pytest.approx(rows[0]["whether"] + rows[1]["whether"])


def test_a_counterweight_keeps_a_brick_on_the_table():
    boxes = {"ledge": {"position": [558, 138]}, "weight": {"position": [525, 178]}}
    (answer,) = propter.explain({"arena": "table", "target": "ledge", "boxes": boxes})
    assert "the ledge on the table" in answer.sentence
    assert answer.causes[0].aspects.whether > 0.9


def test_a_door_that_stayed_put_might_have_moved():
    chances = [
        propter.predict("sliding-block", without="A", hypothetical=h)[0].mean for h in (False, True)
    ]
    assert chances[0] < 0.02 < 0.15 < chances[1] < 0.5


def test_a_door_that_slid_away_is_contrasted_with_its_staying():
    shutter = {
        "position": [200, 300],
        "size": [20, 150],
        "speed": 300,
        "slides": {"to": [200, 500]},
    }
    ball = {"position": [700, 300], "velocity": [-200, 0]}
    keys = {
        "target": "B",
        "balls": {"B": ball},
        "doors": {"shutter": shutter | {"label": "the shutter"}},
    }
    (cause,) = propter.explain(keys)[0].causes
    assert cause.sentence == "The shutter enabled B to go through the exit."
    assert cause.reasons[0].startswith("Had the shutter not moved, ")


def test_a_time_is_explained_in_seconds_and_one_that_never_came_is_a_miss():
    keys = keys_of(CASES / "slow-counterfactual.yaml") | {"when": "time(exits(target))"}
    assert propter.explain(keys)[0].sentence == "A caused B to go through the exit when it did."
    shelf = {"shelf": {"position": [350, 400], "size": [200, 20]}}
    (stuck,) = propter.explain(keys_of("plinko") | {"obstacles": shelf})
    assert stuck.sentence == "The shelf prevented the ball from landing."


def test_under_gravity_a_box_falls_as_a_ball_does_and_noise_sets_nothing_rolling():
    keys = {"arena": "empty", "gravity": [0, -1000], "target": "B", "when": "x(B)"}
    keys |= {
        "balls": {"B": {"position": [0, 300], "elasticity": 0.5}},
        "boxes": {"C": {"position": [200, 305]}},
    }
    keys["walls"] = {"floor": {"position": [0, 0], "size": [2000, 20]}}
    first, second = propter.simulate(keys)[0].events[:2]
    assert first.step == second.step
    assert np.abs(propter.predict(keys)[0].values).max() < 15
    assert propter.predict(keys | {"when": "y(B)"}, without="floor")[0].unfinished == 1


@pytest.mark.parametrize(("when", "is_open"), [("x(B) < -5000", True), ("x(B) < 0", False)])
def test_a_place_that_a_leaving_body_has_yet_to_reach_is_not_denied_in_silence(when, is_open):
    (answer,) = propter.explain(keys_of("launch") | {"when": when})
    assert any("length" in note for note in answer.notes) == is_open


def test_a_worse_shot_is_less_to_blame():
    def whether(aim):
        keys = keys_of("omission")
        keys["balls"]["A"]["could"]["aim"] = aim
        return propter.aspects(keys, only="whether")[0].whether

    assert whether(0) == 1 > whether(0.04) > whether(0.4) + 0.1


def test_fit_recovers_a_kind_of_noise():
    keys = keys_of("plinko")
    scenes = [
        keys | {"name": str(x), "balls": {"ball": {"position": [x, 550]}}}
        for x in range(280, 420, 20)
    ]
    truth = propter.predict(
        [each | {"noise": {"launch": 25, "rebound": 0.4}} for each in scenes], seed=5
    )
    ratings = [{"scene": each.scene, "rating": each.mean} for each in truth]
    vary = {"launch": [5, 25, 60], "rebound": [0.4, 1.2]}
    fitted = propter.fit(scenes, ratings, predictor="prediction", vary=vary, candidate="triangle")
    assert (fitted.parameters["launch"], fitted.parameters["rebound"]) == (25, 0.4)
    with pytest.raises(propter.InputError, match="timing noise changes no predictor"):
        propter.fit(
            scenes, ratings, predictor="prediction", vary="timing=1,9", candidate="triangle"
        )


def test_fit_takes_ratings_of_a_target_or_of_them_all():
    keys = keys_of("tower") | {"target": ["white", "red"], "candidates": ["black"]}
    white = propter.aspects(keys, only="whether", noise=1)[0].whether
    rows = [("white", 100 * white), ("red", 0), ("", 50 * white)]
    ratings = [{"scene": "tower", "target": target, "rating": rating} for target, rating in rows]
    fitted = propter.fit(keys, ratings, predictor="whether", noise=1)
    assert (fitted.parameters["whether"], fitted.rmse) == pytest.approx((100, 0), abs=1e-6)
    with pytest.raises(propter.InputError, match=r"row 2: .* no target .* Choose from: white"):
        propter.fit(keys | {"target": "white"}, ratings, predictor="whether", noise=1)
    assert propter.check(keys, "black", scene="tower/white").is_cause


def test_designed_towers_stand_and_meet_their_wish(tmp_path):
    found = propter.design("support", arena="table", count=2, budget=300, workers=1)
    found.write(tmp_path / "towers.yaml")
    scenes = propter.load_scenes(tmp_path / "towers.yaml")
    assert scenes == list(found)
    assert not any(run.outcome for run in propter.simulate(scenes))
    assert all(
        row.whether > 0.55 for row in propter.aspects(scenes, candidate="A", only="whether", seed=9)
    )


def overtaken(speed):
    balls = {
        "A": {"position": (860, 300), "velocity": (-300, 0)},
        "B": {"position": (600, 300), "velocity": (-speed, 0)},
    }
    return propter.explain({"target": "B", "balls": balls, "noise": {"heading": 0.01}})[0]


def test_noisy_samples_wait_for_a_slow_ball():
    (cause,) = overtaken(4).causes  # alone, it arrives after 158 s
    assert (cause.aspects.whether, cause.word) == (0, "affected")


def test_samples_that_time_ran_out_on_are_said_to_be_undecided():
    answer = overtaken(0.5)
    assert answer.causes[0].findings["unsettled"].value == 1
    assert "Time ran out in every simulation" in str(answer)
    assert "The clip's length decides this" in str(answer)


def test_a_slick_box_slides_down_the_slightest_slope():
    slope = {"position": (400, 100), "size": (600, 20), "angle": 0.25, "elasticity": 0}
    scene = {
        "arena": "empty",
        "gravity": (0, -1000),
        "target": "box",
        "when": "x(box) < 200",
        "walls": {"slope": slope},
        "boxes": {"box": {"position": (400, 130), "size": (40, 40), "angle": 0.25}},
    }
    assert propter.simulate(scene)[0].outcome


def test_an_obstacle_makes_a_ball_land_where_it_does():
    assert propter.explain("plinko")[0].sentence == "The triangle made the ball land where it did."


@pytest.mark.parametrize("seed", range(3))
def test_no_part_of_what_caused_a_miss_is_said_to_have_left_it_alone(seed):
    parts = [
        cause
        for answer in propter.explain(mixed_trials(60, seed=seed), samples=100)
        for cause in answer.causes
        if cause.role == "part" and not answer.outcome
    ]
    assert parts
    assert all("prevent" in cause.sentence for cause in parts)


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("two-barriers", "The second barrier made no difference", "each would have been enough"),
        ("too-slow", "What caused that is undecided.", "but not whether"),
        ("gate-left-open", "The gate did not move, so B went through the exit.", "made no"),
        ("slow-roll", "The ball fell off the table.", "did not"),
        ("two-weights", "each would have been enough", "With no noise"),
        ("knock", "The book made no difference", "The book was at rest when it was struck"),
    ],
)
def test_backups_slow_bodies_and_idle_doors(name, said, unsaid):
    text = str(propter.explain(CASES / f"{name}.yaml", all_candidates=True))
    assert said in text and unsaid not in text


def test_check_is_undecided_where_time_runs_out():
    assert propter.check(CASES / "too-slow.yaml", "A").is_cause is None


def test_a_clip_shows_what_stopped_a_slow_ball():
    (event,) = propter.simulate(CASES / "slow-block.yaml")[0].events
    assert event.objects == ("B", "post")
