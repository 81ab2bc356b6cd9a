import gzip
import itertools
import math

import numpy as np
import polars as pl
import pyagrum
import pytest
from random_models import RandomModel, chain, layered

import propter
from propter.models import inference
from propter.models.tables import EquationTables


def scores(model, measure, **options):
    return {each.candidate: each.score for each in propter.rank(model, measure=measure, **options)}


def test_probabilities_equal_enumeration():
    for model in map(RandomModel, range(200)):

        def chance(test, forced=None, model=model):
            return sum(p for world, p in model.worlds(forced) if test(world))

        def effect(world, model=model):
            return world[model.effect] == model.actual[model.effect]

        names = model.names[:-1]
        seen = scores(model.source, "likelihood", candidate=names)
        done = scores(model.source, "likelihood", candidate=names, interventional=True)
        joint = scores(model.source, "map", candidate=names)
        for name, value in model.held(names).items():
            both = chance(lambda world, n=name, v=value: world[n] == v and effect(world))
            assert joint[name] == pytest.approx(both)
            assert seen[name] == pytest.approx(both / chance(lambda w, n=name, v=value: w[n] == v))
            assert done[name] == pytest.approx(chance(effect, {name: value}))


def test_effect_size_of_a_root_is_its_correlation_with_the_effect():
    for model in (RandomModel(seed, multi_valued=False) for seed in range(100)):
        worlds, weights = zip(*model.worlds(), strict=True)
        pairs = [[w[name] == model.actual[name] for name in ("v0", model.effect)] for w in worlds]
        (var_c, cov), (_, var_e) = np.cov(np.array(pairs, float).T, aweights=weights, ddof=0)
        expected = cov / math.sqrt(var_c * var_e) if var_e > 1e-12 else 0
        assert scores(model.source, "effect-size", candidate="v0")["v0"] == pytest.approx(
            expected, abs=1e-9
        )


def test_simplicity_equals_trying_every_set_of_rules():
    import random

    for seed in range(150):
        rng, variables, rules = random.Random(seed), {}, {}
        for index in range(7):
            name, cost = f"v{index}", rng.randint(0, 6)
            if index < 3:
                variables[name] = {"value": rng.randint(0, 1), "cost": cost}
                rules[name, 1], rules[name, 0] = (cost, [[]]), (0, [[]])
                continue
            inputs = [(f"v{k}", rng.random() < 0.75) for k in rng.sample(range(index), 2)]
            is_and = rng.random() < 0.5
            text = (" and " if is_and else " or ").join(n if s else f"not {n}" for n, s in inputs)
            variables[name] = {"equation": text, "cost": cost, "range": [0, 1]}
            true, false = ([(n, int(s == side)) for n, s in inputs] for side in (True, False))
            rules[name, 1] = (cost, [true] if is_and else [[each] for each in true])
            rules[name, 0] = (1, [[each] for each in false] if is_and else [false])
        model = propter.load_model({"effect": "v6", "variables": variables})
        actual = {node.name: node.value for node in model.nodes}
        derivations = [
            facts
            for states in itertools.product([None, 0, 1], repeat=7)
            for facts in [{(n, s) for n, s in zip(variables, states, strict=True) if s is not None}]
            if all(any(facts.issuperset(body) for body in rules[fact][1]) for fact in facts)
        ]

        def complexity(*names, found=(derivations, rules, actual)):
            goals = {(name, found[2][name]) for name in names}
            return min(sum(found[1][f][0] for f in facts) for facts in found[0] if goals <= facts)

        for name, drop in scores(model, "simplicity", all_ancestors=True).items():
            assert drop == complexity("v6") + complexity(name) - complexity(name, "v6"), seed


def test_expressions_and_orderings():
    ranking = propter.rank("jam-1", measure="simplicity", candidate=["greedy", "eats", "stored"])
    assert (
        ranking.rows()[0]["expression"]
        == "C(greedy) + C(stored) + C(jam_there) + C(in_reach) + 3 C0"
    )
    assert ranking.orderings == (("eats", "greedy"), ("eats", "stored"))
    assert propter.rank("forest-fire", measure="simplicity").orderings == ()


def test_morris_et_al(data):
    table, found = pl.read_csv(data / "morris2019/means.csv"), {}
    for structure, operator in (("conjunctive", "and"), ("disjunctive", "or")):
        rows, own = table.filter(structure=structure), []
        for focal, other in rows.select("p_focal", "p_alternate").rows():
            roots = {"c": {"value": 1, "prior": focal}, "a": {"value": 1, "prior": other}}
            own.append(
                scores({"effect": "e", "variables": roots | {"e": f"c {operator} a"}}, ())["c"]
            )
        found[operator] = np.corrcoef(own, rows["mean"])[0, 1]
    assert found["and"] >= 0.84
    assert (found["and"] + found["or"]) / 2 >= 0.70


@pytest.mark.parametrize("name", ["asia", "alarm", "hepar2", "andes", "link", "munin"])
def test_networks_equal_pyagrum(data, write, name):
    path = data / f"bnlearn/{name}.bif.gz"
    net = pyagrum.loadBN(str(write("net.bif", gzip.decompress(path.read_bytes()))))
    effect = net.variable(max(net.nodes(), key=lambda node: len(net.ancestors(node))))
    ranking = propter.rank(path, effect=f"{effect.name()}={effect.label(0)}", measure="likelihood")
    assert len(ranking) == len(net.ancestors(effect.name()))
    for each in ranking.items[::3]:
        oracle = pyagrum.LazyPropagation(net)
        oracle.setTargets({effect.name()})
        oracle.setEvidence(
            {each.candidate: net.variable(each.candidate).labels().index(each.value)}
        )
        assert each.score == pytest.approx(oracle.posterior(effect.name())[0], rel=1e-4)


