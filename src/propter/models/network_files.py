"""Bayesian network files, through pyAgrum."""

import re
import tempfile
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from propter._io.documents.entries import extension_of
from propter._io.files import decode, read_unpacked
from propter._support.errors import InputError
from propter.models.network import Network

_MOST_BYTES = 64 * 2**20


class NetworkFile(NamedTuple):
    path: Path
    network: Network
    names: list[str]
    states: list[tuple[str, ...]]


def _refuse_what_would_be_lost(path: Path, extension: str, text: str) -> None:
    """pyAgrum keeps the last of two rows, and skips any node that is not a plain table."""
    unread = re.search(r'<(deterministic|noisymax|noisyadder|equation) id="(.*?)"', text)
    if extension == ".xdsl" and unread:
        raise InputError(
            f"{path}: {unread[2]} is a {unread[1]} node, which propter cannot read. "
            "Change it to a general chance node, and save again."
        )
    code = re.sub(r"//.*|/\*(?s:.*?)\*/", "", text) if extension == ".bif" else ""
    for name, body in re.findall(r"probability\s*\(\s*([^\s|)]+)[^{]*\{([^}]*)\}", code):
        rows = Counter("".join(row.split()) for row in re.findall(r"\(([^()]*)\)", body))
        for row, count in rows.most_common(1):
            if count > 1:
                raise InputError(
                    f"{path}: the table of {name} has the row ({row}) twice. Keep one."
                )


def _load(path: Path, extension: str) -> Any:
    import pyagrum

    text = decode(read_unpacked(path, _MOST_BYTES), path).replace("\r\n", "\n")
    _refuse_what_would_be_lost(path, extension, text)
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, f"network{extension}")
        plain.write_text(text, encoding="utf-8")
        try:
            return pyagrum.loadBN(str(plain))
        except Exception as error:  # pyAgrum's parsers raise many unrelated types
            detail = " ".join(str(error).replace(str(plain), "").split())
            line = re.search(r":(\d+):", detail)
            raise InputError(
                f"{path}{f', line {line[1]}' if line else ''}: not a valid {extension[1:].upper()} "
                f"network ({detail[:160]}). Check that it is whole, or export it again."
            ) from None


def read_network(path: Path) -> NetworkFile:
    loaded = _load(path, extension_of(path))
    tables = {loaded.variable(node).name(): loaded.cpt(node) for node in sorted(loaded.nodes())}
    # A table's names run from its fastest axis, which is its own variable, to its slowest.
    parents = {name: list(table.names)[:0:-1] for name, table in tables.items()}
    names = list(TopologicalSorter(parents).static_order())
    index = {name: place for place, name in enumerate(names)}
    network = Network()
    problems = []
    for name in names:
        table = np.asarray(tables[name].toarray(), float)
        totals = table.sum(axis=-1, keepdims=True)
        if not (np.abs(totals - 1) < 0.02).all() or (table < 0).any():
            problems.append(f"{path}: a row of the table of {name} does not add up to 1. Fix it.")
        else:
            network.add((index[parent] for parent in parents[name]), table / totals)
    if problems or not names:
        raise InputError(*problems or [f"{path}: holds no variable. Check that it is whole."])
    states = [tuple(loaded.variable(name).labels()) for name in names]
    return NetworkFile(path, network, names, states)
