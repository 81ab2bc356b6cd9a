"""Votes, sums and rare events, whose right answers are known in closed form."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import propter

CASES = Path(__file__).parent / "cases/sizes"


def vote(ayes, voters=101):
    variables = {f"v{n}": {"value": int(n < ayes), "prior": 0.4} for n in range(voters)}
    return {
        "effect": "won",
        "variables": variables | {"won": f"{' + '.join(variables)} > {voters // 2}"},
    }


@pytest.mark.parametrize("ayes", [51, 70])
def test_in_a_vote_the_ayes_are_the_causes(ayes):
    causes = propter.explain(vote(ayes))[0].causes
    assert {each.candidate for each in causes if each.is_cause} == {f"v{n}" for n in range(ayes)}
    assert {each.is_cause for each in causes[ayes:]} == {False}
    assert causes[0].aspects.whether == (ayes == 51)
    best = propter.rank(vote(ayes), measure="birnbaum")[0]
    assert best.score == pytest.approx(stats.binom(100, 0.4).pmf(50))


def test_responsibility_in_a_vote_is_one_over_the_margin():
    scores = {each.score for each in propter.rank(vote(25, 41), measure="responsibility")}
    assert scores == {1 / 5}


def test_a_sum_of_four_wide_variables_is_exact():
    values = {"a": 110, "b": 100, "c": 95, "d": 20}
    variables = {name: {"value": own, "range": list(range(120))} for name, own in values.items()}
    model = {"effect": "big", "variables": variables | {"big": "a + b + c + d > 300"}}
    even = np.full(120, 1 / 120)
    rest = np.convolve(np.convolve(even, even), even)
    for each in propter.rank(model, measure="likelihood", all_ancestors=True):
        assert each.score == pytest.approx(rest[301 - values[each.candidate] :].sum())
    whether = {each.candidate: each.aspects.whether for each in propter.explain(model)[0].causes}
    assert whether == pytest.approx({"a": 86 / 119, "b": 76 / 119, "c": 71 / 119, "d": 0})


def test_the_failed_parts_of_a_large_model_come_first_and_exactly():
    ranking = propter.rank(CASES / "rare-events.yaml")
    roots = [each for each in ranking if each.candidate.startswith("p")]
    assert {each.candidate for each in roots[:2]} == {"p58", "p59"}
    assert ranking[0] is roots[0]
    assert roots[1].score > 0.01
    assert not any(each.errors for each in ranking)


def test_a_hopeless_search_stops_and_says_so():
    ranking = propter.rank(CASES / "timetable.yaml")
    assert any(each.is_undecided for each in ranking)
    assert "could not tell" in ranking.notes[-1]
