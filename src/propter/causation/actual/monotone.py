"""Causes where every variable can only help the effect or only hinder it, as in votes and sums.

Nothing need then be held, and only each variable's worst value need be tried. So plain runs find
what a SAT solver would have to count its way to.
"""

from collections.abc import Iterator, Mapping, Sequence

from propter.causation.actual.encoding import Witness
from propter.models.compiled import CompiledModel

_MOST_GATES_RUN = 3_000_000


class Worst:
    """Runs in which some variables take the values that least favour the effect."""

    def __init__(self, model: CompiledModel) -> None:
        self.model = model
        gates = sum(len(model.nodes[index].gates) + 1 for index in model.relevant)
        self.runs_left = max(_MOST_GATES_RUN // gates, 30)

    def holds(self, count: int, worsened: Mapping[int, int], kept: Mapping[int, int] = {}) -> int:
        """The samples, as bits, in which the effect holds. Each mapping gives a node's samples."""
        model = self.model
        self.runs_left -= 1
        forced = {index: [0] * len(model.nodes[index].values) for index in (*worsened, *kept)}
        for index, samples in worsened.items():
            forced[index][model.worst_states[index]] = samples & ~kept.get(index, 0)
        for index, samples in kept.items():
            forced[index][model.nodes[index].actual] |= samples
        return model.effect_holds(model.run(model.blank(2**count - 1), forced))

    def enough(self, members: Sequence[int]) -> list[int]:
        """The fewest from the start that stop the effect; none if all together do not."""
        everyone = 2 ** len(members) - 1
        worsened = {index: everyone >> place << place for place, index in enumerate(members)}
        count = self.holds(len(members), worsened).bit_length() + 1
        return list(members[:count]) if count <= len(members) else []

    def minimal(self, members: list[int]) -> list[int]:
        """Those that come first are dropped last. None are left if the runs give out."""
        while self.runs_left > 0:
            everyone = 2 ** len(members) - 1
            spared = {index: everyone ^ 1 << place for place, index in enumerate(members)}
            needless = everyone ^ self.holds(len(members), spared)
            if not needless:
                return members
            del members[needless.bit_length() - 1]
        return []


def is_counting(model: CompiledModel) -> bool:
    """It is monotone throughout, and has sums that are too wide to tabulate."""
    nodes = (model.nodes[index] for index in model.relevant)
    return len(model.worst_states) == len(model.relevant) and any(node.steps for node in nodes)


def causes_around(model: CompiledModel, wanted: Sequence[int], rest: set[int]) -> Iterator[Witness]:
    """Causes among `rest` that hold as many of the wanted as is cheap to find."""
    worst = Worst(model)
    roots = [index for index in sorted(rest) if model.nodes[index].is_root]
    covered = set[int]()
    for index in wanted:
        if index not in covered and worst.runs_left > 0:
            others = sorted((root for root in roots if root != index), key=covered.__contains__)
            members = worst.enough([index, *others])
            members = worst.minimal(members) if members else []
            if members:
                covered.update(members)
                yield Witness({member: model.worst_states[member] for member in members})


def sufficient(
    model: CompiledModel, causes: Sequence[int], kept: Mapping[int, int]
) -> tuple[int, int]:
    """With the other roots at their worst: where the effect holds with each cause, and without.

    Bits stand for causes, in `kept` too, which gives the roots that stay as they were.
    """
    everyone = 2 ** len(causes) - 1
    own = {index: 1 << place for place, index in enumerate(causes)}
    roots = {index: everyone for index in model.relevant if model.nodes[index].is_root}
    worst = Worst(model)
    with_it = {**kept, **{index: kept.get(index, 0) | bit for index, bit in own.items()}}
    return worst.holds(len(causes), roots, with_it), worst.holds(len(causes), own | roots, kept)
