"""A causal model as a world. It knows each aspect from its equations or tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from propter._support.errors import InputError
from propter.causation.actual.sufficiency import sufficient_causes
from propter.causation.chains import Route, best_routes, chain_from
from propter.causation.inquiry import Inquiry
from propter.causation.variable_world import STANDING, UNEXPECTED, VariableWorld, words_of
from propter.core.candidates import Candidate
from propter.core.findings import Finding
from propter.core.outcomes import Outcome
from propter.core.world import Draws, Runs
from propter.models.compiled import find_state
from propter.models.interface import CausalModel


class ModelWorld(VariableWorld):
    """`asked` is settled whatever its rank."""

    model: CausalModel

    def __init__(self, model: CausalModel, seed: int = 0, asked: str | None = None) -> None:
        self.asked = asked
        self.inquiry = Inquiry(model, seed)
        super().__init__(model, self.inquiry.roots)
        self.is_certain = model.is_certain
        self._sufficiency: dict[bool, dict[int, bool | None]] = {}

    def run(self, draws: Draws) -> Runs:
        """Each removed variable takes its most usual other value. There is no noise."""
        model = self.model
        removed = (model.index[name] for name in self.removed)
        forced = {index: state for index in removed for state in self._contrasts(index)[:1]}
        as_actual = bool(model.equations.effect_holds(model.equations.run_once(forced)))
        return Runs(np.full(len(draws.samples), as_actual == self.happened))

    @property
    def happened(self) -> bool:
        effect = self.model.nodes[self.model.effect]
        if effect.is_boolean:
            return bool(effect.value)
        return not (effect.is_yes_or_no and effect.is_absence)

    @property
    def pertinence(self) -> Mapping[int, Finding]:
        return self.inquiry.pertinence

    @property
    def tiers(self) -> Mapping[int, int]:
        return self.inquiry.tiers

    @property
    def needed_roots(self) -> list[int]:
        return [index for index in self.inquiry.roots if self.inquiry.scorer.stopping.get(index)]

    def accounts(self) -> list[Finding]:
        return self.model.accounts()

    def about(self, name: str) -> VariableWorld:
        index = self.model.index[name]
        belief = self.inquiry.beliefs.get(index)
        model = self.model.about(index)
        if model is None and belief:
            state = self.model.values[index][belief.state]
            model = self.model.given_the_effect().asked(f"{name}={state}", {})
        if model is None:
            raise InputError(f"`why=`: {name} was not observed. Give its state as `evidence=`")
        return ModelWorld(model, self.inquiry.seed)

    def fixed_cause(self) -> str | None:
        gates = [index for index in self.tiers if self.model.names[index] not in self.candidates]
        found = self.inquiry.causes(gates)
        return next((self.model.names[index] for index in gates if found[index].verdict), None)

    def _whether(self, index: int) -> Finding:
        return self.inquiry.dependences([index])[index].whether

    def _chain(self, index: int) -> Sequence[int]:
        return chain_from(index, self._routes)

    def _is_late(self, index: int) -> bool:
        return index in self.inquiry.scorer.late

    def _is_standing(self, index: int) -> bool:
        node = self.model.nodes[index]
        state = self.inquiry.beliefs[index].state
        return node.is_root and node.prior[state] >= STANDING and state != node.default

    def _contrasts(self, index: int) -> list[int]:
        usual = self.inquiry.usual(index)[0].tolist()
        others = set(range(len(usual))) - {self.inquiry.beliefs[index].state}
        return sorted(others, key=lambda k: (-round(usual[k], 12), _by_value(self.model, index, k)))

    def describe_in_words(self, name: str, state: int | None = None) -> Candidate:
        index = self.model.index[name]
        node = self.model.nodes[index]
        state = node.actual if state is None else state
        return Candidate(
            name,
            node.values[state],
            node.is_boolean,
            contrasts=(*node.values[:state], *node.values[state + 1 :]),
            normality=node.prior[state] if len(set(node.prior)) > 1 else None,
            breaks_norm=self._breaks_norm(index, state),
            is_absence=state == node.default,
            has_default=node.default is not None,
            **words_of(node.spec),
        )

    def describe_candidate(self, name: str) -> Candidate:
        index = self.model.index[name]
        if index == self.model.effect:
            return self.describe_in_words(name)
        belief = self.inquiry.beliefs[index]
        contrasts = tuple(self.model.values[index][k] for k in self._contrasts(index))
        described = self.describe_in_words(name, belief.state)
        return replace(described, contrasts=contrasts, belief=belief.chance)

    def _breaks_norm(self, index: int, state: int) -> bool:
        node = self.model.nodes[index]
        should = node.spec.should
        return should is not None and find_state(node.name, node.values, should) != state

    def _plain_outcome(self) -> Outcome:
        effect = self.describe_candidate(self.target)
        return Outcome(effect, self.happened, self.model.outcome, self.model.is_formula)

    @cached_property
    def causes(self) -> dict[int, Finding]:
        self.inquiry.dependences(self.ranked)  # all at once, so that the best are the exact ones
        found = self.inquiry.causes(self.ranked)
        asked = self.model.index.get(self.asked or "")
        if asked in found and found[asked].verdict is None and self.model.is_certain:
            found |= self.inquiry.causes([asked])
        return found

    @cached_property
    def _routes(self) -> dict[int, Route]:
        return best_routes(self.model.equations, self.model.is_gate)

    def _normality(self, index: int) -> float:
        """A variable in between is taken as neither usual nor unusual."""
        norms = self.model.norms
        return float(norms[index][self.inquiry.beliefs[index].state]) if index in norms else 0.5

    def _is_restating(self, index: int) -> bool:
        node = self.model.nodes[index]
        is_quantity = not (node.is_root or node.is_yes_or_no or isinstance(node.value, str))
        effect_rests_on = list(self.model.parents[self.model.effect])
        return is_quantity and self.model.is_certain and effect_rests_on == [index]

    def adds_to(self, name: str, cause: str) -> bool:
        """Without it, something on that cause's chain would have had another value."""
        model = self.model
        index = model.index[name]
        if not self._contrasts(index):
            return False
        bits = model.equations.run_once({index: self._contrasts(index)[0]})
        chain = chain_from(model.index[cause], self._routes)
        return not all(bits[model.nodes[step].as_actual] for step in chain)

    def _is_productive(self, index: int) -> bool:
        node = self.model.nodes[index]
        is_unexpected = self._normality(index) < UNEXPECTED
        return self._routes[index].is_unbroken and (is_unexpected or not node.is_absence)

    def _is_direct(self, index: int) -> bool:
        is_deed = self._is_productive(index) and not self.model.nodes[index].is_absence
        return is_deed and not self._routes[index].mediators

    def _is_sufficient(self, index: int, alone: bool) -> bool | None:
        if alone not in self._sufficiency:
            equations = self.model.equations
            causes = [each for each in self.ranked if self.causes[each].verdict]
            stopping = equations.stopping_states([] if alone else self.inquiry.roots)
            needed = [root for root, states in stopping.items() if states]
            self._sufficiency[alone] = sufficient_causes(equations, causes, needed)
        return self._sufficiency[alone][index]

    def findings(self, candidate: str) -> Iterator[Finding]:
        model = self.model
        index = model.index[candidate]
        yield self.causes[index]
        is_out = self.causes[index].verdict is False
        yield Finding("pertinence", 0.0) if is_out else self.inquiry.pertinence[index]
        if model.is_certain:
            stopping = self.inquiry.scorer.stopping.get(index, [])
            values = (model.values[index][k] for k in self._contrasts(index) if k in stopping)
            yield Finding("but_for", float(bool(stopping)), values=tuple(values))
        if_so = self.inquiry.dependences([index])[index].whether_if_so
        if if_so:
            yield if_so
        if self.causes[index].verdict is not False:
            yield self.chain_finding(index)


def _by_value(model: CausalModel, index: int, state: int) -> float:
    """Among equally usual numbers, the nearest to the actual one comes first."""
    value = model.values[index][state]
    actual = model.nodes[index].value
    if isinstance(value, str) or isinstance(actual, str):
        return state
    return abs(value - actual) + (value > actual) * 1e-12
