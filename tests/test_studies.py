"""`respond`, `power`, fixed fits and intervals, on scenes that no speaker was fitted to."""

import hashlib
import json

import numpy as np
import polars as pl
import pytest
from random_trials import mixed_trials
from scipy import stats

import propter
from propter.causation.sources import load_worlds
from propter.studies.compare import BUNDLED

SPEAKERS = [name for name in BUNDLED if name != "ordinal"]


@pytest.fixture(scope="module")
def worlds():
    found = load_worlds(mixed_trials(300, seed=21))
    needed = [own for own in found if own.settle()[0] != own.remove("A").settle()[0]]
    touching = [own for own in found if own.feature("direct", "A") and own not in needed]
    return needed[:12] + touching[:8] + [own for own in found if own not in needed + touching][:4]


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_a_fixed_speaker_is_explains_and_predicts_its_own_people(worlds, speaker):
    people = propter.respond(worlds, speaker=speaker, people=1000, seed=1)
    fit = propter.fit(worlds, people, speaker=speaker, fixed=True)
    said = {
        (each.scene, word): share
        for each in propter.explain(worlds, speaker=speaker)
        for word, share in each.answer.by_name["A"].words.items()
    }
    assert {(row["scene"], row["word"]): row["model"] for row in fit.rows()} == pytest.approx(said)
    assert fit.r >= 0.98
    assert (fit.is_fixed, fit.intervals) == (True, {})
    assert "held fixed" in str(fit)


def test_compare_picks_the_true_speaker_at_the_size_that_power_advises(worlds):
    speakers = ["default", "paper", "journal"]
    advice = propter.power(worlds, speaker=speakers, clips=10)
    chosen = [own for own in worlds if own.title in {row["scene"] for row in advice.scenes}]
    assert len(chosen) == 10
    assert all(advice.recovery[name][name] >= 0.95 for name in speakers)
    for seed, name in enumerate(speakers):
        people = propter.respond(chosen, speaker=name, people=advice.people, seed=seed)
        assert propter.compare(chosen, people, speaker=speakers, folds=2).best == name


def test_power_says_when_nothing_would_do(worlds):
    assert propter.power(worlds[:3], speaker=["paper", "paper"]).people is None


def test_power_gives_the_interval_that_it_promises(worlds):
    advice = propter.power(worlds, parameter="lambda", within=1.0)
    fit = propter.fit(worlds, propter.respond(worlds, people=advice.people), context="own", folds=2)
    low, high = fit.intervals["lambda"]
    assert (high - low) / 2 == pytest.approx(1.0, rel=0.3)


def test_intervals_cover_the_truth_and_hold_the_estimate(worlds):
    truth = propter.load_speaker().optimality
    covered = 0
    for seed in range(20):
        fit = propter.fit(worlds, propter.respond(worlds, people=30, seed=seed), folds=2)
        assert all(
            low <= fit.parameters[name] <= high for name, (low, high) in fit.intervals.items()
        )
        assert all(low < high for low, high in fit.intervals.values())
        covered += fit.intervals["lambda"][0] <= truth <= fit.intervals["lambda"][1]
    assert covered >= 16


@pytest.mark.parametrize("speaker", ["default", "paper"])
def test_what_the_data_cannot_identify_is_said_to_be_so(worlds, speaker):
    moving = [own for own in worlds if all(own.feature("moving", name) for name in own.candidates)]
    fit = propter.fit(moving, propter.respond(moving, speaker=speaker), speaker=speaker, folds=2)
    assert "sigma" in fit.unidentified  # it is about causes at rest
    assert "lambda" not in fit.unidentified
    assert np.ptp(fit.intervals["sigma"]) >= 0.8
    assert "sigma not identified" in fit.methods


def test_the_likelihood_is_the_multinomials(worlds):
    fit = propter.fit(worlds, propter.respond(worlds, people=20), folds=2, bootstrap=0)
    expected = sum(
        row["n"] * row["people"] * np.log(row["model"]) for row in fit.rows() if row["people"]
    )
    assert fit.log_likelihood == pytest.approx(expected)
    assert fit.bic == pytest.approx(3 * np.log(20 * len(worlds)) - 2 * expected)


@pytest.fixture(scope="module")
def ratings(worlds):
    rng = np.random.default_rng(0)
    found = propter.aspects(worlds, noise=1.0, candidate="A")
    return [
        {"participant": person, "scene": own.scene, "side": "ab"[person % 2]}
        | {"rating": 20 + (30, 60)[person % 2] * own.whether + rng.normal(0, 8)}
        for person in range(30)
        for own in found
    ]


def test_compare_takes_ratings(worlds, ratings):
    options = {"noise": 1.0, "folds": 2}
    comparison = propter.compare(
        worlds, ratings, predictors=["how", "whether", "whether; how"], **options
    )
    assert comparison.best == "whether"
    fit = propter.fit(worlds, ratings, predictor="whether", **options)
    errors = fit.responses.value - fit.predictions[fit.responses.unit, 0]
    assert fit.log_likelihood == pytest.approx(
        stats.norm(0, np.sqrt(np.mean(errors**2))).logpdf(errors).sum()
    )
    twice = propter.fit(worlds, ratings, predictor=["whether", "2 * whether", "how"], **options)
    assert twice.unidentified == ("whether", "2 * whether")


def test_groups_and_people_are_fitted_apart(worlds, ratings):
    options = {"predictor": "whether", "noise": 1.0, "folds": 2}
    groups = propter.fit(worlds, ratings, by="side", **options).groups
    assert [row["group"] for row in groups] == ["a", "b"]
    assert [row["whether"] for row in groups] == pytest.approx([30, 60], abs=3)
    assert groups[0]["whether_high"] < groups[1]["whether_low"]
    people = propter.fit(worlds, ratings, by="person", **options).groups
    assert [row["whether"] > 45 for row in people] == [False, True] * 15
    assert people[1]["group"] == f"table, row {len(worlds) + 1}"


def test_the_ordinal_intervals_come_from_resampled_people(worlds):
    people = propter.respond(worlds, people=15, lapse=0.3).to_table()
    fit = propter.fit(worlds, people, speaker="ordinal", noise=1.0, folds=2, bootstrap=40)
    low, high = fit.intervals["whether"]
    assert high - low > 0.3
    groups = people.with_columns(half=pl.col("participant") % 2)
    by_half = propter.fit(
        worlds, groups, speaker="ordinal", noise=1.0, folds=2, bootstrap=0, by="half"
    )
    assert by_half.groups[0]["whether"] != by_half.groups[1]["whether"]


def test_the_record_has_checksums_and_no_path(cli, write, tmp_path):
    scenes = write("scenes.json", json.dumps(mixed_trials(6, seed=9)))
    path = tmp_path / "responses.csv"
    assert cli("respond", scenes, "--people", 5, "-o", path).status == 0
    record = cli("fit", scenes, path, "--seed", 3, "--json").json["record"]
    assert record["sha256"]["responses"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert record["options"]["seed"] == 3
    assert cli("compare", scenes, path, "--fixed", "-o", tmp_path / "methods.md").status == 0
    page = (tmp_path / "methods.md").read_text()
    assert "30 word choices from 5 participants" in page
    assert str(tmp_path) not in page
