"""Whether a cause was enough: it guarantees the effect, whatever the other roots are.

What the effect needed anyway, as any spark needs oxygen, stays as it was.
"""

from collections.abc import Collection, Sequence
from functools import cache

from propter.causation.actual.monotone import is_counting, sufficient
from propter.causation.actual.solving import OutOfEffort, Problem, effort_for
from propter.models.compiled import CompiledModel, exactly_one, gate_clauses

_SHARE_OF_THE_SEARCH = 0.25


class _Failures(Problem):
    """The worlds in which the effect fails. Roots are free, and a cause may be cut loose."""

    def __init__(self, model: CompiledModel, causes: Collection[int]) -> None:
        super().__init__(model.size)
        self.limit = effort_for(model) * _SHARE_OF_THE_SEARCH
        self.loose = {i: self.new_literal() for i in causes if not model.nodes[i].is_root}
        self.add([[-model.nodes[model.effect].as_actual]])
        for index in model.relevant:
            node = model.nodes[index]
            one_state, self.top = exactly_one(node.holds, self.top)
            excuse = [self.loose[index]] if index in self.loose else []
            follows = zip(node.says, node.holds, strict=False)
            self.add([*one_state, *gate_clauses(node.gates)])
            self.add([*excuse, -says, holds] for says, holds in follows)
        self.none_loose = self.new_literal()
        only_one, self.top = exactly_one([self.none_loose, *self.loose.values()], self.top)
        self.add(only_one)


def sufficient_causes(
    model: CompiledModel, causes: Sequence[int], needed: Sequence[int]
) -> dict[int, bool | None]:
    """By cause: with the `needed` roots, the effect is sure with it, and not without.

    A cause's own ancestors do not stay, since they would bring it about. None is undecided.
    """
    if not causes:
        return {}
    bit_of = {root: 1 << place for place, root in enumerate(needed)}
    behind = model.ancestors_among(bit_of)
    if is_counting(model):
        kept = {
            root: sum(1 << place for place, index in enumerate(causes) if not behind[index] & bit)
            for root, bit in bit_of.items()
        }
        with_it, without = sufficient(model, causes, kept)
        return {
            index: bool(with_it >> place & 1) and (index in bit_of or not without >> place & 1)
            for place, index in enumerate(causes)
        }

    with _Failures(model, causes) as failures:

        @cache
        def can_fail(free: int, loose: int, *literals: int) -> bool:
            kept = (model.nodes[root].as_actual for root in needed if not free & bit_of[root])
            return failures.solve([loose, *literals, *kept])

        verdicts: dict[int, bool | None] = {}
        for index in causes:
            setting = behind[index], failures.loose.get(index, failures.none_loose)
            as_actual = model.nodes[index].as_actual
            try:
                if index in bit_of:
                    verdicts[index] = not can_fail(*setting)
                else:
                    is_sure = not can_fail(*setting, as_actual)
                    verdicts[index] = is_sure and can_fail(*setting, -as_actual)
            except OutOfEffort:
                verdicts[index] = None
    return verdicts
