"""A numeric model, or a function, as a world."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from propter.causation.numeric.inquiry import NumericInquiry
from propter.causation.numeric.pertinence import are_alike
from propter.causation.numeric.routes import chains
from propter.causation.numeric.trials import holds_under
from propter.causation.variable_world import STANDING, UNEXPECTED, VariableWorld, words_of
from propter.core.candidates import Candidate
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE
from propter.core.outcomes import Outcome
from propter.core.world import Draws, Runs
from propter.models.numeric.interface import NumericModel
from propter.models.numeric.priors import Choices, Prior

_MOST_TRIED_FOR_SUFFICIENCY = 256
_TAIL = 0.1  # set, not fitted
_NOTHING = Finding("cause", 0.0)


class NumericWorld(VariableWorld):
    model: NumericModel

    def __init__(self, model: NumericModel, seed: int = 0) -> None:
        roots = [i for i, own in enumerate(model.variables) if own.is_root and i != model.effect]
        super().__init__(model, roots)
        self.inquiry = NumericInquiry(model, seed)
        self._sufficiency: dict[bool, dict[int, bool]] = {}

    def _prior(self, index: int) -> Prior | None:
        return self.inquiry.priors.get(index, self.model.variables[index].prior)

    def run(self, draws: Draws) -> Runs:
        """Each removed variable takes its usual value, or its most usual other one."""
        setting = {}
        for index in map(self.model.index.__getitem__, self.removed):
            prior = self._prior(index)
            if prior:
                setting[index] = prior.instead_of(self.model.variables[index].actual)
        holds = holds_under(self.model, [setting])
        return Runs(np.full(len(draws.samples), (holds[0] != 0) == self.happened))

    @property
    def happened(self) -> bool:
        effect = self.model.variables[self.model.effect]
        if effect.is_boolean:
            return bool(effect.actual)
        return not (effect.kind and len(effect.kind) == 2 and effect.is_absence)

    @cached_property
    def causes(self) -> Mapping[int, Finding]:
        return {index: self.inquiry.causes.get(index, _NOTHING) for index in self.ranked}

    @property
    def pertinence(self) -> Mapping[int, Finding]:
        return self.inquiry.pertinence

    @property
    def tiers(self) -> Mapping[int, int]:
        return self.inquiry.tiers

    def _are_tied(self, one: int, other: int) -> bool:
        return are_alike(self.pertinence[one], self.pertinence[other])

    @cached_property
    def needed_roots(self) -> list[int]:
        return [i for i in self.inquiry.roots if self._whether(i).value >= DECISIVE - 1e-12]

    def about(self, name: str) -> VariableWorld:
        value = self.model.value(self.model.index[name])
        return NumericWorld(self.model.asked(f"{name}={value}", {}), self.inquiry.seed)

    def describe_candidate(self, name: str) -> Candidate:
        described = self.describe_in_words(name)
        variable = self.model.variables[self.model.index[name]]
        prior = self._prior(self.model.index[name])
        if not isinstance(prior, Choices):
            return described
        others = tuple(map(self.model.codes.state, prior.others(variable.actual)))
        is_stated = variable.is_root and np.ptp(prior.chances)
        normality = prior.chance_of(variable.actual) if is_stated else None
        return replace(described, contrasts=others, normality=normality)

    def describe_in_words(self, name: str) -> Candidate:
        model = self.model
        index = model.index[name]
        variable = model.variables[index]
        value = model.value(index)
        return Candidate(
            name,
            value,
            variable.is_boolean,
            contrasts=tuple(each for each in variable.kind or () if each != value),
            is_absence=variable.is_absence,
            has_default=variable.default is not None,
            is_quantity=variable.kind is None,
            **words_of(variable.spec),
        )

    def _plain_outcome(self) -> Outcome:
        model = self.model
        if model.bound and model.bounded is not None:
            about = self.describe_in_words(model.names[model.bounded])
            return Outcome(about, True, model.outcome, bound=model.bound)
        about = self.describe_in_words(self.target)
        if model.is_opaque:
            about = replace(about, value=1, is_boolean=True, is_quantity=False, contrasts=(0,))
            foil = Outcome(about, True, model.foil) if model.foil else None
            return Outcome(about, True, model.outcome, foil=foil)
        return Outcome(about, self.happened, model.outcome, model.is_formula)

    def _whether(self, index: int) -> Finding:
        tipping = self.inquiry.tippings.get(index)
        return tipping.whether if tipping else Finding("whether", 0.0)

    @cached_property
    def _chains(self) -> dict[int, list[int]]:
        return chains(self.model, self.inquiry.witnesses)

    def _chain(self, index: int) -> Sequence[int]:
        return self._chains.get(index, ())

    def _normality(self, index: int) -> float:
        """A number is wholly normal until it is in a tail."""
        variable = self.model.variables[index]
        if variable.prior is None:
            return 0.5
        if isinstance(variable.prior, Choices):
            return variable.prior.chance_of(variable.actual)
        return min(variable.prior.tail(variable.actual) / _TAIL, 1.0)

    def _is_standing(self, index: int) -> bool:
        variable = self.model.variables[index]
        is_listed = variable.kind is not None and not variable.is_absence
        return is_listed and self._normality(index) >= STANDING

    def _is_productive(self, index: int) -> bool:
        variables = self.model.variables
        has_happened = not variables[index].is_absence or self._normality(index) < UNEXPECTED
        return has_happened and not any(variables[i].is_absence for i in self._chain(index)[1:-1])

    def _is_direct(self, index: int) -> bool:
        is_deed = self._is_productive(index) and not self.model.variables[index].is_absence
        mediators = (i for i in self._chain(index)[1:-1] if not self.inquiry.is_restating(i))
        return is_deed and all(map(self.model.is_gate, mediators))

    def _is_sufficient(self, index: int, alone: bool) -> bool | None:
        if alone not in self._sufficiency:
            self._sufficiency[alone] = self._sufficient(() if alone else set(self.needed_roots))
        return self._sufficiency[alone].get(index)

    def _sufficient(self, kept: Collection[int]) -> dict[int, bool]:
        """By cause, whether it brings the effect about with every other root at its contrast."""
        contrast = self.inquiry.contrast
        if not contrast:
            return {}
        causes = [i for i in self.ranked if self.causes[i].verdict][:_MOST_TRIED_FOR_SUFFICIENCY]
        count = len(causes) + 1
        changes = {i: np.full(count, value) for i, value in contrast.items() if i not in kept}
        for trial, index in enumerate(causes):
            if index in changes or self.model.parents[index]:
                own = changes.setdefault(index, np.full(count, np.nan))
                own[trial] = self.model.variables[index].actual
        *holds, anyway = (self.model.holds(changes, count) == 1).tolist()
        return {
            index: own and (index in kept or not anyway or bool(self.model.parents[index]))
            for index, own in zip(causes, holds, strict=True)
        }

    def _is_restating(self, index: int) -> bool:
        return self.inquiry.is_restating(index)

    def accounts(self) -> list[Finding]:
        found = []
        fixed = [self.model.names[i] for i in self.inquiry.roots if self._prior(i) is None]
        if fixed:
            found.append(Finding("without_prior", len(fixed), names=tuple(fixed)))
        is_open = any(index not in self.inquiry.witnesses for index in self.inquiry.roots)
        if is_open and not self.inquiry.contrast and len(fixed) < len(self.inquiry.roots):
            found.append(Finding("no_contrast", 1.0))
        if self.model.decision is not None:
            found.append(Finding("decision", 1.0, values=(self.model.decision,)))
        if self.inquiry.scored and self.inquiry.imagined.undefined:
            found.append(Finding("undefined", self.inquiry.imagined.undefined, "sampled"))
        return found

    def findings(self, candidate: str) -> Iterator[Finding]:
        model = self.model
        index = model.index[candidate]
        variable = model.variables[index]
        cause = self.causes[index]
        yield cause
        yield Finding("pertinence", 0.0) if cause.verdict is False else self.pertinence[index]
        tipping = self.inquiry.tippings.get(index)
        spans = tipping.spans if tipping else []
        prior = self._prior(index)
        if variable.kind:
            stopping = tuple(model.codes.state(value) for value, _ in spans)
            yield Finding("but_for", float(bool(spans)), values=stopping)
        elif spans:
            nearest = min(spans[0], key=lambda end: abs(end - variable.actual))
            is_whole = bool(prior and prior.is_whole and variable.actual.is_integer())
            ends = tuple(model.codes.state(end) if is_whole else end for end in spans[0])
            yield Finding("tipping_point", nearest, values=ends)
        if prior and not variable.kind:
            tail = prior.tail(variable.actual)
            usual = (model.codes.state(prior.usual),)
            is_exact = variable.is_root and isinstance(variable.spec.prior, str)
            yield Finding("extremity", tail, "exact" if is_exact else "sampled", values=usual)
        if cause.verdict:
            yield self.chain_finding(index)
