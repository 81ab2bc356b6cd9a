"""The but-for test: some other value of the variable, alone, would have stopped the effect."""

from collections.abc import Iterable, Iterator

from propter.causation.actual.encoding import Witness
from propter.models.compiled import CompiledModel

_TESTS_AT_ONCE = 8192


def failures(
    structure: CompiledModel, among: Iterable[int] | None = None
) -> Iterator[tuple[int, int]]:
    """Each (node, other state) that stops the effect. One run tests thousands, a bit each."""
    nodes = structure.nodes
    tests = [
        (index, state)
        for index in (structure.relevant[:-1] if among is None else among)
        for state in range(len(nodes[index].values))
        if state != nodes[index].actual
    ]
    for start in range(0, len(tests), _TESTS_AT_ONCE):
        batch = tests[start : start + _TESTS_AT_ONCE]
        forced = dict[int, list[int]]()
        for bit, (index, state) in enumerate(batch):
            forced.setdefault(index, [0] * len(nodes[index].values))[state] = 1 << bit
        holds = structure.effect_holds(structure.run(structure.blank(2 ** len(batch) - 1), forced))
        yield from (test for bit, test in enumerate(batch) if not holds >> bit & 1)


def but_for_causes(structure: CompiledModel, among: Iterable[int] | None = None) -> list[Witness]:
    first = dict(reversed(list(failures(structure, among))))
    order = sorted(first, key=structure.position.__getitem__)
    return [Witness({index: first[index]}) for index in order]
