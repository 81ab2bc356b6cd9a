"""Running many what-ifs at once, in batches of bounded size."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter.models.numeric.interface import Changes, NumericModel

MOST_CELLS = 2**22  # trials times variables, in one batch
_LEAST_TRIALS = 1024


def batch_size(model: NumericModel) -> int:
    return max(MOST_CELLS // len(model.upstream or [0]), _LEAST_TRIALS)


def one_at_a_time(model: NumericModel, values: Mapping[int, Array]) -> dict[int, Array]:
    """By variable, whether the effect holds with it alone at each of its `values`."""
    found: dict[int, Array] = {}
    for batch in _batches(values, batch_size(model)):
        ends = np.cumsum([len(values[index]) for index in batch])
        changes = {}
        for index, end in zip(batch, ends, strict=True):
            changes[index] = np.full(ends[-1], np.nan)
            changes[index][end - len(values[index]) : end] = values[index]
        holds = model.holds(changes, int(ends[-1]))
        found.update(zip(batch, np.split(holds, ends[:-1]), strict=True))
    return found


def _batches(values: Mapping[int, Array], most: int) -> Iterator[list[int]]:
    batch: list[int] = []
    size = 0
    for index, own in values.items():
        if batch and size + len(own) > most:
            yield batch
            batch = []
            size = 0
        batch.append(index)
        size += len(own)
    if batch:
        yield batch


def changes_of(
    variables: Sequence[int], contrast: Mapping[int, float], is_changed: NDArray[np.bool_]
) -> dict[int, Array]:
    """`is_changed` is trial x variable."""
    return {
        index: np.where(own, contrast[index], np.nan)
        for index, own in zip(variables, is_changed.T, strict=True)
        if own.any()
    }


def as_changes(settings: Sequence[Mapping[int, float]]) -> Changes:
    """One trial for each setting."""
    changes: dict[int, Array] = {}
    for trial, setting in enumerate(settings):
        for index, value in setting.items():
            if index not in changes:
                changes[index] = np.full(len(settings), np.nan)
            changes[index][trial] = value
    return changes


def holds_under(model: NumericModel, settings: Sequence[Mapping[int, float]]) -> Array:
    size = batch_size(model)
    batches = (settings[start : start + size] for start in range(0, len(settings), size))
    return np.concatenate([[], *(model.holds(as_changes(own), len(own)) for own in batches)])
