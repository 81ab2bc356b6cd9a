import csv
import io
import json
import random

import polars as pl
import pytest

import propter
from propter.studies.responses.context import Reading
from propter.studies.responses.reading import read_responses

WORDS = ["caused", "enabled", "affected", "no_difference"]
SENTENCES = [
    "Ball A <b>caused</b> ball B to go through the red exit.",
    "Ball A enabled ball B to go through the red exit.",
    "Ball A affected ball B's going through the red exit.",
    "Ball A made no difference to ball B's going through the red exit.",
]
SCENES = {str(number): ("D", "A") for number in range(6)}
_rng = random.Random(0)
ANSWERS = [[_rng.randrange(4) for _ in SCENES] for _ in range(7)]
LONG = [(f"p{p}", s, WORDS[w]) for p, own in enumerate(ANSWERS) for s, w in enumerate(own)]
COUNTS = [[sum(own[s] == w for own in ANSWERS) for w in range(4)] for s in range(6)]
HEADER = ("participant", "scene", "response")


def read(source, **options):
    return read_responses(source, SCENES, propter.load_speaker().lexicon, Reading(**options))


def counts(responses):
    means, sizes = responses.summary()
    return (means * sizes[:, None]).round().tolist()


def text(rows, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


def jspsych(own, with_choices):
    steps = [{"trial_type": "instructions", "stimulus": "<p>Watch 6 clips</p>", "response": None}]
    for scene, word in enumerate(own):
        order = random.Random(scene).sample(range(4), 4) if with_choices else list(range(4))
        steps.append(
            {"trial_type": "video-button-response", "stimulus": [f"video/trial_{scene:02}.mp4"]}
            | {"response": order.index(word)}
            | ({"choices": [SENTENCES[index] for index in order]} if with_choices else {})
        )
    steps.append({"trial_type": "survey-text", "response": {"Q0": "I think it caused it"}})
    return [step | {"trial_index": index, "rt": 812.5} for index, step in enumerate(steps)]


def jspsych_csv(steps):
    keys = sorted({key for step in steps for key in step})
    cells = [[step.get(key, "") for key in keys] for step in steps]
    return text([keys, *([c if isinstance(c, str) else json.dumps(c) for c in r] for r in cells)])


def qualtrics(headers=3, answer=SENTENCES.__getitem__):
    names = ["StartDate", "Status", "IPAddress", "Finished", "ResponseId", "RecipientLastName"]
    labels = ["Start Date", "Response Type", "IP Address", "Finished", "Response ID", "Last Name"]
    top = [
        [*names, *(f"Q{s + 11}" for s in range(6)), "age"],
        [*labels, *(f"Clip {s}: which sentence fits best?" for s in range(6)), "Your age?"],
        [f'{{"ImportId":"QID{n}"}}' for n in range(13)],
    ]

    def person(own, status="IP Address", finished="True"):
        return ["2024-01-01", status, "192.0.2.7", finished, "R_x", "Secret", *map(answer, own), 31]

    unwanted = [person([0] * 6, status="Survey Preview"), person([1] * 6, finished="False")]
    return [*top[:headers], *unwanted, *map(person, ANSWERS)]


TEXT_FORMS = {
    "long.csv": text([HEADER, *LONG]),
    "semicolons.csv": "sep=;\n" + text([HEADER, *LONG], ";"),
    "title.csv": "Study 1, final\n\n"
    + text([("Subject ID", " Trial", "ANSWER"), (), *LONG, ("",) * 3]),
    "r.csv": text([("", *HEADER), *((n, *row) for n, row in enumerate(LONG, 1))]),
    "r.tsv": text([HEADER, *((n, *row) for n, row in enumerate(LONG, 1))], "\t"),
    "windows.csv": text([HEADER, *((f"Zo\xeb {p}", s, w) for p, s, w in LONG)]).encode("cp1252"),
    "spelt.csv": text(
        [
            HEADER,
            *(
                (p, f"{s}.0", w.replace("no_", "Made no ").replace("caused", "Cause"))
                for p, s, w in LONG
            ),
        ]
    ),
    "sentences.csv": text([HEADER, *((p, s, SENTENCES[WORDS.index(w)]) for p, s, w in LONG)]),
    "counts.csv": text([("scene", *WORDS), *((s, *row) for s, row in enumerate(COUNTS))]),
    "tallies.csv": text(
        [("clip", "word", "n"), *((s, WORDS[w], COUNTS[s][w]) for s in range(6) for w in range(4))]
    ),
    "wide.csv": text(
        [("id", *(f"trial_{s}" for s in range(6))), *((1, *(WORDS[w] for w in a)) for a in ANSWERS)]
    ),
    "qualtrics.csv": text(qualtrics()).encode("utf-8-sig"),
    "qualtrics-old.csv": text(qualtrics(headers=2)),
    "qualtrics.tsv": text(qualtrics(), "\t").encode("utf-16"),
    "jspsych.csv": jspsych_csv([step for own in ANSWERS for step in jspsych(own, True)]),
    "jspsych.json": json.dumps([step for own in ANSWERS for step in jspsych(own, True)]),
}


@pytest.mark.parametrize("name", TEXT_FORMS)
def test_every_form_gives_the_same_counts(write, name):
    responses = read(write(name, TEXT_FORMS[name]))
    assert counts(responses) == COUNTS
    assert responses.people == (None if name in ("counts.csv", "tallies.csv") else 7)


def test_workbooks_parquet_and_frames(tmp_path):
    frame = pl.DataFrame(LONG, schema=list(HEADER), orient="row")
    frame.write_excel(tmp_path / "r.xlsx", position="B3")
    frame.write_parquet(tmp_path / "r.parquet")
    for source in (tmp_path / "r.xlsx", tmp_path / "r.parquet", frame):
        assert counts(read(source)) == COUNTS


def test_a_folder_of_one_file_a_person(write, tmp_path):
    for person, own in enumerate(ANSWERS):
        write(f"data/{person}.csv", jspsych_csv(jspsych(own, with_choices=False)))
    write("data/.DS_Store", b"\x00\x01")
    with pytest.raises(propter.InputError, match=r"file 1 by name, row 3: .* `choices=caused,"):
        read(tmp_path / "data")
    responses = read(tmp_path / "data", choices=",".join(WORDS))
    assert (counts(responses), responses.people) == (COUNTS, 7)
    assert responses.account.rows == {"not a trial": 14}


def test_qualtrics_codes_and_question_map(write):
    rows = qualtrics(answer=lambda word: word + 1)
    rows[1] = [label.partition(": ")[2] or label for label in rows[1]]
    items = [{"question": f"Q{scene + 11}", "scene": scene} for scene in range(6)]
    responses = read(write("q.csv", text(rows)), items=items, choices=WORDS)
    assert counts(responses) == COUNTS
    assert responses.account.people == {"preview, test or spam": 1, "unfinished": 1}


def test_attention_checks_drop_people_and_the_scene(write):
    right = ANSWERS[1][0]
    responses = read(write("r.csv", text([HEADER, *LONG[1:]])), attention_check=f"0={WORDS[right]}")
    passed = sum(own[0] == right for own in ANSWERS[1:])
    assert responses.people == passed > 0
    assert [unit.scene for unit in responses.units] == list("12345")
    assert responses.account.people == {
        "failed an attention check": 6 - passed,
        "missed an attention check": 1,
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, ("p", 1, "caused"), ("p", 2, "casued")], "row 3: there is no word 'casued'"),
        ([HEADER, ("p", 9, "caused")], "row 2: there is no scene '9'"),
        ([HEADER, ("p", 1, "A had not caused it")], "row 2: there is no word"),
        ([HEADER, ("p", 1, "caused", "oops"), ("p", 1, "caused")], "row 2: has more cells"),
        ([("scene", *WORDS), (1, 2, -1, 0, 0)], "row 2: '-1' is not a count"),
        ([("trial", "clip", "response"), (1, 2, "caused")], "name different scenes"),
        ([("who", "what"), ("p", "caused")], "no column names a scene"),
        ([HEADER], "no response is left"),
    ],
)
def test_bad_rows_are_named(write, rows, message):
    with pytest.raises(propter.InputError, match=message):
        read(write("r.csv", text(rows)))


