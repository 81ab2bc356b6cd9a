import csv
import subprocess
import sys

import pytest
from random_models import RandomModel
from random_trials import mixed_trials
from vignettes import vignette_models

import propter
from propter.studies.replications.jam_story import QUESTIONS

TWINS = ["launch", "chain", "preemption", "overdetermination", "double-prevention", "bystander"]


@pytest.mark.parametrize("name", TWINS)
def test_a_scene_and_its_twin_agree(name):
    scene, twin = (propter.explain(each)[0].causes for each in (name, f"{name}-twin"))
    assert scene[0].candidate == twin[0].candidate
    # People are split over that clip, while in a story each sufficient cause "caused".
    assert twin[0].word == ("caused" if name == "overdetermination" else scene[0].word)


def double_prevention(preventer=0.5):
    roots = {"PC": 0.5, "PP": preventer, "DP": 0.5}
    variables = {name: {"value": 1, "prior": prior} for name, prior in roots.items()}
    variables |= {"stopped": "PP and not DP", "E": "PC and not stopped"}
    return {"effect": "E", "variables": variables}


def test_the_productive_cause_outranks_the_double_preventer_as_for_people(data):
    with (data / "oneill-double-prevention" / "means.csv").open() as file:
        base = {
            r["factor"]: float(r["mean"]) for r in csv.DictReader(file) if r["condition"] == "base"
        }
    people = ["PC", "DP"] if base["productive_factor"] > base["double_preventer"] else ["DP", "PC"]
    causes = propter.explain(double_prevention())[0].causes
    assert [each.candidate for each in causes[:2]] == people
    assert [each.word for each in causes] == ["caused", "enabled", "no_difference"]


def test_only_parts_of_actual_causes_are_said_to_cause(data):
    models = [*vignette_models(data).values(), *(RandomModel(seed).source for seed in range(150))]
    said = 0
    for model in models:
        named = {c.candidate for c in propter.explain(model)[0].causes if c.word == "caused"}
        assert named <= propter.causes(model).responsibility.keys()
        said += len(named)
    assert said > 40


@pytest.mark.parametrize(
    ("vignette", "sentence"),
    [
        ("rock_bottle", "Suzy throws, which caused Bottle to shatter."),
        ("loader", "C loads and shoots, which caused D to die."),
        ("monday_treatment", 'Treatment on Monday prevented the outcome "Billy sick".'),
    ],
)
def test_vignettes_read_naturally(data, vignette, sentence):
    assert propter.explain(vignette_models(data)[vignette])[0].sentence == sentence


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=list(QUESTIONS))
def test_the_jam_storys_answer_is_an_actual_cause(question):
    model = f"jam-{question.passage}"
    top = propter.explain(model, effect=question.effect)[0].causes[0]
    assert propter.check(model, top.candidate, effect=question.effect).is_cause


def with_outcome(verb, patient, equation="suzy", **more):
    variables = {
        "suzy": {"value": 1, "label": "Suzy threw a rock", "agent": "Suzy"},
        **more,
        "done": equation,
    }
    return {"effect": "done", "outcome": {"verb": verb, "patient": patient}, "variables": variables}


FALLS = {"ladder": {"equation": "suzy", "label": "the ladder fell"}}


@pytest.mark.parametrize(
    ("model", "sentence"),
    [
        (with_outcome("break", "the window"), "Suzy broke the window."),
        (with_outcome("wake up", "the baby"), "Suzy woke the baby up."),
        (with_outcome("destroy", "the vase"), "Suzy destroyed the vase."),
        (with_outcome("bloom", "the roses"), "Suzy threw a rock, which caused the roses to bloom."),
        (
            with_outcome("break", "the window", "ladder", **FALLS),
            "Suzy threw a rock, which caused the window to break.",
        ),
        (with_outcome("melt", "the ice", "suzy or not suzy"), "The ice melted."),
        (with_outcome("close", "the door", "suzy or not suzy"), "The door was closed."),
    ],
)
def test_the_verb_shapes_the_sentence(model, sentence):
    assert propter.explain(model)[0].sentence == sentence


