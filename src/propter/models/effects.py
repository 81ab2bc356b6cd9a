"""The ways in which an effect is written: `name`, `name=value`, a formula, `P rather than Q`."""

import re
from collections.abc import Callable, Collection, Container, Sequence
from typing import NamedTuple

from propter._support.errors import InputError, quoted
from propter._support.formulas import Constant, Formula, Operation, Variable
from propter.core.candidates import State
from propter.models.compiled import find_state

_RATHER_THAN = re.compile(r",?\s+(?:rather than|instead of)\s+", re.IGNORECASE)


class Condition(NamedTuple):
    """One side of a contrast. Unless it is a formula, it is that `name` has this `value`."""

    text: str
    formula: Formula
    name: str | None = None
    value: State | None = None

    @classmethod
    def of(cls, text: str, name: str, value: State) -> "Condition":
        return cls(text, Operation("==", (Variable(name), Constant(value))), name, value)


class Contrast(NamedTuple):
    fact: Condition
    foil: Condition

    @property
    def formula(self) -> Formula:
        """It fails only where the foil holds in the fact's place."""
        return Operation("or", (self.fact.formula, Operation("not", (self.foil.formula,))))

    def check(self, holds: Callable[[Formula], bool]) -> None:
        if not holds(self.fact.formula):
            raise InputError(f"the effect did not happen: {quoted(self.fact.text)} is false.")
        if holds(self.foil.formula):
            raise InputError(
                f"{quoted(self.foil.text)} is true as well. After 'rather than', name what is not."
            )


def named_state(
    text: str, names: Container[str], words: Collection[str] = ()
) -> tuple[str, str] | None:
    """The variable and its value, which is empty for a bare name. None for a formula.

    >>> named_state("not fire", {"fire"}), named_state("fire or smoke", {"fire", "smoke"})
    (('fire', '0'), None)
    """
    name, _, value = (part.strip() for part in text.replace("==", "=").partition("="))
    if name.lower().startswith("not ") and not value and name[4:].strip() in names:
        return name[4:].strip(), "0"
    is_simple = name in names and (value in words or value not in names)
    if is_simple and (len(value.split()) < 2 or value in words):
        return name, value.strip("'\"")
    return None


def sides_of(text: str, names: Container[str]) -> tuple[str, str] | None:
    """
    >>> sides_of("light=red rather than green", {"light"})
    ('light=red', 'green')
    """
    sides = [] if text in names else _RATHER_THAN.split(text)
    if len(sides) > 2:
        raise InputError("the effect has 'rather than' twice. Ask about one foil at a time.")
    return (sides[0].strip(), sides[1].strip()) if len(sides) == 2 else None


def read_contrast(
    sides: tuple[str, str],
    names: Container[str],
    words: Collection[str],
    states: Callable[[str], tuple[Sequence[State] | None, State]],
    parse: Callable[[str], Formula],
) -> Contrast:
    """`states` gives a variable's values, if they are listed, and the one that its name means."""

    def condition(text: str, name: str | None, value: str) -> Condition:
        values, meant = states(name) if name else (None, 0)
        if name is None or values is None:
            return Condition(text, parse(text))
        return Condition.of(text, name, values[find_state(name, values, value or meant)])

    fact = condition(sides[0], *named_state(sides[0], names, words) or (None, ""))
    named = None if sides[1] in words else named_state(sides[1], names, words)
    if fact.name and not named and not re.search(r"[=<>()]| (and|or) ", sides[1]):
        named = fact.name, sides[1].strip("'\"")  # only the other value is given
    return Contrast(fact, condition(sides[1], *named or (None, "")))