def test_a_wide_gate_is_still_exact():
    roots = {f"r{index}": {"value": 1, "prior": 0.5} for index in range(60)}
    model = {"effect": "e", "variables": roots | {"e": " and ".join(roots)}}
    ranking = propter.rank(model, measure="likelihood")
    assert ranking[0].score == pytest.approx(0.5**59, rel=1e-9, abs=0)
    assert not ranking[0].errors


@pytest.mark.parametrize("interventional", [False, True])
def test_sampling_agrees_with_exact_inference(monkeypatch, data, interventional):
    cases = [(layered(40, 1), None), (data / "bnlearn/alarm.bif.gz", "BP=LOW")]
    options = {"measure": ["effect-size", "likelihood"], "all_ancestors": True}
    options["interventional"] = interventional
    exact = [propter.rank(model, effect=effect, **options) for model, effect in cases]
    monkeypatch.setattr(inference, "MOST_CELLS", 4)
    monkeypatch.setattr(EquationTables, "_diagram", None)
    for (model, effect), expected in zip(cases, exact, strict=True):
        sampled = propter.rank(model, effect=effect, **options)
        assert "sampled" in sampled.notes[0]
        truth = {(each.candidate, each.value): each.scores for each in expected}
        gaps = [
            (each.scores[m] - truth[each.candidate, each.value][m]) / (each.errors[m] + 1e-4)
            for each in sampled
            for m in options["measure"]
            if not math.isnan(each.scores[m]) and (each.candidate, each.value) in truth
        ]
        assert len(gaps) >= 30
        assert np.abs(gaps).max() < 5


def test_a_long_chain_needs_no_recursion():
    assert len(propter.rank(chain(3000), measure="all")) == 2999


LAWN = """\
network lawn {}
variable rain { type discrete [ 2 ] { 1, 0 }; }
variable hose { type discrete [ 2 ] { on, off }; }
variable moon { type discrete [ 2 ] { full, new }; }
variable wet { type discrete [ 2 ] { yes, no }; }
probability ( rain ) { table 0.2, 0.8; }
probability ( hose ) { table 0.4, 0.6; }
probability ( moon ) { table 0.5, 0.5; }
probability ( wet | rain, hose ) {
  (0, off) 0.0, 1.0;
  (1, on) 0.99, 0.01;
  (0, on) 0.7, 0.3;
  (1, off) 0.9, 0.1;
}
"""


class TestFaultsReportedAgainstPeers:
    def test_rows_are_read_by_label_not_position(self, write):
        found = scores(write("lawn.bif", LAWN), "likelihood", effect="wet", evidence=["rain=1"])
        assert found["rain"] == pytest.approx(0.4 * 0.99 + 0.6 * 0.9)

    def test_integer_state_names_are_labels_not_positions(self, write):
        path = write("lawn.bif", LAWN)
        found = scores(path, "likelihood", effect="wet", evidence={"rain": 0})
        assert found["rain"] == pytest.approx(0.4 * 0.7)
        model = {"effect": "b", "variables": {"a": {"value": "3", "range": [3, 1]}, "b": "a == 3"}}
        assert propter.causes(model)[0].values == {"a": 3}

    def test_impossible_evidence_is_an_error(self, write):
        for command in (propter.rank, propter.causes):
            with pytest.raises(propter.InputError, match="impossible evidence"):
                command(write("lawn.bif", LAWN), effect="wet=yes", evidence=["rain=0", "hose=off"])

    def test_a_non_ancestor_is_never_a_cause(self, write):
        assert "moon" not in scores(
            write("lawn.bif", LAWN), (), effect="wet", evidence=["moon=full"]
        )
        model = {
            "effect": "storm",
            "variables": {"low": 1, "dial": "low", "storm": "low", "wet": "storm"},
        }
        assert list(scores(model, "likelihood", all_ancestors=True)) == ["low"]
        assert not propter.check(model, "dial").is_cause

    def test_an_undefined_candidate_does_not_abort_the_ranking(self, cli):
        rows = cli("rank", "jam-2", "--measure", "log-ratio", "--json").json
        assert (rows[-1]["candidate"], rows[-1]["score"]) == ("gravity", None)
        assert all(row["score"] > 0 for row in rows[:-1])
        assert cli("rank", "oxygen", "--measure", "log-ratio", "--json").json[0]["score"] == "inf"


@pytest.mark.parametrize("extension", ["xdsl", "net"])
def test_other_network_formats(write, tmp_path, extension):
    original = write(
        "lawn.bif", LAWN.replace("{ 1, 0 }", "{ y, n }").replace("(1,", "(y,").replace("(0,", "(n,")
    )
    pyagrum.saveBN(pyagrum.loadBN(str(original)), str(other := tmp_path / f"lawn.{extension}"))
    assert scores(other, (), effect="wet") == pytest.approx(scores(original, (), effect="wet"))


def test_a_network_has_actual_causes(write):
    write("lawn.bif", LAWN)
    model = write("lawn.yaml", "network: lawn.bif\neffect: wet\nevidence: {rain: 1, hose: off}")
    assert [cause.values for cause in propter.causes(model)] == [{"rain": "1"}]
    both = propter.causes(model, evidence=["hose=on"])
    assert [cause.variables for cause in both] == [("rain", "hose")]
