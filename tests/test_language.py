import numpy as np
import polars as pl
import pytest

import propter
from propter.language.lexicon_files import load_lexicon
from propter.language.rsa import reason

WORDS = ["caused", "enabled", "affected", "no_difference"]


def test_table_1():
    clips = {"whether": [1, 1, 0, 0], "how": [1, 0, 1, 0], "sufficient": [1, 1, 0, 0]}
    aspects = {name: np.array(row, float)[:, None] for name, row in clips.items()}
    meanings = load_lexicon("paper").meanings(aspects | {"moving": np.ones((4, 1))}, {"rho": 0.2})
    meanings = np.concatenate(meanings, axis=1)
    reasoning = reason(meanings, 1.0, depth=1)
    true = [[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0.8, 1]]
    heard = [[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.5, 0, 0.5, 0], [0, 0, 0.44, 0.56]]
    said = [[0.5, 0, 0, 0], [0.25, 1, 0, 0], [0.25, 0, 0.53, 0], [0, 0, 0.47, 1]]
    own = (meanings, reasoning.listeners[0], reasoning.speakers[0])
    assert [table.T.round(2).tolist() for table in own] == [true, heard, said]


def test_published_predictions_from_published_aspects(data):
    speaker = propter.load_speaker("paper")
    table = pl.read_csv(data / "language-2020/aspects.csv").filter(noise=0.9)
    meanings = []
    for scene in table.partition_by("trial"):
        aspects = {name: scene[name].to_numpy() for name in speaker.lexicon.aspects}
        index = scene["candidate"].to_list().index("A")
        meanings.append(
            [row[index] for row in speaker.lexicon.meanings(aspects, speaker.parameters)]
        )
    own = speaker.reason_within(np.array(meanings), speaker.optimality).speakers[-1]
    published = pl.read_csv(data / "language-2020/published_predictions.csv").filter(model="full")
    for _, trial, word, probability in published.rows():
        assert own[trial, WORDS.index(word)] == pytest.approx(probability, abs=1e-12)


def test_paper_speaker_predicts_people_from_raw_scenes(cli, data, study_scenes):
    explained = cli("explain", study_scenes, "--speaker", "paper", "--json").json
    assert len(explained) == 32
    responses = pl.read_csv(data / "language-2020/responses.csv")
    responses = responses.filter(~pl.col("participant").is_in([29, 64]))
    model, people = [], []
    for trial, scene in enumerate(explained[:30]):
        words = next(cause for cause in scene["causes"] if cause["candidate"] == "A")["words"]
        model += [words[word] for word in WORDS]
        people += [(responses.filter(trial=trial)["response"] == word).mean() for word in WORDS]
    assert np.corrcoef(model, people)[0, 1] >= 0.92


@pytest.mark.parametrize("rule", ["power", "exponential"])
def test_recursion_equals_the_definition_written_out(rule):
    rng = np.random.default_rng(0)
    meanings, prior, costs = rng.random((5, 3)), rng.random(5), rng.random(3)

    def listener(level, scene, word):
        def likelihood(seen):
            return speaker(level, seen, word) if level else meanings[seen, word]

        return prior[scene] * likelihood(scene) / sum(prior[s] * likelihood(s) for s in range(5))

    def speaker(level, scene, word):
        scale = np.log if rule == "power" else float
        weights = [np.exp(2 * (scale(listener(level - 1, scene, w)) - costs[w])) for w in range(3)]
        return weights[word] / sum(weights)

    own = reason(meanings, 2.0, depth=3, rule=rule, costs=costs, prior=prior)
    assert own.speakers[2][1, 2] == pytest.approx(speaker(3, 1, 2))
    assert own.listeners[2][4, 0] == pytest.approx(listener(2, 4, 0))
    alone = reason(
        meanings[1:2], 2.0, depth=3, rule=rule, costs=costs, prior=prior[1:2], context=own.context
    )
    assert alone.speakers[2][0] == pytest.approx(own.speakers[2][1])


@pytest.mark.parametrize(
    ("scene", "sentences"),
    [
        ("launch", ["A caused B to go through the exit."]),
        ("prevention", ["A prevented B from going through the exit."]),
        ("near-miss", ["A struck B, but that did not decide whether B went through the exit."]),
        (
            "clearing",
            [
                "A enabled B to go through the exit.",
                "The box made no difference to B's going through the exit.",
            ],
        ),
    ],
)
def test_sentences(scene, sentences):
    assert [cause.sentence for cause in propter.explain(scene)[0].causes] == sentences


def test_labels_and_outcome_wording_stay_text():
    balls = {
        "cue": {"position": (860, 300), "velocity": (-240, 0), "label": "the {do} ball"},
        "black": {"position": (440, 300)},
    }
    scene = {"target": "black", "outcome": "sink into the pocket", "balls": balls}
    cause = propter.explain(scene)[0].causes[0]
    assert cause.sentence == "The {do} ball caused the black to sink into the pocket."


def test_a_lone_target_is_still_explained():
    scene = {"target": "B", "balls": {"B": {"position": (400, 300), "velocity": (-200, 0)}}}
    assert propter.explain(scene)[0].sentence.startswith("B went through the exit")
