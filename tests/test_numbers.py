"""Numeric models. Every finding is checked by running the model again, without propter."""

import math

import numpy as np
import pytest
from numeric_models import KINDS, Network, shocked
from scipy import stats

import propter
from propter import InputError
from propter.models.numeric.distributions import distribution


def model(effect, **variables):
    return {"effect": effect, "variables": variables}


def number(value, prior="normal(0, 1)", **keys):
    return {"value": value, "prior": prior, **keys}


def by_name(source, **options):
    return {each.candidate: each for each in propter.explain(source, **options)[0].causes}


OUTAGE = model(
    "total > 1000",
    latency=number(912.5, "normal(200, 50)"),
    queue=number(110, "exponential(80)"),
    total="latency + queue",
)


def test_a_finding_gives_the_tipping_point_and_its_exact_chance():
    found = by_name(OUTAGE)
    assert list(found) == ["latency", "queue"]
    assert found["latency"].findings["tipping_point"].values == (-math.inf, 890)
    assert found["queue"].aspects.whether == pytest.approx(stats.expon(0, 80).cdf(87.5))
    assert found["latency"].reasons[0] == (
        "Had latency stayed under 890, total would not have exceeded 1000."
    )
    assert found["latency"].chain == ("latency", "total", "total > 1000")


@pytest.mark.parametrize("size", [10, 100])
@pytest.mark.parametrize("kind", KINDS)
def test_the_injected_shocks_come_first(size, kind):
    for seed in range(500, 503):
        network, noise, join, effect, culprits = shocked(size, seed, kind)
        causes = propter.explain(network.model(noise, join, effect))[0].causes
        assert {each.candidate for each in causes[: len(culprits)]} == culprits


@pytest.mark.parametrize("seed", range(12))
def test_findings_agree_with_direct_simulation(seed):
    network = Network(8 + 2 * seed, seed)
    join = ("sum", "max", "min")[seed % 3]
    noise = 1.5 * network.draw(1)[0]
    threshold = round(float(network.outcome(noise, join)) - 0.3 * (1 + seed % 4), 2)
    found = by_name(network.model(noise, join, f"y > {threshold}"))

    def fails(changes):
        rows = np.tile(noise, (max(map(np.size, changes.values()), default=1), 1))
        for name, value in changes.items():
            rows[:, int(name[1:])] = value
        return network.outcome(rows, join) <= threshold

    draws = network.draw(20_000)
    for name, cause in found.items():
        whether = cause.findings["whether"]
        share = fails({name: draws[:, int(name[1:])]}).mean()
        assert whether.value == pytest.approx(share, abs=0.015 + 2 * (whether.error or 0))
        if "tipping_point" in cause.findings:
            point = cause.findings["tipping_point"]
            inward = 1e-4 if point.value == point.values[0] else -1e-4
            assert fails({name: point.value + np.array([inward, -inward])}).tolist() == [
                True,
                False,
            ]
        if cause.is_cause:
            changed = dict(cause.findings["cause"].changed)
            assert fails(changed).all()
            assert not fails({key: own for key, own in changed.items() if key != name}).any()
        elif cause.is_cause is False:
            assert share < 0.003
    assert any(cause.is_cause for cause in found.values())


