"""Reading and classifying CoNLL-U beside udapi, which only reads it. Needs `pip install udapi`."""

import gzip
import tempfile
import time
from pathlib import Path

import numpy as np
from common import best_seconds, data, heading, show

import propter


def cpu_seconds(function):
    start = time.process_time()
    function()
    return time.process_time() - start


def read_with_udapi(path):
    from udapi.core.document import Document

    return sum(node.upos == "VERB" for node in Document(str(path)).nodes)


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.conllu")
        treebank = gzip.decompress(data("treebanks/english_ewt.conllu.gz").read_bytes())
        path.write_bytes(treebank * 8)
        words = propter.verbs.count(path).words
        own = words / min(cpu_seconds(lambda: propter.verbs.count(path)) for _ in range(3))
        peer = words / cpu_seconds(lambda: read_with_udapi(path))
        print(f"Words a CPU second: propter {own:,.0f}, udapi {peer:,.0f}; ratio {own / peer:.1f}")

        rng = np.random.default_rng(0)
        uses = rng.multinomial(rng.integers(1, 2000, 400), rng.dirichlet([1, 1, 0.5], 400)).tolist()
        forms = ("causative", "anticausative", "passive")
        table = [
            {"verb": f"v{n}"} | dict(zip(forms, own, strict=True)) for n, own in enumerate(uses)
        ]
        for estimator in ("default", "paper"):
            seconds = best_seconds(lambda e=estimator: propter.verbs.fit(table, estimator=e))
            print(f"Fitting 400 verbs, {estimator}: {seconds:.2f} s")

        heading()
        for copies in (8, 80):
            path.write_bytes(treebank * copies)
            show(
                f"`verbs count`, {words * copies / 8e6:.0f} million parsed words",
                "verbs",
                "count",
                path,
                repeats=1,
            )
        counts = data("europarl-en-parsed/counts.tsv")
        show("`verbs fit`, 300 verbs", "verbs", "fit", counts)
        show("`verbs show`", "verbs", "show", "melt")


if __name__ == "__main__":
    main()
