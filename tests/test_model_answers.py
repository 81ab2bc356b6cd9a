"""Everything that `explain` says of a causal model, against brute force."""

import json
import random
import re
from pathlib import Path

import pytest
from random_models import RandomModel, halpern_by_brute_force, layered, or_tree, subsets

import propter
from propter.causation.actual import solving

CASES = Path(__file__).parent / "cases" / "models"
DECISIVE_WORDS = ("caused", "enabled")


def labelled(seed):
    """A random model in which about half of the variables in between have labels."""
    model = RandomModel(seed, multi_valued=seed % 3 > 0)
    rng = random.Random(seed)
    model.labelled = [n for n in model.names[:-1] if n not in model.priors and rng.random() < 0.5]
    for name in model.labelled:
        model.source["variables"][name]["label"] = f"gauge {name[1:]} moved"
    return model


def upstream(model, name):
    return {found for parent in model.parents[name] for found in (parent, *upstream(model, parent))}


def stopping(model, name):
    return [value for value in model.ranges[name] if model.fails({name: value})]


def whether(model, name):
    others = [value for value in model.ranges[name] if value != model.actual[name]]
    usual = {v: sum(p for world, p in model.worlds() if world[name] == v) for v in others}
    usual = usual if any(usual.values()) else dict.fromkeys(others, 1)
    return sum(usual[value] for value in stopping(model, name)) / sum(usual.values())


def is_enough(model, name):
    needed = [root for root in model.priors if stopping(model, root)]
    kept = model.held(set(needed) - upstream(model, name) - {name})

    def can_fail(value):
        settings = model.settings(list(model.priors))
        return any(model.fails(setting | kept | {name: value}) for setting in settings)

    return not can_fail(model.actual[name]) and any(map(can_fail, model.ranges[name]))


def links(model, child):
    """The parents in the smallest sets whose change changes the child."""
    found = []
    for changed in subsets(model.parents[child]):
        values = (model.functions[child](model.actual | each) for each in model.settings(changed))
        is_minimal = not any(set(smaller) < set(changed) for smaller in found)
        if is_minimal and any(value != model.actual[child] for value in values):
            found.append(changed)
    return {parent for changed in found for parent in changed}


def is_absence(model, name):
    return len(model.ranges[name]) == 2 and model.actual[name] == 0


def disarms(model, name, child):
    """It was needed only against an obstacle that it does not answer to."""
    happened = {p for p in model.parents[child] if len(model.ranges[p]) == 2 and model.actual[p]}

    def comes_without(*names):
        return model.functions[child](model.actual | dict.fromkeys(names, 0)) == model.actual[child]

    def ancestors(start):
        return {start}.union(*map(ancestors, model.parents.get(start, ())))

    is_needed = name in happened and not is_absence(model, child) and not comes_without(name)
    return is_needed and any(comes_without(name, other) for other in happened - ancestors(name))


def produces(model, name):
    def leads_on(start):
        linked = (child for child in model.names if start in links(model, child))
        children = [child for child in linked if not disarms(model, start, child)]
        return any(
            child == model.effect or (not is_absence(model, child) and leads_on(child))
            for child in children
        )

    is_unexpected = name in model.priors and model.priors[name][model.actual[name]] < 0.5
    return (is_unexpected or not is_absence(model, name)) and leads_on(name)


def check_sentences(model, cause):
    """Run each counterfactual that the reasons state of an unlabelled candidate. Count them."""
    checked = 0
    for reason in cause.reasons:
        if said := re.match(r"Had (v\d) been ([\d or]+|otherwise), v\d would (still|not)", reason):
            others = set(model.ranges[said[1]]) - {model.actual[said[1]]}
            values = map(int, re.findall(r"\d", said[2])) if said[2][0].isdigit() else others
            assert {model.fails({said[1]: value}) for value in values} == {said[3] == "not"}
            checked += 1
        elif reason.startswith("But ") and "gauge" not in reason:
            supposed = re.findall(r"(v\d) (?:been|=) (\d)", reason)
            assert model.fails({name: int(value) for name, value in supposed}) or "others" in reason
            checked += 1
    return checked


