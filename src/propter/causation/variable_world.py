"""What a model is as a world, whatever its values: each aspect follows from its causes."""

import math
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from propter.core.candidates import Candidate
from propter.core.findings import Basis, Finding
from propter.core.outcomes import Outcome
from propter.core.world import World
from propter.models.compiled import ancestors_among, descendants_among
from propter.models.effects import Condition
from propter.models.graph import VariableGraph
from propter.models.model import Variable

STANDING = 0.95  # a root that is so likely is a standing condition
UNEXPECTED = 0.5  # an absence that is less likely is an event in its own right
_LEAST_PROMINENCE = 1e-9
_ONLY_IN_SCENES = ("tendency", "concordance", "contact", "astray", "struck", "numeric", "unsettled")
_MANY = 3  # roots that are causes


@cache
def _yes_or_no(aspect: str, holds: bool) -> Finding:
    return Finding(aspect, float(holds))


def words_of(spec: Variable) -> dict[str, Any]:
    """The fields of a `Candidate` that hold the user's words."""
    return {key: getattr(spec, key) for key in ("label", "negation", "agent", "pronoun", "unit")}


class VariableWorld(World):
    """The candidates are the roots, and the variables in between that are more than gates.

    A Boolean effect that is false counts as a miss.
    """

    needs_checking = False
    model: VariableGraph
    is_certain = True

    def __init__(self, model: VariableGraph, roots: Sequence[int]) -> None:
        self.model = model
        self.name = model.name
        between = (index for index in model.upstream if not model.is_gate(index))
        indices = sorted({*roots, *between}, key=model.position.__getitem__)
        self.candidates = tuple(model.names[index] for index in indices)
        self.target = model.names[model.effect]

    @property
    @abstractmethod
    def happened(self) -> bool: ...

    @property
    @abstractmethod
    def causes(self) -> Mapping[int, Finding]:
        """For each candidate, whether it is part of a cause."""

    @property
    @abstractmethod
    def pertinence(self) -> Mapping[int, Finding]:
        """For each scored ancestor, as if it were a cause."""

    @property
    @abstractmethod
    def tiers(self) -> Mapping[int, int]:
        """The scored ancestors in `rank`'s order. Equals share a tier."""

    @property
    @abstractmethod
    def needed_roots(self) -> list[int]: ...

    @abstractmethod
    def findings(self, candidate: str) -> Iterator[Finding]:
        """What is known of a candidate besides its aspects."""

    @abstractmethod
    def accounts(self) -> list[Finding]:
        """What is known of the world as a whole."""

    @abstractmethod
    def about(self, name: str) -> "VariableWorld":
        """The same world, with this variable as its effect."""

    @abstractmethod
    def describe_in_words(self, name: str) -> Candidate:
        """Any variable, without what would take inference."""

    @abstractmethod
    def _whether(self, index: int) -> Finding: ...

    @abstractmethod
    def _chain(self, index: int) -> Sequence[int]:
        """From a cause to the effect."""

    @abstractmethod
    def _normality(self, index: int) -> float: ...

    @abstractmethod
    def _is_standing(self, index: int) -> bool: ...

    @abstractmethod
    def _is_productive(self, index: int) -> bool:
        """It happened, or failed to against expectation, and each thing on its chain happened."""

    @abstractmethod
    def _is_direct(self, index: int) -> bool: ...

    @abstractmethod
    def _is_sufficient(self, index: int, alone: bool) -> bool | None: ...

    @abstractmethod
    def _is_restating(self, index: int) -> bool: ...

    def _is_late(self, index: int) -> bool:
        return False

    def _are_tied(self, one: int, other: int) -> bool:
        return math.isclose(self.pertinence[one].value, self.pertinence[other].value)

    def fixed_cause(self) -> str | None:
        """A variable that is no candidate and yet a cause."""
        return None

    def settle(self) -> tuple[bool, Collection[str]]:
        return super().settle() if self.removed else (self.happened, self.candidates)

    def describe_outcome(self) -> Outcome:
        if self.model.contrast is None:
            return self._plain_outcome()
        fact, foil = map(self._side, self.model.contrast)
        return replace(fact, foil=foil)

    @abstractmethod
    def _plain_outcome(self) -> Outcome: ...

    def _side(self, condition: Condition) -> Outcome:
        if condition.name is None:
            return Outcome(Candidate(condition.text, 1, True), True, is_formula=True)
        own = self.describe_in_words(condition.name)
        others = tuple(
            each
            for each in (own.value, *own.contrasts)
            if each != condition.value and each is not None
        )
        is_absence = own.has_default and own.is_absence == (own.value == condition.value)
        about = replace(own, value=condition.value, contrasts=others, is_absence=is_absence)
        return Outcome(about, not (own.is_boolean and not condition.value))

    def chain_finding(self, index: int) -> Finding:
        model = self.model
        names = tuple(model.names[i] for i in self._chain(index) if i not in model.contrasted)
        basis: Basis = "exact" if self.is_certain else "likeliest"
        return Finding("chain", float(self._is_productive(index)), basis, names=names)

    @cached_property
    def ranked(self) -> list[int]:
        """The candidates in `rank`'s order, and then those that have no path to the effect."""
        own = {self.model.index[name]: None for name in self.candidates}
        tiers = self.tiers
        return [*(i for i in tiers if i in own), *(i for i in own if i not in tiers)]

    @cached_property
    def _prominence(self) -> dict[int, float]:
        """A cause's rivals are the other causes, less what led to it and what followed from it."""
        causes = [index for index in self.ranked if self.causes[index].verdict]
        bit_of = {index: 1 << place for place, index in enumerate(causes)}
        relevant = [*sorted(self.model.upstream), self.model.effect]
        behind = ancestors_among(self.model.parents, relevant, bit_of)
        ahead = descendants_among(self.model.parents, relevant, bit_of)
        prominence = {}
        for index in causes:
            rivals = (2 ** len(causes) - 1) & ~(behind[index] | ahead[index] | bit_of[index])
            rival = causes[(rivals & -rivals).bit_length() - 1]
            if not rivals:
                prominence[index] = 1.0
            elif self._are_tied(index, rival):  # exactly a half, so that equals get the same word
                prominence[index] = 0.5
            else:  # only what is no cause has none
                own, best = (
                    max(self.pertinence[i].value, _LEAST_PROMINENCE) for i in (index, rival)
                )
                prominence[index] = max(own / (own + best), _LEAST_PROMINENCE)
        return prominence

    @cached_property
    def _secondary(self) -> set[int]:
        """Where many things came together, people tell one story: that of the best root."""
        roots = [i for i in self.ranked if self.causes[i].verdict and not self.model.parents[i]]
        if len(roots) < _MANY:
            return set()
        best = (root for root in roots if self.tiers[root] == self.tiers[roots[0]])
        story = {index for root in best for index in self._chain(root)}
        return {i for i, share in self._prominence.items() if share < 0.5} - story

    @cached_property
    def _opportunities(self) -> set[int]:
        actions = self.model.source.actions.values() if self.model.source else ()
        return {self.model.index[name] for own in actions for name in own.motive + own.affordance}

    def _is_opportunity(self, index: int) -> bool:
        """It is an action's motive or affordance, or had its effect by way of one."""
        chain = self._chain(index)[:-1] if self._opportunities else ()
        return not self._opportunities.isdisjoint(chain)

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
            whether = self._whether(index)
            return Finding(aspect, whether.value, whether.basis, whether.error)
        if aspect == "targets":
            return _yes_or_no(aspect, True)
        if aspect in ("happened", "prediction"):
            return _yes_or_no(aspect, self.happened)
        if aspect == "wanted":
            return _yes_or_no(aspect, bool(self.model.source and self.model.source.wanted))
        if aspect == "opportunity":
            return _yes_or_no(aspect, bool(cause.verdict) and self._is_opportunity(index))
        if aspect == "secondary":
            return _yes_or_no(aspect, index in self._secondary)
        if aspect == "restating":
            return _yes_or_no(aspect, bool(cause.verdict) and self._is_restating(index))
        if aspect == "late":
            return _yes_or_no(aspect, bool(cause.verdict) and self._is_late(index))
        if aspect == "unusual":
            return Finding(aspect, 1 - self._normality(index))
        if aspect == "prominence" and cause.verdict:
            basis: Basis = "exact" if self.pertinence[index].basis == "exact" else "sampled"
            return Finding(aspect, self._prominence[index], basis)
        if aspect == "moving":
            return _yes_or_no(aspect, not self._is_standing(index))
        if aspect in _ONLY_IN_SCENES or cause.verdict is False:
            return _yes_or_no(aspect, False)
        holds = self._of_a_cause(aspect, index) if cause.verdict else None
        return (
            Finding.undecided(aspect)
            if holds is None
            else Finding(aspect, float(holds), cause.basis)
        )
