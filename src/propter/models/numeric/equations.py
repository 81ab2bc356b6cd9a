"""A model of equations in which some roots are numbers with no listed range."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from propter._io.documents.entries import Report
from propter._io.documents.tree import Document
from propter._support.arrays import Array
from propter.core.outcomes import Bound
from propter.models.equation_model import Question
from propter.models.monotony import Bounds, bounds_of, leanings, trend_of
from propter.models.numeric.compiling import NumericCompiler
from propter.models.numeric.interface import Changes, NumericModel, Quantity, Values

_USUAL_WORLDS = 1024
_WORLDS_FOR_A_SIDE = 255


class NumericEquations(NumericModel):
    def __init__(self, name: str, compiled: NumericCompiler, effect: int, question: Question):
        self.name = name
        self._set_variables(compiled.quantities)
        self.equations = [compiled.equations.get(name) for name in self.names]
        self.codes = compiled.codes
        self.question = question
        self.source = question.source
        written = {each: place for place, each in enumerate(compiled.variables)}
        self.position = [written.get(each, len(written)) for each in self.names]
        self.effect = effect
        self.is_formula = self.names[effect] not in written
        self.contrast = compiled.contrast
        self.bound = compiled.bound
        self.bounded = compiled.bounded
        self.threshold = self.variables[effect].actual
        self.outcome = question.outcome_for(self.names[effect])
        if self.variables[effect].kind is None:
            self._take_as_a_record()

    def _take_as_a_record(self) -> None:
        """To ask why a number was what it was is to ask why it was so high, or so low."""
        values, _ = self.imagine(np.random.default_rng(0), _WORLDS_FOR_A_SIDE, keep=0.0)
        usual = np.asarray(values[self.effect])
        is_high = np.sum(usual < self.threshold) >= np.sum(usual > self.threshold)
        self.relation = ">=" if is_high else "<="
        self.bound = Bound(self.relation, self.threshold, is_observed=True)
        self.bounded = self.effect

    @classmethod
    def of(cls, name: str, question: Question, report: Report) -> "NumericEquations | None":
        compiler = NumericCompiler(question.source, question.evidence, report)
        effect = compiler.compile(question.effect)
        return None if effect is None else cls(name, compiler, effect, question)

    def asked(self, effect: str | None, evidence: Mapping[str, str]) -> NumericModel:
        document = Document(self.name, None)
        model = self.of(self.name, self.question.further(effect, evidence), document.report)
        document.raise_problems()
        assert model is not None
        return model

    @cached_property
    def _relevant(self) -> list[int]:
        return [*sorted(self.upstream), self.effect]

    @cached_property
    def _signs(self) -> dict[int, list[tuple[int, int]]]:
        """By variable, each parent and its trend in that one."""
        bounds: dict[str, Bounds | None] = {}
        signs = {}
        for index in self._relevant:
            variable = self.variables[index]
            if equation := self.equations[index]:
                trend = trend_of(equation.formula, bounds)
                signs[index] = [(own, trend.signs[self.names[own]]) for own in variable.parents]
            if variable.kind:
                bounds[variable.name] = bounds_of(variable.kind)
            elif variable.is_root:
                bounds[variable.name] = _span(variable)
            else:
                bounds[variable.name] = trend.bounds
        return signs

    def opposes(self, parent: int, child: int) -> bool:
        return (parent, -1) in self._signs.get(child, ())

    @cached_property
    def leanings(self) -> Mapping[int, int]:  # type: ignore[override]
        effect = self.variables[self.effect]
        of_effect = {">=": 1, "<=": -1}.get(self.relation, 0)
        if effect.is_boolean:
            of_effect = 1 if effect.actual else -1
        return leanings(self._relevant, lambda index: self._signs.get(index, ()), of_effect)

    def run(self, changes: Changes, count: int, everything: bool = False) -> Values:
        return self._run(changes, range(len(self.names)) if everything else self._relevant)

    def _run(
        self, changes: Changes, order: Sequence[int], luck: Mapping[int, Array] | None = None
    ) -> Values:
        values: Values = [variable.actual for variable in self.variables]
        moved = set[int]()
        with np.errstate(all="ignore"):
            for index in order:
                equation = self.equations[index]
                if equation and not moved.isdisjoint(self.parents[index]):
                    values[index] = equation.run([values[own] for own in self.parents[index]])
                    moved.add(index)
                if luck and index in luck:
                    reliability, leak = self._noise(index)
                    chance = leak + values[index] * (reliability - leak)
                    values[index] = np.ceil(np.clip(chance - luck[index], 0, 1))
                    moved.add(index)
                if index in changes:
                    given = changes[index]
                    values[index] = np.where(np.isnan(given), values[index], given)
                    moved.add(index)
        return values

    def _noise(self, index: int) -> tuple[float, float]:
        variable = self.variables[index]
        model = self.question.source
        if variable.is_root or not variable.is_boolean or variable.spec.equation is None:
            return 1.0, 0.0
        spec = variable.spec
        reliability = model.reliability if spec.reliability is None else spec.reliability
        return reliability, model.leak if spec.leak is None else spec.leak

    def usual_rows(self, roots: Sequence[int]) -> Array:
        values, _ = self.imagine(np.random.default_rng(0), _USUAL_WORLDS, keep=0.0)
        return np.stack([values[index] for index in roots], axis=1)

    def imagine(self, rng: np.random.Generator, count: int, keep: float) -> tuple[Values, Array]:
        changes = {}
        luck = {}
        # By name, so that the order of writing changes nothing.
        for index in sorted(self._relevant, key=self.names.__getitem__):
            prior = self.variables[index].prior
            if prior:
                redrawn = np.flatnonzero(rng.random(count, np.float32) >= keep)
                changes[index] = np.full(count, np.nan)
                changes[index][redrawn] = prior.draw(rng, len(redrawn))
            elif self._noise(index) != (1, 0):
                luck[index] = rng.random(count)
        values = self._run(changes, self._relevant, luck)
        return values, self.holds_in(values, count)


def _span(root: Quantity) -> tuple[float, float]:
    """Of every value that it is ever given."""
    if root.prior is None:
        return (-np.inf if root.actual <= 0 else 0.0), (np.inf if root.actual >= 0 else 0.0)
    grid = root.prior.grid(1)
    return min(float(grid[0]), root.actual), max(float(grid[-1]), root.actual)