def test_with_no_agent_the_label_does_the_deed():
    model = with_outcome("break", "the window")
    del model["variables"]["suzy"]["agent"]
    assert propter.explain(model)[0].sentence == "Suzy threw a rock, which broke the window."


def test_a_scenes_preempted_backup_is_no_cause_to_any_command():
    assert [each.variables for each in propter.causes("preemption")] == [("A",)]
    assert propter.check("preemption", "D").is_part is False
    assert [each.candidate for each in propter.rank("preemption")] == ["A"]
    assert [each.is_cause for each in propter.explain("preemption")[0].causes] == [True, False]


def test_explain_and_check_agree_on_scenes():
    roles = []
    for scene in propter.load_scenes(mixed_trials(400, seed=3)):
        (answer,) = propter.explain(scene, workers=1)
        for cause in answer.causes:
            is_needed = propter.check(scene, cause.candidate, method="but-for").is_cause
            assert cause.findings["but_for"].verdict == is_needed
            assert cause.is_cause == propter.check(scene, cause.candidate).is_part
            if cause.is_cause:
                assert cause.word != "no_difference"
            elif cause.word in ("caused", "enabled"):
                assert " may have " in cause.sentence
                assert f"{cause.candidate} was not needed" in " ".join(answer.notes)
            roles.append(cause.role)
        assert answer.causes[0].is_cause or not any(each.is_cause for each in answer.causes)
    assert roles.count("close") > 2


def test_a_ball_that_would_have_pressed_the_button_later_is_no_cause(study_scenes):
    assert [each.variables for each in propter.causes(study_scenes, scene="23")] == [("D",)]


def test_a_double_preventer_within_one_equation_only_allowed():
    model = double_prevention()
    del model["variables"]["stopped"]
    model["variables"]["E"] = "PC and not (PP and not DP)"
    words = {each.candidate: each.word for each in propter.explain(model)[0].causes}
    assert words == {"PC": "caused", "DP": "enabled", "PP": "no_difference"}


def test_a_needed_response_outranks_a_standing_condition():
    variables = {
        "boulder": {"value": 1, "prior": 0.05},
        "air": {"value": 1, "prior": 0.99},
        "ducks": {"equation": "boulder", "label": "the hiker ducked"},
        "survives": "air and (ducks or not boulder)",
    }
    ranked = propter.rank({"effect": "survives", "variables": variables})
    assert [each.candidate for each in ranked] == ["ducks", "air"]


def test_an_actions_own_steps_do_not_lead_its_explanation():
    assert propter.explain("jam-5")[0].causes[0].candidate in ("wants_jam", "greedy")


@pytest.mark.parametrize("equation", ["b or a == 2", "b and a != 2", "a + b == 3 or b"])
def test_a_comparison_with_an_impossible_value_is_refused(equation):
    with pytest.raises(propter.InputError, match="is compared with what is never that"):
        propter.explain({"effect": "e", "variables": {"a": 1, "b": 1, "e": equation}})


def test_scenes_have_joint_causes():
    assert [each.variables for each in propter.causes("overdetermination")] == [("A", "D")]
    assert propter.explain("overdetermination")[0].notes == (
        "A and D each would have been enough.",
    )


@pytest.mark.parametrize("unusual", ["A", "D"])
def test_the_unusual_object_is_mentioned_first(unusual):
    (scene,) = propter.design("whether>0.9, D.whether>0.9", count=1, budget=300, workers=1)
    keys = scene.model_dump(exclude_defaults=True)
    keys["balls"][unusual]["prior"] = 0.05
    assert propter.explain(keys)[0].causes[0].candidate == unusual


@pytest.mark.parametrize(
    ("world", "candidate", "reason"),
    [
        ("preemption", "D", "preempted by A"),
        ("preemption-twin", "D", "preempted by the fact that A rolled in"),
        ("oxygen", "oxygen", "outranked by the fact that a camper dropped a match"),
        ("bystander", "D", "played no part"),
    ],
)
def test_why_not(world, candidate, reason):
    assert reason in propter.explain(world, candidate=candidate)[0].why_not


def test_a_model_is_explained_without_numba():
    code = "import propter, sys; propter.explain('jam-2'); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
