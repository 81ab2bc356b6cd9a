"""What the report says would have happened, against running it."""

import json
import re

import pytest

import propter
from propter.catalogue.examples import examples

WORLDS = [own.name for own in examples() if own.kind in ("scene", "model")]


def entries(explanations):
    found = re.findall(r'<script id="entry-\d+"[^>]*>(.*?)</script>', explanations.to_html())
    return list(map(json.loads, found))


@pytest.mark.parametrize("name", WORLDS)
def test_every_candidate_is_justified_and_no_boxes_overlap(name):
    explanations = propter.explain(name)
    for explanation, entry in zip(explanations, entries(explanations), strict=True):
        assert [own["sentence"] for own in entry["causes"]] == [
            c.sentence for c in explanation.causes
        ]
        assert all(own["whyRank"] and own["whyWord"] for own in entry["causes"])
        nodes = entry.get("graph", {}).get("nodes", [])
        for place, one in enumerate(nodes):
            for other in nodes[:place]:
                gaps = zip(one["at"], other["at"], one["size"], other["size"], strict=True)
                assert any(abs(a - b) > (c + d) / 2 for a, b, c, d in gaps)


def test_the_word_that_it_would_get_alone_is_the_one_that_it_gets_alone():
    (scene,) = propter.load_scenes("overdetermination")
    (entry,) = entries(propter.explain(scene))
    alone = scene.model_copy(update={"balls": {name: scene.balls[name] for name in "AB"}})
    word = propter.explain(alone)[0].causes[0].verb
    assert f"By itself, it would get “{word}”." in " ".join(entry["causes"][0]["whyWord"])


def test_an_edge_works_against_only_where_it_never_helps():
    variables = {name: {"value": 1} for name in "abc"} | {"e": "(a and not b) or (a xor c) or c"}
    (entry,) = entries(propter.explain({"effect": "e", "variables": variables}))
    names = {own["id"]: own["name"] for own in entry["graph"]["nodes"]}
    assert [names[own["link"][0]] for own in entry["graph"]["edges"] if own["opposes"]] == ["b"]


def test_only_what_really_blocks_a_route_is_blamed():
    values = {"a": 1, "c": 0, "d": 1, "e": 0}
    variables = {name: {"value": own} for name, own in values.items()}
    (entry,) = entries(
        propter.explain({"effect": "(a or c) and not (d and e)", "variables": variables})
    )
    place = [own["name"] for own in entry["causes"]].index("c")
    assert "blocked" in entry["graph"]["views"][place]["note"]
    assert "works against" not in entry["graph"]["views"][place]["note"]


def test_an_outcome_worded_by_its_negation_is_not_denied():
    variables = {"a": {"value": 0}, "down": {"equation": "a", "negation": "the site stayed up"}}
    (entry,) = entries(propter.explain({"effect": "down=0", "variables": variables}))
    assert [(own["title"], own["value"]) for own in entry["graph"]["nodes"]][-1] == ("down", "= 0")