@pytest.mark.parametrize("block", range(4))
def test_every_number_and_claim_equals_brute_force(block):
    seen = {"part": 0, "graded": 0, "between": 0, "sentences": 0, "enough": 0}
    for seed in range(block * 600, (block + 1) * 600):
        model = labelled(seed)
        expected = halpern_by_brute_force(model)
        parts = {name for cause in expected for name in cause}
        loaded = propter.load_model(model.source)
        (answer,) = propter.explain(loaded, workers=1)
        between = upstream(model, model.effect).intersection(model.labelled)
        assert {cause.candidate for cause in answer.causes} == {*model.priors, *between}, seed
        for cause in answer.causes:
            name = cause.candidate
            assert cause.is_cause == (name in parts), seed
            assert cause.aspects.whether == pytest.approx(whether(model, name), abs=1e-12), seed
            assert sorted(cause.findings["but_for"].values) == stopping(model, name), seed
            assert cause.aspects.how == (name in parts and produces(model, name)), seed
            assert cause.aspects.sufficient == (name in parts and is_enough(model, name)), seed
            assert {finding.basis for finding in cause.findings.values()} == {"exact"}
            if name not in parts:
                assert cause.word == "no_difference" and "no difference" in cause.sentence, seed
            elif "no difference" in cause.sentence:  # a spare omission, beside a better cause
                assert "given the rest, made no difference" in cause.sentence, seed
                assert not stopping(model, name) and cause is not answer.causes[0], seed
            assert cause.word in DECISIVE_WORDS or cause.aspects.whether < 0.5, seed
            assert cause.word == max(cause.words, key=cause.words.get)
            seen["sentences"] += check_sentences(model, cause)
            if name not in parts:
                assert cause.chain == ()
                continue
            witness = cause.findings["cause"]
            assert tuple(witness.changed) in expected and name in witness.changed, seed
            assert witness.held == model.held(witness.held), seed
            assert model.fails({**witness.changed, **witness.held}), seed
            assert (cause.chain[0], cause.chain[-1]) == (name, model.effect)
            assert all(
                a in model.parents[b] for a, b in zip(cause.chain, cause.chain[1:], strict=False)
            )
            seen["part"] += cause.role == "part"
            seen["graded"] += 0 < cause.aspects.whether < 1
            seen["between"] += name in between
            seen["enough"] += cause.aspects.sufficient

        named = [cause.candidate for cause in answer.causes if cause.is_cause]
        ranked = [each.candidate for each in propter.rank(loaded)]
        assert named == [name for name in ranked if name in named], seed
        assert "simulation" not in str(answer)
        if named:
            assert (answer.causes[0].candidate, answer.causes[0].sentence) == (
                named[0],
                answer.sentence,
            )
        elif parts:
            assert any(f"followed from {gate} =" in answer.sentence for gate in parts), seed
    assert min(seen.values()) > 30


def test_check_agrees_with_explain():
    for model in map(labelled, range(300)):
        loaded = propter.load_model(model.source)
        for cause in propter.explain(loaded, workers=1)[0].causes:
            assert propter.check(loaded, cause.candidate).is_part == cause.is_cause


def figures(source, names=None):
    """By candidate under its first name: all that must not depend on names or order."""
    found = {}
    for cause in propter.explain(source, workers=1)[0].causes:
        numbers = [*cause.aspects.values.values(), *cause.words.values(), cause.pertinence]
        key = names[cause.candidate] if names else cause.candidate
        found[key] = cause.word, cause.role, len(cause.chain), pytest.approx(numbers, abs=1e-9)
    return found


def test_renaming_and_reordering_change_nothing():
    misleading = ["no_fault", "suzy", "suzy_hits", "not_ok", "absent", "suzy_none", "off_"]
    for seed in range(500):
        model = labelled(seed)
        rng = random.Random(seed)
        new = dict(zip(model.names, rng.sample(misleading, len(model.names)), strict=True))
        source = json.loads(
            re.sub(r"v\d", lambda old, new=new: new[old[0]], json.dumps(model.source))
        )
        entries = rng.sample(list(source["variables"].items()), len(new))
        for _, entry in entries:
            order = rng.sample(range(len(entry["range"])), len(entry["range"]))
            for key in {"range", "prior"} & entry.keys():
                entry[key] = [entry[key][place] for place in order]
        before = figures(model.source)
        after = figures(source | {"variables": dict(entries)}, {b: a for a, b in new.items()})
        assert {name: (*own[:3], own[3].expected) for name, own in after.items()} == before, seed
        scores = [[own[3].expected[-1] for own in each.values()] for each in (before, after)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-9), seed


def order_with(silence, **keys):
    words = [silence, "advance", "retreat"]
    variables = {"major": {"value": silence, "range": words, **keys}}
    return {"effect": "idle", "variables": variables | {"idle": f"major == '{silence}'"}}


