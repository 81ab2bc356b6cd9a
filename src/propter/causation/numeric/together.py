"""Parts of causes: roots that made no difference alone, but would have with others.

Each root has one other value, its contrast. What could only have helped the effect by changing,
such as a backup that did not fire, is held as it was.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter.causation.numeric.trials import batch_size, changes_of, holds_under
from propter.models.numeric.interface import NumericModel

MOST_TRIED_IN_FULL = 12
_MOST_TRIALS = 2048
_MOST_ORDERS = 16
_ORDERS_IF_OPAQUE = 3

Sets = NDArray[np.bool_]
"""Trial x root: which are changed."""


class Parts(NamedTuple):
    """By root, a set whose change stops the effect, and would not without that root.

    If the search `is_complete`, no other root is in a least set that stops it, and `least` has
    every such set of several.
    """

    sets: dict[int, list[int]]
    is_complete: bool
    least: Sequence[list[int]] = ()


class _Search:
    def __init__(
        self,
        model: NumericModel,
        roots: Sequence[int],
        contrast: Mapping[int, float],
        held: Mapping[int, float],
    ) -> None:
        self.model = model
        self.roots = np.array(roots, int)
        self.contrast = contrast
        self.held = held

    def stops(self, sets: Sets) -> NDArray[np.bool_]:
        found = []
        size = batch_size(self.model)
        for start in range(0, len(sets), size):
            batch = sets[start : start + size]
            changes = changes_of(self.roots.tolist(), self.contrast, batch)
            changes |= {index: np.full(len(batch), value) for index, value in self.held.items()}
            found.append(self.model.holds(changes, len(batch)) == 0)
        return np.concatenate(found)

    def in_full(self) -> list[list[int]]:
        """The least sets that stop the effect, the smallest first."""
        count = len(self.roots)
        numbers = np.arange(2**count)
        sets = (numbers[:, None] >> np.arange(count) & 1).astype(bool)
        stops = self.stops(sets)
        some_part_stops = np.zeros_like(stops)
        for place in range(count):
            without = numbers[sets[:, place]] ^ 1 << place
            some_part_stops[sets[:, place]] |= (stops | some_part_stops)[without]
        least = sets[stops & ~some_part_stops]
        least = least[np.argsort(least.sum(axis=1), kind="stable")]
        return [self.roots[members].tolist() for members in least]

    def by_orders(self) -> dict[int, list[int]]:
        """Change the roots in the order given, and in random ones, until the effect stops."""
        count = len(self.roots)
        rng = np.random.default_rng(0)
        most = _ORDERS_IF_OPAQUE if self.model.is_opaque else _MOST_ORDERS
        orders = min(max(_MOST_TRIALS // (2 * count), 1), most)
        places = np.array([np.arange(count), *(rng.permutation(count) for _ in range(orders - 1))])
        lengths = self._shortest(places)
        places, lengths = places[lengths > 0], lengths[lengths > 0]
        tried = np.eye(min(count, _MOST_TRIALS), count, dtype=bool)
        enough = places < lengths[:, None]
        short = places < lengths[:, None] - 1
        # A member is tried by leaving it out, and any other in the place of the last member.
        with_it = np.where(enough[:, : len(tried), None], enough[:, None], short[:, None] | tried)
        is_member = enough[:, : len(tried)]
        trials = np.where(is_member[..., None], with_it & ~tried, with_it)
        if not len(trials):
            return {}
        is_pivotal = self.stops(trials.reshape(-1, count)).reshape(is_member.shape) != is_member
        sizes = np.where(is_pivotal, with_it.sum(axis=-1), count + 1)
        return {
            int(self.roots[place]): self.roots[with_it[sizes[:, place].argmin(), place]].tolist()
            for place in np.flatnonzero(is_pivotal.any(axis=0))
        }

    def _shortest(self, places: NDArray[np.int_]) -> NDArray[np.int_]:
        """By order, how many changes first stop the effect; 0 if none do."""
        lengths = np.arange(1, len(self.roots) + 1)[:_MOST_TRIALS]
        sets = places[:, None] < lengths[:, None]
        stops = self.stops(sets.reshape(-1, len(self.roots))).reshape(len(places), -1)
        return np.where(stops.any(axis=1), stops.argmax(axis=1) + 1, 0)


def parts_of_causes(
    model: NumericModel, contrast: Mapping[int, float], held: Mapping[int, float]
) -> Parts:
    """`contrast` has the roots to try, the likeliest causes first."""
    if not contrast:
        return Parts({}, True)
    roots = list(contrast)
    sets = {}
    if not model.is_opaque:  # whose lone causes the caller has found, and left out
        alone = holds_under(model, [{**held, root: contrast[root]} for root in roots])
        sets = {root: [root] for root, holds in zip(roots, alone, strict=True) if holds == 0}

    def is_helpful(root: int) -> bool:
        return model.leanings.get(root, 0) * (contrast[root] - model.variables[root].actual) > 0

    rest = [root for root in roots if root not in sets and not is_helpful(root)]
    search = _Search(model, rest, contrast, held)
    if len(rest) <= MOST_TRIED_IN_FULL:
        least = search.in_full() if len(rest) > 1 else []
        return Parts({root: own for own in least[::-1] for root in own} | sets, True, least)
    is_monotone = all(model.leanings.get(root) for root in rest)
    if is_monotone and not search.stops(np.ones((1, len(rest)), bool))[0]:
        return Parts(sets, True)
    return Parts(sets | search.by_orders(), False)
