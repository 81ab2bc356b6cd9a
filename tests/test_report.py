"""The report in real browsers, on a laptop by keyboard and on a phone by pointing."""

import json
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browsers import LAPTOP, PHONE, Page, start
from PIL import Image
from test_pictures import HOSTILE

import propter
from propter.physics.storyboard import storyboard
from propter.physics.world import worlds_of

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"
LAG = "database_replica_lag_"
LABELLED = f"""
effect: stale
variables:
  {LAG}eu: {{value: 1, prior: 0.1, label: the replica in Frankfurt lagged behind the primary}}
  {LAG}us: {{value: 1, label: the replica in Virginia lagged behind the primary}}
  {LAG}asia_1: {{value: 0}}
  spares: {{value: 0, range: [0, 1, 2], default: 0}}
  stale: {LAG}eu and {LAG}us and not {LAG}asia_1 and spares == 0
"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def driver(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with start(request.param, downloads) as started:
        yield started, downloads


@pytest.fixture(params=[LAPTOP, PHONE], ids=["laptop", "phone"])
def page(request, driver):
    opened = Page(driver[0], request.param, driver[1])
    yield opened
    assert opened.run("return faults") == []
    assert opened.run("return document.documentElement.scrollWidth") <= request.param[0]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    @cache
    def written(source, **options):
        folder = tmp_path_factory.mktemp("report")
        if "\n" in str(source):
            (folder / "own.yaml").write_text(source, encoding="utf-8")
            source = folder / "own.yaml"
        propter.explain(source, **options).write(folder / "report.html")
        return folder / "report.html"

    return written


def place_of(page, view, name):
    transform = page.one(f'#{view} [data-name="{name}"]').get_attribute("transform")
    x, y = map(float, transform.removeprefix("translate(").rstrip(")").split())
    return [x, -y]


def is_within(inner, outer):
    return all(inner[side] >= outer[side] - 1 for side in ("left", "top")) and all(
        inner[side] <= outer[side] + 1 for side in ("right", "bottom")
    )


def test_it_says_why_one_caused_and_another_enabled(page, report, study_scenes):
    page.open(report(study_scenes), "#scene=5&candidate=A")
    assert page.texts("#words .winner :is(strong, .chip)") == ["caused", "chosen"]
    assert "tells a listener more" in page.text("#why-word")
    page.press("#next")
    assert page.texts("#words .winner .chip") == ["tie", "tie"]
    assert "shares the credit with D. By itself, it would get “caused”" in page.text("#why-word")
    meanings = page.texts("#terms .meaning")
    assert len(meanings) == len(page.all("#terms tbody tr")) == len(set(meanings))
    assert len(page.all("#compared tr")) == 2


def test_a_reload_shows_the_same_view(page, report, study_scenes):
    page.open(report(study_scenes), "#scene=4")
    page.press("#next")
    page.choose("candidates", "D")
    page.press("#events li:first-child button")
    before = [page.text(each) for each in ("#scene-name", "#sentence", "#clock")]
    assert "#scene=5&candidate=D&step=" in page.driver.current_url
    page.driver.refresh()
    assert [page.text(each) for each in ("#scene-name", "#sentence", "#clock")] == before
    page.driver.back()
    page.wait_for(lambda: page.text("#scene-name") == "Scene 4")


def test_it_opens_on_the_named_candidate_and_says_when_a_link_is_wrong(page, report):
    page.open(report("preemption", candidate="D"))
    assert page.text("#sentence").startswith("D made no difference")
    assert "preempted by A" in page.text("#why-rank")
    page.open(report("preemption"), "#candidate=Z")
    assert "no candidate “Z”" in page.text("#status")


@pytest.mark.parametrize("source", ["launch", "rock-throwing"])
def test_a_figure_is_saved(page, report, source):
    page.open(report(source))
    saved = {}
    for kind in ("svg", "png"):
        for old in page.downloads.iterdir():
            old.unlink()
        page.press(f"#save-{kind}")
        (file,) = page.wait_for(
            lambda kind=kind: [
                own for own in page.downloads.glob(f"*.{kind}") if own.stat().st_size
            ]
        )
        saved[kind] = (
            "".join(ElementTree.parse(file).getroot().itertext()) if kind == "svg" else None
        )
    assert "What happened" in saved["svg"]
    assert len(Image.open(file).getcolors(2**20)) > 50


@pytest.mark.parametrize("source", ["jam-5", "alarm"])
def test_a_large_graph_fits_and_zooms(page, report, data, source):
    if source == "alarm":
        page.open(report(next((data / "bnlearn").glob("alarm*")), effect="BP=LOW"))
    else:
        page.open(report(source))
    if page.size == PHONE:
        scale = page.run("return document.getElementById('graph').getScreenCTM().a")
        assert 13 * scale >= 12
        page.press("#zoom-fit")
    else:
        assert page.box("#graph .effect")["bottom"] <= LAPTOP[1]
    assert is_within(page.box("#graph"), page.box("#graph-frame"))
    fitted = page.box("#graph")["width"]
    page.press("#zoom-in")
    assert page.box("#graph")["width"] > 1.2 * fitted


def test_printing_shows_the_whole_graph(driver, report):
    page = Page(driver[0], PHONE, driver[1]).open(report("jam-5"))
    page.run("""for (const rule of document.styleSheets[0].cssRules)
        if (rule.media?.mediaText === "print") rule.media.mediaText = "all";""")
    assert is_within(page.box("#graph"), page.box("#graph-frame"))
    assert not page.one("#zoom").is_displayed()


def test_a_preempted_cause_shows_its_route_its_block_and_the_world_without_its_rival(page, report):
    page.open(report("rock-throwing"))
    page.choose("candidates", "Billy threw")
    assert [len(page.all(f"#graph {own}")) for own in (".edge.lit", ".blocked", ".opposes")] == [
        2,
        1,
        1,
    ]
    assert "“Suzy's rock hit the bottle” works against that" in page.text("#graph-caption")
    assert page.texts('[data-name="billy_hits"] .value') == ["no"]
    page.choose("worlds", "Without")
    assert page.texts('[data-name="billy_hits"] .value') == ["yes"]
    assert page.all("#graph .blocked") == []


def test_nodes_show_whole_labels_and_a_zero_is_a_value(page, report):
    page.open(report(LABELLED))
    assert "Frankfurt" in " ".join(page.texts(f'[data-name="{LAG}eu"] text'))
    assert "".join(page.texts(f'[data-name="{LAG}asia_1"] text')).startswith(f"{LAG}asia_1")
    assert [own.get_attribute("data-name") for own in page.all("#graph .absent")] == [
        f"{LAG}asia_1"
    ]
    for name in (f"{LAG}eu", f"{LAG}asia_1"):
        box = page.box(f'[data-name="{name}"] > rect')
        assert is_within(page.box(f'[data-name="{name}"] > text:first-of-type'), box)


def test_an_omission_is_not_headed_as_if_it_happened(page, report):
    assert page.open(report("gardener")).text("#sentence").endswith("(not so)")


def test_a_number_shows_its_tipping_point(page, report):
    page.open(report("replication"))
    assert page.text("#tipping-marks") == "usual 60% tipping point 90% actual 97%"
    page.choose("worlds", "otherwise")
    assert page.texts("#graph .changed .value") == ["= 60%", "no"]


@pytest.mark.parametrize(
    ("source", "caption"),
    [
        ("tower", "Without the black brick, and with no noise, the white one would have fallen"),
        ("plinko", "Without the triangle, and with no noise, the ball would not have landed where"),
    ],
)
def test_captions_use_the_scenes_own_words(page, report, source, caption):
    assert page.open(report(source)).text("#other-caption").startswith(caption)


def test_the_overview_filters_sorts_and_leads_to_a_scene(page, report, study_scenes):
    page.open(report(study_scenes))
    assert len(page.all("#cards li")) == 32
    page.wait_for(lambda: page.all('#cards li:first-child [data-name="B"]'))
    if page.size == PHONE:
        page.one("#find").click()
    else:
        page.tab_to("#find")
    page.type("D caused")
    expected = [own.title for own in propter.explain(study_scenes) if "D caused" in own.sentence]
    assert page.texts("#cards strong") == expected
    page.press("#cards li:first-child a")
    assert page.text("#scene-name") == f"Scene {expected[0]}"
    page.press("#all")
    assert page.texts("#cards strong") == expected
    words = page.open(report(study_scenes), "#sort=word").texts("#cards .chip")
    assert words[0] < words[-1] and words != page.open(report(study_scenes)).texts("#cards .chip")


def test_a_replay_is_the_engines_and_is_cut_to_the_action(page, report):
    (world,) = worlds_of(*propter.load_scenes("double-prevention"))
    board = storyboard(world, "A", 0, 0, 0)
    for step in (77, 163):
        page.open(report("double-prevention"), f"#candidate=A&step={step}")
        for view, take in (("actual", board.actual), ("other", board.counterfactual)):
            assert place_of(page, view, "B") == pytest.approx(take.paths["B"][step, :2], abs=0.6)
    page.open(report("launch"))
    assert is_within(page.box('#actual [data-name="A"]'), page.box("#actual"))
    (launch,) = worlds_of(*propter.load_scenes("launch"))
    assert int(page.one("#time").get_attribute("max")) <= launch.actual.outcome_step + 50
    assert page.box("#time")["height"] >= 44
    still = page.text("#clock")
    page.press("#play")
    page.wait_for(lambda: page.text("#clock") != still)
    assert page.text("main").count(page.text("#headline")) == 1
    assert "exit" in page.text("#legend")


def test_a_teleport_leaves_a_gap_in_the_trail(page, report):
    page.open(report("teleport"), "#step=9999")
    assert page.one('#actual [data-trail="B"]').get_attribute("d").count("M") == 2


def test_the_clock_keeps_its_width(page, report):
    slow = (
        "target: B\nballs: "
        "{A: {position: [700, 300], velocity: [-50, 0]}, B: {position: [400, 300]}}"
    )
    widths = {
        page.open(report(slow), f"#step={step}").text("#clock"): page.box("#time")["width"]
        for step in (100, 9999)
    }
    assert sorted(map(len, widths)) == [6, 7]
    assert len(set(widths.values())) == 1


def test_names_stay_text(page, report):
    markup = "</script><b>&"
    page.open(report(HOSTILE.replace("<b>&", markup)))
    assert page.text("#headline").startswith(f"{markup} caused $x^$")
    model = {"effect": "b", "variables": {"a": {"value": 1, "label": markup}, "b": "a"}}
    assert page.all("b") == []
    page.open(report(json.dumps(model) + "\n"))
    assert markup in page.texts("#graph text")
    assert page.all("b") == []


@pytest.mark.parametrize("source", ["overview", "preemption", "rock-throwing", "replication"])
def test_no_serious_fault_of_accessibility(page, report, study_scenes, source):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `make node_modules`")
    page.open(report(study_scenes if source == "overview" else source))
    page.run(AXE.read_text(encoding="utf-8"))
    for _ in ("light", "dark"):
        found = page.driver.execute_async_script("axe.run({preload: false}).then(arguments[0])")
        assert found["passes"]
        assert [(own["id"], own["nodes"][0]["html"]) for own in found["violations"]] == []
        page.press("#theme")


def test_the_published_scenes_take_under_a_megabyte_and_no_path(report, study_scenes):
    text = report(study_scenes).read_text(encoding="utf-8")
    assert len(text.encode()) <= 1e6
    assert study_scenes.name in text
    assert str(study_scenes.parent) not in text
