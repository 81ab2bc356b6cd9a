import numpy as np
import polars as pl
import pytest
from random_trials import mixed_trials
from scipy.optimize import minimize

import propter
from propter.causation.sources import load_worlds
from propter.core.aspects import CORE
from propter.studies.fitting.ordinal import OrdinalModel
from propter.studies.fitting.scores import evaluate, hiding
from propter.studies.fitting.speakers import SpeakerModel
from propter.studies.fitting.stimuli import Stimuli
from propter.studies.responses.context import Reading
from propter.studies.study import Contender, Study


@pytest.fixture(scope="module")
def study(data, study_scenes):
    folder = data / "language-2020"
    options = {"splits": folder / "cv_splits.csv", "attention_check": "30=no_difference"}
    return (study_scenes, folder / "responses.csv"), options


def test_published_models_from_raw_scenes(study):
    comparison = propter.compare(*study[0], **study[1])
    rows = {row["model"]: row for row in comparison.rows()}
    published = {
        "paper": 0.930,
        "no-pragmatics": 0.825,
        "ordinal": 0.692,
        "enabled-excludes-how": 0.867,
        "journal": 0.904,
    }
    assert {name: rows[name]["r"] for name in published} == pytest.approx(published, abs=0.01)
    assert rows["paper"]["held_out_r"] == pytest.approx(0.905, abs=0.01)
    assert rows["journal"]["held_out_r"] == pytest.approx(0.875, abs=0.01)
    assert comparison.ceiling == pytest.approx((0.987, 0.044), abs=0.002)
    assert comparison.responses.account.people == {"failed an attention check": 2}


def test_default_speaker_beats_them(study):
    fit = propter.fit(*study[0], **study[1])
    assert fit.held_out.r >= 0.93
    assert fit.held_out.rmse <= 0.10
    assert fit.predictions.min() > 0
    shipped = propter.load_speaker()
    assert fit.speaker.parameters == pytest.approx(shipped.parameters, abs=0.02)
    assert fit.speaker.context[0] == pytest.approx(shipped.context[0], rel=0.02)


def test_ordinal_regression_gives_the_published_cells_from_published_aspects(data, study):
    lexicon = propter.load_speaker().lexicon
    reading = Reading(attention_check="30=no_difference")
    responses = Study.load(*study[0], lexicon, reading).responses
    table = pl.read_csv(data / "language-2020/aspects.csv").filter(noise=0.9, candidate="A")
    aspects = {name: table[name].to_numpy()[None, :, None] for name in CORE}
    stimuli = Stimuli(responses.units, 30, np.array([0.9]), aspects, np.ones((32, 1)))
    own = evaluate(OrdinalModel(stimuli, responses), responses, None).predictions
    published = pl.read_csv(data / "language-2020/published_predictions.csv")
    for _, trial, word, share in published.filter(model="ordinal_regression").rows():
        assert own[trial, responses.cells.index(word)] == pytest.approx(share, abs=0.003)


@pytest.mark.parametrize(("speaker", "r"), [("default", 0.934), ("journal", 0.893)])
def test_listeners(data, study_scenes, speaker, r):
    folder = data / "language-journal"
    means = propter.fit(study_scenes, folder / "listener_pairs.csv", speaker=speaker)
    people = propter.fit(
        study_scenes,
        folder / "listener_responses.csv",
        speaker=speaker,
        items=folder / "listener_pairs.csv",
        splits=folder / "listener_cv_splits.csv",
    )
    assert means.r == pytest.approx(r, abs=0.006)
    assert people.r == pytest.approx(means.r)
    assert people.responses.people == 50


@pytest.mark.parametrize(
    ("experiment", "question", "predictor", "least"),
    [
        ("2ball", "counterfactual", "whether xor happened", 0.96),
        ("teleport", "counterfactual", "whether xor happened", 0.95),
        ("3ball", "counterfactual", "whether xor happened", 0.85),
        ("3ball", "causal", (), 0.86),
    ],
)
def test_2021_ratings(data, experiment, question, predictor, least):
    where = {"experiment": experiment, "question": question, "condition": "all"}
    scenes = data / f"csm-2021/{experiment}_trials.json"
    ratings = data / "csm-2021/human_means.csv"
    assert propter.fit(scenes, ratings, where=where, predictor=predictor).r >= least


@pytest.fixture(scope="module")
def worlds():
    found = load_worlds(mixed_trials(300, seed=8))
    touching = [world for world in found if world.feature("direct", "A")]
    return touching[:40] + [world for world in found if world not in touching][:10]


