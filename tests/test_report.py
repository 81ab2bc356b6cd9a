import pytest
from playwright.sync_api import expect
from test_pictures import HOSTILE

import propter
from propter.physics.storyboard import storyboard
from propter.physics.world import worlds_of


@pytest.fixture
def report(browser, tmp_path):
    """Opens a report, and fails the test on any console message or request for another file."""
    page, noise, path = browser.new_page(offline=True), [], tmp_path / "report.html"
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(error.message))
    page.on("request", lambda request: request.url == path.as_uri() or noise.append(request.url))

    def show(source):
        propter.explain(source).write(path)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert noise == []


def place_of(page, view, name):
    transform = page.locator(f'#{view} [data-name="{name}"]').get_attribute("transform")
    x, y = map(float, transform.removeprefix("translate(").rstrip(")").split())
    return [x, -y]


def test_scrubbing_replays_the_engine(report):
    page, world = (
        report("double-prevention"),
        worlds_of(*propter.load_scenes("double-prevention"))[0],
    )
    page.get_by_label("A", exact=True).check()
    board = storyboard(world, "A", 0, 0, 0)
    for step in (0, 77, 163, 250):
        page.locator("#time").fill(str(step))
        for view, take in (("actual", board.actual), ("other", board.counterfactual)):
            assert place_of(page, view, "B") == pytest.approx(take.paths["B"][step, :2], abs=0.6)


def test_it_plays_and_changes_candidate_by_keyboard(report):
    page = report("preemption")
    page.locator("#time").fill("0")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#clock")).not_to_have_text("0.00 s")
    page.keyboard.press("Enter")
    expect(page.locator("#play")).to_have_text("Play")
    for key in ("Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#sentence")).to_contain_text("D made no difference")
    expect(page.locator("#other-caption")).to_contain_text("Without D")
    expect(page.locator('#other [data-name="D"]')).to_have_count(0)


def test_a_model_shows_its_graph_with_ranked_causes(report):
    page = report("double-prevention-twin")
    expect(page.locator("#graph rect")).to_have_count(6)
    expect(page.locator("#graph g:has(circle) title")).to_have_text(["A: A rolled in"])
    expect(page.locator("#player")).to_be_hidden()


def test_names_stay_text(report, write):
    script = HOSTILE.replace("<b>&", "</script><b>&")
    page = report(write("names.yaml", script))
    expect(page.locator("#headline")).to_contain_text("</script><b>& caused $x^$")
    expect(page.locator("b")).to_have_count(0)


def test_the_published_scenes_fit_a_phone_and_five_megabytes(report, study_scenes, tmp_path):
    page = report(study_scenes)
    page.set_viewport_size({"width": 360, "height": 700})
    for _ in range(32):
        page.locator("#next").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (tmp_path / "report.html").stat().st_size < 5e6
