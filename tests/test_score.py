import json

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

import propter
from propter.studies.fitting.rankings import agreement
from propter.studies.replications.jam_story import QUESTIONS


@pytest.fixture(scope="module")
def figures():
    found = propter.replicate("pertinence").figures
    return {(each.table, each.figure): each.propter for each in found}


def test_the_papers_tables_reproduce(figures):
    assert figures["Table 1", "values that agree"] == 132
    assert figures["Table 2", "cells that agree"] == 32
    assert figures["Table 2, drops", "Q6d"] == "C(banned)"
    assert (
        figures["Answers accepted", "but-for"] == figures["Answers accepted", "active-route"] == 32
    )


def test_agreement_with_people(figures):
    spearman = {name: value for (table, name), value in figures.items() if "Spearman" in table}
    assert spearman["simplicity"] >= 0.77
    assert spearman["simplicity, 3 costs, leaving one question out"] >= 0.68
    assert spearman["default"] >= 0.70


def test_the_bundled_figures_are_the_papers(data):
    for name, letter, measure, value, _ in pl.read_csv(
        data / "jam-story/table1_bayes_as_printed.csv", infer_schema=False
    ).rows():
        own = getattr(QUESTIONS[name], measure)["abcdef".index(letter)]
        assert own == pytest.approx(float(value), nan_ok=True)
    ratings = pl.read_csv(data / "jam-story/table3_ratings.csv")["mean"].to_list()
    assert [rating for each in QUESTIONS.values() for rating in each.ratings] == ratings


def test_spearman_equals_scipys_with_ties():
    rng = np.random.default_rng(0)
    scores, ratings = rng.integers(0, 4, (2, 40)).astype(float)
    expected = [spearmanr(scores[own], ratings[own])[0] for own in (slice(20), slice(20, 40))]
    assert agreement(scores, ratings, "a" * 20 + "b" * 20).spearman == pytest.approx(
        np.mean(expected)
    )


def test_scoring_a_file_of_models(cli, data, write):
    table = pl.read_csv(data / "morris2019/means.csv").filter(structure="conjunctive")
    models = [
        {
            "effect": "win",
            "variables": {
                "green": {"value": 1, "prior": focal},
                "blue": {"value": 1, "prior": other},
                "win": "green and blue",
            },
        }
        for focal, other in table.select("p_focal", "p_alternate").rows()
    ]
    ratings = table.with_row_index("model", 1).with_columns(candidate=pl.lit("green"))
    paths = write("models.json", json.dumps(models)), write("ratings.csv", ratings.write_csv())
    rows = {row["measure"]: row for row in cli("score", *paths, "--json").json["measures"]}
    assert rows["effect-size"]["r"] == pytest.approx(0.87, abs=0.005)
    assert rows["necessity-sufficiency"]["r"] == pytest.approx(0.73, abs=0.005)
    assert rows["default"]["held_out_rmse"] > rows["default"]["rmse"]
