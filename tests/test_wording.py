"""The word follows pertinence, misses are worded as misses, and ties are steady."""

import csv
from pathlib import Path

import numpy as np
import pytest

import propter

CASES = Path(__file__).parent / "cases"
EVERYDAY = {scene.name[:2]: scene for scene in propter.load_scenes(CASES / "scenes/everyday.yaml")}


def sentences(world, **options):
    return {each.candidate: each.sentence for each in propter.explain(world, **options)[0].causes}


@pytest.mark.parametrize(
    ("model", "candidate", "wording"),
    [
        ("oxygen", "match", "which caused"),
        ("oxygen", "oxygen", "which made it possible"),
        ("gardener", "gardener", "which caused"),
        ("gardener", "queen", "which allowed"),
        ("double-prevention-twin", "A", "which allowed"),
        ("jam-1", "greedy", "which caused"),
        ("jam-1", "in_reach", "which made it possible"),
        ("vote", "ann", "which contributed"),
        (CASES / "models/wipe.yaml", "wipe", "which caused"),
        (CASES / "models/wipe.yaml", "access", "which made it possible"),
    ],
)
def test_the_word_fits_the_kind_of_cause(model, candidate, wording):
    assert wording in sentences(model)[candidate]


@pytest.mark.parametrize("wanted", [None, False, True])
def test_only_a_wanted_outcome_is_enabled(wanted):
    roots = {"shot": {"value": 1, "prior": 0.1}, "pass": {"value": 1, "prior": 0.9}}
    model = {"effect": "e", "wanted": wanted, "variables": roots | {"e": "shot and `pass`"}}
    assert ("enabled" in sentences(model)["pass"]) == bool(wanted)


def test_what_came_too_late_did_not_cause_it():
    roots = {name: {"value": 1, "prior": 0.05, "time": time} for time, name in enumerate("ab")}
    model = {"effect": "e", "variables": roots | {"e": "a or b"}}
    assert sentences(model)["b"] == "b = 1 came too late to make a difference to e = 1."
    assert "which came in time" in propter.explain(model, candidate="b")[0].why_not


def test_a_precaution_that_was_not_needed_was_only_enough():
    variables = {
        "exposed": {"value": 0, "prior": 0.1, "label": "Tom was exposed"},
        "jab": {"value": 1, "label": "Tom got vaccinated"},
        "sick": {"equation": "exposed and not jab", "label": "Tom caught measles"},
    }
    said = sentences({"effect": "not sick", "variables": variables})["jab"]
    assert said == "Tom got vaccinated, which was enough to prevent Tom from catching measles."


@pytest.mark.parametrize(
    ("label", "supposed"),
    [
        ("Sue called the police", "Had Sue not called the police,"),
        ("Bob voted yes", "Had Bob not voted yes,"),
        ("the rocket launched", "Had the rocket not launched,"),
        ("the nightly backup ran", "Had the nightly backup not run,"),
        ("the noise woke me", "Had the noise not woken me,"),
    ],
)
def test_everyday_clauses_are_inflected(label, supposed):
    model = {"effect": "e", "variables": {"a": {"value": 1, "label": label}, "e": "a"}}
    assert supposed in str(propter.explain(model))


def test_a_miss_that_had_a_backup_names_it():
    assert "since the barrel could have prevented it too" in str(propter.explain(EVERYDAY["04"]))


def test_a_goal_does_not_make_a_background_condition_as_good_an_answer():
    roots = {"match": {"value": 1, "prior": 0.05}, "air": {"value": 1, "prior": 1}}
    model = {"effect": "e", "goal": "prevent", "variables": roots | {"e": "match and air"}}
    assert [each.word for each in propter.explain(model)[0].causes] == ["caused", "enabled"]


def test_equals_get_the_same_word():
    (answer,) = propter.explain(CASES / "models/failed-vote.yaml")
    assert {each.word for each in answer.causes if each.is_cause} == {"affected"}
    assert answer.document()["tied"] == ("cy", "di", "ed")


def test_the_near_agent_broke_it_and_the_far_one_caused_it_to_break():
    variables = {
        "andy": {"value": 1, "label": "Andy hit Suzy", "agent": "Andy"},
        "suzy": {"equation": "andy", "label": "Suzy fell into the fence", "agent": "Suzy"},
        "broken": "suzy",
    }
    outcome = {"verb": "break", "patient": "the fence"}
    model = {"effect": "broken", "outcome": outcome, "variables": variables}
    (answer,) = propter.explain(model)
    assert (answer.lexical, answer.periphrastic) == ("suzy", "andy")
    assert sentences(model) == {
        "andy": "Andy hit Suzy, which caused the fence to break.",
        "suzy": "Suzy broke the fence.",
    }


def test_a_users_variant_is_used_where_it_holds(write):
    variant = "{when: not direct, says: '{cause} set {target} off'}"
    lexicon = write("own.yaml", f"extends: default\nwords:\n  caused:\n    variants: [{variant}]\n")
    assert sentences("chain", speaker=lexicon)["A"] == "A set B off."
    assert sentences("launch", speaker=lexicon)["A"].startswith("A caused")


