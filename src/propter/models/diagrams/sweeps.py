"""One sweep up a diagram for its probability, and one down for that given each variable.

False and true are carried side by side, and only ever added and multiplied, so that neither a tiny
chance nor one near 1 loses its digits. In every array here, 0 is false and 1 is true.
"""

from contextlib import suppress
from typing import Any

import numba
import numpy as np

from propter._support.arrays import Array


def _compiled(function: Any) -> Any:
    kernel = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # nowhere to keep it
        kernel.enable_caching()
    return kernel


@_compiled
def sweep_up(nodes: Array, chances: Array, stands_for: Array) -> Array:
    """Node x truth. A level that `stands_for` a module's root has its `chances` filled in."""
    values = np.zeros((len(nodes), 2))
    values[1, 1] = 1.0
    level = len(chances)
    for node in range(2, len(nodes) + 1):
        lowest = nodes[node, 0] if node < len(nodes) else 0
        while level > lowest:
            level -= 1
            root = stands_for[level]
            for truth in range(2 if root else 0):
                chances[level, truth] = values[abs(root), truth ^ (root < 0)]
        for state in range(2 if node < len(nodes) else 0):
            child = nodes[node, 2 - state]
            for truth in range(2):
                values[node, truth] += (
                    chances[level, state] * values[abs(child), truth ^ (child < 0)]
                )
    return values


@_compiled
def sweep_down(nodes: Array, chances: Array, values: Array, modules: Array) -> tuple[Array, Array]:
    """Level x its module's truth x its own state, and by level the difference that it makes."""
    levels = len(chances)
    given = np.zeros((levels, 2, 2))
    slopes = np.zeros(levels)
    reach = np.zeros((len(nodes), 2))  # by whether the path so far is complemented
    ends = np.zeros(levels, np.int64)
    # A path that skips levels counts for each. It is noted at both ends, in the row of the largest
    # aligned block that parts them, and then spread toward that block's edge.
    rows = 1 + int(np.log2(levels))
    skips = np.zeros((rows + 1, 2 ** (rows + 1), 2))
    row_of = np.zeros(2**rows, np.int64)
    for bits in range(1, 2**rows):
        row_of[bits] = row_of[bits >> 1] + 1

    def descend(child: int, first: int, end: int, plain: float, flipped: float) -> None:
        if child < 0:
            plain, flipped = flipped, plain
        child = abs(child)
        reach[child, 0] += plain
        reach[child, 1] += flipped
        last = (nodes[child, 0] if child > 1 else end) - 1
        for truth in range(2 if first <= last else 0):
            mass = plain * values[child, truth] + flipped * values[child, 1 - truth]
            skips[row_of[first ^ last], first, truth] += mass
            skips[row_of[first ^ last], last, truth] += mass * (first < last)

    for root, first, end in modules:
        ends[first:end] = end
        descend(root, first, end, 1.0, 0.0)
    for node in range(len(nodes) - 1, 1, -1):
        level = nodes[node, 0]
        plain, flipped = reach[node, 0], reach[node, 1]
        high, low = nodes[node, 1], nodes[node, 2]
        for state, child in ((1, high), (0, low)):
            for truth in range(2):
                side = truth ^ (child < 0)
                own, other = values[abs(child), side], values[abs(child), 1 - side]
                given[level, truth, state] += plain * own + flipped * other
            chance = chances[level, state]
            descend(child, level + 1, ends[level], plain * chance, flipped * chance)
        high_side, low_side = int(high < 0), int(low < 0)
        gain = values[abs(high), 1 - high_side] * values[abs(low), low_side]
        loss = values[abs(high), high_side] * values[abs(low), 1 - low_side]
        slopes[level] += (plain - flipped) * (gain - loss)

    for row in range(rows + 1):
        half = 2 ** max(row - 1, 0)
        for middle in range(half, levels + half, 2 * half):
            for step in range(1, half):
                for truth in range(2):
                    left, right = middle - half + step, middle + half - 1 - step
                    skips[row, left, truth] += skips[row, left - 1, truth]
                    skips[row, right, truth] += skips[row, right + 1, truth]
        for level in range(levels):
            for truth in range(2):
                given[level, truth, 0] += skips[row, level, truth]
                given[level, truth, 1] += skips[row, level, truth]
    return given, slopes
