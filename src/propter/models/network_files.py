"""Bayesian network files, through pyAgrum."""

import re
import tempfile
from collections.abc import Mapping
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import numpy as np

from propter._io.files import decode, read_unpacked
from propter._support.errors import InputError, choose
from propter.models.compiled import find_state
from propter.models.network import Network, ObservedNetwork

_MOST_BYTES = 64 * 2**20
_PRESENT = ("yes", "true", "present", "on", "1", "positive")


def _load(path: Path, extension: str) -> Any:
    import pyagrum

    text = decode(read_unpacked(path, _MOST_BYTES), path).replace("\r\n", "\n")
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


def read_network(path: Path, extension: str) -> tuple[Network, list[str], list[tuple[str, ...]]]:
    """The network, its variables' names, and their states' names."""
    loaded = _load(path, extension)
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
    return network, names, [tuple(loaded.variable(name).labels()) for name in names]


def observe(
    name: str, path: Path, extension: str, effect: str | None, evidence: Mapping[str, object]
) -> ObservedNetwork:
    """An effect without a state takes it from the evidence, or else is taken to be present."""
    network, names, states = read_network(path, extension)
    if not effect:
        raise InputError(
            f"{path}: names no effect. Pass one, as in --effect {names[-1]}={states[-1][0]}"
        )
    effect_name, _, effect_state = (
        part.strip() for part in effect.replace("==", "=").partition("=")
    )
    observed: dict[int, int] = {}
    problems = []
    index = {each: place for place, each in enumerate(names)}
    for key, state in [*evidence.items(), (effect_name, effect_state)]:
        try:
            node = index[key if key in index else choose("variable", key, names)]
            if state == "" and node not in observed:
                present = [each for each in states[node] if each.lower() in _PRESENT]
                if len(present) != 1 or len(states[node]) != 2:
                    listed = ", ".join(states[node][:12])
                    raise InputError(f"say which state {key} is in, as in {key}=STATE: {listed}.")
                state = present[0]
            if state != "":
                found = find_state(names[node], states[node], state)
                if observed.setdefault(node, found) != found:
                    actual = states[node][observed[node]]
                    raise InputError(f"the effect did not happen: the evidence has {key}={actual}.")
        except InputError as error:
            problems.append(f"{path}: {error}")
    if problems:
        raise InputError(*problems)
    return ObservedNetwork(name, str(path), network, names, states, observed, node)
