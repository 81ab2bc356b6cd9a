"""From a network file of any format to a checked network."""

import tempfile
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from propter._io.documents.entries import extension_of
from propter._io.files import decode, read_unpacked
from propter._io.xml import parse_xml
from propter._support.errors import InputError
from propter.models.formats.bif import read_bif
from propter.models.formats.declared import Declared
from propter.models.formats.genie import read_xdsl
from propter.models.formats.hugin import read_net
from propter.models.network import Network

_MOST_BYTES = 64 * 2**20
_ROUNDING = 0.02


class NetworkFile(NamedTuple):
    path: Path
    network: Network
    names: list[str]
    states: list[tuple[str, ...]]
    labels: list[str | None]

    def name_for(self, given: str) -> str:
        """A variable may be named by its label too."""
        is_label = given not in self.names and self.labels.count(given) == 1
        return self.names[self.labels.index(given)] if is_label else given


def _through_pyagrum(text: str, extension: str) -> dict[str, Declared]:
    import pyagrum

    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, f"network{extension}")
        plain.write_text(text, encoding="utf-8")
        try:
            loaded = pyagrum.loadBN(str(plain))
        except Exception as error:  # pyAgrum's parsers raise many unrelated types
            detail = " ".join(str(error).replace(str(plain), "").split())[:160]
            raise InputError(f"not a valid network ({detail}). Check that it is whole.") from None
    variables = {}
    for node in sorted(loaded.nodes()):
        variable, table = loaded.variable(node), loaded.cpt(node)
        # A table's names run from its fastest axis, which is its own variable, to its slowest.
        parents = tuple(table.names)[:0:-1]
        variables[variable.name()] = Declared(
            tuple(variable.labels()), None, parents, np.asarray(table.toarray(), float)
        )
    return variables


def _declared(path: Path) -> dict[str, Declared]:
    content = read_unpacked(path, _MOST_BYTES)
    extension = extension_of(path)
    root = parse_xml(content, path) if extension == ".xdsl" else None
    text = decode(content, path).replace("\r\n", "\n")
    try:
        # pyAgrum writes a table's parents in an order of its own, which only it can undo.
        if root is not None and not any("aGrUM" in e.get("app", "") for e in root.iter("genie")):
            return read_xdsl(root)
        reader = {".bif": read_bif, ".net": read_net}.get(extension)
        return reader(text) if reader else _through_pyagrum(text, extension)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_network(path: Path) -> NetworkFile:
    variables = _declared(path)
    try:
        parents = {name: own.parents for name, own in variables.items()}
        names = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = " -> ".join(error.args[1][:12])
        raise InputError(f"{path}: these form a cycle: {cycle}. Break it.") from None
    index = {name: place for place, name in enumerate(names)}
    network = Network()
    problems = []
    for name in names:
        table = variables[name].table
        if table is None:
            problems.append(f"{path}: {name} has no table of numbers. Check that it is whole.")
        elif not (np.abs(table.sum(axis=-1) - 1) < _ROUNDING).all() or (table < 0).any():
            problems.append(f"{path}: a row of the table of {name} does not add up to 1. Fix it.")
        else:
            totals = table.sum(axis=-1, keepdims=True)
            network.add((index[parent] for parent in parents[name]), table / totals)
    if problems or not names:
        raise InputError(*problems or [f"{path}: holds no variable. Check that it is whole."])
    ordered = [variables[name] for name in names]
    return NetworkFile(
        path, network, names, [own.states for own in ordered], [own.label for own in ordered]
    )
