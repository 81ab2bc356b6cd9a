"""A causal model that is given by equations, so that what happened is certain."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from propter._io.documents.entries import Report
from propter._io.documents.tree import Document
from propter._support.errors import InputError
from propter.core.outcomes import Change
from propter.models.compiled import CompiledModel
from propter.models.compiling import Compiler
from propter.models.interface import Belief, CausalModel
from propter.models.model import Model
from propter.models.tables import EquationTables, Priors, Tables


@dataclass(frozen=True)
class Question:
    """A model as written, and what has been asked of it. Later evidence replaces earlier."""

    source: Model
    effect: str | None
    evidence: tuple[Mapping[str, object], ...]

    def further(self, effect: str | None, evidence: Mapping[str, object]) -> "Question":
        asked = self.effect if effect is None else effect
        return Question(self.source, asked, (*self.evidence, evidence))

    def outcome_for(self, effect: str) -> Change | None:
        """`outcome` words the model's own effect, whichever value that takes."""
        own = (self.source.effect or "").strip()
        variable = own.partition("=")[0].removeprefix("not ").strip()
        return self.source.outcome if self.effect is None or effect in (own, variable) else None


class EquationModel(CausalModel):
    def __init__(
        self, name: str, compiled: CompiledModel, question: Question | None = None
    ) -> None:
        self.name = name
        self.compiled = compiled
        self.question = question
        self.source = question.source if question else None
        self.names = [node.name for node in compiled.nodes]
        self.values = [node.values for node in compiled.nodes]
        self.parents = [node.parents for node in compiled.nodes]
        self.specs = [node.spec for node in compiled.nodes]
        self.position = compiled.position
        self.effect = compiled.effect
        self.is_formula = self.names[self.effect] not in compiled.written_order
        self.outcome = question.outcome_for(self.names[self.effect]) if question else None

    @classmethod
    def of(cls, name: str, question: Question, report: Report) -> "EquationModel | None":
        compiler = Compiler(question.source, question.evidence, report)
        effect = compiler.compile(question.effect)
        if effect is None:
            return None
        cost = question.source.transition_cost
        order = list(compiler.variables)
        compiled = CompiledModel(compiler.nodes, compiler.circuit.size, effect, cost, order)
        model = cls(name, compiled, question)
        model.contrast = compiler.contrast
        return model

    @property
    def equations(self) -> CompiledModel:
        return self.compiled

    @property
    def is_certain(self) -> bool:
        return True

    def asked(self, effect: str | None, evidence: Mapping[str, str]) -> CausalModel:
        if self.question is None:
            raise InputError("`effect=` and `evidence=` are for causal models.")
        document = Document(self.name, None)
        model = self.of(self.name, self.question.further(effect, evidence), document.report)
        document.raise_problems()
        assert model is not None
        return model

    def about(self, index: int) -> CausalModel | None:
        question = self.question and self.question.further(self.names[index], {})
        compiled = dataclasses.replace(self.compiled, effect=index)
        return EquationModel(self.name, compiled, question)

    def is_gate(self, index: int) -> bool:
        spec = self.specs[index]
        is_own = self.nodes[index].is_root or spec.label or spec.negation
        return not is_own or index in self.contrasted

    def tables(
        self, nodes: Sequence[int], interventional: bool, seed: int
    ) -> Callable[[Priors], Tables]:
        return EquationTables(self.compiled, nodes, interventional, seed).under

    @property
    def priors(self) -> Priors:
        return {
            i: np.array(node.prior) for i, node in enumerate(self.compiled.nodes) if node.is_root
        }

    def beliefs(
        self, nodes: Sequence[int], get_tables: Callable[[], Tables], seed: int
    ) -> dict[int, Belief]:
        return {index: Belief(self.nodes[index].actual) for index in nodes}
