"""Whether a formula gives truth values, words or any number; and that words are used as words."""

from collections.abc import Callable, Mapping
from functools import partial

from propter._support import formulas
from propter._support.errors import InputError, suggest
from propter._support.formulas import COMPARISONS, Constant, Formula, Variable
from propter.core.candidates import State
from propter.models.numeric.arithmetic import OPERATIONS

Kind = tuple[State, ...] | None
"""Its values, if they are few and listed; None for any number."""
TRUTH = (0, 1)


def _word_in(kind: Kind) -> str | None:
    return (kind and next((value for value in kind if isinstance(value, str)), None)) or None


def _of_numbers(result: Kind, *parts: Kind) -> Kind:
    for word in filter(None, map(_word_in, parts)):
        raise InputError(f"{word!r} is a word, and words can only be compared with == or !=.")
    return result


def _either(*parts: Kind) -> Kind:
    if None in parts:
        return _of_numbers(None, *parts)
    values = tuple({value: None for part in parts for value in part or ()})
    return TRUTH if set(values) <= {0, 1} else values


def _logic(*parts: Kind) -> Kind:
    return _of_numbers(_either(*parts), *parts)


def _choice(test: Kind, then: Kind, otherwise: Kind) -> Kind:
    return _of_numbers(_either(then, otherwise), test)


def _equality(left: Kind, right: Kind) -> Kind:
    for one, other in ((left, right), (right, left)):
        is_listed = other is not None and len(other) > 1
        if one and len(one) == 1 and (is_listed or _word_in(one)) and one[0] not in (other or ()):
            hint = suggest(str(one[0]), map(str, other)) if other else "That is a number."
            raise InputError(f"{one[0]!r} is compared with what is never that. {hint}")
    return TRUTH


def _no_total(part: Kind) -> Kind:
    raise InputError("`total` belongs to lexicons. Write a + b + c.")


_OPERATIONS: dict[str, Callable[..., Kind]] = {
    **dict.fromkeys(OPERATIONS, partial(_of_numbers, None)),
    **dict.fromkeys((*COMPARISONS, "not", "xor"), partial(_of_numbers, TRUTH)),
    **dict.fromkeys(("==", "!="), _equality),
    **dict.fromkeys(("and", "or"), _logic),
    "if": _choice,
    "total": _no_total,
}


def kind_of(formula: Formula, kinds: Mapping[str, Kind]) -> Kind:
    """
    >>> kind_of(formulas.parse("red if load > 90 else green"), {"load": None})
    ('red', 'green')
    """

    def leaf(part: Constant | Variable) -> Kind:
        return (part.value,) if isinstance(part, Constant) else kinds.get(part.name, (part.name,))

    return formulas.evaluate(formula, leaf, _OPERATIONS)
