"""Users' own worlds: checked, and answered truly whatever their size."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

import propter


def world(run, candidates=("a", "b"), **attributes):
    return type("Mine", (propter.World,), {"run": run, "candidates": candidates, **attributes})()


def fair(self, draws):
    level = draws.generator().normal(0, draws.noise, len(draws.samples)) + 3 * (
        "a" not in self.removed
    )
    return propter.Runs(level > 1.5, level)


def with_randomness(make_rng, scale=lambda draws: draws.noise):
    def run(self, draws):
        level = make_rng(draws).normal(0, scale(draws), len(draws.samples))
        return propter.Runs(level >= 0, level)

    return run


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (world(lambda self, draws: propter.Runs(np.array([True]))), r"shape \(1,\) for 64 samples"),
        (world(lambda self, draws: propter.Runs(True)), r"shape \(\) for 64 samples"),
        (world(lambda self, draws: np.ones(len(draws.samples), bool)), "Return Runs"),
        (
            world(lambda self, draws: propter.Runs(np.full(len(draws.samples), 0.7))),
            "true or false",
        ),
        (world(with_randomness(lambda draws: np.random.default_rng())), "two answers"),
        (world(with_randomness(lambda draws: np.random.default_rng(7))), "ignores its seed"),
        (world(with_randomness(propter.Draws.generator, lambda draws: 1)), "what happened"),
        (world(fair, "ab"), "list of names"),
        (world(fair, ["a", "a"]), "twice"),
        (world(fair, priors={"A": 0.1}), "Did you mean 'a'"),
        (world(fair, priors={"a": 10}), "chance"),
        (world(fair, effect="the dam overflowed"), "Clause"),
        (type(world(fair)), "instance"),
    ],
)
def test_a_faulty_world_is_refused_by_name(faulty, message):
    for command in (propter.check_world, propter.explain, propter.causes):
        with pytest.raises(propter.InputError, match=message):
            command(faulty)


def test_a_pandas_index_and_series_serve():
    names = pd.Index(["a", "b"])
    mine = world(fair, names, priors=pd.Series([0.1, 0.9], index=names))
    propter.check_world(mine)
    assert [(c.candidate, c.is_cause) for c in propter.explain(mine)[0].causes] == [
        ("a", True),
        ("b", False),
    ]
    assert mine.candidates is names


def rocks(shows):
    def run(self, draws):
        count = len(draws.samples)
        thrower = next((name for name in ("Suzy", "Billy") if name not in self.removed), None)
        time = {"Suzy": 1.0, "Billy": 2.0, None: np.nan}[thrower]
        time += draws.generator().normal(0, self.perturbed.get(thrower, 0), count)
        traces = {"detail": time, "faithful": np.full(count, thrower != "Billy")}
        return propter.Runs(np.full(count, bool(thrower)), **{key: traces[key] for key in shows})

    return world(run, ("Billy", "Suzy"), effect=propter.Clause("the bottle", "shatter"))


@pytest.mark.parametrize("shows", [["detail"], ["faithful"], ["detail", "faithful"]])
def test_a_world_shows_preemption_by_its_detail_or_by_faithful(shows):
    (answer,) = propter.explain(rocks(shows), candidate="Billy")
    suzy, billy = answer.causes
    assert (suzy.candidate, suzy.is_cause, billy.word) == ("Suzy", True, "no_difference")
    assert "preempted by Suzy" in answer.why_not
    assert [cause.variables for cause in propter.causes(rocks(shows))] == [("Suzy",)]


def test_with_neither_the_throwers_cannot_be_told_apart():
    assert [cause.is_cause for cause in propter.explain(rocks([]))[0].causes] == [True, True]


def weighted(weights, threshold, has_detail=True):
    def run(self, draws):
        rng = draws.generator()
        total = rng.normal(0, 0.01 * draws.noise, len(draws.samples))
        for name, weight in weights.items():
            nudge = rng.normal(0, self.perturbed.get(name, 0), len(total))
            total += (name not in self.removed) * weight * (1 + nudge)
        return propter.Runs(total > threshold, total if has_detail else None)

    return world(run, tuple(weights))


def test_no_voter_is_said_to_make_no_difference():
    votes = dict.fromkeys("abcde", 1) | {"onlooker": 0}
    causes = propter.explain(weighted(votes, 2.5, has_detail=False))[0].causes
    assert [cause.word == "no_difference" for cause in causes] == [False] * 5 + [True]


def test_among_thirty_signals_the_strong_ones_lead_and_none_was_enough():
    weights = {f"signal {n}": 2.0 if n >= 25 else 0.2 for n in range(30)}
    (answer,) = propter.explain(weighted(weights, 3.5), workers=1)
    assert {weights[cause.candidate] for cause in answer.causes[:5]} == {2.0}
    assert max(cause.aspects.sufficient for cause in answer.causes) == 0
    assert len(str(answer).splitlines()) < 10


def test_what_a_cut_search_did_not_reach_is_undecided():
    weights = {"key": 100} | {f"spare {n}": 0.001 for n in range(20)}
    (answer,) = propter.explain(weighted(weights, 50, has_detail=False), workers=1)
    assert [cause.is_cause for cause in answer.causes] == [True] + [None] * 20
    assert "made no difference" not in str(answer)
    assert "cut short" in str(answer)


def test_a_world_may_answer_exactly():
    def exact_aspect(self, aspect, candidate):
        return propter.Finding(aspect, 0.75) if (aspect, candidate) == ("whether", "a") else None

    first, second = propter.aspects(world(fair, exact_aspect=exact_aspect))
    assert (first.whether, first.findings["whether"].basis) == (0.75, "exact")
    assert second.findings["whether"].basis == "sampled"


def test_a_run_that_changes_its_world_is_refused():
    def run(self, draws):
        self.weights.update(dict.fromkeys(self.removed, 0))
        return propter.Runs(np.full(len(draws.samples), self.weights["a"] > 0))

    with pytest.raises(propter.InputError, match="do not change them"):
        propter.explain(world(run, weights={"a": 1, "b": 1}))


def test_a_world_may_be_a_frozen_dataclass():
    @dataclasses.dataclass(frozen=True)
    class Frozen(propter.World):
        candidates: tuple = ("a", "b")
        run = fair

    assert propter.explain(Frozen())[0].causes[0].candidate == "a"


def test_a_small_part_of_a_cause_is_one_to_every_command():
    loads = weighted({"big": 30, "a": 3, "b": 3, "c": 3}, 35)
    for cause in propter.explain(loads)[0].causes:
        assert propter.check(loads, cause.candidate).is_part
        assert cause.role == ("needed" if cause.candidate == "big" else "part")
