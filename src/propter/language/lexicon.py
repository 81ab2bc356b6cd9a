"""Words as formulas over aspects, with soft logic, free parameters and sentence templates."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from propter._io.documents.schema import Name, Schema
from propter._io.documents.tree import KeyPath
from propter._support import formulas
from propter._support.arrays import Array
from propter._support.errors import InputError
from propter._support.formulas import Formula
from propter.core.aspects import ASPECTS
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE
from propter.core.world import STORY_FEATURES
from propter.language.english.templates import template_problems
from propter.language.soft_logic import aspects_in, formula_problems, soft_evaluate

SPEAKER_PARAMETERS = ("noise", "lambda", "lapse")


class Parameter(Schema):
    """A free parameter: its value until it is fitted, its bounds, and the values a grid tries."""

    value: float = 0.5
    range: tuple[float, float] = (0.0, 1.0)
    grid: Annotated[tuple[float, ...], Field(min_length=1, max_length=1000)] | None = None


class Variant(Schema):
    """Another way to say a word. What it leaves out is the word's own."""

    when: str = Field(description="A formula over aspects. It holds from 0.5 up.")
    says: str | None = None
    says_if_not: str | None = None


class Wording(NamedTuple):
    says: str | None
    says_if_not: str | None
    says_directly: str | None


class Word(Schema):
    means: str
    gloss: str | None = Field(default=None, description="What it means, in plain words.")
    says: str | None = Field(default=None, description="The sentence when the outcome happened.")
    says_if_not: str | None = Field(default=None, description="The sentence when it did not.")
    says_directly: str | None = Field(
        default=None, description="For a direct cause and a verb that alternates."
    )
    variants: Annotated[tuple[Variant, ...], Field(max_length=50)] = ()
    name_if_not: Name | None = Field(default=None, description="What tables call it in a miss.")
    also: tuple[Name, ...] = Field(default=(), description="Other spellings in response files.")

    @cached_property
    def _conditions(self) -> list[Formula]:
        return [formulas.parse(variant.when) for variant in self.variants]

    def wording(self, findings: Mapping[str, Finding]) -> Wording:
        """Its sentences for one candidate: those of the first variant that holds."""
        known = {kind: np.array([own.value]) for kind, own in findings.items() if self.variants}
        for variant, condition in zip(self.variants, self._conditions, strict=True):
            if np.all(soft_evaluate(condition, known, np.ones(1)) >= DECISIVE):
                says_if_not = variant.says_if_not or self.says_if_not
                directly = None if variant.says else self.says_directly
                return Wording(variant.says or self.says, says_if_not, directly)
        return Wording(self.says, self.says_if_not, self.says_directly)


class Lexicon(Schema):
    version: Literal[1] = 1
    description: str | None = None
    extends: Name | None = Field(default=None, description="A lexicon that this one changes.")
    parameters: dict[Name, Parameter] = Field(default_factory=dict, max_length=50)
    let: dict[Name, str] = Field(default_factory=dict, max_length=500)
    words: dict[Name, Word] = Field(min_length=2, max_length=200)

    @cached_property
    def _formulas(self) -> tuple[dict[str, Formula], list[Formula]]:
        shared = {name: formulas.parse(text) for name, text in self.let.items()}
        return shared, [formulas.parse(word.means) for word in self.words.values()]

    @cached_property
    def aspects(self) -> list[str]:
        """Those that its meanings use."""
        used = aspects_in([*self.let.values(), *(word.means for word in self.words.values())])
        return [name for name in used if name not in self.let and name not in self.parameters]

    @cached_property
    def wording_aspects(self) -> list[str]:
        """Those that choose among a word's sentences."""
        return aspects_in(variant.when for word in self.words.values() for variant in word.variants)

    def meanings(
        self,
        aspects: Mapping[str, Array],
        parameters: Mapping[str, ArrayLike],
        present: Array | float = 1.0,
        own_only: bool = False,
    ) -> list[Array]:
        """How true each word is, from 0 to 1. The arrays' last axis runs over candidates.

        Parameters broadcast against aspects, and `present` is 0 where a scene is padded.
        With `own_only`, the results hold the first candidate alone.
        """
        known: dict[str, Any] = {name: each.value for name, each in self.parameters.items()}
        known = {**aspects, **known, **parameters}
        ones = np.ones(np.shape(next(iter(aspects.values()), present))[-1:]) * present
        shared, meanings = self._formulas
        for name, formula in shared.items():
            known[name] = soft_evaluate(formula, known, ones)
        values = [soft_evaluate(formula, known, ones) for formula in meanings]
        if own_only:
            values = [np.atleast_1d(value)[..., :1] for value in values]
            ones = ones[..., :1]
        for word, value in zip(self.words, values, strict=True):
            if (np.isnan(value) & (ones > 0)).any():
                raise InputError(
                    f"The meaning of {word!r} is undefined for some candidate, as 0 / 0 is. "
                    "Guard each division, as in `x / max(1, y)`."
                )
        return [np.clip(value, 0.0, 1.0) * ones for value in values]


def lexicon_problems(lexicon: Lexicon) -> Iterator[tuple[KeyPath, str]]:
    known = list(ASPECTS)
    taken = {*ASPECTS, *SPEAKER_PARAMETERS} - STORY_FEATURES.keys()
    for group in ("parameters", "let"):
        for name, entry in getattr(lexicon, group).items():
            if name in taken:
                yield (group, name), f"the name {name!r} is taken. Choose another."
            if group == "let":
                yield from (((group, name), found) for found in formula_problems(entry, known))
            elif not all(
                entry.range[0] <= value <= entry.range[1]
                for value in (entry.value, *(entry.grid or ()))
            ):
                yield (group, name), f"{name} has a value outside its range. Widen the range."
            known.append(name)
            taken.add(name)
    for name, word in lexicon.words.items():
        for problem in formula_problems(word.means, known):
            yield ("words", name, "means"), problem
        for key in ("says", "says_if_not", "says_directly"):
            for problem in template_problems(getattr(word, key) or ""):
                yield ("words", name, key), problem
        for place, variant in enumerate(word.variants):
            templates = (variant.says or "", variant.says_if_not or "")
            for problem in chain(
                formula_problems(variant.when), *map(template_problems, templates)
            ):
                yield ("words", name, "variants", place), problem
