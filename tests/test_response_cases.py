"""Files as experiment software writes them: each is read as meant, or refused with the option."""

import json
import random
from pathlib import Path

import pytest
from test_responses import (
    ANSWERS,
    COUNTS,
    LONG,
    SENTENCES,
    WORDS,
    counts,
    jspsych_csv,
    qualtrics,
    read,
    text,
)

import propter
from propter import InputError
from propter.studies.responses.context import Reading
from propter.studies.study import Study

CASES = Path(__file__).parent / "cases/responses"
BUTTONS = "caused,enabled,affected,made no difference"
SECRETS = ("5f8a1b2c", "jane", "Jane", "example.org", "192.0.2")


def read_case(name, scenes, **options):
    lexicon = propter.load_speaker().lexicon
    return Study.load(CASES / f"{scenes}.json", CASES / name, lexicon, Reading(**options)).responses


@pytest.mark.parametrize(
    ("name", "scenes", "buttons", "people", "meant"),
    [
        ("trial_order2.csv", "scenes_num", "", 4, [0, 1, 2]),
        ("js_counter.csv", "scenes_num", BUTTONS, 4, [0, 2, 1]),
        ("js_instr_img2.csv", "scenes", BUTTONS, 4, [0, 2, 1]),
        ("js_logo.csv", "scenes", BUTTONS, 4, [0, 2, 1]),
        ("js_dup.csv", "scenes", BUTTONS, 4, [0, 2, 1]),
        ("q_conf.csv", "scenes_num", BUTTONS, 4, [0, 1]),
        ("q_free.csv", "scenes_num", "", 4, [0, 1]),
        ("jspsych_order_practice.csv", "scenes_numbered", BUTTONS, 10, [0, 0, 1, 0, 2, 1]),
        ("jspsych6_button_and_slider.csv", "scenes_numbered", BUTTONS, 10, [0, 0, 1, 0, 2, 1]),
        ("jspsych_multichoice_named.csv", "scenes_numbered", "", 10, [0, 0, 1, 0, 2, 1]),
        ("jatos_results.txt", "scenes_numbered", BUTTONS, 10, [0, 0, 1, 0, 2, 1]),
        ("psychopy.csv", "scenes_numbered", BUTTONS, 10, [0, 0, 1, 0, 2, 1]),
        ("qualtrics_double.csv", "scenes_named", "", 10, [0, 0, 1, 0, 2, 1]),
        ("qualtrics_german.csv", "scenes_numbered", "", 9, [0, 0, 1, 0, 2, 1]),
        ("qualtrics_status12.csv", "scenes_numbered", "", 7, [0, 0, 1, 0, 2, 1]),
    ],
)
def test_chosen_words(name, scenes, buttons, people, meant):
    responses = read_case(name, scenes, choices=buttons)
    assert responses.people == people
    assert counts(responses) == [[people * (word == own) for word in range(4)] for own in meant]
    assert not any(secret in responses.description() for secret in SECRETS)


@pytest.mark.parametrize(
    ("name", "scenes", "means"),
    [
        ("q_twoballs.csv", "scenes_num", {"2A": 90, "2D": 10}),
        ("q_99.csv", "scenes_num", {"1A": 7, "2A": 4, "3A": 1}),
        ("jspsych_likert.csv", "scenes_numbered", {f"{n}A": n for n in range(1, 7)}),
    ],
)
def test_ratings(name, scenes, means):
    responses = read_case(name, scenes)
    units = (unit.scene + unit.candidate for unit in responses.units)
    assert dict(zip(units, responses.summary().means[:, 0], strict=True)) == means


def test_what_was_left_out_is_said():
    assert "confident" in read_case("q_conf.csv", "scenes_num", choices=BUTTONS).description()
    assert "counted once" in read_case("js_dup.csv", "scenes", choices=BUTTONS).description()
    blank = read_case("one_blank_pid.csv", "scenes")
    assert (blank.people, blank.unnamed, len(blank.unit)) == (3, 3, 12)


@pytest.mark.parametrize(
    ("name", "options", "fix"),
    [
        ("score_and_response.csv", {}, "column=response="),
        ("wide_unknown_num.csv", {}, "'chian'"),
        ("nohead.csv", {"where": "cond=1"}, "not a header"),
        ("q_free.csv", {"question": "why", "task": "choices"}, "no word"),
    ],
)
def test_refusals_name_the_fix_and_no_person(name, options, fix):
    with pytest.raises(InputError, match=fix) as refusal:
        read_case(name, "scenes_num" if name.startswith("q_") else "scenes", **options)
    assert not any(secret in str(refusal.value) for secret in SECRETS)


