"""Scripted participants take each kind of study in Chromium, against servers on loopback."""

import json
import os
import random
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

import propter
from propter.experiments import hosting
from propter.studies.responses.matching import code_of

NAMES = ["launch", "chain", "preemption", "prevention"]
SCENES = [propter.load_scenes(name)[0] for name in NAMES]
WORDS = {"caused B": "caused", "A prevented": "caused", "enabled": "enabled", "helped": "enabled"}
WORDS |= {"affected": "affected", "changed how": "affected", "no difference": "no_difference"}
# Frames come twelve times as fast, so that clips are soon over.
FAST = """
const frame = window.requestAnimationFrame.bind(window);
window.requestAnimationFrame = (then) => frame((now) => then(now * 12));
"""
JATOS = """
const jatos = {
  studyResultId: "7",
  urlQueryParameters: { PROLIFIC_PID: "someone" },
  onLoad: (then) => setTimeout(then),
  submitResultData: (data) => fetch("/api/data/", { method: "POST", body: JSON.stringify({ data })
  })
    .then((reply) => reply.ok || Promise.reject()),
  endStudyAndRedirect: (link) => fetch("/api/end/", { method: "POST", body: JSON.stringify({ link
  }) }),
};
"""


@pytest.fixture(scope="module")
def jspsych():
    if "PROPTER_TEST_JSPSYCH" not in os.environ:
        pytest.skip("PROPTER_TEST_JSPSYCH does not name a folder with npm's jspsych in it")
    return Path(os.environ["PROPTER_TEST_JSPSYCH"])


class Handler(SimpleHTTPRequestHandler):
    """Serves the study, and answers as DataPipe does."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, reply = 201, {"message": "Success"}
        if self.path == "/api/condition/":
            self.server.condition += 1
            status, reply = 200, {"condition": self.server.condition}
        elif self.server.failures:
            self.server.failures -= 1
            status, reply = 400, {"error": "UPLOAD_ERROR"}
        else:
            self.server.saved.append(body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path):
    own = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "study"))
    own.saved, own.failures, own.condition = [], 0, -1
    own.address = f"http://127.0.0.1:{own.server_port}"
    threading.Thread(target=own.serve_forever, daemon=True).start()
    yield own
    own.shutdown()


@pytest.fixture
def page(browser):
    context = browser.new_context()
    context.add_init_script(FAST)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("dialog", lambda dialog: dialog.accept())
    page.set_default_timeout(15_000)
    yield page
    context.close()
    assert errors == []


class Participant:
    """Knows only the page. It tells the clips apart by where their bodies start."""

    def __init__(self, page, by_keyboard=False, seed=0, is_attentive=True):
        self.page, self.by_keyboard, self.is_attentive = page, by_keyboard, is_attentive
        self.rng = random.Random(seed)
        self.answers = []

    def reach(self, control):
        expect(control).to_be_enabled(timeout=15_000)
        for _ in range(12):
            if control.evaluate("own => own === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError("Tab does not reach it")

    def press(self, text):
        button = self.page.get_by_role("button", name=text).first
        old = button.element_handle()
        if self.by_keyboard:
            self.reach(button)
            self.page.keyboard.press("Enter")
        else:
            button.click()
        self.page.wait_for_function("old => !old.isConnected", arg=old)

    def clips(self):
        found = self.page.evaluate("""() =>
          [...document.querySelectorAll(".clips svg")].map((svg) => {
            const ends = (clip) => clip.paths.map(([name, keys]) => [name, keys.at(-1)]);
            const isShown = ([name, [, x, y]]) => {
              const group = svg.querySelector(`[data-name="${name}"]`);
              const [across, up] = group?.getAttribute("transform").match(/[-\\d.e]+(?=[ )])/g) ??
              []; return Math.hypot(Math.abs(across) - Math.abs(x), Number(up) + y) < 0.2;
            };
            return Object.keys(STUDY.clips).filter((code) =>
            ends(STUDY.clips[code]).every(isShown));
        })""")
        return [next((name for name in NAMES if code_of(name) in own), None) for own in found]

    def choose(self, question):
        options = self.page.locator(".options button")
        expect(options.first).to_be_enabled(timeout=15_000)
        asked = re.search(r"sentence (\d)", question)
        place = (int(asked[1]) - self.is_attentive) % 4 if asked else self.rng.randrange(4)
        text, clips = options.nth(place).inner_text(), self.clips()
        old = options.first.element_handle()
        self.page.keyboard.press(str(place + 1)) if self.by_keyboard else options.nth(place).click()
        self.page.wait_for_function("old => !old.isConnected", arg=old)
        return clips, next(word for part, word in WORDS.items() if part in text)

    def rate(self, question):
        slider = self.page.get_by_role("slider")
        expect(slider).to_be_enabled(timeout=15_000)
        expect(self.page.get_by_role("button", name="Continue")).to_be_disabled()
        end = re.search("all the way to the (left|right)", question)
        share = (end[1] == "right") if end else self.rng.random()
        if self.by_keyboard:
            self.reach(slider)
            for key in ["End" if share == 1 else "Home"] + ["PageUp"] * int(share * 10):
                self.page.keyboard.press(key)
        else:
            slider.click(position={"x": 2 + share * (slider.bounding_box()["width"] - 4), "y": 22})
        answer = self.clips(), int(slider.input_value())
        self.press("Continue")
        return answer

    def take(self, address):
        self.page.goto(address)
        self.press("I agree")
        for answer in (
            "Before the clip starts",
            "Once the clip has ended",
        ):  # wrong, and then right
            self.press("Continue")
            self.press(answer)
            self.press("The part that A")
            if answer.startswith("Before"):
                self.press("Continue")
        while True:
            self.page.wait_for_selector(".screen")
            if not self.page.locator(".progress").count():
                self.press("Continue")
                continue
            progress = self.page.locator(".progress").inner_text()
            question = self.page.locator(".question").inner_text()
            is_choice = self.page.locator(".options").count()
            answer = (self.choose if is_choice else self.rate)(question)
            if progress != "Practice" and "attention" not in question:
                self.answers.append(answer)
            if re.fullmatch(r"(\d+) of \1", progress):
                return self.answers


def read_back(source):
    """Each answer, as the scenes' names and a word or a rating."""
    read = propter.fit(SCENES, source, bootstrap=0).responses
    units = [read.units[index] for index in read.unit]
    if read.task == "choices":
        return sorted(
            ([unit.scene], read.cells[k]) for unit, k in zip(units, read.cell, strict=True)
        )
    scenes = ([own for own in (unit.scene, unit.other) if own] for unit in units)
    return sorted(map(in_order, scenes, read.value.tolist()))


