"""A causal model as a world. It knows each aspect from its equations or tables."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from propter.causation.actual.sufficiency import sufficient_causes
from propter.causation.chains import Route, best_routes, chain_from
from propter.causation.inquiry import Inquiry
from propter.core.candidates import Candidate
from propter.core.findings import Basis, Finding
from propter.core.outcomes import Outcome
from propter.core.world import Draws, Runs, World
from propter.models.compiled import find_state
from propter.models.interface import CausalModel

STANDING = 0.95  # a root that is so likely is a standing condition
UNEXPECTED = 0.5  # an absence that is less likely is an event in its own right
_LEAST_PROMINENCE = 1e-9
_ONLY_IN_SCENES = ("tendency", "concordance", "contact", "astray", "struck", "numeric", "unsettled")
_MANY = 3  # roots that are causes


class ModelWorld(World):
    """The candidates are the roots, and the variables in between that are more than gates.

    A Boolean effect that is false counts as a miss. `asked` is settled whatever its rank.
    """

    needs_checking = False

    def __init__(self, model: CausalModel, seed: int = 0, asked: str | None = None) -> None:
        self.model = model
        self.name = model.name
        self.asked = asked
        self.inquiry = Inquiry(model, seed)
        between = (index for index in model.upstream if not model.is_gate(index))
        indices = sorted({*self.inquiry.roots, *between}, key=model.position.__getitem__)
        self.candidates = tuple(model.names[index] for index in indices)
        self.target = model.names[model.effect]
        self._sufficiency: dict[bool, dict[int, bool | None]] = {}

    def run(self, draws: Draws) -> Runs:
        """Each removed variable takes its most usual other value. There is no noise."""
        model = self.model
        removed = (model.index[name] for name in self.removed)
        forced = {index: state for index in removed for state in self._contrasts(index)[:1]}
        as_actual = bool(model.equations.effect_holds(model.equations.run_once(forced)))
        return Runs(np.full(len(draws.samples), as_actual == self._happened))

    @property
    def _happened(self) -> bool:
        effect = self.model.nodes[self.model.effect]
        if effect.is_boolean:
            return bool(effect.value)
        return not (effect.is_yes_or_no and effect.is_absence)

    def settle(self) -> tuple[bool, Collection[str]]:
        return super().settle() if self.removed else (self._happened, self.candidates)

    def _contrasts(self, index: int) -> list[int]:
        usual = self.inquiry.usual(index)[0].tolist()
        others = set(range(len(usual))) - {self.inquiry.beliefs[index].state}
        return sorted(others, key=lambda k: (-round(usual[k], 12), _by_value(self.model, index, k)))

    def describe_candidate(self, name: str) -> Candidate:
        index = self.model.index[name]
        node = self.model.nodes[index]
        is_effect = index == self.model.effect
        state = node.actual if is_effect else self.inquiry.beliefs[index].state
        others = (
            sorted(set(range(len(node.values))) - {state}) if is_effect else self._contrasts(index)
        )
        return Candidate(
            name,
            node.values[state],
            node.is_boolean,
            contrasts=tuple(node.values[k] for k in others),
            normality=node.prior[state] if len(set(node.prior)) > 1 else None,
            breaks_norm=self._breaks_norm(index, state),
            is_absence=state == node.default,
            belief=None if is_effect else self.inquiry.beliefs[index].chance,
            has_default=node.default is not None,
            label=node.spec.label,
            negation=node.spec.negation,
            agent=node.spec.agent,
            pronoun=node.spec.pronoun,
        )

    def _breaks_norm(self, index: int, state: int) -> bool:
        node = self.model.nodes[index]
        should = node.spec.should
        return should is not None and find_state(node.name, node.values, should) != state

    def describe_outcome(self) -> Outcome:
        is_formula = self.target not in self.model.equations.written_order
        effect = self.describe_candidate(self.target)
        return Outcome(effect, self._happened, self.model.outcome, is_formula)

    @cached_property
    def ranked(self) -> list[int]:
        """The candidates in `rank`'s order, and then those that have no path to the effect."""
        own = {self.model.index[name]: None for name in self.candidates}
        tiers = self.inquiry.tiers
        return [*(i for i in tiers if i in own), *(i for i in own if i not in tiers)]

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

    @cached_property
    def _prominence(self) -> dict[int, float]:
        """A cause's rivals are the other causes, less what led to it and what followed from it."""
        causes = [index for index in self.ranked if self.causes[index].verdict]
        bit_of = {index: 1 << place for place, index in enumerate(causes)}
        behind = self.model.equations.ancestors_among(bit_of)
        ahead = self.model.equations.descendants_among(bit_of)
        scores = [self.inquiry.pertinence[index].value for index in causes]
        prominence = {}
        for index, own in zip(causes, scores, strict=True):
            rivals = (2 ** len(causes) - 1) & ~(behind[index] | ahead[index] | bit_of[index])
            best = scores[(rivals & -rivals).bit_length() - 1] if rivals else 0.0
            if math.isclose(own, best):  # exactly a half, so that equals get the same word
                prominence[index] = 0.5 if rivals else 1.0
            else:  # only what is no cause has none
                prominence[index] = max(own / (own + best), _LEAST_PROMINENCE)
        return prominence

    @cached_property
    def _secondary(self) -> set[int]:
        """Where many things came together, people tell one story: that of the best root."""
        roots = [i for i in self.ranked if self.causes[i].verdict and not self.model.parents[i]]
        if len(roots) < _MANY:
            return set()
        tiers = self.inquiry.tiers
        best = (root for root in roots if tiers[root] == tiers[roots[0]])
        story = {index for root in best for index in chain_from(root, self._routes)}
        return {i for i, share in self._prominence.items() if share < 0.5} - story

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
        """It happened, or failed to against expectation, and each thing on its chain happened."""
        node = self.model.nodes[index]
        is_unexpected = self._normality(index) < UNEXPECTED
        return self._routes[index].is_unbroken and (is_unexpected or not node.is_absence)

    @cached_property
    def _opportunities(self) -> set[int]:
        actions = self.model.source.actions.values() if self.model.source else ()
        return {self.model.index[name] for own in actions for name in own.motive + own.affordance}

    def _is_opportunity(self, index: int) -> bool:
        """It is an action's motive or affordance, or had its effect by way of one."""
        chain = chain_from(index, self._routes)[:-1] if self._opportunities else ()
        return not self._opportunities.isdisjoint(chain)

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

    @cached_property
    def _direct_verdicts(self) -> list[bool | None]:
        direct = (i for i, own in self.causes.items() if own.verdict is not False)
        return [self.causes[index].verdict for index in direct if self._is_direct(index)]

    def _of_a_cause(self, aspect: str, index: int) -> bool | None:
        """An aspect that nothing has unless it is part of an actual cause."""
        if aspect in ("sufficient", "sufficient_loose", "sufficient_alone"):
            return self._is_sufficient(index, alone=aspect == "sufficient_alone")
        if aspect in ("how", "impact"):
            return self._is_productive(index)
        if aspect in ("direct", "last"):
            return self._is_direct(index)
        if aspect == "unique":
            if not self._is_direct(index) or self._direct_verdicts.count(True) > 1:
                return False
            return None if None in self._direct_verdicts else True
        return aspect == "difference"

    def exact_aspect(self, aspect: str, candidate: str) -> Finding:
        index = self.model.index[candidate]
        cause = self.causes[index]
        if aspect in ("whether", "robust", "hypothetical"):
            whether = self.inquiry.dependences([index])[index].whether
            return Finding(aspect, whether.value, whether.basis, whether.error)
        if aspect == "targets":
            return Finding(aspect, 1.0)
        if aspect in ("happened", "prediction"):
            return Finding(aspect, float(self._happened))
        if aspect == "wanted":
            return Finding(aspect, float(bool(self.model.source and self.model.source.wanted)))
        if aspect == "opportunity":
            return Finding(aspect, float(bool(cause.verdict) and self._is_opportunity(index)))
        if aspect == "secondary":
            return Finding(aspect, float(index in self._secondary))
        if aspect == "restating":
            return Finding(aspect, float(bool(cause.verdict) and self._is_restating(index)))
        if aspect == "late":
            return Finding(aspect, float(bool(cause.verdict) and index in self.inquiry.scorer.late))
        if aspect == "unusual":
            return Finding(aspect, 1 - self._normality(index))
        if aspect == "prominence" and cause.verdict:
            score = self.inquiry.pertinence[index]
            basis: Basis = "exact" if score.basis == "exact" else "sampled"
            return Finding(aspect, self._prominence[index], basis)
        if aspect == "moving":
            node = self.model.nodes[index]
            state = self.inquiry.beliefs[index].state
            is_standing = node.is_root and node.prior[state] >= STANDING and state != node.default
            return Finding(aspect, float(not is_standing))
        if aspect in _ONLY_IN_SCENES or cause.verdict is False:
            return Finding(aspect, 0.0)
        holds = self._of_a_cause(aspect, index) if cause.verdict else None
        return (
            Finding.undecided(aspect)
            if holds is None
            else Finding(aspect, float(holds), cause.basis)
        )

    def findings(self, candidate: str) -> Iterator[Finding]:
        """What is known of a candidate besides its aspects."""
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
            basis: Basis = "exact" if model.is_certain else "likeliest"
            names = tuple(model.names[each] for each in chain_from(index, self._routes))
            yield Finding("chain", float(self._is_productive(index)), basis, names=names)


def _by_value(model: CausalModel, index: int, state: int) -> float:
    """Among equally usual numbers, the nearest to the actual one comes first."""
    value = model.values[index][state]
    actual = model.nodes[index].value
    if isinstance(value, str) or isinstance(actual, str):
        return state
    return abs(value - actual) + (value > actual) * 1e-12