def test_an_absence_is_a_key_and_no_spelling():
    def how(model):
        return propter.aspects(model)[0].how

    assert how(order_with("nothing")) == how(order_with("hold")) == 1
    usual = {"prior": [0.8, 0.1, 0.1]}
    assert how(order_with("hold", default="hold", **usual)) == 0


@pytest.mark.parametrize("gate", ["suzy_hits", "impact"])
def test_directness_follows_from_structure(gate):
    def direct(**keys):
        variables = {"suzy": 1, gate: {"equation": "suzy", **keys}, "broken": gate}
        model = {"effect": "broken", "variables": variables}
        return propter.aspects(model, candidate="suzy", also="direct")[0].values["direct"]

    assert (direct(), direct(label="Suzy hit the ladder")) == (1, 0)


class TestUndecided:
    @pytest.fixture(autouse=True)
    def little_effort(self, monkeypatch):
        monkeypatch.setattr(solving, "EFFORT", 40_000)

    def test_it_stays_so_in_every_output(self, cli, write, tmp_path):
        path = write("tangle.json", json.dumps(layered(1000, 3)))
        (answer,) = cli("explain", path, "--json").json
        unsure = [cause for cause in answer["causes"] if cause["is_cause"] is None]
        assert answer["causes"][0]["is_cause"] and len(unsure) > 50
        for cause in unsure:
            assert (cause["word"], cause["aspects"]["how"], cause["words"]["caused"]) == (None,) * 3
            assert "may or may not" in cause["sentence"]
        assert "Undecided:" in cli("explain", path).out
        assert "undecided" in cli("aspects", path).out
        assert "undecided" in cli("rank", path).out
        assert None in [row["is_cause"] for row in cli("rank", path, "--json").json]
        assert propter.explain(path).to_table()["is_cause"].null_count() == len(unsure)

    def test_what_is_settled_is_right_and_the_best_come_first(self, monkeypatch):
        model = or_tree(7)
        for leaf in range(64, 128):
            model["variables"][f"n{leaf}"] = {"value": 1, "prior": 0.05 if leaf == 99 else 0.01}
        monkeypatch.setattr(solving, "EFFORT", 0)
        (answer,) = propter.explain(model)
        assert {cause.is_cause for cause in answer.causes} == {None}
        assert answer.sentence.endswith("What caused that is undecided.")
        assert propter.check(model, "n99").is_part is None
        monkeypatch.setattr(solving, "EFFORT", 1500)
        (answer,) = propter.explain(model)
        assert (answer.causes[0].candidate, answer.causes[0].is_cause) == ("n99", True)
        assert {cause.is_cause for cause in answer.causes} == {True, None}


class TestCases:
    def test_a_number_is_contrasted_with_its_usual_values(self):
        (cause,) = propter.explain(CASES / "replicas.yaml")[0].causes
        assert cause.sentence == "The replica count was 2, which caused the site to go down."
        assert cause.aspects.whether == pytest.approx(0.99 / 0.991)
        assert cause.reasons[0].startswith("Had the replica count been 6, the site would not have")

    def test_each_of_250_pairs_is_a_cause(self):
        variables = {f"{side}{n}": 1 for n in range(250) for side in "ab"}
        effect = " and ".join(f"(a{n} or b{n})" for n in range(250))
        model = {"effect": "E", "variables": variables | {"E": effect}}
        (answer,) = propter.explain(model, candidate="b249")
        assert {cause.is_cause for cause in answer.causes} == {True}
        assert "is part of a cause" in answer.why_not

    def test_the_no_voters_are_parts_of_causes(self):
        (answer,) = propter.explain(CASES / "failed-vote.yaml")
        assert [c.candidate for c in answer.causes if c.is_cause] == ["bo", "cy", "di", "ed"]
        assert answer.sentence.startswith("bo = 0 ")

    def test_each_joint_need_caused_it(self):
        words = [cause.word for cause in propter.explain(CASES / "flood.yaml")[0].causes]
        assert words == ["caused", "caused", "no_difference"]

    def test_the_brakes_caused_the_crash_under_either_coding(self):
        assert [each.sentence for each in propter.explain(CASES / "brakes.yaml")] == [
            "The brakes failed, which caused the train to crash.",
            "The brakes did not work, which caused the train to crash.",
        ]

    def test_the_answer_gives_each_fact_once(self, cli):
        assert cli("explain", CASES / "wipe.yaml").out.replace("\n  ", "\n").splitlines() == [
            "An engineer ran the wipe command, which caused the company to lose its data.",
            "Had an engineer not run the wipe command, the company would not have lost its data.",
            "It was unusual, with a prior of 0.1%.",
            "Also needed: the engineer had root access.",
        ]
        assert cli("explain", CASES / "wipe.yaml", "--all").out.count("Word choice") == 2

    @pytest.mark.parametrize(
        ("name", "mistake"), [("gitlab", "wrong_host"), ("knight", "servers_updated")]
    )
    def test_incidents_lead_with_what_was_abnormal_and_needed(self, name, mistake):
        (answer,) = propter.explain(CASES / f"{name}.yaml")
        order = [cause.candidate for cause in answer.causes]
        ranked = [each.candidate for each in propter.rank(CASES / f"{name}.yaml")]
        assert order[: len(ranked)] == ranked
        assert answer.causes[0].word == "caused"
        first_root = next(c for c in answer.causes if c.candidate == mistake)
        assert f"Chain: {first_root.judgement.candidate.label}" in str(answer)
        assert "failed to" not in str(propter.explain(CASES / f"{name}.yaml", all_candidates=True))


