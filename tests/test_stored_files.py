"""Files in version 1 of each format, with what commit 038dd41 read in them. Never edit either."""

import json
from pathlib import Path

import pytest

import propter

FOLDER = Path(__file__).with_name("version_1")
RESULTS = json.loads((FOLDER / "results.json").read_text())
SAMPLING_ERROR = 0.04  # of the stored figures, which rest on 1,000 samples


def holding(key):
    return [name for name, result in RESULTS.items() if key in result]


@pytest.mark.parametrize("name", holding("scenes"))
def test_scenes(name):
    scenes = propter.load_scenes(FOLDER / name)
    keys = [scene.model_dump(mode="json", exclude_defaults=True) for scene in scenes]
    if name == "designed.json":  # the lab's format implies a length
        assert {each.pop("steps") for each in keys} == {501}
    assert keys == RESULTS[name]["scenes"]
    measured = propter.aspects(scenes, samples=20_000)
    for own, stored in zip(measured, RESULTS[name]["aspects"], strict=True):
        assert own.values == pytest.approx(stored, abs=SAMPLING_ERROR)


@pytest.mark.parametrize("name", holding("causes"))
def test_models(name):
    assert [list(c.variables) for c in propter.causes(FOLDER / name)] == RESULTS[name]["causes"]
    ranking = propter.rank(FOLDER / name, measure=["likelihood", "simplicity"])
    assert len(ranking) == len(RESULTS[name]["scores"])
    for each in ranking:
        assert list(each.scores.values()) == pytest.approx(RESULTS[name]["scores"][each.candidate])
    assert propter.explain(FOLDER / name)[0].causes[0].is_cause


@pytest.mark.parametrize("name", holding("words"))
def test_speakers_and_lexicons(name):
    causes = propter.explain("chain", speaker=FOLDER / name)[0].causes
    for cause, (sentence, words) in zip(causes, RESULTS[name]["words"], strict=True):
        assert cause.sentence == sentence
        assert cause.words == pytest.approx(words, abs=SAMPLING_ERROR)
    said = propter.explain("oxygen", speaker=FOLDER / name)[0].sentence
    assert said.startswith("A camper dropped a match, which ")


def test_counts():
    fitted = {each.verb: each.external for each in propter.verbs.fit(FOLDER / "counts.csv")}
    assert fitted == pytest.approx(RESULTS["counts.csv"]["external"], abs=1e-4)