def in_order(scenes, answer):
    return (scenes, answer) if scenes == sorted(scenes) else (sorted(scenes), 100 - answer)


@pytest.mark.parametrize("task", ["choices", "ratings", "listener"])
def test_fit_recovers_what_was_answered_by_mouse_and_keyboard(
    task, page, server, jspsych, tmp_path
):
    options = {"datapipe": "abcd1234", "server": server.address, "completion": "C0DE1234"}
    propter.experiment(SCENES, tmp_path / "study", task=task, jspsych=jspsych, **options)
    answers = []
    for number, by_keyboard in enumerate([False, True]):
        address = f"{server.address}/index.html?PROLIFIC_PID=person{number}&STUDY_ID==cmd()"
        answers += Participant(page, by_keyboard, number).take(address)
        link = page.get_by_role("link", name="Complete the study")
        expect(link).to_have_attribute(
            "href", re.compile("^https://app.prolific.com/.*cc=C0DE1234")
        )
    (tmp_path / "data").mkdir()
    for saved in server.saved:
        assert saved["experimentID"] == "abcd1234"
        assert "person" not in saved["filename"]
        assert "=cmd" not in saved["data"]
        (tmp_path / "data" / saved["filename"]).write_text(saved["data"])
    assert len(answers) == 2 * (3 if task == "listener" else 4)
    assert read_back(tmp_path / "data") == sorted(in_order(*answer) for answer in answers)