def simulated(worlds, speaker, truth, people):
    """Counts drawn from a speaker whose context is these scenes."""
    stub = [{"scene": world.name, "response": "caused"} for world in worlds]
    study = Study.load(worlds, stub, speaker.lexicon, Reading())
    stimuli = study.stimuli(speaker.lexicon.aspects, [truth["noise"]], 1000, 0, None)
    source = SpeakerModel(speaker, stimuli).fitted(truth)
    rng = np.random.default_rng(0)
    rows = []
    for each in propter.explain(worlds, speaker=source):
        words = next(cause.words for cause in each.causes if cause.candidate == "A")
        counts = rng.multinomial(people, list(words.values())).tolist()
        rows.append({"scene": each.scene} | dict(zip(words, counts, strict=True)))
    return rows


@pytest.mark.parametrize(
    ("name", "method", "truth"),
    [
        ("paper", "grid", {"noise": 1.2, "rho": 0.3, "sigma": 0.7, "lambda": 2.0}),
        (
            "paper",
            "likelihood",
            {"noise": 0.7, "rho": 0.6, "sigma": 0.3, "lambda": 1.2, "lapse": 0.1},
        ),
        ("default", "likelihood", {"noise": 1.0, "rho": 0.5, "sigma": 0.6, "lambda": 30.0}),
        ("journal", "likelihood", {"noise": 1.8, "sigma": 0.4, "nu": 0.3, "lambda": 55.0}),
    ],
)
def test_parameters_are_recovered(worlds, name, method, truth):
    speaker = Contender.of(name, method).speaker
    fit = propter.fit(worlds, simulated(worlds, speaker, truth, 20_000), speaker=speaker)
    assert fit.parameters == pytest.approx(truth, rel=0.05)
    assert all(low <= fit.parameters[key] <= high for key, (low, high) in fit.intervals.items())


def test_a_parameter_that_the_data_cannot_tell_does_not_stall_the_others(worlds):
    truth = {"noise": 1.0, "rho": 0.5, "sigma": 0.6, "lambda": 30.0}
    all_how = worlds[:40]
    rows = simulated(all_how, propter.load_speaker(), truth, 20_000)
    assert propter.fit(all_how, rows).parameters["lambda"] == pytest.approx(30, rel=0.02)


def test_optimiser_finds_what_scipy_finds_and_sees_no_hidden_scene(study):
    (scenes, responses), options = study
    journal = Contender.of("journal", noises=[1.0])
    loaded = Study.load(scenes, responses, journal.lexicon, Reading(), options["splits"])
    model = journal.model(loaded.stimuli(journal.aspects, [1.0], 500, 0, None), loaded.responses)
    summary = loaded.responses.summary()
    train = loaded.splits.train[:3]
    own = model.train(hiding(summary, train)).parameters
    for split, seen in enumerate(train):
        counts = (summary.means * summary.sizes[:, None])[seen]

        def loss(point, seen=seen, counts=counts):
            return -(counts * np.log(model._predict(point[None], np.array([0]))[0, seen])).sum()

        best = minimize(loss, [0.5, 0.5, 3], bounds=[(0, 1), (0, 1), (0, 8)]).x
        found = [own["sigma"][split], own["nu"][split], np.log(own["lambda"][split])]
        assert found == pytest.approx(best, abs=0.005)


def test_folds_hold_each_scene_out_once_a_round(study):
    loaded = Study.load(*study[0], propter.load_speaker().lexicon, Reading(), folds=5)
    splits = loaded.splits
    assert (splits.test[splits.round == 3].sum(axis=0) == 1).all()
    assert not (splits.train & splits.test).any()


def test_nested_choice_prefers_the_better_model(study):
    speakers = ["force-dynamics", "default"]
    comparison = propter.compare(*study[0], **study[1], speaker=speakers, nested=True)
    assert comparison.chosen == {"default": 100}


def test_a_saved_speaker_predicts_what_the_fit_did(cli, study, tmp_path):
    path = tmp_path / "mine.yaml"
    fit = cli("fit", *study[0], "--speaker", "journal", "-o", path, "--json").json
    (scene,) = cli("explain", study[0][0], "--speaker", path, "--scene", 8, "--json").json
    words = next(cause["words"] for cause in scene["causes"] if cause["candidate"] == "A")
    fitted = {row["word"]: row["model"] for row in fit["residuals"] if row["scene"] == "8"}
    assert words == pytest.approx(fitted)
    assert "version: 1" in path.read_text()
    assert cli("infer", "enabled", study[0][0], "--speaker", path).status == 0