def test_a_file_named_after_a_person_is_not_named(write, tmp_path):
    write("data/5f8a1b2c3d4e5f6a7b8c9d00.csv", 'scene,response\n1,"caused\n2,caused\n')
    write("data/jane.csv", "scene,response\n1,caused\n")
    with pytest.raises(InputError, match="file 1 by name") as refusal:
        read(tmp_path / "data")
    assert "5f8a" not in str(refusal.value)


def gorilla(builder):
    kind = "Zone Type" if builder == 1 else "Response Type"
    rows = [["Event Index", "Participant Private ID", "Participant Status", "Trial Number", kind]]
    rows[0] += [
        "Response",
        "display",
        "Screen Name",
        "video" if builder == 1 else "Spreadsheet: video",
    ]
    events = ("content_video", "response_button_text") if builder == 1 else ("info", "response")
    for person, own in enumerate([*ANSWERS, [0] * 6]):
        start = [1, 9000 + person, "complete" if person < 7 else "rejected"]
        rows.append([*start, "BEGIN TASK", "", "", "", "", ""])
        for number, scene in enumerate(random.Random(person).sample(range(6), 6), 1):
            clip = f"clip{scene}.mp4"
            rows.append([*start, number, events[0], "VIDEO STARTED", "trial", "Screen 1", clip])
            rows.append(
                [*start, number, events[1], SENTENCES[own[scene]], "trial", "Screen 2", clip]
            )
            rows.append([*start, number, events[1], scene % 3, "trial", "Confidence", clip])
    return text([*rows, ["END OF FILE"]])


def psiturk_trials(person):
    steps = [{"phase": "INSTRUCTIONS", "action": "Begin"}]
    return steps + [
        {"phase": "TEST", "clip": s, "response": WORDS[w]} for s, w in enumerate(ANSWERS[person])
    ]


def on_their_own_screens(own):
    steps = [{"trial_type": "html-button-response", "stimulus": "Welcome", "response": 0}]
    for scene, word in enumerate(own):
        steps += [
            {"trial_type": "video-keyboard-response", "stimulus": [f"trial_{scene}.mp4"]},
            {"trial_type": "survey-multi-choice", "response": {"Q0": SENTENCES[word]}},
            {
                "trial_type": "html-slider-response",
                "stimulus": "How odd was it?",
                "response": 40 + word,
            },
        ]
    steps.append({"trial_type": "survey-text", "response": {"age": "31", "why": "it caused it"}})
    return [step | {"trial_index": index, "rt": 5} for index, step in enumerate(steps)]


