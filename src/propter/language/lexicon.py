"""Words as formulas over aspects, with soft logic, free parameters and sentence templates."""

import operator
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from propter import formulas
from propter.counterfactuals.definitions import ASPECTS
from propter.documents.forms import Form, Name, validated
from propter.documents.tree import Document, Steps, read_document
from propter.errors import InputError, suggest
from propter.files import Location, bundled_or_path
from propter.formulas import Constant, Formula, Variable
from propter.language.sentences import template_problems

Array = NDArray[np.float64]
SPEAKER_PARAMETERS = ("noise", "lambda")
_FOLDER = Path(__file__).with_name("lexicons")


class Parameter(Form):
    """A free parameter: its value until it is fitted, its bounds, and the values a grid tries."""

    value: float = 0.5
    range: tuple[float, float] = (0.0, 1.0)
    grid: Annotated[tuple[float, ...], Field(min_length=1, max_length=1000)] | None = None


class Word(Form):
    means: str
    says: str | None = Field(default=None, description="The sentence when the outcome happened.")
    says_if_not: str | None = Field(default=None, description="The sentence when it did not.")
    also: tuple[Name, ...] = Field(default=(), description="Other spellings in response files.")


class Lexicon(Form):
    version: Literal[1] = 1
    description: str | None = None
    parameters: dict[Name, Parameter] = Field(default_factory=dict, max_length=50)
    let: dict[Name, str] = Field(default_factory=dict, max_length=500)
    words: dict[Name, Word] = Field(min_length=2, max_length=200)

    @cached_property
    def _formulas(self) -> tuple[dict[str, Formula], list[Formula]]:
        shared = {name: formulas.parse(text) for name, text in self.let.items()}
        return shared, [formulas.parse(word.means) for word in self.words.values()]

    @property
    def aspects(self) -> list[str]:
        """The aspects that the meanings mention."""
        shared, meanings = self._formulas
        used = {name for each in (*shared.values(), *meanings) for name in formulas.variables(each)}
        return [name for name in ASPECTS if name in used]

    def meanings(
        self,
        aspects: Mapping[str, Array],
        parameters: Mapping[str, ArrayLike],
        present: Array | float = 1.0,
    ) -> list[Array]:
        """How true each word is, from 0 to 1. The arrays' last axis runs over candidates.

        Parameters broadcast against aspects, and `present` is 0 where a scene is padded.
        """
        known: dict[str, Any] = {name: each.value for name, each in self.parameters.items()}
        known |= {**parameters, **aspects}

        def leaf(part: Constant | Variable) -> Any:
            return np.float64(part.value) if isinstance(part, Constant) else known[part.name]

        ones = np.ones(np.shape(next(iter(aspects.values()), present))[-1:]) * present
        operations = _SOFT | {"total": lambda x: np.sum(x * ones, axis=-1, keepdims=True)}
        shared, meanings = self._formulas
        with np.errstate(all="ignore"):
            for name, formula in shared.items():
                known[name] = formulas.evaluate(formula, leaf, operations)
            values = [formulas.evaluate(formula, leaf, operations) for formula in meanings]
        for word, value in zip(self.words, values, strict=True):
            if (np.isnan(value) & (ones > 0)).any():
                raise InputError(
                    f"The meaning of {word!r} is undefined for some candidate, as 0 / 0 is. "
                    "Guard each division, as in `x / max(1, y)`."
                )
        return [np.clip(value, 0.0, 1.0) * ones for value in values]


def _folded(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: reduce(function, values)


def _compared(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda left, right: function(left, right) * 1.0


_SOFT: dict[str, Callable[..., Any]] = {
    "and": _folded(operator.mul),
    "or": _folded(lambda a, b: a + b - a * b),
    "xor": _folded(lambda a, b: a + b - 2 * a * b),
    "not": lambda a: 1 - a,
    "if": lambda test, then, otherwise: test * then + (1 - test) * otherwise,
    "+": _folded(operator.add),
    "*": _folded(operator.mul),
    "negate": operator.neg,
    "invert": lambda a: np.divide(1.0, a),
    "min": _folded(np.minimum),
    "max": _folded(np.maximum),
    "abs": np.abs,
    "pow": np.power,
    **{symbol: _compared(function) for symbol, function in formulas.COMPARISONS.items()},
}


def _formula_problems(text: str, known: list[str]) -> Iterator[str]:
    try:
        formula = formulas.parse(text)
    except InputError as error:
        yield from error.problems
        return
    for part in formulas.walk(formula):
        if isinstance(part, Variable) and part.name not in known:
            hint = suggest(part.name, known)
            yield f"{part.name!r} is not an aspect, a parameter or an earlier `let`. {hint}"
        elif isinstance(part, Constant) and isinstance(part.value, str):
            yield f"{part.value!r} is text, and a meaning is a number. Remove the quotes."


def lexicon_problems(lexicon: Lexicon) -> Iterator[tuple[Steps, str]]:
    known = list(ASPECTS)
    for group in ("parameters", "let"):
        for name, entry in getattr(lexicon, group).items():
            if name in known or name in SPEAKER_PARAMETERS:
                yield (group, name), f"the name {name!r} is taken. Choose another."
            if group == "let":
                yield from (((group, name), found) for found in _formula_problems(entry, known))
            elif not all(
                entry.range[0] <= value <= entry.range[1]
                for value in (entry.value, *(entry.grid or ()))
            ):
                yield (group, name), f"{name} has a value outside its range. Widen the range."
            known.append(name)
    for name, word in lexicon.words.items():
        for problem in _formula_problems(word.means, known):
            yield ("words", name, "means"), problem
        for key in ("says", "says_if_not"):
            for problem in template_problems(getattr(word, key) or ""):
                yield ("words", name, key), problem


def lexicon_in(document: Document) -> Lexicon:
    lexicon = validated(Lexicon, document)
    for steps, message in lexicon_problems(lexicon):
        document.report(steps, message)
    document.raise_problems()
    return lexicon


def load_lexicon(source: Location) -> Lexicon:
    """Read a lexicon file, or a bundled one by name.

    >>> list(load_lexicon("paper").words)
    ['caused', 'enabled', 'affected', 'no_difference']
    """
    return lexicon_in(read_document(bundled_or_path(source, _FOLDER, "lexicon")))
