"""The Aralia trees beside SCRAM, which Debian packages; and votes and sums."""

import csv
import gzip
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from common import best_seconds, data, heading, show

import propter

FOLDER = data("fault-trees")


def scram(path, order):
    options = ["--bdd", "--probability", "1", "--importance", "1", "--limit-order", order]
    subprocess.run(["scram", *options, path], check=True, capture_output=True)


def trees(scratch):
    rows = csv.DictReader((FOLDER / "reference.csv").read_text().splitlines())
    ours = theirs = count = 0
    for row in rows:
        packed = FOLDER / f"{row['tree']}.xml.gz"
        if packed.exists() and row["scram_solved"] == "true":
            path = scratch / "tree.xml"
            path.write_bytes(gzip.decompress(packed.read_bytes()))
            ours += best_seconds(partial(propter.rank, path, measure="birnbaum"), 2)
            theirs += best_seconds(partial(scram, path, "1"), 2)
            count += 1
    print(f"{count} trees: propter {ours:.2f} s, SCRAM at its fastest setting {theirs:.2f} s")


def counting(scratch):
    voters = {f"v{n}": int(n < 60) for n in range(101)}
    terms = {f"v{n}": {"value": 90, "range": list(range(120))} for n in range(4)}
    for name, roots, least in (("A vote of 101", voters, 50), ("Four terms of 120", terms, 300)):
        path = scratch / "model.json"
        variables = roots | {"y": f"{' + '.join(roots)} > {least}"}
        path.write_text(json.dumps({"effect": "y", "variables": variables}))
        show(name, "explain", path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        trees(Path(folder))
        heading()
        for tree in ("baobab1", "das9701", "nus9601"):
            show(tree, "rank", FOLDER / f"{tree}.xml.gz", "--measure", "birnbaum", repeats=1)
        counting(Path(folder))
