"""The but-for test: some other value of the variable, alone, would have stopped the effect."""

from collections.abc import Iterable

from propter.causation.actual.encoding import Witness
from propter.models.compiled import CompiledModel


def but_for_causes(model: CompiledModel, among: Iterable[int] | None = None) -> list[Witness]:
    """Each with the most usual of the values that stop the effect."""
    stopping = model.stopping_states(model.relevant[:-1] if among is None else among)
    witnesses = []
    for index in sorted(stopping, key=model.position.__getitem__):
        prior = model.nodes[index].prior
        if stopping[index]:
            state = max(stopping[index], key=prior.__getitem__) if prior else stopping[index][0]
            witnesses.append(Witness({index: state}))
    return witnesses
