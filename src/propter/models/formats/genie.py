"""GeNIe's XDSL: general, deterministic and noisy-MAX nodes."""

import math
from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np

from propter._support.arrays import Array
from propter._support.errors import InputError
from propter.models.formats.declared import Declared, declare, numbers, shape_of_table

_KINDS = ("cpt", "deterministic", "noisymax")


def read_xdsl(root: Element) -> dict[str, Declared]:
    if root.find("dynamic") is not None:
        raise InputError("is a dynamic network. Unroll it in GeNIe, and save that.")
    labels = {
        node.get("id"): node.findtext("name", "") for node in root.iterfind("extensions//node")
    }
    variables: dict[str, Declared] = {}
    nodes = root.findall("nodes/*")
    for node in nodes:
        name = node.get("id", "")
        if node.tag not in _KINDS:
            raise InputError(
                f"{name} is a {node.tag} node, which propter cannot read. "
                "Change it to a general chance node, and save again."
            )
        states = [state.get("id", "") for state in node.iterfind("state")]
        declare(variables, name, states, " ".join(labels.get(name, "").split()) or None)
    for node in nodes:
        name = node.get("id", "")
        shape = shape_of_table(variables, name, node.findtext("parents", "").split())
        if node.tag == "cpt":
            table = numbers(node.findtext("probabilities", ""), name, math.prod(shape))
        elif node.tag == "deterministic":
            table = _certain(node, variables[name].states, math.prod(shape[:-1]))
        else:
            table = _noisy_max(node, name, shape)
        variables[name].table = table.reshape(shape)
    return variables


def _certain(node: Element, states: Sequence[str], rows: int) -> Array:
    results = node.findtext("resultingstates", "").split()
    if len(results) != rows or not set(results) <= set(states):
        raise InputError(f"{node.get('id')} needs one of its states for each of {rows:,} rows.")
    return np.asarray(np.array(results)[:, None] == np.array(states), float)


def _noisy_max(node: Element, name: str, shape: tuple[int, ...]) -> Array:
    """Each parent, and last the leak, gives a state by itself, and the first-listed state wins.

    A parent's rows come in the order of its `strengths`.
    """
    *sizes, size = shape
    strengths = numbers(node.findtext("strengths", ""), name, sum(sizes))
    rows = numbers(node.findtext("parameters", ""), name, (sum(sizes) + 1) * size).reshape(-1, size)
    if (rows < 0).any() or not np.allclose(rows.sum(axis=1), 1, atol=0.02):
        raise InputError(f"a row of the parameters of {name} does not add up to 1. Fix it.")
    # The chance of that state or a later one. It is taken as a log, to keep a tiny leak's digits.
    earlier = (rows.cumsum(axis=1) - rows) / rows.sum(axis=1, keepdims=True)
    with np.errstate(divide="ignore"):
        logs = np.log1p(-np.minimum(earlier, 1))
    total = logs[-1]
    start = 0
    for count in sizes:
        order = np.nan_to_num(strengths[start : start + count]).clip(-1, count).astype(int)
        if sorted(order) != list(range(count)):
            raise InputError(f"the strengths of {name} should list each parent's states once.")
        total = total[..., None, :] + logs[start : start + count][np.argsort(order)]
        start += count
    return np.asarray(np.diff(-np.expm1(total), axis=-1, append=1.0))