def test_a_failed_upload_loses_nothing(page, server, jspsych, tmp_path):
    options = {"datapipe": "abcd1234", "server": server.address, "jspsych": jspsych, "checks": 0}
    propter.experiment(SCENES, tmp_path / "study", **options)
    server.failures = 6
    address = f"{server.address}/index.html?PROLIFIC_PID=someone"
    answers = sorted(Participant(page).take(address))
    expect(page.get_by_role("alert")).to_contain_text("could not be sent", timeout=15_000)
    expect(page.get_by_role("button", name="Continue")).to_have_count(0)
    assert server.failures == 3
    page.reload()  # even after that, the answers are still there
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the file").click()
    download.value.save_as(tmp_path / "kept.csv")
    assert read_back(tmp_path / "kept.csv") == answers
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("heading")).to_have_text("Thank you")
    assert [saved["data"].encode() for saved in server.saved] == [
        (tmp_path / "kept.csv").read_bytes()
    ]


def test_a_lab_study_runs_from_a_file_and_drops_the_inattentive(page, jspsych, tmp_path):
    propter.experiment(SCENES, tmp_path / "study", jspsych=jspsych, lists=2)
    address = (tmp_path / "study/index.html").as_uri()
    answers = []
    for condition, is_attentive in enumerate([True, True, False]):
        with page.expect_download() as download:
            own = Participant(page, is_attentive=is_attentive).take(
                f"{address}?condition={condition}"
            )
        download.value.save_as(tmp_path / "data" / download.value.suggested_filename)
        page.get_by_role("button", name="Continue").click()
        answers += own if is_attentive else []
    assert sorted(scenes[0] for scenes, _ in answers) == sorted(NAMES)
    assert read_back(tmp_path / "data") == sorted(answers)
    assert propter.fit(SCENES, tmp_path / "data", attention_check="none").responses.people == 3


def test_jatos_gets_the_data_and_the_link(page, server, jspsych, tmp_path):
    link = "https://example.org/done"
    propter.experiment(SCENES, tmp_path / "study", jatos=True, jspsych=jspsych, completion=link)
    (tmp_path / "study/jatos.js").write_text(JATOS)
    server.failures = 1
    answers = Participant(page).take(f"{server.address}/index.html")
    with page.expect_response("**/api/end/"):
        page.get_by_role("button", name="Finish").click()
    (tmp_path / "results.txt").write_text(server.saved[0]["data"] + "\n")
    assert read_back(tmp_path / "results.txt") == sorted(answers)
    assert server.saved[1] == {"link": link}


def test_the_pinned_script_passes_its_integrity_check_and_no_other_does(
    page, server, jspsych, tmp_path
):
    propter.experiment(SCENES, tmp_path / "study")
    script = hosting.local_jspsych(jspsych)
    headers = {"Access-Control-Allow-Origin": "*", "Content-Type": "text/javascript"}
    for body, loads in ((script, True), (script + b"//", False)):
        other = page.context.new_page()
        other.route(
            hosting.JSPSYCH_SCRIPT["src"],
            partial(lambda own, route: route.fulfill(body=own, headers=headers), body),
        )
        other.goto(f"{server.address}/index.html")
        assert other.evaluate("typeof initJsPsych") == ("function" if loads else "undefined")


def test_the_page_holds_no_answers_and_names_stay_text(page, jspsych, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    propter.experiment(
        SCENES, tmp_path / "study", jspsych=jspsych, name={"A": name}, colour=["B=red"]
    )
    own = [path for path in (tmp_path / "study").iterdir() if path.name != "jspsych.js"]
    text = " ".join(path.read_text() for path in own)
    assert not [word for word in (*NAMES, 'whether"', "sufficient", "knocks") if word in text]
    page.goto((tmp_path / "study/index.html").as_uri())
    Participant(page).press("I agree")
    expect(page.locator("section")).to_contain_text(name)
    assert page.locator("img").count() == 0


def test_writing_again_keeps_the_users_texts(cli, tmp_path):
    folder = tmp_path / "study"
    assert cli("experiment", "launch", "-o", folder).status == 0
    (folder / "index.html").write_text("my consent")
    assert cli("experiment", "launch", "-o", folder).status == 2
    assert cli("experiment", "launch", "-o", folder, "--force").status == 0
    assert (folder / "index.html.1.bak").read_text() == "my consent"
    assert (
        cli("experiment", "launch", "-o", tmp_path / "x", "--completion", "javascript:x").status
        == 2
    )
    assert not (tmp_path / "x").exists()
