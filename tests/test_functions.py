"""Functions and estimators as worlds. Every finding is checked by calling the function."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import propter
from propter import InputError

RNG = np.random.default_rng(0)
PAST = {
    "income": RNG.integers(30, 90, 200),
    "debt": RNG.uniform(0, 20, 200).round(1),
    "job": RNG.choice(["steady", "none", "casual"], 200, p=[0.8, 0.1, 0.1]),
}
CASE = {"income": 60, "debt": 45.0, "job": "steady"}


def is_refused(income, debt, job):
    return debt > income / 2 or job == "none"


def of_a_table(table):
    return (table["debt"] > table["income"] / 2) | (table["job"] == "none")


@pytest.mark.parametrize("seed", range(4))
def test_a_forests_findings_are_true_of_it(seed):
    inputs, targets = load_breast_cancer(return_X_y=True)
    forest = RandomForestClassifier(20, random_state=seed).fit(inputs, targets)
    case, background = inputs[seed * 40 + 1], inputs[200:300]
    decision = forest.predict([case])[0]

    def flips(changes):
        rows = np.tile(case, (max(map(np.size, changes.values()), default=1), 1))
        for name, value in changes.items():
            rows[:, int(name[1:])] = value
        return forest.predict(rows) != decision

    causes = propter.explain_function(forest, case, background)[0].causes
    assert causes[0].is_cause
    for cause in causes:
        name = cause.candidate
        whether = cause.findings["whether"]
        share = flips({name: background[:, int(name[1:])]}).mean()
        assert whether.value == pytest.approx(share, abs=2 * whether.error)
        if cause.is_cause:
            changed = dict(cause.findings["cause"].changed)
            assert flips(changed).all()
            assert not flips({key: own for key, own in changed.items() if key != name}).any()
    top = {each.candidate: background[:, int(each.candidate[1:])] for each in causes[:5]}
    rest = {each.candidate: background[:, int(each.candidate[1:])] for each in causes[-5:]}
    assert flips(top).mean() >= flips(rest).mean()


def test_a_linear_models_inputs_are_ranked_by_what_they_add():
    inputs = RNG.normal(size=(500, 12))
    weights = np.array([3, -2, 1, *[0.05] * 9])
    model = LinearRegression().fit(inputs, inputs @ weights)
    case = np.array([1, -3, 2, *[4] * 9], float)
    loaded = propter.load_function(model, case, inputs, above=9)
    assert [each.candidate for each in propter.rank(loaded)][:3] == ["x1", "x0", "x2"]
    point = propter.explain(loaded)[0].causes[0].findings["tipping_point"]
    assert point.value == pytest.approx(-3 + (case @ weights - 9) / 2, abs=1e-3)


@pytest.mark.parametrize(
    ("function", "table"),
    [
        (is_refused, dict),
        (is_refused, pd.DataFrame),
        (of_a_table, pd.DataFrame),
        (of_a_table, pl.DataFrame),
    ],
)
def test_every_kind_of_table_gives_one_answer(function, table):
    labels = {"debt": "the debt"}
    answer = propter.explain_function(
        function,
        dict(reversed(CASE.items())),
        table(PAST),
        labels=labels,
        outcome="the loan was refused",
    )[0]
    assert answer.sentence == "The debt was 45, which caused the loan to be refused."
    assert answer.causes[0].reasons[0] == (
        "Had the debt stayed under 30, the loan would not have been refused."
    )
    assert {each.candidate: each.is_cause for each in answer.causes}["job"] is False


def test_a_pipeline_gets_its_own_columns_with_words_and_gaps():
    table = pd.DataFrame(PAST).astype({"job": "category"})
    table.loc[::9, "debt"] = np.nan
    encoder = make_column_transformer((OneHotEncoder(), ["job"]), remainder="passthrough")
    model = make_pipeline(encoder, HistGradientBoostingClassifier(min_samples_leaf=5))
    model.fit(table, np.where((table.job == "none") | table.debt.isna(), "refuse", "grant"))
    jobless = table[(table.job == "none") & table.debt.notna()].iloc[[0]]
    answer = propter.explain_function(model, jobless, table)[0]
    assert answer.sentence == "job = none caused the model to predict refuse."
    unknown = table[(table.job == "steady") & table.debt.isna()].iloc[0]
    assert propter.explain_function(model, unknown, table)[0].sentence.startswith("debt = missing")


def test_rather_than_counts_only_that_class():
    inputs, targets = load_wine(return_X_y=True)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(inputs, targets)
    for foil in (1, 2):
        answer = propter.explain_function(model, inputs[0], inputs, rather_than=foil)[0]
        assert f"class 0 rather than class {foil}" in answer.sentence
        row = inputs[0].copy()
        for name, value in answer.causes[0].findings["cause"].changed.items():
            row[int(name[1:])] = value
        assert model.predict([row])[0] == foil


def test_calls_are_batched():
    sizes = []

    def function(rows):
        sizes.append(len(rows))
        return rows.sum(axis=1) > 20

    propter.explain_function(function, np.ones(30), RNG.normal(size=(100, 30)))
    assert len(sizes) <= 12


def test_the_other_commands_take_a_function():
    loaded = propter.load_function(is_refused, CASE, PAST)
    assert [cause.variables for cause in propter.causes(loaded)] == [("debt",)]
    assert propter.check(loaded, "job").is_cause is False
    assert propter.simulate(loaded, set={"income": 100})[0].outcome is False
    assert "debt" in propter.explain(loaded).to_html()


ROWS = RNG.normal(size=(50, 2))


@pytest.mark.parametrize(
    ("function", "case", "options", "message"),
    [
        (lambda rows: rows[0] > 0, [1, 2], {}, "batched=False"),
        (lambda rows: rows[:, 0] + RNG.normal(size=len(rows)), [1, 2], {}, "two answers"),
        (lambda rows: rows[:, 0] - rows[:, 0].mean(), [1, 2], {}, "two answers"),
        (lambda rows: rows[:, 0], [1, 2, 3], {}, "should have 2 values"),
        (lambda rows: rows[:, 0], [1, "2"], {}, "otherwise a number"),
        (lambda rows: rows[:, 0], [1, 2], {"above": 3}, "not above 3"),
        (lambda rows: rows, [1, 2], {}, "several answers"),
        (lambda rows: rows[:, 0], [1, 2], {"labels": {"x": "it"}}, "no input 'x'"),
        (lambda a, b, c: a, [1, 2], {}, "takes a, b, c"),
    ],
)
def test_a_function_that_cannot_be_believed_is_refused(function, case, options, message):
    with pytest.raises(InputError, match=message):
        propter.explain_function(function, case, ROWS, **options)


def test_the_manuals_dowhy_example(tmp_path):
    if "PROPTER_TEST_DOWHY" not in os.environ:
        pytest.skip("PROPTER_TEST_DOWHY does not name a folder with DoWhy in it")
    page = (Path(__file__).parents[1] / "docs/functions.md").read_text()
    script, shown = re.findall(
        r"title=root_cause.py\n(.*?)```\n+```text\n(.*?)\n", page, re.DOTALL
    )[0]
    environment = os.environ | {"PYTHONPATH": os.environ["PROPTER_TEST_DOWHY"]}
    run = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert re.match(re.escape(shown).replace(r"\.\.\.", ".*"), run.stdout), run.stdout + run.stderr


def test_words_are_not_pinned_on_the_wrong_decision():
    granted = CASE | {"debt": 5.0}
    with pytest.raises(InputError, match="mapping"):
        propter.explain_function(is_refused, granted, PAST, outcome="the loan was refused")
    words = {True: "the loan was refused", False: "the loan was granted"}
    assert (
        "granted" in propter.explain_function(is_refused, granted, PAST, outcome=words)[0].sentence
    )
