"""Finding the alternative causes by trying removals."""

import math
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

MOST_RUNS = 2**12
_MOST_VISITS_PER_RUN = 256
_MOST_PAIRED = 40

Removal = frozenset[str]
Settle = Callable[[Removal], tuple[bool, Collection[str]]]


class Alternatives(NamedTuple):
    """`complete` is false if there were too many removals to try, so that some may be missing.

    Where removals were sampled instead, `pivots` counts how often the outcome turned on each
    candidate, out of so many random `orders` of removal.
    """

    names: frozenset[str]
    complete: bool = True
    pivots: Mapping[str, int] = {}
    orders: int = 0


class _OutOfRuns(Exception):
    pass


class _Search:
    def __init__(self, settle: Settle, most_runs: int) -> None:
        self.settle = settle
        self.most_runs = most_runs
        self.visits = 0
        self.runs: dict[Removal, tuple[bool, Collection[str]]] = {}

    def run(self, removal: Removal) -> tuple[bool, Collection[str]]:
        self.visits += 1
        is_new = removal not in self.runs
        if (
            len(self.runs) + is_new > self.most_runs
            or self.visits > self.most_runs * _MOST_VISITS_PER_RUN
        ):
            raise _OutOfRuns
        if is_new:
            self.runs[removal] = self.settle(removal)
        return self.runs[removal]

    def distinct_runs(
        self, starts: Iterable[Removal], removable: Removal
    ) -> Iterator[tuple[Removal, bool, Collection[str]]]:
        """Every run that further removals can give, fewest removals first.

        Removing what takes no part in a run changes nothing, so it is enough to remove, one at
        a time, what does take part.
        """
        queue = deque(starts)
        seen = set(queue)
        while queue:
            removal = queue.popleft()
            outcome, involved = self.run(removal)
            yield removal, outcome, involved
            for name in involved:
                further = removal | {name}
                if name in removable and further not in seen:
                    seen.add(further)
                    queue.append(further)


def search_alternatives(candidates: Sequence[str], settle: Settle, most_runs: int) -> Alternatives:
    """Find each candidate that gives the actual outcome when present, and not when also removed."""
    everyone = frozenset(candidates)
    actual, involved = settle(frozenset())
    if 2 ** len(everyone.intersection(involved)) > most_runs:
        return _sample_alternatives(candidates, settle, most_runs)
    search = _Search(settle, most_runs)
    found = set[str]()
    starts: list[Removal] = [frozenset()]
    if 2 ** len(candidates) > most_runs:
        # The search may not get this deep, and what suffices alone or in a pair matters most.
        kept = [*combinations(candidates, 1), *combinations(candidates[:_MOST_PAIRED], 2)]
        starts += (everyone.difference(names) for names in kept)
    try:
        for removal, outcome, involved in search.distinct_runs(starts, everyone):
            # What is idle in this run may be gone as well, and may matter once `name` is.
            idle = everyone.difference(involved)
            for name in involved if outcome == actual else ():
                if name in found or name not in everyone:
                    continue
                further = search.distinct_runs([removal | {name}], idle)
                if any(result != actual for _, result, _ in further):
                    found.add(name)
            if found == everyone:
                break
    except _OutOfRuns:
        return Alternatives(frozenset(found), complete=False)
    return Alternatives(frozenset(found))


def _sample_alternatives(candidates: Sequence[str], settle: Settle, most_runs: int) -> Alternatives:
    """Remove candidates in random orders, and find by bisection the one on which the outcome turns.

    How often each is that one is Shapley and Shubik's (1954) index of power.
    """
    actual, _ = settle(frozenset())

    def survives(removed: Iterable[str]) -> bool:
        return settle(frozenset(removed))[0] == actual

    rng = Random(0)
    order = sorted(candidates)
    pivots = Counter[str]()
    orders = most_runs // 2 // math.ceil(math.log2(len(order)) + 1) + 1
    needs_someone = not survives(order)
    for _ in range(orders):
        rng.shuffle(order)
        harmless = 0
        fatal = len(order) if needs_someone else rng.randint(1, len(order))
        if not needs_someone and survives(order[:fatal]):
            continue
        while fatal - harmless > 1:
            middle = (harmless + fatal) // 2
            if survives(order[:middle]):
                harmless = middle
            else:
                fatal = middle
        pivots[order[harmless]] += 1
    found = frozenset(name for name in candidates if name in pivots or not survives([name]))
    return Alternatives(found, len(found) == len(candidates), dict(pivots), orders)
