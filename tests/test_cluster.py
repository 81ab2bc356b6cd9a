import gzip
import os
import signal
import threading

import pytest
from distributed import Client, LocalCluster
from random_trials import mixed_trials

import propter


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