def test_forms_fit_alike_and_leak_no_identity(cli, write):
    from random_trials import mixed_trials

    scenes = write("scenes.json", json.dumps(mixed_trials(6, seed=9)))
    fits = [
        cli("fit", scenes, write(name, TEXT_FORMS[name]), "--json")
        for name in ("qualtrics.csv", "jspsych.json", "counts.csv")
    ]
    for key in ("parameters", "r", "rmse", "held_out"):
        assert fits[0].json[key] == fits[1].json[key] == fits[2].json[key]
    assert fits[0].json["intervals"] == fits[1].json["intervals"]
    assert not any(secret in fits[0].out + fits[0].err for secret in ("Secret", "192.0.2", "R_x"))


def test_a_row_of_totals_is_left_out_and_said_to_be(write):
    responses = read(write("r.csv", text([HEADER, *LONG, ("Total", "", "")])))
    assert counts(responses) == COUNTS
    assert responses.account.dropped() == "Dropped 1 row (a total)."


TALLY = [(s, WORDS[w], n) for s, own in enumerate(COUNTS) for w, n in enumerate(own) if n]
RATED = [(f"p{p}", s, 10 * w + p) for p, own in enumerate(ANSWERS) for s, w in enumerate(own)]


@pytest.mark.parametrize(
    ("rows", "remedy"),
    [
        ([("scene", "word", "n_responses"), *TALLY], "count=n_responses"),
        ([(*HEADER, "keep"), *((*own, own[0] != "p0") for own in LONG)], "where=keep"),
        ([(*HEADER, "passed_attention"), *((*own, own[0] != "p0") for own in LONG)], "where="),
        ([("word", "trial_0", "trial_1"), *((word, 3, 4) for word in WORDS)], "Transpose"),
        ([("id", "trial_0___1", "trial_0___2"), (1, 0, 1), (2, 1, 0)], "each option"),
        ([("", "trial_0", "trial_1"), ("mean", 3.5, 4.5), ("std", 1.2, 1.1)], "means or sums"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(write, rows, remedy):
    with pytest.raises(propter.InputError, match=remedy):
        read(write("r.csv", text(rows)))


def test_means_among_the_rows_are_not_people(write):
    header = ("participant", "scene", "rating")
    summaries = [(label, scene, 50) for scene in SCENES for label in ("Mean", "SD")]
    plain, summarised = (
        read(write("r.csv", text([header, *rows]))).summary()[0].tolist()
        for rows in (RATED, summaries + RATED)
    )
    assert summarised == plain
