"""The measures of pertinence, against brute force and the effects that they should show."""

import itertools
import math

import numpy as np
import pytest
from random_models import RandomModel, halpern_by_brute_force, subsets

import propter


def scores(model, measure="default", **options):
    return {each.candidate: each.score for each in propter.rank(model, measure=measure, **options)}


def gate(equation, top=None, **roots):
    variables = {name: {"value": 1} | keys for name, keys in roots.items()}
    return {"effect": "e", "variables": variables | {"e": equation}} | (top or {})


def near_worlds(model, stability):
    """Each world, whether the effect holds in it, and its chance."""
    for setting in model.settings(list(model.priors)):
        chance = math.prod(
            (1 - stability) * model.priors[name][value] + stability * (value == model.actual[name])
            for name, value in setting.items()
        )
        yield setting, not model.fails(setting), chance


def test_shapley_equals_the_mean_over_every_order():
    for model in map(RandomModel, range(120)):
        roots = list(model.priors)
        worth = {
            frozenset(kept): sum(
                chance
                for world, chance in model.worlds(model.held(kept))
                if world[model.effect] == model.actual[model.effect]
            )
            for kept in subsets(roots)
        }
        gains = {name: [] for name in roots}
        for order in itertools.permutations(roots):
            for place, name in enumerate(order):
                before = frozenset(order[:place])
                gains[name].append(worth[before | {name}] - worth[before])
        for name, found in scores(model.source, "shapley", all_ancestors=True).items():
            if name in roots:
                assert found == pytest.approx(np.mean(gains[name]), abs=1e-9)


def test_responsibility_equals_brute_force():
    for model in map(RandomModel, range(200)):
        expected = {}
        for cause, held in halpern_by_brute_force(model).items():
            for name in cause:
                expected[name] = max(expected.get(name, 0), 1 / (len(cause) + held))
        assert scores(model.source, "responsibility") == pytest.approx(expected)


def test_stable_effect_size_is_the_correlation_over_near_worlds():
    for model in (RandomModel(seed, multi_valued=False) for seed in range(100)):
        rows = [(w["v0"] == model.actual["v0"], e, p) for w, e, p in near_worlds(model, 0.73)]
        cause, effect, weights = np.array(rows, float).T
        (var_c, cov), (_, var_e) = np.cov(cause, effect, aweights=weights, ddof=0)
        expected = cov / math.sqrt(var_c * var_e) if var_e > 1e-12 else 0
        found = scores(model.source, "stable-effect-size", candidate="v0")["v0"]
        assert found == pytest.approx(expected, abs=1e-9)


def test_criticality_and_pivotality_of_a_failed_team():
    team = {"effect": "not won", "variables": {"a": 0, "b": 0, "won": "a and b"}}
    assert scores(team, "criticality-pivotality")["a"] == pytest.approx((1 + 1 / 2) / 2)


def test_the_default_follows_the_manuals_formula():
    checked = 0
    for model in (RandomModel(seed, multi_valued=False) for seed in range(200)):
        worlds = list(near_worlds(model, 0.35))

        def given(name, holds, model=model, worlds=worlds):
            own = [(e, p) for w, e, p in worlds if (w[name] == model.actual[name]) == holds]
            return sum(e * p for e, p in own) / sum(p for _, p in own)

        base = sum(effect * chance for _, effect, chance in worlds)
        lifts = {name: max(math.log(given(name, True) / base), 0) for name in model.priors}
        for name, found in scores(model.source).items():
            if lifts.get(name, 0) < 0.01:
                continue
            gain = given(name, True) - given(name, False)
            is_needed = model.fails({name: 1 - model.actual[name]})
            necessity = is_needed * gain / given(name, True)
            chance = sum(p for world, _, p in worlds if world[name] == model.actual[name])
            both = (1 - chance) * necessity + chance * gain / (1 - given(name, False))
            penalty = 0.4 * is_needed * (1 - necessity) + 0.15 * (model.actual[name] == 0)
            share = lifts[name] / sum(lifts.values())
            assert found == pytest.approx(share**0.6 * both**0.2 * math.exp(-penalty), rel=0.01)
            checked += 1
    assert checked > 100


def test_a_cause_never_scores_below_a_non_cause():
    mixed = 0
    for model in map(RandomModel, range(300)):
        parts = {name for cause in halpern_by_brute_force(model) for name in cause}
        found = scores(model.source, all_ancestors=True)
        varies = {n for world, _ in model.worlds() for n in parts if world[n] != model.actual[n]}
        assert {name for name, score in found.items() if score > 0} == varies
        mixed += 0 < len(parts) < len(found)
    assert mixed > 50


def test_a_worse_score_gets_more_blame():
    players = {name: {"value": n, "range": [*range(6)]} for n, name in enumerate("abc", 1)}
    loss = {"effect": "lost", "variables": players | {"lost": "a + b + c < 8"}}
    found = scores(loss)
    assert found["a"] > found["b"] > found["c"]


def test_credit_falls_as_more_vote_alike():
    def credit(count):
        voters = {f"v{index}": {} for index in range(count)}
        return scores(gate(" and ".join(voters), **voters))["v0"]

    assert credit(1) > credit(2) > credit(3) > credit(5)


def test_an_action_outranks_an_omission():
    found = scores(gate("a and not b", a={}, b={"value": 0}))
    assert found["a"] > found["b"]


def test_a_broken_norm_outranks_a_kept_one():
    found = scores(gate("a and b", a={"should": 1}, b={"should": 0}))
    assert found["b"] > 2 * found["a"]


def test_what_came_too_late_counts_for_half():
    found = scores(gate("a or b", a={"time": 2}, b={"time": 1}))
    assert found["a"] == pytest.approx(found["b"] / 2)
    both_needed = scores(gate("a and b", a={"time": 2}, b={"time": 1}))
    assert both_needed["a"] == pytest.approx(both_needed["b"])


@pytest.mark.parametrize(
    ("equation", "goal", "best"), [("a and b", "repeat", "b"), ("a or b", "prevent", "a")]
)
def test_a_goal_picks_the_best_thing_to_set(equation, goal, best):
    model = gate(equation, {"goal": goal}, a={"prior": 0.8}, b={"prior": 0.2})
    assert propter.rank(model)[0].candidate == best


@pytest.mark.parametrize(
    "model",
    [gate("a", a={"should": 7}), gate("a", {"goal": "win"}, a={}), gate("a", a={"time": "noon"})],
)
def test_a_bad_design_key_is_refused(model):
    with pytest.raises(propter.InputError):
        propter.rank(model)
