"""Finding the alternative causes by trying removals."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

MOST_RUNS = 2**12
_MOST_VISITS_PER_RUN = 256

Removal = frozenset[str]
Settle = Callable[[Removal], tuple[bool, Collection[str]]]


class Alternatives(NamedTuple):
    """`complete` is false if the search ran out of runs, so that some may be missing.

    `shared` are needed whichever of the rest acts, as oxygen is for any spark. They are no
    alternatives to those.
    """

    names: frozenset[str]
    complete: bool = True
    shared: frozenset[str] = frozenset()


class _OutOfRuns(Exception):
    pass


class _Search:
    def __init__(self, settle: Settle) -> None:
        self.settle = settle
        self.visits = 0
        self.runs: dict[Removal, tuple[bool, Collection[str]]] = {}

    def run(self, removal: Removal) -> tuple[bool, Collection[str]]:
        self.visits += 1
        is_new = removal not in self.runs
        if len(self.runs) + is_new > MOST_RUNS or self.visits > MOST_RUNS * _MOST_VISITS_PER_RUN:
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
                if name in removable and (further := removal | {name}) not in seen:
                    seen.add(further)
                    queue.append(further)


def search_alternatives(candidates: Sequence[str], settle: Settle) -> Alternatives:
    """Find each candidate that gives the actual outcome when present, and not when also removed."""
    search = _Search(settle)
    everyone = frozenset(candidates)
    found = set[str]()
    starts: list[Removal] = [frozenset()]
    if 2 ** len(candidates) > MOST_RUNS:
        # The search may not get this deep, and what suffices alone or in a pair matters most.
        kept = [*combinations(candidates, 1), *combinations(candidates[:40], 2)]
        starts += (everyone.difference(names) for names in kept)
    try:
        actual, _ = search.run(frozenset())
        for removal, outcome, involved in search.distinct_runs(starts, everyone):
            # What is idle in this run may be gone as well, and may matter once `name` is.
            idle = everyone.difference(involved)
            for name in involved if outcome == actual else ():
                further = search.distinct_runs([removal | {name}], idle)
                if name not in found and any(result != actual for _, result, _ in further):
                    found.add(name)
            if found == everyone:
                break
    except _OutOfRuns:
        return Alternatives(frozenset(found), complete=False)
    return Alternatives(frozenset(found))
