"""Causal models beside their peers. Needs `pip install actualcauses pgmpy`."""

import gzip
import json
import logging
import multiprocessing
import tempfile
import time
from pathlib import Path

from common import best_seconds, command, data, hardware, heading, show
from random_models import chain, layered, or_tree

import propter
from propter.causation.pertinence.measures import BAYESIAN
from propter.models.compiled import ancestors

PEER_PATIENCE = 120


def peer_tree(depth, queue):
    from actualcauses import SCM, SystemModel

    nodes = range(2**depth - 1, 0, -1)
    parents = {
        f"n{i}": [f"n{2 * i}", f"n{2 * i + 1}"] if i < 2 ** (depth - 1) else [] for i in nodes
    }

    class Tree(SystemModel):
        def __call__(self, context, intervention):
            values, forced = {}, dict(intervention)
            for name, own in parents.items():
                natural = int(values[own[0]] or values[own[1]]) if own else 1
                values[name] = forced.get(name, natural)
            return list(values.values())

    model = Tree(phi=lambda state: state[-1], psi=sum)
    scm = SCM(V=tuple(parents), U=("u",), D=(0, 1), u=(1,), model=model, dag=parents)
    start = time.perf_counter()
    scm.find_causes(ISI=True)
    queue.put((time.perf_counter() - start, len(scm.causes)))


def tree_causes():
    own = best_seconds(lambda: propter.causes(or_tree(5)))
    queue = multiprocessing.Queue()
    peer = multiprocessing.Process(target=peer_tree, args=(5, queue))
    peer.start()
    peer.join(PEER_PATIENCE)
    finished = not peer.is_alive()
    peer.kill()
    seconds, count = queue.get(timeout=1) if finished else (PEER_PATIENCE, "unfinished")
    print(f"31-node OR tree: propter {own:.3f} s for 676 causes;", end=" ")
    print(f"actualcauses {seconds:.1f} s ({count}); ratio {seconds / own:,.0f}")


def checks():
    leaves = [f"n{index}" for index in range(4096, 8192)]
    tree, line = or_tree(13), chain(8000)
    for name, model, cause in (
        ("chain of 8,000", line, "n0"),
        ("tree of 8,191, all leaves", tree, leaves),
        ("tree of 8,191, a child of the root", tree, ["n2", "n3"]),
        ("tree of 8,191, one leaf, which is only part of a cause", tree, "n5000"),
    ):
        seconds = best_seconds(lambda model=model, cause=cause: propter.check(model, cause))
        print(f"check, {name}: {seconds:.2f} s with loading")


def network(name):
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    path = data(f"bnlearn/{name}.bif.gz")
    peer = BIFReader(string=gzip.decompress(path.read_bytes()).decode()).get_model()
    effect = max(sorted(peer), key=lambda node: len(peer.get_ancestors([node])))
    state = peer.states[effect][0]
    loaded = propter.load_model(path, f"{effect}={state}")
    ranking = propter.rank(loaded, measure="likelihood")
    assert len(ranking) == len(ancestors(loaded.network.parents, [loaded.effect])) - 1

    def by_pgmpy():
        """One joint query for each ancestor gives all four measures."""
        engine, found = VariableElimination(peer), {}
        for each in ranking:
            joint = engine.query([effect, each.candidate], show_progress=False)
            joint.reduce([(each.candidate, each.value)])
            found[each.candidate] = joint.get_value(**{effect: state}) / joint.values.sum()
        return found

    expected = by_pgmpy()
    gap = max(abs(each.score - expected[each.candidate]) for each in ranking)
    theirs = best_seconds(by_pgmpy)
    own = best_seconds(lambda: propter.rank(loaded, measure=list(BAYESIAN)), 20)
    seconds, megabytes = command("rank", path, "--effect", f"{effect}={state}")
    print(
        f"| {name} | {len(ranking)} | {theirs * 1e3:,.0f} ms | {own * 1e3:.1f} ms "
        f"| {theirs / own:.0f} | {gap:.0e} | {seconds:.2f} s, {megabytes:.0f} MB |"
    )


def main():
    logging.disable(logging.WARNING)
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        heading()
        path = Path(folder, "model.json")
        for count in (20, 1000, 10_000):
            path.write_text(json.dumps(layered(count, seed=3)))
            for name in ("causes", "rank", "explain"):
                show(f"`{name}`, {count:,} variables", name, path, repeats=1)
        path.write_text(json.dumps(chain(8000)))
        show("`check`, a chain of 8,000", "check", path, "n0")
        show("`benchmark`", "benchmark")
    tree_causes()
    checks()
    print("| Network | Ancestors | pgmpy | propter | Ratio | Largest gap | Whole command |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in ("alarm", "hepar2", "andes", "link", "munin"):
        network(name)


if __name__ == "__main__":
    main()
