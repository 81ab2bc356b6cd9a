"""Nothing typed is dropped or changed in silence, in a file or in Python."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import propter
from propter.verbs.names import read_verbs

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("no-space", r"line 3: .* space after the colon(.|\n)*line 4: unknown key 'the cook'"),
        ("decimal-comma", r"line 3: .* with a point"),
        ("bang", r"line 4: YAML drops the !"),
    ],
)
def test_the_cases(name, message):
    with pytest.raises(propter.InputError, match=message):
        propter.explain(CASES / "typed" / f"{name}.yaml")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("a:\n    value: 1\n    label: ticket #42 was closed", "as a comment"),
        ("a: 1\n  b: !a and a", "drops the !"),
        ("a: {value: 1, prior: 0,3}", "with a point"),
        ("a: {value: 1, prior: {yes: 0.3, 1: 0.4}}", "twice"),
        ("a: {value: HIGH, range: [High, high]}", "could be 'High' or 'high'"),
        ("a: {value: 1, range: [1, 2, 3]}\n  b: a == 3 or 2", "x in"),
        ("a: {value: us-east, range: [us-east, eu]}\n  b: a == us-east", "Put it in quotes"),
        ("a: {value: 1, default: 2}", "out of the range"),
        ("a: {value: 1, range: [1, 2], negation: it stayed}", "not Boolean"),
    ],
)
def test_slips_in_yaml(write, entry, message):
    with pytest.raises(propter.InputError, match=message):
        propter.load_model(write("m.yaml", f"effect: a\nvariables:\n  {entry}\n"))


def test_comments_empty_keys_and_quoted_values_still_read(write):
    text = "effect: e\nvariables:\n  a:\n    value: '1' #set\n    prior:\n"
    text += "    label: it rained # a lot\n"
    (answer,) = propter.explain(write("m.yaml", text + "  b: '1'\n  e: a and b\n"))
    assert {cause.sentence[:9] for cause in answer.causes} == {"It rained", "b = 1 cau"}


class TestALoadedModel:
    def test_evidence_is_honoured(self):
        model = propter.load_model("rock-throwing")
        assert propter.explain(model, evidence={"suzy": 0})[0].causes[0].candidate == "billy"
        assert propter.explain([model])[0].causes[0].candidate == "suzy"

    def test_an_effect_is_honoured_and_earlier_evidence_kept(self):
        model = propter.load_model("rock-throwing", evidence=["suzy=0"])
        assert propter.causes(model, effect="billy_hits").effect == "billy_hits=1"

    def test_so_too_for_a_network(self):
        model = propter.load_model(CASES / "networks" / "infection.bif", "cough")
        (only,) = propter.rank(model, effect="infection", evidence={"travel": "yes"})
        assert (only.candidate, only.value, only.probability) == ("travel", "yes", None)


def test_a_proposed_value_is_honoured():
    assert propter.check("rock-throwing", {"suzy": 0}).is_cause is False
    assert propter.check("rock-throwing", {"suzy": np.True_}).is_cause


def test_only_the_chosen_entry_is_asked():
    found = propter.explain(
        CASES / "models" / "brakes.yaml", scene="ok-is-false", evidence=["brakes_ok=0"]
    )
    assert [each.scene for each in found] == ["ok-is-false"]


def test_a_scene_may_be_picked_by_the_number_zero():
    ball = {"name": "B", "position": [400, 300], "velocity": [-1, 0]}
    trials = [{"trial": number, "balls": [ball]} for number in range(3)]
    assert [each.scene for each in propter.simulate(trials, scene=0)] == ["0"]


def test_numpy_and_pandas_values_serve():
    def model(value, values, prior):
        return {
            "effect": "e",
            "variables": {"a": {"value": value, "range": values, "prior": prior}, "e": "a > 1"},
        }

    plain = propter.explain(model(2, [0, 1, 2], [0.25, 0.25, 0.5])).to_json()
    prior = np.array([0.25, 0.25, 0.5], np.float32)
    for source in (
        model(np.int64(2), np.arange(3), prior),
        propter.Model(
            **model(np.float32(2), pd.Index([0, 1, 2]), pd.Series(prior[::-1], [2, 1, 0]))
        ),
    ):
        assert propter.explain(source, seed=np.int64(0), samples=np.float64(10)).to_json() == plain
    names = pd.Index(["suzy", "billy"])
    assert len(propter.rank("rock-throwing", candidate=names)) == 2
    evidence = pd.Series([0, 1], names)
    assert propter.explain("rock-throwing", evidence=evidence)[0].causes[0].candidate == "billy"
    assert (
        len(propter.aspects("chain", candidate=np.array(["A", "D"]), noise=np.linspace(0, 1, 3)))
        == 6
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: propter.explain("launch", samples="many"),
            "`samples=` is 'many'. It should be a whole",
        ),
        (lambda: propter.explain("launch", samples=2.5), "whole number"),
        (lambda: propter.explain("launch", seed=None), "`seed=` is None"),
        (lambda: propter.explain("launch", workers=True), "`workers=` is True"),
        (lambda: propter.explain("launch", candidate=["A"]), "should be text"),
        (lambda: propter.explain("launch", speaker={"words": {}}), "`speaker=`"),
        (lambda: propter.explain("launch", scene=[]), "names no scene"),
        (lambda: propter.explain(None), "None is not a scene or model"),
        (lambda: propter.explain(pd.DataFrame({"a": [1]})), "is not a scene or model"),
        (lambda: propter.explain("oxygen", effect=""), "names no effect"),
        (lambda: propter.explain("oxygen", evidence=["match=1", "match=0"]), "both 1 and 0"),
        (lambda: propter.explain("oxygen", evidence={"match": 1, "Match": 0}), "twice"),
        (lambda: propter.rank("oxygen", evidence=["match=1,oxygen=1"]), "on its own"),
        (lambda: propter.rank("oxygen", interventional="no"), "True or False"),
        (lambda: propter.check("oxygen", "match=1, match=0"), "twice"),
        (lambda: propter.aspects("launch", noise="0.5"), "`noise=`"),
        (lambda: propter.Model(effect="e", variabels={}), "Did you mean 'variables'"),
        (
            lambda: propter.fit(
                "launch",
                [{"scene": "launch", "response": "caused"}],
                predictor="how",
                task="choices",
            ),
            "`predictor=`",
        ),
    ],
)
def test_wrong_arguments_are_named(call, message):
    with pytest.raises(propter.InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", CASES / "models" / "wipe.yaml"], "holds a model, not a scene"),
        (["predict", CASES / "networks" / "infection.bif"], "holds a Bayesian network"),
        (["explain", CASES.parent / "version_1" / "counts.csv"], "holds a table"),
        (["explain", CASES.parent / "version_1" / "speaker.yaml"], "holds a speaker"),
        (["explain", CASES.parents[1] / "docs" / "double-prevention.png"], "holds a picture"),
        (["explain", "--speaker", CASES / "models" / "wipe.yaml"], "holds a model, not a speaker"),
        (["explain", "--plot", "bars"], "--plot picks a picture"),
    ],
)
def test_a_file_of_the_wrong_kind_is_named(cli, arguments, message):
    status, _, err = cli(*arguments)
    assert status == 2
    assert message in err


def test_no_row_of_a_network_is_dropped():
    with pytest.raises(propter.InputError, match="twice"):
        propter.load_model(CASES / "networks" / "duplicate-row.bif")


def test_a_cyrillic_windows_table_is_read_and_its_code_page_named(write):
    rows = "verb,causative,anticausative,passive\nоткрыть,5,42,2\nразбить,254,17,156\n"  # noqa: RUF001
    with pytest.warns(UnicodeWarning, match="1251"):
        found = propter.verbs.fit(write("counts.csv", rows.encode("cp1251")))
    assert {own.verb for own in found} == {"открыть", "разбить"}


@pytest.mark.parametrize("ending", ["2,0,1,", "2,,1,"])
def test_a_last_verb_called_total_is_a_verb(write, ending):
    rows = f"verb,causative,anticausative,passive,\nmelt,5,42,2,\nfill,54,17,6,\ntotal,{ending}\n"
    assert "total" in [own.verb for own in propter.verbs.fit(write("counts.csv", rows))]


@pytest.mark.parametrize("text", ["verb\nmelt\ntotal\n", "verb,note\nmelt,\nsink,rare\ntotal,\n"])
def test_a_list_of_verbs_may_end_in_total(write, text):
    assert read_verbs(write("verbs.csv", text))[-1] == "total"
