import json

import jsonschema
import pytest
import yaml

import propter

CLEAN = """\
name: no
target: B
balls:
  A: {position: [860, 300], velocity: [-240, 0]}
  B: {position: [440, 300]}
"""


def problems(path):
    with pytest.raises(propter.InputError) as caught:
        propter.load_scenes(path)
    return caught.value.problems


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"---\n{CLEAN}---\n",
        CLEAN.replace("position", "Position").replace("balls", "BALLS") + "Arena: Plain\nboxes:\n",
        CLEAN.replace("860", "8.6e2").replace("440", "440.00"),
        "scenes:\n- " + CLEAN.replace("\n", "\n  "),
        CLEAN.replace("A: {", "A: &a {").replace("B: {", "B: {<<: *a, velocity: [0, 0], "),
    ],
)
def test_ways_of_saving_give_the_same_scene(write, content):
    scenes = propter.load_scenes(write("scene.yaml", content))
    assert scenes == propter.load_scenes(write("clean.yaml", CLEAN))
    assert scenes[0].name == "no"


def test_all_problems_come_at_once_with_their_lines(write):
    path = write(
        "bad.yaml",
        """\
target: Q
balls:
  A: {position: [400, 300], velocty: [1, 0]}
  B: {position: [nan, 300]}
  C: {position: [600, 300]}
  D: {position: [620, 300]}
  E: {position: [100, 300], velocity: [1e9, 0]}
  C: {position: [600, 300]}
  F: {position: [300, 30]}
""",
    )
    found = "\n".join(problems(path)).replace(str(path), "")
    for expected in [
        "line 1: there is no ball or box 'Q'",
        "line 3: unknown key 'velocty' in balls.A. Did you mean 'velocity'?",
        "line 4: balls.B.position[0] is 'nan'. It should be a finite number",
        "line 6: D and C overlap by 40 px",
        "line 7: balls.E.velocity[0] is '1e9'",
        "line 8: 'C' already appears on line 5",
        "line 9: F and bottom_wall overlap by 20 px",
    ]:
        assert expected in found
    assert len(found.splitlines()) == 7


def test_lab_problems_name_their_trial(write):
    def ball(name, x, velocity=(0, 0)):
        return {"name": name, "position": [x, 300], "velocity": velocity}

    trials = [
        {"trial": 4, "balls": [ball("A", 100), ball("B", 130)]},
        {"trial": 5, "balls": [ball("B", 100), ball("B", 300)], "gaet": {}},
        {"trial": 6, "balls": [ball("B", 100, [float("nan"), 0])], "gate": {"start_pos": "tpo"}},
        {"trial": 7, "balls": [ball("A", 100)]},
        {"trial": 7, "balls": [ball("B", 100)]},
    ]
    found = "\n".join(problems(write("trials.json", json.dumps(trials))))
    for expected in [
        "trial 4: B and A overlap",
        "trial 5: two balls are named 'B'",
        "trial 5: unknown key 'gaet'. Did you mean 'gate'?",
        "trial 6: the velocity of B is [nan, 0]",
        "Did you mean 'top'?",
        "trial 7: there is no ball or box 'B'",
        "two scenes are named '7'",
    ]:
        assert expected in found


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
CROWD = CLEAN + "".join(f"  b{n}: {{position: [{1000 + 70 * n}, 0]}}\n" for n in range(100))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.json", '[{"trial": 0, "balls": [', "cut off"),
        ("cut.yaml", CLEAN[:-8], "not YAML"),
        ("empty.yaml", "# nothing\n", "empty"),
        ("none.json", "[]", "no scene"),
        ("words.yaml", "hello", "plain text, not a scene"),
        ("binary.yaml", b"\x89PNG\x00\xff", "not UTF-8"),
        ("deep.yaml", "[" * 500, "nested"),
        ("deep.json", "[" * 100_000, "nesting"),
        ("bomb.yaml", BOMB, "aliases"),
        ("crowd.yaml", CROWD, "limit"),
        ("fast.yaml", CLEAN.replace("-240, 0]", "-900000, 0]"), "100000"),
        ("twin.yaml", CLEAN + "boxes: {A: {position: [200, 300]}}", "also one of the balls"),
        ("void.yaml", CLEAN + "arena: empty", "no exit"),
        ("future.yaml", CLEAN + "version: 2", "version"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_files_name_file_and_cause(write, name, content, cause):
    (problem,) = problems(write(name, content))
    assert name in problem
    assert cause in problem


def test_schema_accepts_the_gallery_and_rejects_a_misspelt_key():
    validator = jsonschema.Draft202012Validator(propter.schema("scene"))
    scenes = [yaml.safe_load(e.path.read_text()) for e in propter.examples() if e.kind == "scene"]
    assert len(scenes) >= 10
    assert validator.is_valid(scenes)
    assert not validator.is_valid(scenes[0] | {"bals": {}})


def test_an_empty_key_is_an_error_and_no_group_of_parts():
    with pytest.raises(propter.InputError):
        propter.load_scenes({"arena": "table", "target": "a", "": {"a": {"position": [520, 138]}}})