def test_a_score_and_its_error_are_those_of_the_stated_worlds():
    rng = np.random.default_rng(0)
    count = 400_000
    latency = np.where(rng.random(count) < 0.5, 912.5, rng.normal(200, 50, count))
    queue = np.where(rng.random(count) < 0.5, 110, rng.exponential(80, count))
    truth = np.corrcoef(queue >= 110, latency + queue > 1000)[0, 1]
    runs = [propter.rank(OUTAGE, seed=seed)[1] for seed in range(40)]
    gaps = np.array([(each.score - truth) / each.errors["default"] for each in runs])
    assert abs(gaps.mean()) < 0.5
    assert 0.6 < gaps.std() < 1.5


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("normal(200, 50)", stats.norm(200, 50)),
        ("Normal(mean=2, std=0.5)", stats.norm(2, 0.5)),
        ("lognormal(1, 0.5)", stats.lognorm(0.5, 0, math.e)),
        ("uniform(2, 5)", stats.uniform(2, 3)),
        ("uniform(loc=2, scale=5)", stats.uniform(2, 5)),
        ("exponential(80)", stats.expon(0, 80)),
        ("gamma(2, 3)", stats.gamma(2, 0, 3)),
        ("weibull(2, 3)", stats.weibull_min(2, 0, 3)),
        ("triangular(1, 2, 5)", stats.triang(0.25, 1, 4)),
        ("beta(2, 5)", stats.beta(2, 5)),
        ("poisson(3)", stats.poisson(3)),
        ("binomial(10, 0.3)", stats.binom(10, 0.3)),
    ],
)
def test_distributions_are_scipys(text, truth):
    prior = distribution(text)
    for level in (0.01, 0.3, 0.95):
        value = float(truth.ppf(level))
        assert prior.up_to(value) == pytest.approx(truth.cdf(value))
        assert prior.over(value) == pytest.approx(truth.sf(value))
    assert prior.usual == pytest.approx(truth.median())
    assert prior.grid(1)[[0, -1]] == pytest.approx(truth.ppf([1e-9, 1 - 1e-9]), rel=1e-5)
    drawn = prior.draw(np.random.default_rng(0), 20_000)
    assert drawn.mean() == pytest.approx(truth.mean(), abs=0.03 * truth.std())


def test_a_prior_may_be_frozen_or_past_values():
    for prior, chance in (
        (stats.gamma(2, scale=3), stats.gamma(2, 0, 3).cdf(9)),
        ([1, 5, 9.5, 2], 0.75),
    ):
        found = by_name(model("x > 9", x=number(12, prior)))["x"]
        assert found.aspects.whether == pytest.approx(chance)


def test_a_count_is_contrasted_with_its_other_values():
    found = by_name(model("retries > 2", retries=number(4, "poisson(2)")))["retries"]
    prior = stats.poisson(2)
    assert found.aspects.whether == pytest.approx(prior.cdf(2) / (1 - prior.pmf(4)))
    assert found.reasons[0].startswith("Had retries been 2 or less")


def test_both_sides_of_a_band_are_found():
    found = by_name(model("abs(x - 1) < 0.5", x=number(1.2)))["x"]
    assert found.aspects.whether == pytest.approx(1 - stats.norm.cdf(1.5) + stats.norm.cdf(0.5))
    found = by_name(model("abs(x) > 2", x=number(3.5)))["x"]
    assert found.reasons[0].startswith("Had x stayed between -2 and 2,")


def test_booleans_words_and_numbers_mix():
    mixed = model(
        "broken",
        load=number(97, "normal(60, 12)", label="the load", unit="%"),
        backup=number(1, 0.1),
        power=number(1, 0.999),
        region={"value": "eu", "range": ["eu", "us"]},
        broken={
            "equation": "load > (90 if region == eu else 80) and backup and power",
            "label": "replication broke",
        },
    )
    found = by_name(mixed)
    assert list(found) == ["load", "backup", "power", "region"]
    assert [each.word for each in found.values()] == [
        "caused",
        "caused",
        "enabled",
        "no_difference",
    ]
    assert found["load"].reasons[0] == (
        "Had the load stayed under 90%, replication would not have broken."
    )


def test_overdetermination_and_preemption():
    speeds = {"suzy": number(12, "normal(5, 2)"), "billy": number(13, "normal(5, 2)")}
    both = model("max(suzy, billy) > 10", **speeds)
    assert [set(cause.variables) for cause in propter.causes(both)] == [{"suzy", "billy"}]
    verdict = propter.check(both, "billy")
    assert (verdict.is_cause, verdict.is_part) == (False, True)
    assert propter.check(both, "suzy, billy").is_cause
    hits = {"first": "suzy > 10", "second": "billy > 10 and not first", "broke": "first or second"}
    found = by_name(model("broke", **speeds, **hits))
    assert (found["suzy"].is_cause, found["billy"].is_cause) == (True, False)
    assert found["suzy"].findings["cause"].held == {"second": 0}


