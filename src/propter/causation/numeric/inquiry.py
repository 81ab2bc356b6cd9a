"""The findings about a numeric model's variables. Every command asks here."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from propter.causation.numeric.pertinence import Pertinence, pertinence, tiers_of
from propter.causation.numeric.tipping import Tipping, tippings
from propter.causation.numeric.together import MOST_TRIED_IN_FULL, Parts, parts_of_causes
from propter.causation.numeric.trials import as_changes, batch_size, holds_under
from propter.causation.pertinence.default import RELAY, RESTATING
from propter.core.findings import Finding
from propter.models.compiled import ancestors
from propter.models.numeric.interface import NumericModel, Values
from propter.models.numeric.priors import IMPLAUSIBLE, Choices, PastValues, Prior

_PRIOR_WORLDS = 2048
_LEAST = 1e-4  # keeps a cause above a non-cause
_MOST_ROWS_TRIED = 256
_DIGITS = 4  # that sentences show, so that what they say is what was run
_MOST_WITNESSES_TRIED = 8

Setting = dict[int, float]


class Witness(NamedTuple):
    """With `changed`, and `held` as it was, the effect fails."""

    changed: Setting
    held: Setting

    def without(self, index: int) -> Setting:
        return {i: value for i, value in (self.held | self.changed).items() if i != index}


def _rounded(value: float) -> float:
    return value if value.is_integer() else float(f"{value:.{_DIGITS}g}")


class NumericInquiry:
    def __init__(self, model: NumericModel, seed: int = 0) -> None:
        self.model = model
        self.seed = seed
        self.roots = [index for index in model.upstream if model.variables[index].is_root]
        self.scored = [index for index in model.upstream if not model.is_gate(index)]

    @cached_property
    def _prior_worlds(self) -> Values:
        count = min(_PRIOR_WORLDS, batch_size(self.model))
        values, _ = self.model.imagine(np.random.default_rng(0), count, keep=0.0)
        return [np.broadcast_to(own, count) for own in values]

    @cached_property
    def priors(self) -> dict[int, Prior | None]:
        """A variable in between has the values that the roots' priors give it."""
        found: dict[int, Prior | None] = {}
        for index in self.scored:
            variable = self.model.variables[index]
            found[index] = variable.prior
            if not variable.is_root:
                drawn = self._prior_worlds[index]
                drawn = drawn[np.isfinite(drawn)]
                if variable.kind:
                    found[index] = Choices.among(drawn, *map(self.model.codes.code, variable.kind))
                elif len(drawn) and np.ptp(drawn):
                    found[index] = PastValues(drawn)
        return found

    @cached_property
    def tippings(self) -> dict[int, Tipping]:
        found = tippings(self.model, self.priors)
        for index, own in found.items():
            variable = self.model.variables[index]
            if not (variable.is_root or variable.is_boolean or own.whether.verdict is None):
                share = min(max(own.whether.value, 1 / _PRIOR_WORLDS), 1 - 1 / _PRIOR_WORLDS)
                error = math.sqrt(share * (1 - share) / _PRIOR_WORLDS)
                error = math.hypot(error, own.whether.error or 0)
                own.whether = replace(own.whether, basis="sampled", error=error)
        return found

    @cached_property
    def imagined(self) -> Pertinence:
        return pertinence(self.model, self.scored, self.seed)

    @cached_property
    def pertinence(self) -> dict[int, Finding]:
        """As if each were a cause. What is computed stands below the best root behind it."""
        model = self.model
        scores = dict(self.imagined.scores)
        best: dict[int, float] = {}
        for index in sorted(model.upstream):
            if model.variables[index].is_root:
                best[index] = scores[index].value
                continue
            best[index] = max((best[parent] for parent in model.parents[index]), default=0.0)
            if index in scores:
                most = best[index] * (RESTATING if self.is_restating(index) else RELAY)
                share = min(1.0, most / scores[index].value) if scores[index].value > 0 else 1.0
                error = scores[index].error
                scores[index] = replace(
                    scores[index], value=scores[index].value * share, error=error and error * share
                )
        if model.is_opaque:  # an input may count against the decision
            return scores
        return {i: replace(own, value=max(own.value, _LEAST)) for i, own in scores.items()}

    def is_restating(self, index: int) -> bool:
        """It is computed, and the effect only a threshold on it."""
        variable = self.model.variables[index]
        is_alone = self.model.parents[self.model.effect] == (index,)
        return is_alone and not (variable.is_root or variable.is_boolean)

    @cached_property
    def tiers(self) -> dict[int, int]:
        return tiers_of(self.pertinence, self.model.position)

    def is_but_for(self, index: int) -> bool:
        """Some plausible value of it alone stops the effect."""
        own = self.tippings[index]
        if isinstance(self.priors[index], Choices):
            return bool(own.spans)
        return own.whether.value >= IMPLAUSIBLE

    @cached_property
    def held(self) -> Setting:
        """Each yes-or-no variable in between that could only help the effect by changing."""
        model = self.model
        between = (i for i in model.upstream if model.parents[i] and self._is_at_worst(i))
        return {index: model.variables[index].actual for index in between}

    def _contrast_options(self) -> Iterator[list[Setting]]:
        """The usual values; or else those of the worlds in which the effect fails; or the worst."""
        model = self.model
        priors = {index: prior for index in self.roots if (prior := self.priors[index])}
        if not model.is_opaque:
            usual = {index: _rounded(prior.usual) for index, prior in priors.items()}
            actual = {index: model.variables[index].actual for index in priors}
            other = {
                index: _rounded(own.instead_of(actual[index])) for index, own in priors.items()
            }
            at_worst = {index: actual[index] for index in priors if self._is_at_worst(index)}
            yield [other | at_worst, usual | at_worst]
        if not priors:
            return
        rows = model.usual_rows(list(priors))
        fails = model.holds(dict(zip(priors, rows.T, strict=True)), len(rows)) == 0
        rows = rows[fails][:_MOST_ROWS_TRIED]
        if len(rows):
            middle = np.sort(rows, axis=0)[(len(rows) - 1) // 2]
            options = [[*map(_rounded, middle.tolist())], rows[0].tolist()]
            yield [dict(zip(priors, own, strict=True)) for own in options]
        if self._worst_plausible:
            yield [self._worst_plausible]

    @cached_property
    def _worst_plausible(self) -> Setting | None:
        """Where the effect only rises or falls with each root, the least favourable values."""
        found = {}
        for index in self.roots:
            prior, leaning = self.priors[index], self.model.leanings.get(index)
            if not (prior and leaning):
                return None
            grid = [own for own in prior.grid(1).tolist() if prior.is_plausible(own)]
            found[index] = _rounded(grid[0 if leaning > 0 else -1])
        return found

    def _is_at_worst(self, index: int) -> bool:
        variable = self.model.variables[index]
        leaning = self.model.leanings.get(index)
        return variable.is_boolean and leaning == (-1 if variable.actual else 1)

    @cached_property
    def contrast(self) -> Setting | None:
        """Values of the roots with which the effect fails, or None if none were found."""
        for options in self._contrast_options():
            holds = holds_under(self.model, [own | self.held for own in options])
            if (holds == 0).any():
                return options[int((holds == 0).argmax())]
        return None

    @cached_property
    def parts(self) -> Parts:
        contrast = self.contrast
        if contrast is None:
            return Parts({}, False)
        variables = self.model.variables
        movable = {
            i: contrast[i] for i in self.tiers if contrast.get(i) not in (None, variables[i].actual)
        }
        if self.model.is_opaque:
            movable = {i: own for i, own in movable.items() if not self.tippings[i].stops_at(own)}
        return parts_of_causes(self.model, movable, self.held)

    @cached_property
    def witnesses(self) -> dict[int, Witness]:
        found = {}
        for index in self.scored:
            value = self.tippings[index].contrast
            if value is not None and self.is_but_for(index):
                found[index] = Witness({index: value}, {})
        joint = {}
        if any(index not in found for index in self.roots) and self.contrast:
            for root, members in self.parts.sets.items():
                if root not in found:
                    joint[root] = {index: self.contrast[index] for index in members}
        for (root, changed), held in zip(
            joint.items(), self.needed_holds(list(joint.values())), strict=True
        ):
            found[root] = Witness(changed, held)
        return found | self._witnesses_between(found)

    def needed_holds(self, settings: list[Setting]) -> list[Setting]:
        """For each setting, those held that would otherwise have changed, if that matters."""
        if not (self.held and settings):
            return [{} for _ in settings]
        values = self.model.run(as_changes(settings), len(settings))
        needs = self.model.holds_in(values, len(settings)) != 0
        found: list[Setting] = [{} for _ in settings]
        while needs.any():  # each time, hold the earliest that changes
            for trial in np.flatnonzero(needs):
                moved = (
                    index
                    for index in sorted(self.held)
                    if np.broadcast_to(values[index], len(settings))[trial] != self.held[index]
                )
                first = next(moved)
                found[trial][first] = self.held[first]
            both = [own | held for own, held in zip(settings, found, strict=True)]
            values = self.model.run(as_changes(both), len(settings))
            needs = self.model.holds_in(values, len(settings)) != 0
        return found

    def _witnesses_between(self, known: Mapping[int, Witness]) -> dict[int, Witness]:
        """A variable in between takes its own ancestors' place in a root's witness."""
        model = self.model
        roots = [index for index in self.tiers if index in known and not model.parents[index]]
        tried: list[tuple[int, Witness]] = []
        open_ones = [i for i in self.scored if model.parents[i] and i not in known]
        if not (roots and open_ones):
            return {}
        settings = [known[root].held | known[root].changed for root in roots]
        values = model.run(as_changes(settings), len(roots))
        for index in open_ones:
            own = np.broadcast_to(values[index], len(roots))
            is_moved = np.isfinite(own) & (own != model.variables[index].actual)
            behind = set(ancestors(model.parents, [index])) if is_moved.any() else set()
            for trial in np.flatnonzero(is_moved)[:_MOST_WITNESSES_TRIED]:
                changed, held = known[roots[trial]]
                others = {i: value for i, value in changed.items() if i not in behind}
                tried.append((index, Witness({index: float(own[trial]), **others}, held)))
        with_it = holds_under(model, [own.held | own.changed for _, own in tried])
        without = holds_under(model, [own.without(index) for index, own in tried])
        passed = np.flatnonzero((with_it == 0) & (without == 1))
        return dict(tried[trial] for trial in passed[::-1])

    @cached_property
    def causes(self) -> dict[int, Finding]:
        model = self.model
        is_open: dict[int, bool] = {}
        found = {}
        for index in sorted(model.upstream):
            if model.variables[index].is_root and index not in self.witnesses:
                is_open[index] = self.priors[index] is None or not self._is_ruled_out(index)
            else:
                is_open[index] = any(is_open[parent] for parent in model.parents[index])
            if index in self.witnesses:
                changed, held = map(model.in_words, self.witnesses[index])
                found[index] = Finding("cause", 1.0, changed=changed, held=held)
            elif index in self.priors:
                found[index] = (
                    Finding.undecided("cause") if is_open[index] else Finding("cause", 0.0)
                )
        return found

    def _is_ruled_out(self, root: int) -> bool:
        """The search was complete, or its contrast could not have hindered the effect."""
        if self.contrast is None:
            return self._worst_plausible is not None
        step = self.contrast[root] - self.model.variables[root].actual
        if not step and self.model.variables[root].kind:  # its other values were not tried
            return self._is_at_worst(root) or len(self.roots) <= MOST_TRIED_IN_FULL
        return self.parts.is_complete or not step or self.model.leanings.get(root, 0) * step > 0