def test_an_incident_has_one_main_story_and_the_rest_only_help():
    (answer,) = propter.explain(CASES / "gitlab.yaml")
    said = {cause.candidate: cause.sentence for cause in answer.causes}
    assert "which caused" in said["wrong_host"] and "which caused" in said["wiped"]
    assert all("helped cause" in said[name] for name in ("spam", "dmarc", "untested"))
    assert said["hours_lost"].endswith("which meant that GitLab lost production data.")


@pytest.mark.parametrize(
    ("label", "pronoun", "sentence"),
    [
        ("Ann slipped", "she", "Ann slipped, which caused her to fall."),
        ("Ann slipped", None, "Ann slipped, which caused Ann to fall."),
        ("Ann's dog ran", "she", "Ann's dog ran, which caused Ann to fall."),
        ("Bo pushed Ann", "she", "Bo pushed Ann, which caused her to fall."),
    ],
)
def test_a_pronoun_stands_only_for_a_subject_just_named(label, pronoun, sentence):
    effect = {"equation": "a", "label": "Ann fell", "pronoun": pronoun}
    model = {"effect": "e", "variables": {"a": {"value": 1, "label": label}, "e": effect}}
    assert propter.explain(model)[0].sentence == sentence


def story(effect="e", **variables):
    return {"effect": effect, "variables": variables}


@pytest.mark.parametrize(
    ("verb", "label", "sentence"),
    [
        ("kill", None, "Bob killed Ann."),
        ("injure", None, "Bob injured Ann."),
        ("cure", "Ann was cured", "Bob cured Ann."),
        ("escape", None, "Bob acted, which caused Ann to escape."),
    ],
)
def test_a_patient_never_becomes_the_doer(verb, label, sentence):
    deed = {"value": 1, "label": "Bob acted", "agent": "Bob"}
    model = story(bob=deed, e={"equation": "bob", "label": label})
    outcome = {"verb": verb, "patient": "Ann"}
    assert propter.explain(model | {"outcome": outcome})[0].sentence == sentence


def test_a_preempted_root_makes_nothing_late():
    model = story(
        poison={"value": 1, "time": 1},
        hole={"value": 1, "time": 2},
        drank="poison and not hole",
        e="drank or hole",
    )
    assert propter.explain(model)[0].causes[0].findings["late"].value == 0


def test_what_only_added_to_a_sum_was_not_preempted():
    model = story(
        speed={"value": 60, "range": [20, 40, 60], "prior": [0.1, 0.8, 0.1]},
        wet=1,
        distance={"equation": "speed + 10 * wet", "range": [20, 30, 40, 50, 60, 70]},
        e="distance > 45",
    )
    assert "added to the rest" in propter.explain(model, candidate="wet")[0].why_not


@pytest.mark.parametrize(
    ("variable", "formula", "words"),
    [
        ({"value": 0, "label": "someone checked"}, "not a", "Nobody checked, which"),
        ({"value": 1, "label": "nobody checked"}, "a", "Had somebody checked,"),
        ({"value": 0, "label": "there was a guard"}, "not a", "There was no guard, which"),
        ({"value": 9, "range": [1, 3, 5, 7, 9], "label": "the load"}, "a > 5", "been 5 or less,"),
        (
            {"value": "wet", "range": ["wet", "dry", "icy"], "label": "the road was wet"},
            "a != dry",
            "Had the road been dry,",
        ),
    ],
)
def test_denials_and_other_values_are_worded_as_people_would(variable, formula, words):
    assert words in str(propter.explain(story(a=variable, e=formula)))