def test_a_usual_effect_has_causes_too():
    found = by_name(model("max(a, b) > -1", a=number(0), b=number(0)))
    assert [each.is_cause for each in found.values()] == [True, True]


def test_a_bare_number_is_explained_for_being_so_high_or_so_low():
    assert "as high as 1022.5" in propter.explain(OUTAGE, effect="total")[0].sentence
    low = model("y", a=number(-6.5), b=number(0.25), y="a + b")
    assert propter.explain(low)[0].sentence == "a = -6.5 caused y to be as low as -6.25."


def test_a_number_without_a_prior_is_undecided_and_not_harmless():
    answer = propter.explain(model("x > limit", x=number(4.5), limit=3))[0]
    limit = answer.causes[1]
    assert limit.is_cause is None
    assert limit.findings["tipping_point"].value == 4.5
    assert "Taken as fixed, for want of a prior: limit." in answer.notes


def test_what_is_undefined_is_not_taken_for_a_failure():
    answer = propter.explain(model("log(x) > 0", x=number(3.0)))[0]
    assert answer.causes[0].aspects.whether == pytest.approx(stats.norm.cdf(1) - 0.5, abs=1e-6)
    assert "undefined" in answer.notes[0]


def test_neither_the_seed_nor_the_order_of_writing_changes_the_answer():
    source = model("a + b + c > 9", a=number(5.0), b=number(5.0), c=number(0.5))
    sentences = {str(propter.explain(source, seed=seed)) for seed in range(5)}
    assert len(sentences) == 1
    backward = model(source["effect"], **dict(reversed(source["variables"].items())))
    scores = [
        {each.candidate: each.score for each in propter.rank(own)} for own in (source, backward)
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"x": number(5, "normal(0)")}, r"normal\(mean, sd\)"),
        ({"x": number(5, "normal(0, -1)")}, "out of range"),
        ({"x": number(5, "nromal(0, 1)")}, "Did you mean 'normal'"),
        ({"x": number(5, "normal(0,5, 1,5)")}, "Write it as"),
        ({"x": number(5, "lognormal(200, 50)")}, "of the logarithm"),
        ({"x": number(5.5, "poisson(2)")}, "whole numbers"),
        ({"x": number(5, 0.3)}, "range"),
        ({"x": number(2, [0.2, 0.3, 0.5])}, "range"),
        ({"x": number("high")}, "is a number"),
        ({"x": number(0.5)}, "did not happen"),
        ({"a": number(-2.0), "x": "sqrt(a)"}, "undefined"),
        ({"a": number(2.0), "x": "a + 'red'"}, "is a word"),
        ({"x": number(5, time=1)}, "no time"),
    ],
)
def test_bad_input_is_named(variables, message):
    with pytest.raises(InputError, match=message):
        propter.explain(model("x > 1", **variables))


def test_other_measures_are_refused():
    with pytest.raises(InputError, match="only the default measure"):
        propter.rank(OUTAGE, measure="simplicity")


def test_a_large_numbers_tipping_point_is_not_rounded_away():
    found = by_name(model("t > 1700000800", t=number(1700000950.5, "normal(1700000000, 100)")))
    assert found["t"].reasons[0].startswith("Had t stayed under 1700000800,")
    found = by_name(model("n > 2147483647", n=number(2147483700, "normal(1.6e9, 3e8)")))
    assert 2147483500 < found["n"].findings["tipping_point"].value <= 2147483647


def test_what_nothing_plausible_would_have_changed_has_no_cause_but_a_tipping_point():
    answer = propter.explain(model("x < 500", x=number(210, "normal(200, 30)")))[0]
    assert answer.causes[0].is_cause is False
    assert "cut short" not in str(answer)
    assert "No plausible values" in str(answer)


def test_a_value_is_not_rounded_onto_its_threshold():
    source = model("up < 0.999", down=number(0.00102012345678, "uniform(0, 0.001)"), up="1 - down")
    assert "up = 0.99898 ->" in str(propter.explain(source))