FORMS = {
    "gorilla-1.csv": gorilla(1),
    "gorilla-2.csv": gorilla(2),
    "trialdata.csv": text(
        (f"W{p}:A{p}", n, 1700000000, json.dumps(step))
        for p in range(7)
        for n, step in enumerate(psiturk_trials(p))
    ),
    "psiturk-database.csv": text(
        [
            ("uniqueid", "status", "datastring"),
            ("quit", 6, "{}"),
            *(
                (
                    f"W{p}",
                    4,
                    json.dumps({"data": [{"trialdata": own} for own in psiturk_trials(p)]}),
                )
                for p in range(7)
            ),
        ]
    ),
    "own-screens.csv": jspsych_csv([step for own in ANSWERS for step in on_their_own_screens(own)]),
    "jspsych-6.csv": jspsych_csv(
        [
            {"trial_type": "survey-multi-choice", "trial_index": s, "subject": p, "clip": s}
            | {"responses": {"Q0": w}}
            for p, s, w in LONG
        ]
    ),
    "psychopy.csv": text(
        [
            ("movie", "trials.thisN", "mouse.clicked_name", "go.keys", "participant"),
            *((f"trial_{s}.mp4", 5 - s, f"['{w}']", "space", p) for p, s, w in LONG),
        ]
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_softwares_file_gives_the_same_counts(name, write):
    responses = read(write(name, FORMS[name]))
    assert (counts(responses), responses.people) == (COUNTS, 7)


def test_another_question_can_be_picked(write):
    responses = read(write("r.csv", FORMS["own-screens.csv"]), question="how odd")
    assert responses.task == "ratings"
    assert responses.value.sum() == sum(40 + word for own in ANSWERS for word in own)


@pytest.mark.parametrize("is_within", [True, False])
def test_two_questions_are_never_pooled(is_within, write):
    rows = [
        (p if is_within else f"{p}{q}", s, q, 10 * n + s)
        for n, q in enumerate(["blame", "would it have"])
        for p, s, _ in LONG
    ]
    path = write("r.csv", text([("participant", "scene", "question", "rating"), *rows]))
    with pytest.raises(InputError, match="several questions"):
        read(path)
    assert read(path, question="would").summary().means[:, 0].tolist() == [10 + s for s in range(6)]


def test_repeated_answers_need_a_rule(write):
    rows = [(p, s, w if block else "caused", block) for block in (1, 0) for p, s, w in LONG]
    path = write("r.csv", text([("participant", "scene", "response", "round"), *rows]))
    with pytest.raises(InputError, match="where=round=VALUE"):
        read(path)
    assert counts(read(path, repeats="first")) == counts(read(path, where="round=1")) == COUNTS
    assert len(read(path, repeats="all").unit) == 2 * len(LONG)


@pytest.mark.parametrize(("scale", "odd"), [((1, 7), 99), ((0, 100), -1), ((0, 100), 999)])
def test_a_likely_missing_code_is_asked_about(scale, odd):
    rows = [{"scene": n % 6, "rating": own} for n, own in enumerate([*scale * 6, odd])]
    with pytest.raises(InputError, match=f"missing={odd}"):
        read(rows)
    assert odd not in read(rows, missing=odd).value
    assert odd in read(rows, missing="none").value


def test_minus_99_is_a_rating_on_a_signed_scale():
    assert -99 in read([{"scene": 1, "rating": own} for own in (-100, -99, 0, 80)]).value


def test_an_unknown_language_is_not_guessed_at(write):
    rows = qualtrics()
    for row in rows[3:]:
        row[3] = {"True": "\u771f", "False": "\u507d"}[row[3]]
    path = write("q.csv", text(rows))
    with pytest.raises(InputError, match="where=Finished=VALUE"):
        read(path)
    assert counts(read(path, where="Finished=\u771f")) == COUNTS


HEADINGS = {
    "participant": ["participant", "Subject ID", "workerid", "who"],
    "scene": ["scene", "clip", "video_file", "stimulus", "trial", "item", "shown"],
    "response": ["response", "answer", "choice", "said"],
}


def distractors(rng):
    orders = {f"p{p}": rng.sample(range(6), 6) for p in range(7)}
    return {
        rng.choice(["trial", "trial_number", "order", "item_id", "slot"]): lambda p, s: orders[p][
            s
        ],
        rng.choice(["previous", "video", "preview"]): lambda p, s: f"clip_{(s + 1) % 6}.mp4",
        rng.choice(["expected", "word", "selection"]): lambda p, s: WORDS[s % 4],
        rng.choice(["second_guess", "resp"]): lambda p, s: rng.choice(WORDS),
        rng.choice(["score", "rating", "confidence", "rt", "n"]): lambda p, s: rng.randrange(1, 6),
        rng.choice(["id", "row", ""]): lambda p, s: f"{p[1:]}{s}",
        rng.choice(["comment", "notes"]): lambda p, s: rng.choice(["", "", "A caused it, I think"]),
    }


def test_shuffled_renamed_and_padded_files_are_read_alike_or_refused(write):
    read_with_distractors = 0
    for seed in range(400):
        rng = random.Random(seed)
        header = [rng.choice(own) for own in HEADINGS.values()]
        spelling = rng.choice(["{}", "clips/clip_{}.mp4"])
        extra = rng.sample(list(distractors(rng).items()), rng.randrange(4))
        extra = [(name, cell) for name, cell in extra if name not in header]
        rows = [[p, spelling.format(s), w, *(cell(p, s) for _, cell in extra)] for p, s, w in LONG]
        rng.shuffle(rows)
        order = rng.sample(range(len(rows[0])), len(rows[0]))
        table = [[row[place] for place in order] for row in [[*header, *dict(extra)], *rows]]
        try:
            assert counts(read(write("r.csv", text(table)))) == COUNTS, table[:3]
            read_with_distractors += bool(extra)
        except InputError as error:
            assert "=" in str(error)
            # Bare numbers under a vague heading may be anything.
            assert extra or (spelling == "{}" and header[1] == "shown"), table[:3]
    assert read_with_distractors > 40


RATED = [
    [f"P{person}", *((17 * person + 29 * scene) % 101 for scene in range(3))]
    for person in range(1, 8)
]
WIDE = [["subject", "clip_0", "clip_1", "clip_2"], *RATED]
MEANS = [sum(row[scene] for row in RATED) / 7 for scene in (1, 2, 3)]


def means(responses):
    return [responses.value[responses.unit == unit].mean() for unit in range(len(responses.units))]


@pytest.mark.parametrize("label", ["Mean", "M", "Mittelwert", ""])
def test_summary_rows_are_no_people(write, label):
    table = [*WIDE, [label, *(round(own, 2) for own in MEANS)], ["SD", 1.5, 2.5, 3.5]]
    assert means(read(write("w.csv", text(table)))) == pytest.approx(MEANS)


def test_people_may_be_the_columns(write):
    table = [["scene", *row[1:]] if not n else row for n, row in enumerate(zip(*WIDE, strict=True))]
    assert means(read(write("w.csv", text(table)))) == pytest.approx(MEANS)


@pytest.mark.parametrize(
    ("where", "people"), [("age!=3", 6), ("age>=3", 5), (["age>1", "age<5"], 3), ("age == 3", 1)]
)
def test_conditions_compare(write, where, people):
    table = [[*row, n or "age"] for n, row in enumerate(WIDE)]
    assert read(write("w.csv", text(table)), where=where).people == people


def test_a_column_of_exclusions_is_asked_about(write):
    path = write("w.csv", text([[*row, n % 2 if n else "exclude"] for n, row in enumerate(WIDE)]))
    with pytest.raises(InputError, match="where=exclude=VALUE"):
        read(path)
    assert read(path, where="exclude=0").people == 3


def test_a_merged_file_is_not_counted_beside_its_parts(write, tmp_path):
    write("data/all.csv", "participant,scene,rating\na,1,10\nb,1,20\n")
    write("data/a.csv", "scene,rating\n1,10\n")
    with pytest.raises(InputError, match="some may be there twice"):
        read(tmp_path / "data")


def timeline(plugin, column, answer, **more):
    return [
        {
            "trial_type": plugin,
            "rt": 1,
            "subject": p,
            "stimulus": f"clip{s}.mp4",
            column: answer(WORDS.index(w)),
            **more,
        }
        for p, s, w in LONG
    ]


@pytest.mark.parametrize(
    ("column", "first", "keys"),
    [("response", 1, "1234"), ("key_press", 49, "1234"), ("key_press", 70, "fghi")],
)
def test_keys_are_neither_buttons_nor_ratings(column, first, keys):
    rows = timeline("video-keyboard-response", column, lambda word: first + word)
    with pytest.raises(InputError, match="choices="):
        read(rows)
    assert counts(read(rows, choices=list(map("=".join, zip(keys, WORDS, strict=True))))) == COUNTS


def test_codes_with_gaps_are_not_taken_for_ratings():
    rows = [{"scene": s, "response": (1, 4, 5, 6)[WORDS.index(w)]} for _, s, w in LONG]
    with pytest.raises(InputError, match="choices="):
        read(rows)


def test_a_scale_of_buttons_gives_its_labels():
    rows = timeline(
        "video-button-response", "response", lambda word: 6, choices=json.dumps(list("1234567"))
    )
    assert set(read(rows).value) == {7}


def test_percentages_become_counts():
    row = {"scene": 1, "n": 12, **dict(zip(WORDS, (58, 8, 25, 8), strict=True))}
    assert sorted(read([row]).weight) == [1, 1, 3, 7]
    with pytest.raises(InputError, match="do not add up"):
        read([row | {WORDS[0]: 5}])


def test_a_matrix_row_about_the_target_is_left_out():
    rows = [
        {"scene": 1, "participant": p, "question": f"How responsible? - Ball {ball}", "rating": own}
        for p in "xyz"
        for ball, own in (("A", 80), ("B", 10))
    ]
    assert set(read(rows).value) == {80}
