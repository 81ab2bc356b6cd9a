import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from propter.studies.replications import language

FILES = (language.SCENES, language.RESPONSES, language.SPLITS, language.LISTENERS)


@pytest.fixture
def mirror(data, tmp_path, monkeypatch):
    """A local server laid out like the authors' repositories."""
    root = tmp_path / "served"
    for each in FILES:
        served = root / each.repository / each.commit / each.path
        served.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(each.locate(data), served)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("PROPTER_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("PROPTER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield root
    server.shutdown()
    server.server_close()


def test_downloads_once_and_gives_the_published_figures(cli, mirror):
    figures = cli("replicate", "language", "--json").json["figures"]
    compared = [each for each in figures if each["published"] is not None]
    assert len(compared) >= 30
    for each in compared:
        loose = each["figure"] == "noise" or (
            each["figure"] == "ordinal" and "held" in each["table"]
        )
        assert each["propter"] == pytest.approx(each["published"], abs=0.11 if loose else 0.01)
    shutil.rmtree(mirror)
    assert language.SCENES.fetch().is_file()


def test_a_changed_or_missing_download_is_refused(cli, mirror):
    scenes = next(mirror.rglob("experiment_trials.json"))
    scenes.write_text("[]")
    assert "checksum" in cli("replicate", "language").err
    scenes.unlink()
    status, _, err = cli("replicate", "language")
    assert status == 2
    assert "--data" in err


def test_a_folder_without_the_files_says_which(cli, tmp_path):
    assert "holds no experiment_trials.json" in cli("replicate", "language", "--data", tmp_path).err
