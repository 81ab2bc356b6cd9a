import gzip
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from random_trials import mixed_trials

import propter
from propter._support.workers import run_jobs
from propter.core import measuring
from propter.core.resuming import Tally


@pytest.fixture
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as own:
        yield own


def with_a_worker_killed(cluster, work):
    """The kill comes once a few jobs have finished, and must come before the last does."""
    finished, killed = threading.Event(), []
    with Client(cluster, set_as_default=False) as client:
        victim = next(iter(client.run(os.getpid).values()))

    def kill():
        while cluster.scheduler.n_tasks < 3 or not any(
            task.state == "processing" for task in list(cluster.scheduler.tasks.values())
        ):
            if finished.wait(0.005):
                return
        os.kill(victim, signal.SIGKILL)
        killed.append(victim)

    threading.Thread(target=kill).start()
    try:
        result = work(cluster.scheduler_address)
    finally:
        finished.set()
    assert killed
    return result


def test_ten_thousand_scenes_give_the_local_aspects(cluster):
    scenes = propter.load_scenes(mixed_trials(10_000, seed=21))

    def work(workers):
        return propter.aspects(scenes, samples=50, workers=workers).rows()

    assert with_a_worker_killed(cluster, work) == work(None)


def test_a_corpus_gives_the_local_counts(cluster, data, write):
    treebank = gzip.decompress((data / "treebanks" / "english_ewt.conllu.gz").read_bytes())
    corpus = write("corpus.conllu", treebank * 5)

    def work(workers):
        return propter.verbs.count(corpus, workers=workers).rows()

    assert with_a_worker_killed(cluster, work) == work(None)


def test_the_commands_take_an_address(cluster, cli):
    for command in (("design", "--want", "launch", "--count", 2), ("explain", "jam-1")):
        there = cli(*command, "--json", "--cluster", cluster.scheduler_address)
        assert there.json == cli(*command, "--json").json


def test_a_scheduler_that_has_stopped_is_named(cluster, cli, monkeypatch):
    monkeypatch.setattr("propter._support.workers._SECONDS_TO_CONNECT", 0.3)
    address = cluster.scheduler_address
    cluster.close()
    status, _, err = cli("aspects", "launch", "--cluster", address)
    assert status == 2
    assert f"no scheduler answers at {address}" in err


def test_a_lost_scheduler_stops_the_command(cluster):
    def lose_it_midway():
        for number in range(10_000):
            if number == 20:
                cluster.sync(cluster.scheduler.close)
            yield 0.05

    with pytest.raises(propter.InputError, match="was lost"):
        list(run_jobs(time.sleep, lose_it_midway(), cluster.scheduler_address, None, in_flight=8))


def test_the_manuals_script_works_and_admits_no_stranger(tmp_path):
    manual = (Path(__file__).parents[1] / "docs/scale.md").read_text(encoding="utf-8")
    script = re.search(r"title=job.sh\n(.*?)```", manual, re.DOTALL)[1]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # The stand-in for `propter` first knocks with no certificate, in plain TCP and in TLS.
    knock = f"""
import socket, ssl, time
from distributed import Client
Client("tls://127.0.0.1:{port}", timeout=60).close()
context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
context.check_hostname = False
context.verify_mode = ssl.CERT_NONE
for wrap in (lambda own: own, context.wrap_socket):
    try:
        with wrap(socket.create_connection(("127.0.0.1", {port}), 10)) as stranger:
            stranger.sendall(b"hello" * 20)
            answer = stranger.recv(1000)
    except (ssl.SSLError, ConnectionError):
        answer = b""
    assert len(answer) < 10, answer  # at most an alert
"""
    (tmp_path / "knock.py").write_text(knock)
    python = shlex.quote(sys.executable)
    stand_ins = {
        "srun": 'exec "$@"',
        "hostname": "echo 127.0.0.1",
        "propter": f'{python} knock.py && exec {python} -m propter "$@"',
    }
    for name, body in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o700)
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", script, "job.sh", "aspects", "launch", "--json"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "HOME": str(tmp_path), "PORT": str(port)},
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)[0]["whether"] == propter.aspects("launch")[0].whether
    assert not list(tmp_path.glob(".propter-job*"))


def test_finished_samples_survive_a_lost_scheduler(cluster, monkeypatch, tmp_path):
    monkeypatch.setenv("PROPTER_CACHE", str(tmp_path))
    options = {"samples": 6 * measuring.BLOCK, "workers": cluster.scheduler_address}
    added = []
    add = Tally.add

    def add_until_lost(tally, more):
        added.append(more)
        if len(added) == 5:
            raise propter.InputError("lost")
        add(tally, more)

    monkeypatch.setattr(Tally, "add", add_until_lost)
    with pytest.raises(propter.InputError, match="lost"):
        propter.aspects("chain", **options)
    resumed = propter.aspects("chain", **options).rows()
    with_resuming = len(added)
    assert resumed == propter.aspects("chain", **options).rows()
    assert with_resuming == (len(added) - with_resuming) + 1  # only the lost block was done twice
    assert not list(tmp_path.rglob("*.json"))
