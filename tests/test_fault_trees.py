"""Fault trees, against published figures and against trying every set of failures."""

import csv
from itertools import product

import numpy as np
import pytest

import propter
from propter import InputError
from propter.models.tables import EquationTables

IMPORTANCES = ["birnbaum", "fussell-vesely", "risk-achievement", "risk-reduction"]
GATES = {
    "and": all,
    "or": any,
    "xor": lambda inputs: sum(inputs) % 2,
    "nor": lambda inputs: not any(inputs),
    "atleast": lambda inputs: sum(inputs) >= 2,
}


def document(gates, chances):
    options = {"atleast": ' min="2"'}

    def reference(name):
        return f'<{"gate" if name in gates else "basic-event"} name="{name}"/>'

    defined = (
        f'<define-gate name="{name}"><{kind}{options.get(kind, "")}>'
        f"{''.join(map(reference, inputs))}</{kind}></define-gate>"
        for name, (kind, inputs) in reversed(gates.items())
    )
    events = (
        f'<define-basic-event name="{name}"><float value="{chance!r}"/></define-basic-event>'
        for name, chance in chances.items()
    )
    tree = f'<define-fault-tree name="t">{"".join(defined)}</define-fault-tree>'
    return f"<opsa-mef>{tree}<model-data>{''.join(events)}</model-data></opsa-mef>"


def random_tree(seed):
    rng = np.random.default_rng(seed)
    chances = {f"e{n}": float(10 ** rng.uniform(-9, -0.3)) for n in range(8)}
    gates = {}
    for number in range(7):
        kind = str(rng.choice(list(GATES)[: 5 if seed % 2 else 2]))
        inputs = rng.choice([*chances, *gates], 2 if kind == "xor" else 3, replace=False)
        gates[f"g{number}"] = kind, inputs.tolist()
    used = {name for _, inputs in gates.values() for name in inputs}
    gates["top"] = "or", [name for name in gates if name not in used]
    return gates, chances


def top_occurs(gates, failed):
    values = dict(failed)
    for name, (kind, inputs) in gates.items():
        values[name] = GATES[kind]([values[each] for each in inputs])
    return values["top"]


def top_chance(gates, chances):
    total = 0
    for failed in product((0, 1), repeat=len(chances)):
        if top_occurs(gates, zip(chances, failed, strict=True)):
            total += np.prod(
                [p if f else 1 - p for p, f in zip(chances.values(), failed, strict=True)]
            )
    return total


@pytest.mark.parametrize("seed", range(30))
def test_unequal_and_tiny_probabilities_equal_brute_force(seed, write):
    gates, chances = random_tree(seed)
    top = top_chance(gates, chances)
    ranking = propter.rank(write("tree.xml", document(gates, chances)), measure=IMPORTANCES)
    assert ranking.effect_probability == pytest.approx(top, rel=1e-9, abs=0)
    for each in ranking:
        with_it, without = (top_chance(gates, chances | {each.candidate: own}) for own in (1, 0))
        slack = 1e-14 * max(with_it, without)
        assert each.score == pytest.approx(with_it - without, rel=1e-7, abs=slack)
        assert each.scores["risk-achievement"] == pytest.approx(with_it / top)
        assert each.scores["fussell-vesely"] == pytest.approx(1 - without / top, abs=1e-12)
        if without:
            assert each.scores["risk-reduction"] == pytest.approx(top / without)


def test_the_aralia_trees_give_their_published_figures(data):
    folder = data / "fault-trees"
    importances = list(csv.DictReader((folder / "importance.csv").read_text().splitlines()))
    trees = csv.DictReader((folder / "reference.csv").read_text().splitlines())
    checked = 0
    for row in trees:
        path = folder / f"{row['tree']}.xml.gz"
        if path.exists() and row["tree"] not in ("nus9601", "das9701"):
            ranking = propter.rank(path, measure="birnbaum")
            scores = {each.candidate: each.score for each in ranking}
            assert ranking.effect_probability == pytest.approx(
                float(row["top_probability"]), 1e-6, 0
            )
            for own in (own for own in importances if own["tree"] == row["tree"]):
                assert scores[own["event"]] == pytest.approx(float(own["birnbaum"]), 1e-6, 0)
            checked += 1
    assert checked == 33


