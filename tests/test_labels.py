"""A user's words stay theirs, and are inflected only where their grammar is certain."""

import gzip
import random
from pathlib import Path

import pytest
import yaml

import propter
from propter.language.english.parsing import parse


def explained(cause, effect=None, value=1):
    variables = {
        "a": {"value": value, **cause},
        "e": {"equation": "a" if value else "not a", **(effect or {})},
    }
    return propter.explain({"effect": "e", "variables": variables}, workers=1)[0]


def treebank(data, name):
    """Each sentence, and its text before the gold tree's finite verb, without spaces."""
    for block in (
        gzip.decompress((data / f"treebanks/{name}.conllu.gz").read_bytes()).decode().split("\n\n")
    ):
        texts = [line[9:] for line in block.splitlines() if line.startswith("# text = ")]
        rows = [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()]
        if not (texts and rows):
            continue
        root = next(row for row in rows if row[6] == "0")
        verbs = [row for row in rows if row[6] == root[0] and row[7] in ("aux", "aux:pass", "cop")]
        verbs += [root] if root[3] in ("VERB", "AUX") else []
        first = min((int(row[0]) for row in verbs), default=None)
        yield texts[0], first and "".join(row[1] for row in rows[: first - 1])


def test_a_thousand_treebank_sentences_survive_whole(data):
    texts = [text for name in ("english_ewt", "english_pud") for text, _ in treebank(data, name)]
    for text in random.Random(0).sample(texts, 1000):
        for label in {text, text.rstrip(". ") or text}:
            sentence = explained({"label": label}).sentence
            assert label in sentence or label[0].upper() + label[1:] in sentence


@pytest.mark.parametrize(("name", "least"), [("english_ewt", 700), ("english_pud", 40)])
def test_an_inflected_verb_is_the_gold_trees(data, name, least):
    parsed = [(parse(text), gold) for text, gold in treebank(data, name)]
    right = [own.subject.replace(" ", "") == gold for own, gold in parsed if own]
    assert len(right) >= least
    assert sum(right) / len(right) >= 0.99


def test_the_cases_labels_are_whole():
    path = Path(__file__).parent / "cases" / "models" / "labels.yaml"
    variables = yaml.safe_load(path.read_text())["variables"]
    for cause in propter.explain(path)[0].causes:
        label = variables[cause.candidate]["label"].replace("was working", "was not working")
        assert cause.sentence.lower().startswith(label.lower())
        assert cause.sentence.endswith(" Knight to lose $460 million.")


@pytest.mark.parametrize(
    ("keys", "value", "opening"),
    [
        ({"label": "nginx crashed the host"}, 1, "nginx crashed the host, which caused"),
        ({"label": "The pump failed."}, 1, "The pump failed. That caused"),
        ({"label": "the fire"}, 1, "The fire caused"),
        ({"label": "Target destroyed"}, 1, '"Target destroyed" caused'),
        ({"label": "der Server fiel aus"}, 1, '"der Server fiel aus" caused'),
        ({"label": "the pager didn't go off"}, 0, "The pager went off, which"),
        ({"label": "the job has finished"}, 0, "The job has not finished, which"),
        ({"label": "the fire"}, 0, "The absence of the fire"),
        ({"label": "few came"}, 0, '"few came" was not so, which'),
        ({"label": "some tests ran"}, 0, '"some tests ran" was not so, which'),
        ({"label": "nobody came", "negation": "somebody came"}, 0, "Somebody came, which"),
        ({"label": "Dr. Patel read the chart"}, 0, "Dr. Patel did not read the chart, which"),
        ({"label": "the dose was too high"}, 0, "The dose was not too high, which"),
        ({"label": "heavy rain"}, 0, "The absence of heavy rain"),
        ({"label": "the truck had worn tyres"}, 0, '"the truck had worn tyres" was not so'),
        ({"label": "the server's crashed"}, 1, '"the server\'s crashed" caused'),
        ({}, 0, "a = 0 "),
        ({"label": "{target} was {do}"}, 1, "{target} was {do}, which"),
    ],
)
def test_a_causes_frame(keys, value, opening):
    assert explained(keys, value=value).sentence.startswith(opening)


@pytest.mark.parametrize(
    ("label", "ending", "otherwise"),
    [
        (
            "The site went down.",
            "caused the site to go down.",
            "the site would not have gone down.",
        ),
        ("the files were wiped", "caused the files to be wiped.", "would not have been wiped."),
        ("the pager did not go off", "prevented the pager from going off.", "would have gone off."),
        ("the forest fire", "caused the forest fire.", "the forest fire would not have happened."),
        (
            "nobody could log in",
            "caused this outcome: nobody could log in.",
            "have been different.",
        ),
        (None, "caused e = 1.", "e would not have been 1."),
    ],
)
def test_an_effects_frame(label, ending, otherwise):
    answer = explained({}, {"label": label})
    assert answer.sentence == f"a = 1 {ending}"
    assert answer.causes[0].reasons[0].endswith(otherwise)


def test_a_label_about_one_value_is_not_said_of_another():
    servers = {"value": 7, "range": [6, 7, 8], "prior": 0.1, "label": "Ann updated seven servers"}
    model = {"effect": "stale", "variables": {"updated": servers, "stale": "updated < 8"}}
    assert propter.explain(model)[0].sentence.startswith("Ann updated seven servers, which")
    (cause,) = propter.explain(model, evidence={"updated": 6})[0].causes
    assert cause.sentence.startswith('updated = 6 ("Ann updated seven servers") ')
    assert cause.aspects.whether == pytest.approx(0.45 / 0.55)  # the lone prior is still seven's


def test_a_label_is_not_asserted_of_a_value_that_may_deny_it():
    def said(**keys):
        rain = {"value": "no", "range": ["no", "yes"], "label": "it rained", **keys}
        dry = {"equation": "rain == no", "label": "the crop failed"}
        return propter.explain({"effect": "dry", "variables": {"rain": rain, "dry": dry}})[0]

    assert said().sentence.startswith('rain = no ("it rained") ')
    assert said(default="no").sentence.startswith("It did not rain, which ")
    assert said(default="no").causes[0].reasons[0].startswith("Had it rained, the crop would not")


def test_a_networks_labels_follow_its_states():
    variables = {
        "exposed": {"label": "Joe smoked", "default": "no"},
        "ill": {"label": "Joe fell ill", "default": "no"},
    }
    path = Path(__file__).parent / "cases" / "networks" / "large-risk.bif"
    model = {"network": str(path), "effect": "not ill", "variables": variables}
    (answer,) = propter.explain(model, evidence=["exposed=no"])
    assert answer.sentence.startswith("Joe did not smoke, which probably ")
    assert answer.sentence.endswith(" Joe from falling ill.")
    assert not answer.outcome


def test_the_opposite_of_an_unparsed_denial_is_plain():
    (cause,) = explained({"label": "some tests ran"}, value=0).causes
    assert cause.reasons[0].startswith("Had it been the case that some tests ran, ")


def test_an_outcomes_verb_may_be_given_in_any_form():
    scene = propter.load_scenes("launch")[0].model_dump(exclude_defaults=True)
    for outcome in ("to sink", "sank", {"verb": "sinks", "alternates": False}):
        assert propter.explain(scene | {"outcome": outcome})[0].sentence == "A caused B to sink."


def test_a_number_keeps_its_spelling(write):
    text = "effect: e\nvariables:\n  v: {value: 3.10, range: [3.9, 3.10]}\n  e: v == 3.10\n"
    assert propter.explain(write("m.yaml", text))[0].sentence.startswith("v = 3.10 ")
