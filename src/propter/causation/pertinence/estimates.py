"""The probabilities that every probabilistic measure is made of, exact or sampled."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter.models.tables import Tables


@dataclass(frozen=True)
class Estimates:
    """Each array ends in candidate. Those with a middle axis give (effect, no effect) on it.

    Both are kept because one minus a probability near 1 would lose its digits.
    """

    cause: Array
    no_cause: Array
    effect: Array
    given_cause: Array
    given_no_cause: Array

    @classmethod
    def of(
        cls,
        tables: Tables,
        states: Mapping[int, int],
        interventional: bool,
        or_better: bool = False,
    ) -> "Estimates":
        """`states` gives the state in which each candidate is the cause.

        With `or_better`, so is any that favours the effect as much: a score of 2 or less.
        """
        count = len(states)
        width = max(tables.joint[node].shape[-1] for node in states)
        joint, after_do = np.zeros((2, len(tables.joint[next(iter(states))]), 2, count, width))
        for column, node in enumerate(states):
            size = tables.joint[node].shape[-1]
            joint[:, :, column, :size] = tables.joint[node]
            if interventional:
                after_do[:, :, column, :size] = tables.after_do[node]
        own = np.arange(width) == np.array(list(states.values()))[:, None]
        shares = joint.sum(axis=1, keepdims=True)
        if or_better:
            own = _as_favourable(joint[0], own)
        present = (joint * own).sum(axis=-1)
        absent = (joint * ~own).sum(axis=-1)
        cause = present.sum(axis=1)
        no_cause = absent.sum(axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            if interventional:
                # The other states take the cause's place in proportion to their probability.
                present = (after_do * own).sum(axis=-1)
                absent = np.where(~own, after_do * (shares + 1e-300), 0).sum(axis=-1)
            given = (each / each.sum(axis=1, keepdims=True) for each in (present, absent))
            return cls(cause, no_cause, joint.sum(axis=-1), *given)

    def with_columns(self, other: "Estimates", places: Mapping[int, int]) -> "Estimates":
        """Some candidates, each replaced by the best estimate for one of another set."""
        arrays = {name: own.copy() for name, own in vars(self).items()}
        for name, own in arrays.items():
            own[..., list(places)] = getattr(other, name)[:1, ..., list(places.values())]
        return Estimates(**arrays)


def _as_favourable(joint: Array, actual: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Candidate x state. Where no state is less favourable, only the actual one is kept."""
    chances = joint.sum(axis=0)
    favour = joint[0] / np.maximum(chances, 1e-300)
    as_good = favour >= (favour * actual).sum(axis=-1, keepdims=True) * (1 - 1e-9)
    has_worse = (~as_good & (chances > 0)).any(axis=-1, keepdims=True)
    return np.asarray(np.where(has_worse, as_good, actual))
