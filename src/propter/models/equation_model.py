"""A causal model that is given by equations, so that what happened is certain."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from propter._io.documents.entries import Report
from propter._io.documents.tree import Document
from propter._support.errors import InputError
from propter.models.compiled import CompiledModel
from propter.models.compiling import compile_model
from propter.models.interface import Belief, CausalModel
from propter.models.model import Model
from propter.models.tables import EquationTables, Priors, Tables


@dataclass(frozen=True)
class Question:
    """A model as written, and what has been asked of it. Later evidence replaces earlier."""

    source: Model
    effect: str | None
    evidence: tuple[Mapping[str, object], ...]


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
        self.outcome = question.source.outcome if question and self._has_own_effect() else None

    @classmethod
    def of(cls, name: str, question: Question, report: Report) -> "EquationModel | None":
        compiled = compile_model(question.source, question.effect, question.evidence, report)
        return cls(name, compiled, question) if compiled else None

    def _has_own_effect(self) -> bool:
        """`outcome` words the model's own effect, whichever value that takes."""
        assert self.question is not None
        own = (self.question.source.effect or "").strip()
        variable = own.partition("=")[0].removeprefix("not ").strip()
        return self.question.effect is None or self.names[self.effect] in (own, variable)

    @property
    def equations(self) -> CompiledModel:
        return self.compiled

    @property
    def is_certain(self) -> bool:
        return True

    def asked(self, effect: str | None, evidence: Mapping[str, str]) -> CausalModel:
        if self.question is None:
            raise InputError("`effect=` and `evidence=` are for causal models.")
        question = Question(
            self.question.source,
            self.question.effect if effect is None else effect,
            (*self.question.evidence, evidence),
        )
        document = Document(self.name, None)
        model = self.of(self.name, question, document.report)
        document.raise_problems()
        assert model is not None
        return model

    def about(self, index: int) -> CausalModel | None:
        return EquationModel(self.name, dataclasses.replace(self.compiled, effect=index))

    def is_gate(self, index: int) -> bool:
        spec = self.specs[index]
        return not (self.nodes[index].is_root or spec.label or spec.negation)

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
