import json

import pytest

import propter


def problems(path, **options):
    with pytest.raises(propter.InputError) as caught:
        propter.load_model(path, **options)
    return "\n".join(caught.value.problems)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ("a: e\n  b: a\n  e: b", r"line 3: these form a cycle: a -> b -> e -> a"),
        ("spark: 1\n  e: sprak", r"line 4: .* no variable 'sprak'. Did you mean 'spark'\?"),
        ("a: {value: 2, range: [0, 1]}\n  e: a", r"line 3: 2 is out of the range of a"),
        (
            "a: {value: hot, range: [low, high]}\n  e: a == low",
            r"line 3: 'hot' is out of the range",
        ),
        (
            "a: 1\n  b: 0\n  e: {equation: a + b, range: [0, 1]}",
            r"line 5: .* gives 2 when a = 1, b = 1",
        ),
        ("a: 0\n  e: a", r"line 1: the effect did not happen: e is 0.* e=0"),
        ("a: {value: 1, prior: 0}\n  e: a", r"line 3: .* impossible"),
        ("a: {value: 1, prior: 1.5}\n  e: a", r"line 3: .* probability"),
        ("a: {prior: 0.5}\n  e: a", r"line 3: a has neither"),
        ("a: {value: 1, priro: 0.5}\n  e: a", r"line 3: .* Did you mean 'prior'"),
        ("a: 1\n  e: {equation: a, value: 0}", r"line 4: .* its equation gives 1"),
        ("a: {value: x, range: [x, y]}\n  e: a == 'z'", r"line 4: .* never that"),
        ("a: {value: x, range: [x, y]}\n  e: not a", r"line 4: .* neither true nor false"),
        ("a: 1\n  e: 1 / a", r"line 4: .* undefined value when a = 0"),
        ("a: 1\n  e: __import__('os').system('x')", r"line 4: .* no function"),
    ],
)
def test_errors_name_the_line(write, variables, message):
    import re

    assert re.search(message, problems(write("m.yaml", f"effect: e\nvariables:\n  {variables}\n")))


def test_all_problems_come_at_once(write):
    variables = "a: {value: 7, range: [0, 1]}\n  b: zz\n  c: a and\n  e: b"
    found = problems(write("m.yaml", f"effect: f\nvariables:\n  {variables}"))
    assert [line.split(", ")[1][:6] for line in found.splitlines()] == [
        "line 4",
        "line 5",
        "line 3",
        "line 1",
    ]


def test_ways_of_typing_a_model(write):
    clean = "effect: e\nvariables:\n  a: {value: 1, prior: 0.3}\n  b: 0\n  e: a and not b\n"
    typed = "Effect: e\nVariables:\n  e: a AND !b\n  a: {Value: yes, Prior: 30%}\n  b: False\n"
    assert (
        propter.rank(write("a.yaml", clean)).rows() == propter.rank(write("b.yaml", typed)).rows()
    )


def test_effects_may_be_absences_values_or_formulas():
    assert propter.causes("rock-throwing", effect="not billy_hits")[0].variables == ("suzy",)
    assert propter.causes("trumping")[0].values == {"major": "advance"}
    assert len(propter.causes("forest-fire", effect="match and lightning")) == 2


def test_bundled_passages_are_the_reconstructed_networks(data):
    passages = json.loads((data / "jam-story/networks.json").read_text())["passages"]
    for number, network in passages.items():
        nodes = propter.load_model(f"jam-{number}").nodes
        own = sorted(len(node.parents) for node in nodes)
        assert own == sorted(len(node.get("and", ())) for node in network.values())


def test_an_action_scheme_is_the_papers_equations():
    roles = {"motivation": "M", "motive": "T", "intent": "I", "preparation": "P"}
    roles |= {"affordance": "F", "inhibition": "H", "consequence": "Q"}
    model = propter.load_model({"effect": "Q", "actions": {"A": roles}})
    parents = {n.name: "".join(model.nodes[p].name for p in n.parents) for n in model.nodes}
    assert parents == {
        "M": "",
        "T": "",
        "H": "",
        "I": "MT",
        "P": "I",
        "F": "P",
        "A": "IFH",
        "Q": "AF",
    }
    assert propter.check(model, "H=0").is_cause


def test_a_broken_network_names_its_file(write):
    assert "cut.bif" in problems(
        write("cut.bif", "network x {}\nvariable a { type disc"), effect="a"
    )
    assert "gzip" in problems(write("cut.bif.gz", b"\x1f\x8b\x08"), effect="a")


def test_an_effect_too_large_for_any_range_is_named():
    with pytest.raises(propter.InputError, match="out of the range of fire"):
        propter.causes("forest-fire", effect="fire=1e999")
