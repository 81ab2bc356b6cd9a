"""The installed command, in a process of its own, when things go wrong around it."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

PROPTER = str(Path(sys.executable).with_name("propter"))
ENDLESS = [
    ("aspects", "chain", "--samples", "1000000000"),
    ("design", "--want", "whether>2", "--budget", "600"),
]


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([PROPTER, *map(str, arguments)], text=True, **pipes, **options)


@pytest.mark.parametrize("command", ENDLESS, ids=lambda command: command[0])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_a_stopped_run_leaves_the_earlier_output(command, stop, write):
    path = write("result.json", "earlier")
    process = start(*command, "-o", path, "--force")
    process.stderr.readline()  # the first line of progress
    process.send_signal(stop)
    _, err = process.communicate(timeout=60)  # which also waits for any worker to end
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert "Traceback" not in err
    assert "Warning" not in err
    assert [(each.name, each.read_text()) for each in path.parent.iterdir()] == [
        ("result.json", "earlier")
    ]


@pytest.mark.parametrize(
    ("command", "extension"),
    [
        *(("explain", each) for each in ("csv", "parquet", "xlsx", "json", "html", "png")),
        *(("render", each) for each in ("svg", "pdf", "mp4", "gif")),
    ],
)
def test_a_full_disk_leaves_the_earlier_output(command, extension, cli, tmp_path):
    path = tmp_path / f"result.{extension}"
    assert cli(command, "chain", "-o", path).status == 0
    earlier = path.read_bytes()
    process = start(
        *(command, "chain", "-o", path, "--force"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    _, err = process.communicate()
    assert process.returncode == 2, err
    assert "cannot be written" in err
    assert "Traceback" not in err
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [earlier]


def test_a_closed_pipe_is_quiet():
    process = start("examples")
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait() == 141


def test_two_first_runs_at_once_with_no_home_and_then_a_damaged_cache(tmp_path):
    homeless = {"HOME": os.devnull, "NUMBA_CACHE_DIR": str(tmp_path)}
    processes = [start("explain", env=os.environ | homeless) for _ in range(2)]
    outputs = [process.communicate()[0] for process in processes]
    outputs.append(start("explain", env=os.environ | homeless).communicate()[0])
    assert all(each.startswith("A caused B") for each in outputs)
    for path in tmp_path.rglob("*.nbc"):  # as a crash in mid-write leaves it
        content = path.read_bytes()
        middle = len(content) // 2
        path.write_bytes(content[:middle] + bytes(4096) + content[middle + 4096 :])
    assert start("explain", env=os.environ | homeless).communicate()[0] == outputs[0]
    assert bytes(4096) not in path.read_bytes()[middle : middle + 4096]


@pytest.mark.parametrize(("redirection", "status"), [(">&-", 0), ("> /dev/full", 1)])
def test_standard_output_that_is_closed_or_full(redirection, status):
    done = subprocess.run(
        ["sh", "-c", f'"$0" explain oxygen {redirection}', PROPTER], capture_output=True, text=True
    )
    assert done.returncode == status
    assert "Traceback" not in done.stderr
    assert ("No space" in done.stderr) == bool(status)


@pytest.mark.parametrize("room", [3000, 9000])
def test_a_disk_that_fills_within_a_pdf(room, tmp_path):
    process = start(
        *("render", "chain", "-o", tmp_path / "a.pdf"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "cannot be written" in process.communicate()[1]
    assert list(tmp_path.iterdir()) == []
