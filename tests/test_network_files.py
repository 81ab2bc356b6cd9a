"""Network files as the field's tools write them."""

import gzip
from pathlib import Path

import numpy as np
import pyagrum
import pytest

import propter
from propter.models.formats.reading import read_network

CASES = Path(__file__).parent / "cases/networks"
WET = [[0.99, 0.9], [0.3, 0.05]]  # P(wet), by rain and then hose


@pytest.mark.parametrize(
    ("name", "chances"),
    [
        ("javabayes.bif", WET),
        ("hugin.net", WET),
        ("display-names.xdsl", WET),
        ("deterministic.xdsl", [[1, 1], [1, 0]]),
    ],
)
def test_each_format_gives_the_same_table(name, chances):
    file = read_network(CASES / name)
    wet = file.names.index("wet")
    assert [file.names[parent] for parent in file.network.parents[wet]] == ["rain", "hose"]
    assert file.network.tables[wet][..., 0] == pytest.approx(np.array(chances))


def test_a_noisy_max_node_has_its_leak():
    table = read_network(CASES / "noisymax.xdsl").network.tables[1]
    assert table[:, 0] == pytest.approx([1 - 0.1 * 0.99, 0.01])


def test_states_keep_their_spelling_and_display_names_are_labels():
    assert read_network(CASES / "state-names.bif").states[0] == ("<5", "5-12", "12+")
    answer = propter.explain(CASES / "display-names.xdsl", effect="wet=yes", evidence=["rain=yes"])
    assert answer[0].causes[0].candidate == "rain"
    assert "It rained" in answer[0].sentence


@pytest.mark.parametrize("name", ["alarm", "asia", "hepar2"])
def test_bnlearns_tables_are_pyagrums(name, data, write):
    path = data / f"bnlearn/{name}.bif.gz"
    peer = pyagrum.loadBN(str(write("plain.bif", gzip.decompress(path.read_bytes()))))
    file = read_network(path)
    for own, parents, table in zip(
        file.names, file.network.parents, file.network.tables, strict=True
    ):
        for row in np.ndindex(table.shape[:-1]):
            given = {file.names[parent]: state for parent, state in zip(parents, row, strict=True)}
            assert table[row] == pytest.approx(peer.cpt(own)[given], abs=1e-6)