@pytest.mark.parametrize("scene", ["02", "04", "05", "11"])
def test_a_block_prevented_it_in_the_sentence_and_the_table(scene):
    result = propter.explain(EVERYDAY[scene])
    assert " prevented " in result[0].sentence
    assert result.rows()[0]["verb"] == "prevented"


def test_no_answer_turns_on_the_seed():
    def said(seed):
        answers = propter.explain(list(EVERYDAY.values()), seed=seed, samples=100)
        return [[cause.sentence for cause in answer.causes] for answer in answers]

    assert said(0) == said(1) == said(2)


def test_a_near_tie_is_said():
    (answer,) = propter.explain("overdetermination")
    assert "People would be split between 'enabled' and 'affected'." in str(answer)


def causal_ratings(data, experiment):
    with (data / "csm-2021/human_means.csv").open() as file:
        return {
            (int(row["trial"]) - 1, row["ball"]): float(row["mean"])
            for row in csv.DictReader(file)
            if (row["experiment"], row["question"], row["condition"])
            == (experiment, "causal", "all")
        }


@pytest.mark.parametrize("experiment", ["2ball", "teleport"])
def test_words_follow_ratings_from_prevented_to_caused(data, experiment):
    people = causal_ratings(data, experiment)
    answers = propter.explain(data / f"csm-2021/{experiment}_trials.json")
    signed = []
    for trial, ball in people:
        (cause,) = (each for each in answers[trial].causes if each.candidate == ball)
        sign = 1 if answers[trial].answer.outcome.happened else -1
        signed.append(sign * (cause.words["caused"] + cause.words["enabled"]))
        assert cause.verb == "prevented" or people[trial, ball] > -40
    assert np.corrcoef(signed, list(people.values()))[0, 1] > 0.965


def test_the_ball_that_people_hold_responsible_comes_first(data):
    people = causal_ratings(data, "3ball")
    leads = []
    for trial, answer in enumerate(propter.explain(data / "csm-2021/3ball_trials.json")):
        first, second = (c.candidate for c in answer.causes if (trial, c.candidate) in people)
        leads.append(people[trial, first] - people[trial, second])
    assert (sum(lead >= 10 for lead in leads), sum(lead <= -10 for lead in leads)) == (23, 0)


@pytest.mark.parametrize(
    ("verb", "patient", "ending"),
    [
        ("eat", "the cake", "the cake to be eaten"),
        ("cure", "the patient", "the patient to be cured"),
        ("hurt", "Ann", "Ann to be hurt"),
        ("overwrite", "the file", "the file to be overwritten"),
        ("win", "Ann", "Ann to win"),
        ("lose", "the home team", "the home team to lose"),
        ("lose", "the data", "the data to be lost"),
        ("pass", "the motion", "the motion to pass"),
        ("misfire", "the gun", "the gun to misfire"),
    ],
)
def test_a_patient_is_not_made_the_doer(verb, patient, ending):
    variables = {"far": {"value": 1, "label": "it rained"}, "done": "near"}
    variables["near"] = {"equation": "far", "label": "Bob stayed in", "agent": "Bob"}
    model = {"effect": "done", "outcome": {"verb": verb, "patient": patient}}
    assert sentences(model | {"variables": variables})["far"].endswith(f"caused {ending}.")


def test_a_plural_quantity_takes_plural_words():
    logs = {"value": 95, "prior": "normal(40, 10)", "label": "the logs"}
    text = str(propter.explain({"effect": "logs > 80", "variables": {"logs": logs}}))
    assert "The logs were 95" in text
    assert "They are usually about 40" in text


def test_dates_are_given_as_a_range():
    import pandas as pd

    past = pd.DataFrame({"signup": pd.date_range("2020-01-01", periods=40)})
    answer = propter.explain_function(lambda rows: rows.signup > "2020-01-20", past[35:36], past)
    assert "2020-01-20 or earlier" in str(answer)
    assert "2020-01-21 or later" in str(answer)


def test_only_another_agent_does_it_to_the_patient():
    variables = {
        "late": {"value": 1, "prior": 0.1, "label": "Tom overslept", "agent": "Tom"},
        "mood": {"value": 1, "prior": 0.1, "label": "the boss was in a bad mood"},
        "fired": "late and mood",
    }
    model = {"effect": "fired", "outcome": {"verb": "fire", "patient": "Tom"}}
    for sentence in sentences(model | {"variables": variables}).values():
        assert sentence.endswith("Tom to be fired.")


def test_a_barrier_that_held_did_not_make_no_difference():
    variables = {
        "closed": {"value": 1, "prior": 0.3},
        "pumps": {"value": 1, "prior": 0.8},
        "held": {"equation": "closed", "label": "the barrier held"},
        "surge": {"equation": "not held", "label": "the surge reached the town"},
        "flood": "surge and not pumps",
    }
    said = sentences({"effect": "not flood", "variables": variables})
    assert "no difference" not in said["held"] + said["closed"]
    assert next(iter(said)) in ("held", "closed")  # and not the pumps, which no water reached
