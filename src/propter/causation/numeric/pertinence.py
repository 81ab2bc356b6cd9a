"""How much each variable's being as it was goes with the effect, in worlds near the actual one.

In an imagined world, each root keeps its value half the time. A number counts as kept where it is
as extreme, and the score is the correlation of that with the effect.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from propter._support import progress
from propter._support.arrays import Array
from propter.causation.numeric.trials import batch_size
from propter.core.findings import Finding
from propter.models.numeric.interface import NumericModel, Values

WORLDS = 4096
_WORLDS_IF_DEAR = 2048  # for a function, or many candidates
_MANY = 48
_ROWS_AN_INPUT = 4  # that a regression needs
_KEPT = (0.5, 0.8, 0.95, 0.99)  # raised where the effect needs so much that it is seldom seen
_FEW_CASES = 64
_GROUPS = 16  # that are left out in turn, for the standard error


class Pertinence(NamedTuple):
    scores: dict[int, Finding]
    undefined: float  # the share of worlds


def pertinence(model: NumericModel, nodes: Sequence[int], seed: int) -> Pertinence:
    rng = np.random.default_rng(abs(seed))
    if model.is_opaque:
        return _of_inputs(model, nodes, rng)
    worlds = _WORLDS_IF_DEAR if len(nodes) > _MANY else WORLDS
    batches = min(2 ** int(np.ceil(np.log2(max(worlds / batch_size(model), 1)))), _GROUPS)
    for keep in _KEPT:
        sums = []
        with progress.task("Imagining other worlds", batches) as task:
            for _ in range(batches):
                values, degree = model.imagine(rng, worlds // batches, keep)
                sums.append(_sums(model, nodes, values, degree, _GROUPS // batches))
                task.done += 1
        counts, effect, squares, kept, both = map(np.concatenate, zip(*sums, strict=True))
        if effect.sum() >= _FEW_CASES:
            break

    def leaving_out(own: Array) -> Array:
        """All the groups, and then all but each."""
        return np.concatenate([own.sum(axis=0, keepdims=True), own.sum(axis=0) - own])

    count, effect, squares, kept, both = map(leaving_out, (counts, effect, squares, kept, both))
    with np.errstate(all="ignore"):
        spread = (count * squares - effect**2) * (count * kept - kept**2)
        sides = (count * both - effect * kept) / np.sqrt(spread)
    sides = np.where(spread > 0, sides, 0.0)
    scores = np.take_along_axis(sides, sides[:1].argmax(axis=1)[:, None], axis=1)[:, 0]
    errors = scores[1:].std(axis=0) * np.sqrt(_GROUPS - 1)
    is_seen = (count * squares - effect**2)[0].item() > 0
    found = {
        index: Finding("pertinence", score, "sampled", error)
        if is_seen
        else Finding.undecided("pertinence")
        for index, score, error in zip(nodes, scores[0].tolist(), errors.tolist(), strict=True)
    }
    return Pertinence(found, 1 - count[0].item() / worlds)


def _of_inputs(model: NumericModel, nodes: Sequence[int], rng: np.random.Generator) -> Pertinence:
    """A world less its complement takes out their row's own part, and a regression the others'."""
    values, degree = model.imagine(rng, _WORLDS_IF_DEAR, _KEPT[0])
    kept = np.stack([values[index] == model.variables[index].actual for index in nodes], axis=1)
    gain = degree[0::2] - degree[1::2]
    is_defined = np.isfinite(gain)
    design = (kept[0::2] * 1.0 - kept[1::2])[is_defined]
    gain = gain[is_defined]
    if not gain.any():
        return Pertinence({index: Finding.undecided("pertinence") for index in nodes}, 0.0)
    sizes = np.maximum(np.square(design).sum(axis=0), 1)
    slopes = np.einsum("ri,r->i", design, gain) / sizes
    residuals = gain
    if len(nodes) * _ROWS_AN_INPUT <= len(gain):
        # `@` would wake threads that then fight those of the user's estimator.
        gram = np.einsum("ri,rj->ij", design, design) + 1e-9 * np.eye(len(nodes))
        slopes = np.linalg.solve(gram, slopes * sizes)
        residuals = gain - np.einsum("ri,i->r", design, slopes)
    scale = np.sqrt(sizes / (gain @ gain))
    errors = scale * np.sqrt(np.einsum("ri,r->i", design**2, residuals**2)) / sizes
    found = {
        index: Finding("pertinence", score, "sampled", error)
        for index, score, error in zip(
            nodes, (slopes * scale).tolist(), errors.tolist(), strict=True
        )
    }
    return Pertinence(found, float(1 - is_defined.mean()))


def _sums(
    model: NumericModel, nodes: Sequence[int], values: Values, degree: Array, groups: int
) -> tuple[Array, ...]:
    """Each is group x side x variable."""
    is_defined = np.isfinite(degree)
    kept = np.empty((2, len(nodes), len(degree)), np.float32)
    for place, index in enumerate(nodes):
        variable = model.variables[index]
        if not (variable.kind and _has_no_order(variable.kind)):
            kept[0, place] = values[index] >= variable.actual
            kept[1, place] = values[index] <= variable.actual
        else:
            kept[:, place] = values[index] == variable.actual
    degree = np.where(is_defined, degree, 0.0)
    weights = np.stack([is_defined, degree], axis=-1).reshape(groups, 1, -1, 2)
    grouped = kept.reshape(2, len(nodes), groups, -1).transpose(2, 0, 1, 3)
    totals = (grouped @ weights.astype(np.float32)).astype(float)
    of_effect = (own.reshape(groups, -1).sum(axis=1) for own in (is_defined, degree, degree**2))
    return *(own[:, None, None] * 1.0 for own in of_effect), totals[..., 0], totals[..., 1]


def _has_no_order(kind: Sequence[object]) -> bool:
    return len(kind) == 2 or any(isinstance(value, str) for value in kind)


def tiers_of(scores: Mapping[int, Finding], position: Sequence[int]) -> dict[int, int]:
    """From the best down, each with its tier. Scores within error of a tier's best share it."""
    order = sorted(scores, key=lambda i: (-np.nan_to_num(scores[i].value), position[i]))
    tiers: dict[int, int] = {}
    best = None
    for place, index in enumerate(order):
        if best is None or not are_alike(scores[best], scores[index]):
            best = index
        tiers[index] = tiers.get(best, place)
    return tiers


def are_alike(one: Finding, other: Finding) -> bool:
    return not abs(one.value - other.value) > 2 * np.hypot(one.error or 0, other.error or 0)
