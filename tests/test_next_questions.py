"""Why P rather than Q; what if; and why that, in turn."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import propter
from propter import InputError
from propter.models import inference

INFECTION = Path(__file__).parent / "cases/networks/infection.bif"


def order(storm):
    return {
        "effect": "parcel",
        "variables": {
            "storm": storm,
            "cheap": {"value": 1, "prior": 0.3},
            "insured": {"value": 1, "prior": 0.5},
            "parcel": {
                "equation": "'on_time' if not storm > 0.5 else 'late' if insured else 'lost'",
                "label": "the parcel",
            },
        },
    }


@pytest.mark.parametrize(
    "storm", [{"value": 1, "prior": 0.1}, {"value": 3.5, "prior": "normal(0, 1)"}]
)
def test_the_foil_picks_the_cause(storm):
    for foil, cause in (("on_time", "storm"), ("lost", "insured")):
        effect = f"parcel=late rather than {foil}"
        answer = propter.explain(order(storm), effect=effect)[0]
        assert [each.candidate for each in answer.causes if each.is_cause] == [cause]
        assert answer.sentence.endswith(f"the parcel to be late rather than {foil}.")
        assert answer.causes[0].reasons[0].endswith(f"the parcel would have been {foil} instead.")
        assert [each.candidate for each in propter.rank(order(storm), effect=effect)] == [cause]
        assert [own.variables for own in propter.causes(order(storm), effect=effect)] == [(cause,)]


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ("parcel=lost rather than late", "did not happen"),
        ("parcel=late rather than cheap", "true as well"),
        ("parcel=late rather than early", "out of the range"),
    ],
)
def test_a_contrast_must_be_one(effect, message):
    with pytest.raises(InputError, match=message):
        propter.explain(order({"value": 1}), effect=effect)


def test_a_contrast_in_a_network_counts_only_the_foil(tmp_path):
    path = tmp_path / "three.bif"
    path.write_text(
        "network n { } variable a { type discrete [ 2 ] { yes, no }; }"
        "variable b { type discrete [ 3 ] { x, y, z }; } probability ( a ) { table 0.5, 0.5; }"
        "probability ( b | a ) { (yes) 0.8, 0.1, 0.1; (no) 0.2, 0.55, 0.25; }"
    )
    for foil, chance in (("y", 0.45 / 0.8), ("z", 0.15 / 0.8)):
        answer = propter.explain(path, effect=f"b=x rather than {foil}", evidence=["a=yes"])[0]
        assert [each.candidate for each in answer.causes] == ["a"]
        assert answer.causes[0].aspects.whether == pytest.approx(chance)


def test_any_variable_can_be_set():
    for suzy, billy_hits in product((0, 1), repeat=2):
        run = propter.simulate("rock-throwing", set={"suzy": suzy, "billy_hits": billy_hits})[0]
        assert run.outcome == bool(suzy or billy_hits) == bool(run.final["shattered"])
        assert run.actual["billy_hits"] == 0


def test_a_number_can_be_set(cli, tmp_path):
    path = tmp_path / "m.yaml"
    path.write_text(
        "effect: y > 5\nvariables:\n  x: {value: 3, prior: 'normal(0, 1)'}\n  y: 2 * x\n  z: y + 1"
    )
    run = propter.simulate(path, set=["y=4.5"])[0]
    assert (run.final, run.outcome) == ({"x": 3, "y": 4.5, "z": 5.5}, False)
    status, out, _ = cli("simulate", str(path), "--set", "x=2")
    assert (status, out.splitlines()[0]) == (0, "Had x been 2, y would not have exceeded 5.")
    assert cli("simulate", str(path), "--set", "x=high")[0] == 2


def test_a_networks_what_if_agrees_with_explain_and_with_sampling(monkeypatch):
    evidence = ["infection=yes", "cough=yes"]
    exact = propter.simulate(INFECTION, evidence=evidence, set=["infection=no"])[0]
    cause = propter.explain(INFECTION, effect="cough", evidence=evidence)[0].causes[0]
    assert exact.probability == pytest.approx(1 - cause.aspects.whether)
    assert exact.outcome is exact.actual["travel"] is None
    monkeypatch.setattr(inference, "MOST_CELLS", 1)
    sampled = propter.simulate(INFECTION, evidence=evidence, set=["infection=no"])[0]
    assert np.abs(sampled.probability - exact.probability) < 4 * sampled.error


def test_why_that_in_turn():
    answer = propter.explain("rock-throwing")[0].why("suzy_hits")
    assert answer.sentence == propter.explain("rock-throwing", effect="suzy_hits")[0].sentence
    assert propter.explain("rock-throwing", why="billy_hits")[0].outcome is False
    with pytest.raises(InputError, match="is a root"):
        answer.why("suzy")
    deeper = propter.explain(INFECTION, effect="cough", why="infection")[0]
    assert deeper.causes[0].candidate == "travel"
