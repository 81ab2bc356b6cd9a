"""The path along which a cause's change reaches the effect."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from propter.causation.numeric.inquiry import Witness
from propter.causation.numeric.trials import as_changes, batch_size
from propter.models.numeric.interface import NumericModel


def chains(model: NumericModel, witnesses: Mapping[int, Witness]) -> dict[int, list[int]]:
    """By cause, the shortest path through variables that differ with it, under its witness."""
    if model.is_opaque:
        return {index: [index, model.effect] for index in witnesses}
    causes = list(witnesses)
    size = batch_size(model) // 2
    found = {}
    for start in range(0, len(causes), size):
        batch = causes[start : start + size]
        settings = [witnesses[index].held | witnesses[index].changed for index in batch]
        settings += [witnesses[index].without(index) for index in batch]
        values = model.run(as_changes(settings), len(settings))
        steps = {model.effect: np.zeros(len(batch))}
        onward: dict[int, NDArray[np.int_]] = {}
        for index in [model.effect, *sorted(model.upstream, reverse=True)]:
            if index != model.effect:
                with_it, without = np.broadcast_to(values[index], len(settings)).reshape(2, -1)
                steps[index] = np.where(with_it != without, steps[index], np.inf)
            for parent in model.parents[index]:
                is_shorter = steps[index] + 1 <= steps.get(parent, np.inf)
                onward[parent] = np.where(is_shorter, index, onward.get(parent, index))
                steps[parent] = np.minimum(steps[index] + 1, steps.get(parent, np.inf))
        for trial, cause in enumerate(batch):
            found[cause] = [cause]
            while found[cause][-1] != model.effect:
                found[cause].append(int(onward[found[cause][-1]][trial]))
    return found