PUMPS = (
    {"both": ("and", ["pump_a", "pump_b"]), "top": ("or", ["both", "power"])},
    {"pump_a": 0.01, "pump_b": 0.2, "power": 0.0005},
)


def test_given_failures_are_explained(write):
    path = write("pumps.xml", document(*PUMPS))
    evidence = ["pump_a=1", "pump_b=1"]
    causes = propter.explain(path, evidence=evidence)[0].causes
    assert [(each.candidate, each.is_cause) for each in causes] == [
        ("pump_a", True),
        ("pump_b", True),
        ("power", False),
    ]
    listed = propter.causes(path, evidence=[*evidence, "power=1"], roots=True)
    assert {frozenset(each.variables) for each in listed} == {
        frozenset(["power", pump]) for pump in ("pump_a", "pump_b")
    }


def test_with_no_failures_given_the_likeliest_explanations_come_first(write):
    answer = propter.explain(write("pumps.xml", document(*PUMPS)))
    top = top_chance(*PUMPS)
    accounts = [(set(each.names), each.value) for each in answer[0].answer.accounts]
    assert accounts == [
        ({"pump_a", "pump_b"}, pytest.approx(0.002 / top)),
        ({"power"}, pytest.approx(0.0005 / top)),
    ]
    assert "pump_a" in answer.to_html()


def test_sampling_does_not_round_a_rare_event_to_nothing(write, monkeypatch):
    monkeypatch.setattr(EquationTables, "_diagram", None)
    gates = {"g": ("atleast", ["a", "b", "c"]), "top": ("and", ["g", "d"])}
    chances = dict.fromkeys("abcd", 1e-4)
    ranking = propter.rank(write("rare.xml", document(gates, chances)), measure="birnbaum")
    assert "sampled" in ranking.notes[0]
    assert ranking.effect_probability == pytest.approx(top_chance(gates, chances), rel=0.2, abs=0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<model-data>", '<define-CCF-group name="c"/><model-data>', "define-CCF-group"),
        ('<float value="0.01"/>', "<lognormal-deviate/>", "lognormal-deviate"),
        ('"0.01"', '"1.5"', "0 to 1"),
        ('<basic-event name="power"/>', '<basic-event name="powr"/>', "Did you mean 'power'"),
        ('<basic-event name="pump_a"/>', '<gate name="top"/>', "cycle"),
        ("<opsa-mef>", '<!DOCTYPE x [<!ENTITY a "b">]><opsa-mef>', "(?i)entit"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(old, new, message, write):
    with pytest.raises(InputError, match=message):
        propter.rank(write("bad.xml", document(*PUMPS).replace(old, new)))


def test_a_basic_event_leads_and_not_the_labelled_gate_above_it(write):
    text = document(*PUMPS).replace(
        'name="both"><and>', 'name="both"><label>pumping was lost</label><and>'
    )
    causes = propter.explain(write("pumps.xml", text), evidence=["pump_a=1", "pump_b=1"])[0].causes
    assert causes[0].candidate == "pump_a"
    assert "both" in [each.candidate for each in causes]


def test_an_explanation_names_what_must_not_have_occurred(write):
    tree = """<opsa-mef><define-fault-tree name="t"><define-gate name="top"><or>
    <basic-event name="fire"/><and><basic-event name="jam"/><not><basic-event
    name="vent"/></not></and> </or></define-gate></define-fault-tree><model-data>
    <define-basic-event name="fire"><float value="0.01"/></define-basic-event>
    <define-basic-event name="jam"><float value="0.02"/></define-basic-event>
    <define-basic-event name="vent"><float value="0.9"/></define-basic-event>
    </model-data></opsa-mef>"""
    (answer,) = propter.explain(write("t.xml", tree))
    top = 1 - 0.99 * (1 - 0.02 * 0.1)
    assert [(own.changed, own.value) for own in answer.answer.accounts] == [
        ({"fire": 1}, pytest.approx(0.01 / top)),
        ({"jam": 1, "vent": 0}, pytest.approx(0.002 / top)),
    ]
    assert "vent = 1" not in str(answer)
