import csv

import pytest
from random_models import RandomModel, chain, halpern_by_brute_force, or_tree, subsets
from vignettes import vignette_models

import propter


def routes(model, start):
    if start == model.effect:
        yield [start]
    for child in model.names:
        if start in model.parents[child]:
            yield from ([start, *rest] for rest in routes(model, child))


def has_active_route(model, name):
    return any(
        model.fails(setting | model.held(set(model.names) - set(route)))
        for route in routes(model, name)
        for setting in model.settings([name])
    )


@pytest.mark.parametrize("block", range(4))
def test_all_three_definitions_equal_brute_force(block):
    joint = witnessed = 0
    for seed in range(block * 750, (block + 1) * 750):
        model = RandomModel(seed, multi_valued=block > 0)
        loaded, expected = propter.load_model(model.source), halpern_by_brute_force(model)
        found = {
            m: propter.causes(loaded, method=m) for m in ("halpern", "but-for", "active-route")
        }
        assert {cause.variables: len(cause.held) for cause in found["halpern"]} == expected, seed
        assert len(found["halpern"]) == len(expected)
        assert [cause.variables[0] for cause in found["but-for"]] == [
            name for name in model.names[:-1] if any(map(model.fails, model.settings([name])))
        ]
        assert sorted(cause.variables[0] for cause in found["active-route"]) == [
            name for name in model.names[:-1] if has_active_route(model, name)
        ], seed
        for causes in found.values():
            assert all(model.fails(cause.contrast | cause.held) for cause in causes), seed
        parts = {name for cause in expected for name in cause}
        assert {each.candidate for each in propter.rank(loaded, measure="map")} == parts
        joint += any(len(cause) > 1 for cause in expected)
        witnessed += any(expected.values())
    assert joint > 50
    assert witnessed > 20


def test_checking_equals_listing():
    for seed in range(300):
        model = RandomModel(seed, most=6)
        loaded, expected = propter.load_model(model.source), halpern_by_brute_force(model)
        for cause in filter(None, subsets(model.names[:-1])):
            verdict = propter.check(loaded, cause)
            assert verdict.is_cause == (cause in expected), (seed, cause)
            if len(cause) == 1:
                sizes = [len(each) + held for each, held in expected.items() if cause[0] in each]
                assert verdict.responsibility == (1 / min(sizes) if sizes else 0)


@pytest.mark.parametrize(
    ("column", "method", "count", "contradicted"),
    [("HP15", "halpern", 61, [42, 55, 56]), ("H01", "active-route", 3, [])],
)
def test_vignette_labels(data, column, method, count, contradicted):
    models = vignette_models(data)
    with (data / "vignettes/queries.csv").open() as file:
        queries = [(row, query) for row, query in enumerate(csv.DictReader(file)) if query[column]]
    assert len(queries) == count
    assert contradicted == [
        row
        for row, q in queries
        if propter.check(models[q["v_id"]], q["cause"], effect=q["effect"], method=method).is_cause
        != bool(float(q[column]))
    ]


def test_lists_stream_and_say_when_they_are_cut():
    heard = []
    whole = propter.causes(or_tree(5), on_cause=heard.append)
    assert (len(whole), whole.complete) == (676, True)
    assert sorted(map(str, heard)) == sorted(map(str, whole))
    assert propter.causes(or_tree(5), limit=676).complete
    cut = propter.causes(or_tree(9), limit=5)
    assert (len(cut), cut.complete, len(cut[0].variables)) == (5, False, 2)
    assert "cut" in str(cut)


def test_thousands_of_variables():
    assert propter.check(chain(8000), "n0").is_cause
    leaves = [f"n{index}" for index in range(4096, 8192)]
    assert propter.check(or_tree(13), leaves).is_cause
    assert not propter.check(or_tree(13), leaves[1:]).is_cause


def test_a_preempted_backup_is_ruled_out_beside_countless_causes():
    model = or_tree(8)
    model["variables"] |= {"suzy": 1, "billy": 1, "hit": "suzy", "late": "billy and not hit"}
    ranking = propter.rank(model, effect="n1 or hit or late")
    assert {"suzy", "billy"} & {each.candidate for each in ranking} == {"suzy"}
    assert not ranking.notes


def test_command_line(cli):
    listed = cli("causes", "forest-fire", "--json").json
    assert (listed["complete"], listed["causes"][0]["variables"]) == (True, ["match", "lightning"])
    assert "holding billy_hits=0" in cli("causes", "rock-throwing").out
    assert cli("check", "vote", "ann", "--json").json["responsibility"] == 0.5
    assert [row["candidate"] for row in cli("rank", "gardener", "--json").json] == [
        "gardener",
        "queen",
    ]
