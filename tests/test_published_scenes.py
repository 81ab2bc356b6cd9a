"""Towers, Plinko, omissions and hypotheticals, against their studies."""

import numpy as np
import pytest
from published_scenes import omitted_hit, omitted_shot, plinko_drops, rows_of, towers

import propter


def r(one, other):
    return np.corrcoef(np.array(one, float), np.array(other, float))[0, 1]


def test_the_bricks_that_fall_are_those_that_fell(data):
    scenes, rows = zip(*towers(data), strict=True)
    pairs = [
        (falls, own[name]["fall"] == "1")
        for run, own in zip(propter.simulate(scenes, without="black"), rows, strict=True)
        for name, falls in run.outcomes.items()
    ]
    ours, theirs = np.array(pairs).T
    assert np.mean(ours == theirs) >= 0.94
    assert ours[theirs].mean() >= 0.80
    assert sum(run.outcome for run in propter.simulate(scenes)) <= 2


def tower_correlations(data, experiment, **noise):
    """With people's selections, predictions and ratings of responsibility."""
    chosen = [each for each in towers(data) if each[0]["name"].startswith(experiment)]
    scenes = [scene | {"noise": noise} for scene, _ in chosen]
    falls = {(p.scene, p.target): p.mean for p in propter.predict(scenes, without="black")}
    trials = {f"{t['experiment']}-{t['trial']}": t for t in rows_of(data / "towers/trials.csv")}
    chances = [[falls[scene["name"], name] for name in rows] for scene, rows in chosen]
    people = [trials[scene["name"]] for scene in scenes]
    return [
        r(
            np.concatenate(chances),
            [row["p_selected"] for _, own in chosen for row in own.values()],
        ),
        r(list(map(sum, chances)), [trial["prediction"] for trial in people]),
        r(list(map(np.mean, chances)), [trial["responsibility"] for trial in people]),
    ]


@pytest.mark.parametrize(
    ("experiment", "reported"), [("1", [0.888, 0.878, 0.787]), ("2", [0.811, 0.869, 0.890])]
)
def test_towers_agree_with_people_as_the_manual_reports(data, experiment, reported):
    assert tower_correlations(data, experiment) == pytest.approx(reported, abs=0.01)


def test_plinko_agrees_with_people(data):
    scenes, means = zip(*plinko_drops(data), strict=True)
    ours = np.array([each.mean for each in propter.predict(scenes)]).reshape(-1, 3)
    people = np.array([float(row["human_mean"]) for row in means]).reshape(-1, 3)
    assert r(ours.ravel(), people.ravel()) >= 0.985
    assert r(*((own - own.mean(axis=0)).ravel() for own in (ours, people))) >= 0.96


def test_omissions_are_as_published(data):
    def whether(scene):
        return 100 * propter.aspects(scene, noise=1, only="whether", samples=4000)[0].whether

    for row in rows_of(data / "omission/exp1_means.csv")[:6]:
        found = whether(omitted_hit(data, row["clip"], float(row["noise"])))
        assert found == pytest.approx(float(row["published_model"]), abs=6)
    found = [whether(omitted_shot(data, has_obstacle)) for has_obstacle in (True, False)]
    assert found == pytest.approx([52.2, 66.8], abs=6)


def test_shots_succeed_as_published(data):
    rows = rows_of(data / "omission/exp3_shots.csv")
    same = []
    for has_obstacle, column in ((True, "success_obstacle"), (False, "success_no_obstacle")):
        shots = [omitted_shot(data, has_obstacle, float(row["angle_degrees"])) for row in rows]
        runs = zip(propter.simulate(shots), rows, strict=True)
        same += [run.outcome == (row[column] == "1") for run, row in runs]
    assert len(same) == 3200
    assert np.mean(same) >= 0.995


@pytest.mark.parametrize("question", ["counterfactual", "hypothetical"])
def test_would_it_and_would_it_have_from_the_labs_own_list(data, question):
    means = [row for row in rows_of(data / "hypothetical/means.csv") if row["question"] == question]
    trials = data / "hypothetical/hyp_count_trials.json"
    found = propter.predict(
        trials, without="A", hypothetical=question == "hypothetical", samples=4000
    )
    published = [float(row["published_model"]) for row in means]
    assert [100 * each.mean for each in found][:8] == pytest.approx(published, abs=5)
