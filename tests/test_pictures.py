from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PIL import Image, ImageColor

import propter
from propter.physics.storyboard import storyboard
from propter.physics.trimming import trimmed
from propter.physics.world import worlds_of
from propter.views.style import sprites

HOSTILE = """
target: "$x^$"
balls:
  "<b>&": {position: [860, 300], velocity: [-240, 0]}
  "$x^$": {position: [440, 300]}
"""


def decoded(path):
    with av.open(str(path)) as file:
        stream = file.streams.video[0]
        frames = [(each.time, each.to_ndarray(format="rgb24")) for each in file.decode(stream)]
        return stream.codec_context.name, stream.codec_context.pix_fmt, frames


@pytest.mark.parametrize(("extension", "codec"), [("mp4", "h264"), ("webm", "vp8"), ("gif", "gif")])
def test_frames_show_the_balls_where_the_engine_put_them(extension, codec, tmp_path):
    (scene,) = propter.load_scenes("chain")
    (path,) = propter.render(scene, tmp_path / f"clip.{extension}")
    name, pixel_format, frames = decoded(path)
    board = storyboard(worlds_of(scene)[0], None, 0, 0, 0)
    assert name == codec
    assert extension == "gif" or pixel_format == "yuv420p"
    assert len(frames) == board.steps + 1
    assert frames[-1][0] == pytest.approx(board.steps / 50, abs=0.011)

    left, _, _, top = board.bounds
    fill = ImageColor.getrgb(next(each.fill for each in sprites(scene, "B") if each.name == "B"))
    checked = 0
    for step in range(0, board.steps, 20):
        x, y, _ = board.actual.paths["B"][step]
        if x > 60:
            rows, columns = np.nonzero(np.abs(frames[step][1] - np.array(fill)).sum(axis=2) < 60)
            centre = [(np.percentile(v, 1) + np.percentile(v, 99) + 1) / 2 for v in (columns, rows)]
            assert centre == pytest.approx([x - left, top - y], abs=1.5)
            checked += 1
    assert checked > 5


def test_a_ghost_appears_only_where_the_counterfactual_differs(tmp_path):
    plain, ghost = (
        decoded(propter.render("launch", tmp_path / f"{n}.gif", without=name)[0])[2]
        for n, name in enumerate((None, "A"))
    )
    assert np.array_equal(plain[5][1], ghost[5][1])
    assert not np.array_equal(plain[-1][1], ghost[-1][1])


def test_names_stay_text(write, tmp_path):
    scene = write("names.yaml", HOSTILE)
    for extension in ("svg", "png", "pdf", "gif"):
        propter.render(scene, tmp_path / f"scene.{extension}")
    propter.explain(scene).write(tmp_path / "words.svg")
    for name in ("scene.svg", "words.svg"):
        assert "<b>&" in "".join(ElementTree.parse(tmp_path / name).getroot().itertext())
    assert "$x^$" in "".join(ElementTree.parse(tmp_path / "scene.svg").getroot().itertext())


def test_a_file_for_each_scene_stays_in_its_folder(write, tmp_path):
    scenes = write("two.yaml", f"name: ../up\n{HOSTILE}---\nname: two\n{HOSTILE}")
    files = propter.render(scenes, tmp_path / "{scene}.png")
    assert [path.parent for path in files] == [tmp_path] * 2
    assert all(np.asarray(Image.open(path)).std() > 0 for path in files)


def test_render_replaces_nothing_unasked(cli, write):
    path = write("kept.png", "mine")
    assert cli("render", "launch", "-o", path).status == 2
    assert path.read_text() == "mine"


def test_plots_hold_their_data(data, study_scenes, tmp_path):
    fitted = propter.fit(study_scenes, data / "language-2020" / "responses.csv")
    points = np.vstack([bars[0].get_xydata() for bars in fitted.plot().axes[0].containers])
    assert np.corrcoef(points.T)[0, 1] == pytest.approx(fitted.r)
    assert sum(axes.get_visible() for axes in fitted.plot("bars").axes) == len(fitted.rows()) // 4

    ranking = propter.rank("jam-1")
    widths = [bar.get_width() for bar in ranking.plot().axes[0].patches]
    assert widths == pytest.approx([each.score for each in ranking])

    labels = propter.verbs.show(["close", "melt"]).plot().axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["melt", "close"]


def test_a_trimmed_clip_starts_as_the_action_does_and_ends_just_after_the_outcome():
    scene = {"target": "B", "balls": {"A": {"position": [1400, 300], "velocity": [-300, 0]}}}
    scene["balls"]["B"] = {"position": [440, 300]}
    (world,) = worlds_of(propter.load_scenes(scene)[0])
    whole = storyboard(world, None, 0, 0, 0)
    clip = trimmed(whole)
    paths = clip.actual.paths
    assert 830 < paths["A"][0, 0] < 920  # just out of view
    assert paths["B"][-1, 0] < -30
    assert clip.steps < world.actual.outcome_step - 30


def test_many_bodies_have_colours_of_their_own():
    balls = {f"b{n}": {"position": [60 + 70 * (n % 10), 100 + 100 * (n // 10)]} for n in range(30)}
    (scene,) = propter.load_scenes({"target": "b0", "balls": balls})
    assert len({own.fill for own in sprites(scene, "b0") if own.kind == "body"}) == 30


def test_long_titles_stay_distinct():
    names = [f"the_lag_of_the_database_replica_in_{own}_during_the_nightly_backup" for own in "ab"]
    variables = {name: {"value": 1} for name in names} | {"stale": " and ".join(names)}
    model = {"effect": "stale", "variables": variables}
    assert (
        len({own.get_text() for own in propter.rank(model).plot().axes[0].get_yticklabels()}) == 2
    )
    assert len({own.get_title() for own in propter.explain(model).plot().axes}) == 2


@pytest.mark.parametrize("extension", ["png", "gif"])
def test_another_script_is_drawn_or_refused_and_never_boxed(extension, tmp_path):
    def drawn(name):
        path = tmp_path / f"{ord(name)}.{extension}"
        propter.render("launch", path, name={"A": name}, plain=extension == "png")
        return path.read_bytes()

    with pytest.raises(propter.InputError, match="No installed font"):
        drawn("\U00016ad0")  # Bassa Vah
    try:
        assert drawn("赤") != drawn("青")  # two boxes would be alike
    except propter.InputError:
        pytest.skip("no font for Japanese is installed")


def test_a_control_character_does_not_break_an_svg(tmp_path):
    propter.render("launch", tmp_path / "a.svg", name={"A": "a\x07b"})
    assert "a\ufffdb" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_a_plot_does_not_say_that_what_was_false_happened():
    variables = {"strike": {"value": 0, "label": "the crew left"}, "held": "not strike"}
    (axes,) = propter.explain({"effect": "held", "variables": variables}).plot().axes
    assert axes.get_title().split() == ["the", "crew", "did", "not", "leave"]
